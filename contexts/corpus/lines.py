"""`Line`: a line of text with its source file and line number, and operations on lists of them."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Line(NamedTuple):
    text: str
    file: str
    number: int | None

    def with_text(self, text: str) -> "Line":
        return Line(text, self.file, self.number)


def source_lines(text: str, file: str, first: int | None = 1) -> list[Line]:
    return [Line(line, file, first and first + offset) for offset, line in enumerate(text.split("\n"))]


def text_of(lines: Iterable[Line]) -> str:
    return "\n".join(line.text for line in lines)


def origins_of(lines: Sequence[Line], source: str) -> tuple[tuple[int, str, int | None], ...]:
    """The lines' source positions, run-length encoded as in `Page.origins`."""
    runs: list[tuple[int, str, int | None]] = []
    expected = None
    for position, line in enumerate(lines, 1):
        if (line.file, line.number) != expected:
            runs.append((position, line.file, line.number))
        expected = line.file, line.number and line.number + 1
    return () if runs == [(1, source, 1)] else tuple(runs)


def indent_of(text: str) -> int:
    return len(text) - len(text.lstrip())


def dedented(lines: Sequence[Line]) -> list[Line]:
    margin = min((indent_of(line.text) for line in lines if line.text.strip()), default=0)
    return [line.with_text(line.text[margin:]) for line in lines]


def indented(lines: Iterable[Line], margin: str) -> list[Line]:
    return [line.with_text(margin + line.text) if line.text else line for line in lines]


def trimmed(lines: Sequence[Line]) -> list[Line]:
    filled = [index for index, line in enumerate(lines) if line.text.strip()]
    return list(lines[filled[0] : filled[-1] + 1]) if filled else []


def block_end(lines: Sequence[Line], start: int, margin: int) -> int:
    """Just after the last line from `start` on that is indented beyond `margin`."""
    end = start
    for index in range(start, len(lines)):
        if lines[index].text.strip():
            if indent_of(lines[index].text) <= margin:
                break
            end = index + 1
    return end


def fence_for(code: str) -> str:
    return "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", code))])


def fenced(code: Sequence[Line], language: str) -> list[Line]:
    if not (code := trimmed(code)):
        return []
    fence = fence_for(text_of(code))
    return [code[0].with_text(fence + language), *code, code[-1].with_text(fence)]
