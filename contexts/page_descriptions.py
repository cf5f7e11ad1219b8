"""Describe a docs page in its own words, with no model."""

import re

from contexts.corpus.markdown import front_matter
from contexts.corpus.pages import Page
from contexts.page_index import one_line
from contexts.splitting import blocks, heading


def first_sentence(page: Page) -> str:
    """Of a page that opens with one. A page that opens with a section is described by its headings."""
    prose, headings = _parts(front_matter(page.text)[1])
    sentence = (
        re.match(r".{20,}?[.!?](?<!e\.g\.)(?<!i\.e\.)(?= |$)", one_line(plain(prose[0][1])))
        if prose
        else None
    )
    if sentence and (prose[0][0] == 0 or len(headings) < 2):
        return clipped(sentence[0], 240)
    return clipped(plain(", ".join(headings)), 200)


def extract(page: Page) -> str:
    """The page's opening prose and its headings."""
    prose, headings = _parts(page.text)
    opening = clipped(plain(" ".join(text for _, text in prose[:3])), 240)
    topics = clipped(plain("; ".join(headings)), 300)
    return one_line(f"{opening} Covers: {topics}" if topics else opening) or page.description


def _parts(text: str) -> tuple[list[tuple[int, str]], list[str]]:
    """The paragraphs, each with the number of section headings above it, and those headings."""
    prose, headings = [], list[str]()
    for block in blocks(text):
        if found := heading(block):
            headings += [found[1]] if found[0] > 1 else []
            block = block.partition("\n")[2]
        if re.match(r"[*`\[]{0,2}[^\W\d]", block) and "```" not in block:
            prose.append((len(headings), block))
    return prose, list(dict.fromkeys(headings))


def clipped(text: str, most: int) -> str:
    text = one_line(text)
    return text if len(text) <= most else re.sub(r" \S{0,30}\Z", "", text[:most]) + "…"


def plain(markdown: str) -> str:
    return re.sub(r"!?\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])|</?\w[^<>]*>|\*\*", r"\1", markdown)
