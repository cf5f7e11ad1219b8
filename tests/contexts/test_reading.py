import pytest

from contexts.pages_shown import pages_held, pages_in
from tests.fakes.services import corpus_of

LINE = "Remove limescale with vinegar once a month."


@pytest.mark.parametrize("prefix", ["", "     3→", "3\t", "kettle-docs/care.md:3:", "/a b/care.md-", "3 | "])
def test_a_page_is_seen_behind_what_tools_put_before_a_line(services, prefix):
    assert pages_in(f"other\n{prefix}{LINE}\r\n", services.docs) == ["care.md"]


def test_a_listing_or_an_index_entry_is_not_a_reading(services):
    assert pages_in(f"care.md\nboil.md\n- [Care](care.md): {LINE}", services.docs) == []


def test_a_line_that_pages_share_names_none_of_them():
    corpus = corpus_of({"a.md": f"{LINE}\nOnly the first page says this.", "b.md": LINE})
    assert pages_in(LINE, corpus) == []
    assert pages_in(corpus.pages[0].text, corpus) == ["a.md"]


def test_a_page_is_held_only_when_most_of_it_is_there():
    corpus = corpus_of(
        {name: "".join(f"Line number {n} of {name}\n" for n in range(9)) for name in ("a.md", "b.md")}
    )
    assert pages_held(corpus.pages[0].text[:50] + "\n" + corpus.pages[1].text, corpus) == ["b.md"]
