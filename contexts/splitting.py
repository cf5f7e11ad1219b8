"""Split Markdown into parts of a limited size, and estimate token counts."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from contexts.corpus.examples.blocks import Fence, fences

BYTES_PER_TOKEN = 4
"""No tokenizer serves every model. English docs come to a little more, so real counts are a little lower."""


def size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


def count_tokens(text: str) -> int:
    return -(-size(text) // BYTES_PER_TOKEN)


def labelled(page: str, text: str) -> str:
    """Text under a line that says which page it is from."""
    return f"==> {page} <==\n{text}"


def blocks(markdown: str) -> Iterator[str]:
    """Paragraphs, headings and whole fenced code blocks, each with the blank lines after it."""
    lines = markdown.splitlines(keepends=True)
    code = {
        at for fence in fences(lines, admonitions=True) for at in range(fence.opening + 1, fence.closing + 1)
    }
    starts = [
        at
        for at, line in enumerate(lines)
        if not at or (line.strip() and at not in code and (heading(line) or not lines[at - 1].strip()))
    ]
    return ("".join(lines[start:end]) for start, end in pairwise([*starts, len(lines)]))


def open_fence(markdown: str, before: str = "") -> str:
    """The first line of the code block in which the text ends. `before` is that of the text before it."""
    lines = [before, *markdown.splitlines()]
    return lines[fence.opening] if (fence := _unclosed(lines)) else ""


def fenced(markdown: str, before: str) -> str:
    """A piece of a page, with the fences that were cut off put back, so that code still reads as code."""
    if fence := _unclosed([before, *markdown.splitlines()]):
        margin = re.sub(r"[^\s>]", " ", fence.margin)
        markdown = markdown.removesuffix("\n") + f"\n{margin}{fence.mark}\n"
    return (before and before + "\n") + markdown


def _unclosed(lines: list[str]) -> Fence | None:
    return next((fence for fence in fences(lines, admonitions=True) if fence.closing == len(lines)), None)


def heading(block: str) -> tuple[int, str] | None:
    """The level and the words of the heading that a block starts with."""
    marks, _, words = block.partition("\n")[0].partition(" ")
    return (len(marks), words.strip()) if 0 < len(marks) <= 6 and not marks.strip("#") else None


def split(markdown: str, limit: int) -> list[str]:
    """Parts of at most `limit` bytes, cut between blocks where that can be done, and else between lines."""
    return pack((piece for block in blocks(markdown) for piece in cut(block, limit)), limit)


def cut(block: str, limit: int) -> list[str]:
    if size(block) <= limit:
        return [block]
    lines = block.splitlines(keepends=True)
    if len(lines) == 1:
        middle = block.rfind(" ", len(block) // 4, len(block) // 2) + 1 or len(block) // 2
        lines = [block[:middle], block[middle:]]
    return pack((piece for line in lines for piece in cut(line, limit)), limit)


def pack(pieces: Iterable[str], limit: int) -> list[str]:
    groups: list[list[str]] = []
    used = 0
    for piece in pieces:
        if not groups or used + size(piece) > limit:
            groups.append([])
            used = 0
        groups[-1].append(piece)
        used += size(piece)
    return ["".join(group) for group in groups]
