"""Detect which docs pages an assistant was shown, by finding lines that are unique to a page."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache

from contexts.corpus.pages import Corpus

_TAIL = 16
"""A shorter line could be anyone's."""
# What tools put before a line: a path, a number, or both, as in `12→`, `docs/a.md:12:` and `12 | `.
_PREFIX = re.compile(r"(?:\S.*\.(?:md|txt)[:-])?\s*(?:L?\d+\s?[→\t:|-]?)?\s*")


def pages_in(text: str, corpus: Corpus) -> list[str]:
    """Pages of which any line shows in a tool's output, in the order of the output."""
    return list(dict.fromkeys(page for _, page in _known_lines(text, corpus)))


def pages_held(text: str, corpus: Corpus) -> list[str]:
    """Pages of which most lines are in a text, in the order of the corpus."""
    found = Counter(page for _, page in set(_known_lines(text, corpus)))
    total = Counter(page for lines in _by_tail(corpus).values() for _, page in lines)
    return [
        page.path
        for page in corpus.pages
        if (2 * found[page.path] > total[page.path] if total[page.path] else page.text.strip() in text)
    ]


def _known_lines(text: str, corpus: Corpus) -> Iterator[tuple[str, str]]:
    by_tail = _by_tail(corpus)
    for shown in map(str.rstrip, text.splitlines()):
        for line, page in by_tail.get(shown[-_TAIL:], ()):
            if shown.endswith(line) and _PREFIX.fullmatch(shown[: -len(line)][:400]):
                yield line, page


@lru_cache(maxsize=16)
def _by_tail(corpus: Corpus) -> dict[str, list[tuple[str, str]]]:
    owners: dict[str, set[str]] = defaultdict(set)
    for page in corpus.pages:
        for line in map(str.strip, page.text.splitlines()):
            if len(line) >= _TAIL and not line.startswith(("import ", "from ")):
                owners[line].add(page.path)
    by_tail = defaultdict(list)
    for line, pages in owners.items():
        if len(pages) == 1:
            by_tail[line[-_TAIL:]].append((line, pages.pop()))
    return dict(by_tail)
