"""Describe a docs page in its own words, with no model."""

import re

from contexts.corpus.markup.markdown import front_matter
from contexts.corpus.pages import Page
from contexts.page_index import one_line
from contexts.splitting import blocks, heading


def first_sentence(page: Page) -> str:
    """Of the prose above the page's sections."""
    prose, headings = _parts(front_matter(page.text)[1])
    opening = one_line(plain(" ".join(text for above, text in prose[:2] if above == 0 or len(headings) < 2)))
    sentence = re.match(r".{30,}?[.!?](?<!e\.g\.)(?<!i\.e\.)(?= |$)", opening)
    return clipped(sentence[0], 240) if sentence else ""


def short_description(page: Page) -> str:
    return page.description or first_sentence(page) or clipped(plain(", ".join(_parts(page.text)[1])), 200)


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
