"""Picks the example that fits a task best, and puts before it the earlier blocks that define its names."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from contexts.corpus.examples.blocks import code_blocks, python_examples
from contexts.corpus.examples.javascript import COMPONENTS, SUFFIXES, javascript_examples, whole_program
from contexts.corpus.examples.names import global_names, with_definitions
from orchestrator.gateway.standin.words import relevance, words

HEADING = re.compile(r"^(#{1,6}) +(.*)|^==> .* <==$", re.M)
NEARBY_PROSE = 600
INLINE_IMPORT = re.compile(r"`(from [\w.]+ import \w+)`")
INLINE_JAVASCRIPT_IMPORT = re.compile(r"`(import [^`\n]+ from [^`\n]+)`")


@dataclass(frozen=True)
class ShownExample:
    language: str
    code: str
    page: int
    """Blocks with the same number are from one page of the text."""
    words: Counter[str]
    imports: tuple[str, ...]
    """Those that the prose before it spells out."""


def language_of(file: str) -> str:
    """`python`, `svelte`, `vue`, or `ts` for any other TypeScript or JavaScript."""
    ending = file.rpartition(".")[2]
    return ending if ending in COMPONENTS else "ts" if f".{ending}" in SUFFIXES else "python"


def best_example(query: str, texts: Sequence[str], language: str = "python") -> str | None:
    shown = [[block for block in _blocks(text) if block.language == language] for text in texts]
    places = [(blocks, index) for blocks in shown for index in range(len(blocks))]
    scores = relevance(query, [blocks[index].words for blocks, index in places])
    for place in sorted(range(len(places)), key=lambda place: -scores[place]):
        blocks, index = places[place]
        earlier = [block for block in blocks[: index + 1] if block.page == blocks[index].page]
        if language in COMPONENTS:
            return blocks[index].code + "\n"
        if language == "ts":
            spelt_out = [line for text in texts for line in INLINE_JAVASCRIPT_IMPORT.findall(text)]
            return whole_program([*spelt_out, *(block.code for block in earlier)])
        if global_names(blocks[index].code) is not None:
            return with_definitions([code for block in earlier for code in (*block.imports, block.code)])
    return None


@lru_cache(maxsize=128)
def _blocks(text: str) -> tuple[ShownExample, ...]:
    """Cached, because a stuffed text comes again with every request."""
    if "```" not in text and "~~~" not in text:
        return ()
    examples = {example.line: example for example in (*python_examples(text), *javascript_examples(text))}
    blocks, page, title, section = [], 0, "", ""
    imports: list[str] = []
    for example in code_blocks(text):
        imports += INLINE_IMPORT.findall(example.prose)
        for heading in HEADING.finditer(example.prose):
            section = heading[2] or ""
            if heading[1] in (None, "#"):
                page, title = page + 1, section
        if found := examples.get(example.line):
            language, code = language_of(f".{found.language}"), found.code
            about = f"{title}\n{section}\n{section}\n{example.prose[-NEARBY_PROSE:]}\n{code}"
            blocks.append(ShownExample(language, code.strip("\n"), page, words(about), tuple(imports)))
            imports = []
    return tuple(blocks)
