from hypothesis import given
from hypothesis import strategies as st

from contexts.splitting import blocks, fenced, open_fence, size, split

PIECES = ["```", "~~~~", "```py", "# h", "\n", "\n\n", "\r\n", " ", "word", "é", "語", "🙂", "x" * 40]
markdown = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)


@given(markdown, st.integers(4, 200))
def test_parts_are_within_the_limit_and_add_up_to_the_text(text, limit):
    parts = split(text, limit)
    assert "".join(parts) == text
    assert all(0 < size(part) <= limit for part in parts)


def test_a_code_block_that_fits_a_part_is_not_cut():
    code = "````md\n```python\n# a\n\nb = 1\n```\n\n````\n\n"
    assert list(blocks(f"Intro\n# Title\n\n{code}End")) == ["Intro\n", "# Title\n\n", code, "End"]
    assert code in split(f"{'intro ' * 5}\n\n{code}{'after ' * 5}", len(code) + 5)


def test_a_piece_of_a_code_block_gets_its_fences_back():
    before = open_fence("Text\n\n  ```python\n  a = 1\n")
    assert fenced("  b = 2\n", before) == "  ```python\n  b = 2\n  ```\n"
    assert fenced("  c = 3\n  ```\nText\n", before) == "  ```python\n  c = 3\n  ```\nText\n"
    assert fenced("Say ```x``` here.", "") == "Say ```x``` here."


def test_headings_are_found_after_a_fence_that_opens_on_a_list_item():
    item = "- ```python\n  # a comment\n\n  a = 1\n  ```\n\n"
    assert list(blocks(f"{item}## Next\n\nText\n## Last\n")) == [item, "## Next\n\n", "Text\n", "## Last\n"]
    assert open_fence(item) == ""
    assert fenced("1. ```py\n   a = 1\n", "") == "1. ```py\n   a = 1\n   ```\n"
