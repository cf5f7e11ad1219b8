"""Picks the example that fits a task best, and puts before it the earlier blocks that define its names."""

import builtins
import re
import symtable
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from contexts.corpus.examples import code_blocks, python_examples
from orchestrator.gateway.standin.words import relevance, words

HEADING = re.compile(r"^(#{1,6}) +(.*)|^==> .* <==$", re.M)
NEARBY_PROSE = 600


@dataclass(frozen=True)
class Block:
    code: str
    page: int
    """Blocks with the same number are from one page of the text."""
    words: Counter[str]


def best_example(query: str, texts: Sequence[str]) -> str | None:
    places = [(blocks, index) for blocks in map(_blocks, texts) for index in range(len(blocks))]
    scores = relevance(query, [blocks[index].words for blocks, index in places])
    for place in sorted(range(len(places)), key=lambda place: -scores[place]):
        blocks, index = places[place]
        if _names(blocks[index].code) is not None:
            return _with_definitions(blocks, index)
    return None


@lru_cache(maxsize=128)
def _blocks(text: str) -> tuple[Block, ...]:
    """Cached, because a stuffed text comes again with every request."""
    if "```" not in text and "~~~" not in text:
        return ()
    python = {example.line: example.code for example in python_examples(text)}
    blocks, page, title, section = [], 0, "", ""
    for example in code_blocks(text):
        for heading in HEADING.finditer(example.prose):
            section = heading[2] or ""
            if heading[1] in (None, "#"):
                page, title = page + 1, section
        if code := python.get(example.line):
            about = f"{title}\n{section}\n{section}\n{example.prose[-NEARBY_PROSE:]}\n{code}"
            blocks.append(Block(code.strip("\n"), page, words(about)))
    return tuple(blocks)


def _with_definitions(blocks: Sequence[Block], index: int) -> str:
    chosen: list[str] = []
    missing: frozenset[str] = frozenset()
    for block in blocks[index::-1]:
        if block.page != blocks[index].page:
            break
        defined, needed = _names(block.code) or (frozenset(), frozenset())
        if not chosen or defined & missing:
            chosen.append(block.code)
            missing = (missing - defined) | needed
        if not missing:
            break
    return "\n\n".join(reversed(chosen)) + "\n"


@lru_cache(maxsize=4096)
def _names(code: str) -> tuple[frozenset[str], frozenset[str]] | None:
    """The global names that the code defines, and those that it lacks. None if it does not parse."""
    try:
        with warnings.catch_warnings(action="ignore"):
            table = symtable.symtable(code, "example", "exec")
    except (SyntaxError, ValueError, RecursionError):
        return None
    defined = {
        symbol.get_name() for symbol in table.get_symbols() if symbol.is_assigned() or symbol.is_imported()
    }
    return frozenset(defined), frozenset(set(_globals_used(table)) - defined - set(dir(builtins)))


def _globals_used(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (
        symbol.get_name() for symbol in table.get_symbols() if symbol.is_global() and symbol.is_referenced()
    )
    for child in table.get_children():
        yield from _globals_used(child)
