"""Picks the example that fits a task best, and puts before it the earlier blocks that define its names."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from contexts.corpus.examples.blocks import code_blocks
from orchestrator.gateway.standin.languages import examples_in, language_of
from orchestrator.gateway.standin.words import relevance, words

HEADING = re.compile(r"^(#{1,6}) +(.*)|^==> .* <==$", re.M)
NEARBY_PROSE = 600


@dataclass(frozen=True)
class ShownExample:
    language: str
    code: str
    page: int
    """Blocks with the same number are from one page of the text."""
    words: Counter[str]
    prose: str
    """All since the example before it."""


def best_example(query: str, texts: Sequence[str], file: str = "") -> str | None:
    """Return the code for a file of this name."""
    language = language_of(file)
    shown = [[block for block in _blocks(text) if block.language == language.name] for text in texts]
    places = [(blocks, index) for blocks in shown for index in range(len(blocks))]
    scores = relevance(query, [blocks[index].words for blocks, index in places])
    for place in sorted(range(len(places)), key=lambda place: -scores[place]):
        blocks, index = places[place]
        earlier = [(one.prose, one.code) for one in blocks[: index + 1] if one.page == blocks[index].page]
        if (code := language.program(earlier, texts)) is not None:
            return code
    return None


@lru_cache(maxsize=128)
def _blocks(text: str) -> tuple[ShownExample, ...]:
    """Cached, because a stuffed text comes again with every request."""
    if "```" not in text and "~~~" not in text:
        return ()
    examples = {example.line: example for example in examples_in(text)}
    blocks, page, title, section, prose = [], 0, "", "", ""
    for example in code_blocks(text):
        prose += f"\n{example.prose}"
        for heading in HEADING.finditer(example.prose):
            section = heading[2] or ""
            if heading[1] in (None, "#"):
                page, title = page + 1, section
        if found := examples.get(example.line):
            language, code = language_of(f".{found.language}").name, found.code
            about = f"{title}\n{section}\n{section}\n{example.prose[-NEARBY_PROSE:]}\n{code}"
            blocks.append(ShownExample(language, code.strip("\n"), page, words(about), prose))
            prose = ""
    return tuple(blocks)
