import pytest

from contexts.errors import ContextError
from contexts.splitting import count_tokens
from tests.fakes.docs_session import attach
from tests.fakes.services import corpus_of

LONG = {f"{n}.md": f"# Page {n}\n\n" + f"This sentence is on page {n} alone.\n" * 100 for n in range(10)}


def test_every_page_is_in_the_prompt_unchanged(services):
    attachment = attach("llms-full", services)
    assert all(page.text in attachment.stuffed for page in services.docs.pages)
    assert (attachment.share, len(attachment.pages), attachment.notes, services.warnings) == (1, 3, (), [])


def test_docs_beyond_the_window_are_cut_at_a_pages_end_and_it_is_said(services):
    services.docs, services.window = corpus_of(LONG), 3000
    attachment = attach("llms-full", services)
    assert attachment.pages == ("0.md", "1.md", "2.md")
    assert attachment.stuffed.rstrip().endswith(LONG["2.md"].rstrip())
    assert count_tokens(attachment.stuffed) <= 3000
    assert attachment.share == pytest.approx(0.3)
    assert "first 3 of 10 pages" in attachment.notes[0]
    assert "30%" in services.warnings[0]


def test_a_window_that_holds_no_page_is_refused(services):
    services.window = 5
    with pytest.raises(ContextError, match="delivery: file"):
        attach("llms-full", services)


def test_a_file_is_whole_whatever_the_window(services):
    services.window = 5
    attachment = attach("llms-full", services, delivery="file")
    assert all(page.text in attachment.files["llms-full.txt"] for page in services.docs.pages)
    assert not attachment.stuffed
    assert "`llms-full.txt`" in attachment.instruction


@pytest.mark.parametrize("header", ["", "---\nguide/{name}\n---\n\n", "---\ntitle: {name}\n---\n"])
def test_a_published_file_is_cut_at_its_own_pages_and_claims_only_those(services, header):
    services.docs, services.window = corpus_of(LONG), 2000
    pages = [header.format(name=name) + LONG[name] + "\n" for name in ("7.md", "4.md", "1.md", "2.md")]
    (services.cache / "full.txt").write_text("".join(pages), "utf-8-sig")
    attachment = attach("llms-full", services, file="full.txt")
    assert attachment.stuffed == "".join(pages[:2])
    assert attachment.pages == ("4.md", "7.md")


@pytest.mark.parametrize("content", [None, " \n"])
def test_a_missing_or_empty_file_is_named(services, content):
    if content:
        (services.cache / "full.txt").write_text(content)
    with pytest.raises(ContextError, match=r"full\.txt"):
        attach("llms-full", services, file="full.txt")
