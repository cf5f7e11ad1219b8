import re

import pytest

from contexts.corpus.fetching.llms_txt import parse_links
from contexts.errors import ContextError
from tests.fakes.docs_session import attach, session
from tests.fakes.services import corpus_of


def descriptions(attachment):
    return [link.description for link in parse_links(attachment.servers[0].settings["index"])]


@pytest.mark.parametrize("site", [None, "https://docs.invalid/v2"])
@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_index_leads_to_every_page_byte_for_byte(services, site, mode):
    services.docs = corpus_of({page.path: page.text for page in services.docs.pages}, site)
    with session(attach("llms-txt", services), services) as docs:
        docs.mode = mode
        index = docs.text("fetch_docs", url=docs.text("list_doc_sources").split("URL: ")[1])
        fetched = [docs.text("fetch_docs", url=link.url) for link in parse_links(index)]
    assert fetched == [page.text for page in services.docs.pages]
    assert [call.pages for call in docs.served.calls[2:]] == [(page.path,) for page in services.docs.pages]
    assert docs.recording == []


def test_a_long_page_comes_in_parts_that_add_up(services):
    page = "# Long\n\n" + "".join(f"Paragraph {n} " + "é" * 80 + "\n\n" for n in range(800))
    services.docs = corpus_of({"long.md": page})
    with session(attach("llms-txt", services), services) as docs:
        parts = [docs.text("fetch_docs", url="long.md", part=part) for part in (1, "2", 3)]
        assert "from 1 to 3" in docs.text("fetch_docs", url="long.md", part=4)
        assert all(tool.meta["anthropic/maxResultSizeChars"] == 500_000 for tool in docs.offer()[1])
    assert parts[0].endswith("[Part 1 of 3. Call fetch_docs again with part=2 for more.]")
    assert "".join(re.sub(r"\n\n\[Part .*\]\Z", "", part) for part in parts) == page


def test_nothing_outside_the_corpus_is_fetched_and_asking_is_not_the_servers_fault(services, service):
    (services.cache / "private.md").write_text("private")
    with session(attach("llms-txt", services), services) as docs:
        for url in (f"{service.url}/x.md", str(services.cache / "private.md"), "http://[", None, 7):
            assert docs.result("fetch_docs", url=url).is_error
        assert docs.result("no_such_tool").is_error
    assert service.requests == []
    assert docs.served.undelivered() is None


def test_a_published_index_is_served_as_it_is_and_its_gaps_are_noted(services):
    text = (
        "# K\n\n- [Boil](https://docs.invalid/k/boil/): Hot.\n- [Care](./care.md)\n- [Gone](gone.md): Old.\n"
    )
    (services.cache / "mine.txt").write_text(text)
    attachment = attach("llms-txt", services, index="mine.txt")
    with session(attachment, services) as docs:
        assert docs.text("fetch_docs", url="llms.txt") == text
        assert docs.text("fetch_docs", url="https://docs.invalid/k/boil/#top").startswith("# Boiling")
        assert docs.text("fetch_docs", url="./care.md").startswith("# Care")
    assert "lists 2 of the corpus's 3 pages" in attachment.notes[0]
    assert "gone.md" in services.warnings[0]
    assert str(services.cache) not in attachment.model_dump_json()


def test_an_index_of_other_docs_is_refused(services):
    (services.cache / "other.txt").write_text("- [A](https://docs.invalid/other/a)\n")
    with pytest.raises(ContextError, match="no link of"):
        attach("llms-txt", services, index="other.txt")


def test_the_stand_ins_descriptions_are_extracts_and_say_so(services):
    attachment = attach("llms-txt-optimized", services)
    assert descriptions(attachment)[1] == "Steep the leaves for three minutes. Covers: Strength"
    assert "extractive" in attachment.notes[0]


def test_a_models_description_stays_one_entry_and_a_missing_one_is_noted(services):
    services.answer = lambda prompt: "" if "limescale" in prompt else "Read\n\n## this\nfirst."
    attachment = attach("llms-txt-optimized", services)
    assert descriptions(attachment) == ["Read ## this first."] * 2 + [
        "Remove limescale with vinegar once a month."
    ]
    assert "1 of 3 descriptions are extractive" in attachment.notes[0]


def test_a_long_description_with_no_spaces_is_shortened_and_not_lost(services):
    services.answer = lambda prompt: "語" * 900
    assert descriptions(attach("llms-txt-optimized", services))[0] == "語" * 700 + "…"


def test_a_published_index_keeps_its_links_when_it_is_rewritten(services):
    (services.cache / "mine.txt").write_text(
        "## Upkeep\n\n- [Cleaning](https://docs.invalid/care/): Stuff.\n"
    )
    services.answer = lambda prompt: "About limescale." if "vinegar" in prompt else "Wrong page."
    index = attach("llms-txt-optimized", services, index="mine.txt").servers[0].settings["index"]
    assert index.endswith("## Upkeep\n\n- [Cleaning](https://docs.invalid/care/): About limescale.\n")


def test_the_2025_indexes_resolve_to_the_2025_pages(services, test_data):
    from contexts.corpus.sources import load_corpus

    folder = test_data / "corpora" / "langgraph-2025-03"
    services.docs = load_corpus(str(folder / "pages"), progress=services.progress, package=None)
    for name, count in (("llms-standard.txt", 86), ("llms-rewritten.txt", 98)):
        assert f"lists {count} of" in attach("llms-txt", services, index=str(folder / name)).notes[0]
