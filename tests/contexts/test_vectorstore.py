import shutil

import pytest
from huggingface_hub import hf_hub_download

from contexts.errors import ContextError
from contexts.search.settings import DEFAULT_MODEL
from tests.fakes.docs_session import attach, hosting, session
from tests.fakes.services import corpus_of

KEY = "sk-test-not-a-real-key"


@pytest.fixture
def openai(service, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    return service


def found(services, query, kind="vectorstore", **options):
    with session(attach(kind, services, **options), services) as docs:
        docs.text("kettle_query_tool", query=query)
    return docs.served.calls[0]


def embedded(service):
    return [text for _, body, _ in service.requests for text in body["input"]]


def test_a_page_is_found_by_its_meaning(services):
    call = found(services, "How do I clean off mineral deposits?", k=1)
    assert call.text == f"==> care.md <==\n{services.docs.by_path['care.md'].text}"
    assert call.pages == ("care.md",)


def test_a_chunk_is_found_by_its_last_lines(services):
    filler = "".join(f"The train to platform {n} leaves the station on time.\n\n" for n in range(150))
    pages = {
        "long.md": f"# Notes\n\n{filler}## Last\n\nPenguins huddle to keep warm.\n",
        "b.md": "# Ducks\n\nDucks swim.\n",
    }
    services.docs = corpus_of(pages)
    assert found(services, "how do penguins survive the cold", k=1).text.endswith(pages["long.md"])


def test_hybrid_finds_an_identifier_and_keeps_to_its_size(services):
    pages = {
        f"{n}.md": f"# Option {n}\n\n" + f"Set the option flag_{n}q to tune the kettle. " * 30
        for n in range(20)
    }
    services.docs = corpus_of(pages)
    call = found(services, 'flag_13q" OR NEAR(', "hybrid")
    assert call.pages[0] == "13.md"
    assert 3000 < len(call.text) / 4 < 3750


@pytest.mark.parametrize("query", ["?!", "語" * 9000, "\x00"], ids=["marks", "long", "nul"])
def test_an_odd_query_is_answered(services, query):
    assert len(found(services, query, "hybrid").pages) == 3


def test_a_model_can_be_a_folder(services):
    attach("vectorstore", services)
    (services.cache / "model").mkdir()
    with pytest.raises(ContextError, match=r"tokenizer\.json"):
        attach("vectorstore", services, embeddings="model")
    for name, copy in (("tokenizer.json", "tokenizer.json"), ("onnx/model_quantized.onnx", "model.onnx")):
        shutil.copy(
            hf_hub_download(DEFAULT_MODEL, name, local_files_only=True), services.cache / "model" / copy
        )
    assert found(services, "hot water", k=1, embeddings="model").pages == ("boil.md",)


def test_a_damaged_model_is_named(services):
    for name in ("tokenizer.json", "model.onnx"):
        (services.cache / name).write_text("nonsense")
    with pytest.raises(ContextError, match="does not work as an embedding model"):
        attach("vectorstore", services, embeddings=".")


def test_openai_is_priced_before_anything_is_sent(services, openai):
    services.docs = corpus_of({"a.md": "".join(f"{n:05} tea cups and pots\n\n" for n in range(20_000))})
    attachment = attach("vectorstore", services, embeddings="openai")
    assert openai.requests == []
    assert "about $0.016" in services.warnings[0]
    assert KEY not in attachment.model_dump_json()


def test_only_a_changed_page_is_embedded_again(services, openai):
    assert found(services, "vinegar limescale", k=1, embeddings="openai").pages == ("care.md",)
    assert {(body["model"], key) for _, body, key in openai.requests} == {
        ("text-embedding-3-large", f"Bearer {KEY}")
    }
    openai.requests.clear()
    services.docs = corpus_of({p.path: p.text.replace("month", "week") for p in services.docs.pages})
    found(services, "vinegar limescale", "hybrid", embeddings="openai")
    assert embedded(openai) == ["Care. Care Remove limescale with vinegar once a week."]


def test_openai_is_tried_again_when_it_is_busy(services, openai):
    openai.refusals["embeddings"] = [(429, {}), (503, {})]
    assert found(services, "vinegar", k=1, embeddings="openai").pages == ("care.md",)


@pytest.mark.parametrize(
    ("reply", "said"),
    [((401, {"error": f"bad {KEY}"}), r"401.*bad \[redacted\]"), ((200, {"data": []}), "does not hold")],
)
def test_a_bad_reply_from_openai_stops_the_run_before_a_trial(services, openai, reply, said):
    openai.refusals["embeddings"] = [reply]
    with pytest.raises(ContextError, match=said):
        hosting(services).warm(attach("vectorstore", services, embeddings="openai"), services.docs)


def test_a_search_that_only_fails_did_not_deliver(services, openai):
    with session(attach("vectorstore", services, embeddings="openai"), services) as docs:
        openai.refusals["embeddings"] = [(401, {})]
        assert docs.result("kettle_query_tool", query="tea").is_error
    assert "HTTP 401" in docs.served.undelivered()


def test_openai_without_a_key_is_refused(services, service):
    with pytest.raises(ContextError, match="OPENAI_API_KEY"):
        attach("vectorstore", services, embeddings="openai")
