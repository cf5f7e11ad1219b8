from hypothesis import given
from hypothesis import strategies as st

from contexts.search.chunks import chunk_corpus, words
from contexts.splitting import count_tokens
from contexts.vectorstore import VectorStore
from tests.fakes.services import corpus_of

PIECES = ["```\n", "# One\n", "## Two\n", "\n", "\n\n", "word ", "語" * 50, "long line " * 150]


def chunks(text, **options):
    return chunk_corpus(corpus_of({"a.md": text}), VectorStore(**options).search_settings("kettle"))


@given(
    st.lists(st.sampled_from(PIECES)).map("".join),
    st.integers(20, 900),
    st.sampled_from(["size", "headings"]),
)
def test_chunks_keep_to_their_size_and_lose_no_text(text, limit, split):
    found = chunks(text, chunk_tokens=limit, split=split)
    assert all(count_tokens(chunk.text) <= limit and chunk.text in text for chunk in found)
    assert "".join("".join(chunk.text for chunk in found).split()) == "".join(text.split())


def test_chunks_end_at_headings_and_not_at_comments():
    first = "# Top\n\n## Brew\n\n```python\n" + "# comment\n\n" * 30 + "```\n\n"
    second = "## Pour\n\nSlowly.\n"
    found = chunks(first + second, chunk_tokens=200, split="headings")
    assert [(chunk.text, chunk.passages[0].breadcrumb) for chunk in found] == [
        (first, "Top. Brew"),
        (second, "Top. Pour"),
    ]
    assert len(chunks(first + second, chunk_tokens=200)) == 1


def test_a_chunk_knows_that_it_starts_inside_code():
    found = chunks("```python\n" + "x = 1\n" * 30 + "```\n", chunk_tokens=20)
    assert [chunk.fence for chunk in found] == ["", "```python", "```python"]


def test_other_scripts_keep_their_words():
    text = "हिन्दी " + "語" * 100
    assert words(text) == text


def test_identifiers_are_read_as_words():
    assert (
        words("[See](https://a.invalid/b) `HTTPServer.add_node(StateGraph)`")
        == "See HTTP Server add node State Graph"
    )
