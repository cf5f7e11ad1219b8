"""Picks the example that fits a task best, and puts before it the earlier blocks that define its names."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from contexts.corpus.examples import code_blocks, python_examples
from contexts.corpus.names import global_names, with_definitions
from orchestrator.gateway.standin.words import relevance, words

HEADING = re.compile(r"^(#{1,6}) +(.*)|^==> .* <==$", re.M)
NEARBY_PROSE = 600
INLINE_IMPORT = re.compile(r"`(from [\w.]+ import \w+)`")


@dataclass(frozen=True)
class ShownExample:
    code: str
    page: int
    """Blocks with the same number are from one page of the text."""
    words: Counter[str]
    imports: tuple[str, ...]
    """Those that the prose before it spells out."""


def best_example(query: str, texts: Sequence[str]) -> str | None:
    places = [(blocks, index) for blocks in map(_blocks, texts) for index in range(len(blocks))]
    scores = relevance(query, [blocks[index].words for blocks, index in places])
    for place in sorted(range(len(places)), key=lambda place: -scores[place]):
        blocks, index = places[place]
        if global_names(blocks[index].code) is not None:
            earlier = [block for block in blocks[: index + 1] if block.page == blocks[index].page]
            return with_definitions([code for block in earlier for code in (*block.imports, block.code)])
    return None


@lru_cache(maxsize=128)
def _blocks(text: str) -> tuple[ShownExample, ...]:
    """Cached, because a stuffed text comes again with every request."""
    if "```" not in text and "~~~" not in text:
        return ()
    python = {example.line: example.code for example in python_examples(text)}
    blocks, page, title, section = [], 0, "", ""
    imports: list[str] = []
    for example in code_blocks(text):
        imports += INLINE_IMPORT.findall(example.prose)
        for heading in HEADING.finditer(example.prose):
            section = heading[2] or ""
            if heading[1] in (None, "#"):
                page, title = page + 1, section
        if code := python.get(example.line):
            about = f"{title}\n{section}\n{section}\n{example.prose[-NEARBY_PROSE:]}\n{code}"
            blocks.append(ShownExample(code.strip("\n"), page, words(about), tuple(imports)))
            imports = []
    return tuple(blocks)
