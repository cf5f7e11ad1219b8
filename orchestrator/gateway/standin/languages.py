"""What the stand-in knows of each language: how to find its examples, and make a file of one."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from contexts.corpus.examples.blocks import Example, python_examples
from contexts.corpus.examples.javascript import COMPONENTS, SUFFIXES, javascript_examples, whole_program
from contexts.corpus.examples.names import global_names, with_definitions

_PYTHON_IMPORT = re.compile(r"`(from [\w.]+ import \w+)`")
_JAVASCRIPT_IMPORT = re.compile(r"`(import [^`\n]+ from [^`\n]+)`")

Blocks = Sequence[tuple[str, str]]
"""A page's examples up to the chosen one: the prose since the example before it, and its code."""


class Language(NamedTuple):
    name: str
    """As a code block names it."""
    comment: str
    sign: str
    """A regular expression for a line that starts an example."""
    program: Callable[[Blocks, Sequence[str]], str | None]
    """Makes a file of the last block, given all texts that were shown. None if that is not valid code."""


def _python(blocks: Blocks, texts: Sequence[str]) -> str | None:
    parts = [part for prose, code in blocks for part in (*_PYTHON_IMPORT.findall(prose), code)]
    return None if global_names(parts[-1]) is None else with_definitions(parts)


def _typescript(blocks: Blocks, texts: Sequence[str]) -> str:
    spelt_out = [line for text in texts for line in _JAVASCRIPT_IMPORT.findall(text)]
    return whole_program([*spelt_out, *(code for _, code in blocks)])


def language_of(file: str) -> Language:
    """Tell a file's language by its ending. All other JavaScript counts as `ts`, and the rest as Python."""
    ending = file.rpartition(".")[2]
    if ending in COMPONENTS:
        return Language(ending, "<!-- {} -->\n", "```[tjs]", lambda blocks, texts: blocks[-1][1] + "\n")
    if f".{ending}" in SUFFIXES:
        return Language("ts", "// {}\n", "```[tjs]", _typescript)
    return Language("python", "# {}\n", ">>> |```py", _python)


def examples_in(text: str) -> list[Example]:
    return [*python_examples(text), *javascript_examples(text)]
