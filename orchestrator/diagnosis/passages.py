"""Split a page into passages or sections, and rank them by the words that they share with a failure."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from contexts.corpus.examples.blocks import fenced_lines, fences
from contexts.corpus.markup.markdown import front_matter
from contexts.corpus.pages import Page

_HEADING = re.compile(r"(#{1,6}) ")
_ITEM = re.compile(r"\s*([-*+]|\d+[.)]) |\|")
_TYPICAL_WORDS = 40


@dataclass(frozen=True)
class Passage:
    """A run of a page's lines, counted from 1 and including the last."""

    page: Page = field(compare=False, repr=False)
    path: str
    first: int
    last: int
    text: str
    heading: str = ""

    @property
    def place(self) -> tuple[str, int | None, int | None]:
        """The source file, and the first and last line in it. Converted HTML has no lines."""
        origins = [self.page.origin(line) for line in range(self.first, self.last + 1)]
        lines = [line for file, line in origins if file == origins[0][0] and line]
        return origins[0][0], min(lines, default=None), max(lines, default=None)

    @cached_property
    def terms(self) -> Counter[str]:
        return Counter(terms_in(self.text))


def terms_in(text: str) -> list[str]:
    """List the names, words and numbers of prose or code, in lower case and without plain endings."""
    return [
        re.sub(r"(?<=\w{3})(ing|e?[sd]?)$", "", word, count=1) for word in re.findall(r"\w+", text.casefold())
    ]


def passages_of(page: Page) -> list[Passage]:
    """List the paragraphs, list items, table rows and code blocks. Headings and front matter are in none."""
    lines, body = _lines(page)
    blocks = {fence.opening: fence.closing + 1 for fence in fences(lines)}
    found, heading, start = [], "", body
    while start < len(lines):
        end = min(blocks.get(start, start + 1), len(lines))
        if _HEADING.match(lines[start]):
            heading = lines[start].lstrip("# ")
        elif lines[start].strip():
            while start not in blocks and end < len(lines) and end not in blocks and _continues(lines[end]):
                end += 1
            if re.search(r"\w", text := "\n".join(lines[start:end])):
                found.append(Passage(page, page.path, start + 1, end, text, heading))
        start = end
    return found


def _continues(line: str) -> bool:
    return bool(line.strip()) and not _HEADING.match(line) and not _ITEM.match(line)


def sections_of(page: Page) -> Iterator[Passage]:
    """Yield each heading with the text up to the next one. A heading with no text is left out."""
    lines, body = _lines(page)
    code = fenced_lines(lines)
    headings = {n for n in range(body, len(lines)) if n not in code and _HEADING.match(lines[n])}
    for start, end in pairwise(sorted({body, *headings, len(lines)})):
        text = "\n".join(lines[start:end]).rstrip()
        if "".join(lines[start + (start in headings) : end]).strip():
            heading = lines[start].lstrip("# ") if start in headings else ""
            yield Passage(page, page.path, start + 1, start + 1 + text.count("\n"), text, heading)


def _lines(page: Page) -> tuple[list[str], int]:
    """Return the page's lines, and the index of the first after its front matter."""
    text = page.text.replace("\r\n", "\n")
    return text.split("\n"), text.count("\n") - front_matter(text)[1].count("\n")


def without(page: Page, passages: Sequence[Passage]) -> str:
    """Return the page's text without those of the passages that are on it. Its title stays, at least."""
    gone = {n for one in passages if one.path == page.path for n in range(one.first, one.last + 1)}
    text = "\n".join(line for n, line in enumerate(page.text.split("\n"), 1) if n not in gone)
    return text if text.strip() else f"# {page.title}\n"


def scores(passages: Sequence[Passage], weights: Mapping[str, float]) -> list[float]:
    """Score each passage for these weighted terms, as BM25 does. A term of its heading counts half."""
    holders = Counter(term for passage in passages for term in passage.terms if term in weights)
    # Squared, so that one rare name outweighs the many common ones that a long example has.
    rarity = {term: math.log(1 + len(passages) / (holders[term] + 1)) ** 2 for term in weights}

    def score(passage: Passage) -> float:
        counts = dict.fromkeys(terms_in(passage.heading), 0.5) | passage.terms
        length = 0.5 + 0.7 * passage.terms.total() / _TYPICAL_WORDS
        return sum(
            weights[term] * rarity[term] * count / (count + length)
            for term, count in counts.items()
            if term in weights
        )

    return list(map(score, passages))
