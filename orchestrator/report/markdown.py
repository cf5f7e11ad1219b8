"""Render report tables and paragraphs as Markdown, escaping all recorded text."""

import re
from collections.abc import Iterator, Sequence

from orchestrator.report.console import printable
from orchestrator.report.sheet import VERBATIM, ReportItem, ReportTable

# An underscore within a word is no emphasis, and names read better without a backslash.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~#$]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=\bwww)\.|^[-+=]")


def as_markdown(blocks: Sequence[ReportItem]) -> str:
    return "\n\n".join(part for block in blocks for part in _parts(block) if part) + "\n"


def escaped(text: str) -> str:
    lines = [_MARKUP.sub(r"\\\g<0>", line.strip()) for line in printable(text).splitlines()]
    return re.sub(r"@(?=\w)", "@\u200b", "<br>".join(lines))


def _parts(block: ReportItem) -> Iterator[str]:
    if isinstance(block, str):
        yield escaped(block)
    elif not isinstance(block, ReportTable) and block.style == VERBATIM:
        fence = "`" * max(3, *(len(ticks) + 1 for ticks in re.findall("`*", block.plain)))
        yield f"{fence}diff\n{printable(block.plain).rstrip()}\n{fence}"
    elif not isinstance(block, ReportTable):
        yield f"**{escaped(block.plain)}**" if block.style == "bold" else f"> {escaped(block.plain)}"
    elif block.rows:
        rule = ["---" if column < block.labels else "--:" for column in range(len(block.header))]
        rows = [map(escaped, block.header), rule, *(map(escaped, row) for row in block.rows)]
        yield f"### {escaped(block.title)}"
        yield "\n".join(f"| {' | '.join(row)} |" for row in rows)
        yield escaped(block.note)
