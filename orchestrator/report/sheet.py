"""`Sheet`: a report's table, independent of output format, and its rendering as terminal text."""

import io
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from orchestrator.report.console import printable

_GAP = 2
VERBATIM = "none"
"""The style of a `Text` whose lines and spaces count, such as a diff."""


@dataclass(frozen=True)
class ReportTable:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    labels: int = 1
    """How many columns, from the left, hold words. The rest hold figures."""

    def first(self, most: int, rest: str = "") -> "ReportTable":
        """Keep so many rows, and count the others in the note. `rest` says where those are."""
        more = f"And {len(self.rows) - most} more{rest and f', {rest}'}." * (len(self.rows) > most)
        return replace(self, rows=self.rows[:most], note=f"{self.note} {more}".strip())


ReportItem = ReportTable | Text | str
"""A table or a paragraph."""


def show(blocks: Sequence[ReportItem], out: Console) -> None:
    for block in blocks:
        if not isinstance(block, ReportTable):
            paragraph = block if isinstance(block, Text) else Text(block)
            out.print(Text(printable(paragraph.plain), paragraph.style), soft_wrap=not out.is_terminal)
            out.print()
        elif block.rows:
            out.print(Text(printable(block.title), "bold"))
            for place, columns in enumerate(_fitted(block, out.width)):
                if place:
                    out.print()
                out.print(_table(block, columns))
            if block.note:
                out.print(Text(printable(block.note), "dim"), soft_wrap=not out.is_terminal)
            out.print()


def reworded(blocks: Sequence[ReportItem], change: Callable[[str], str]) -> list[ReportItem]:
    def changed(block: ReportItem) -> ReportItem:
        if isinstance(block, ReportTable):
            return replace(
                block,
                header=list(map(change, block.header)),
                rows=[list(map(change, row)) for row in block.rows],
            )
        return Text(change(block.plain), block.style) if isinstance(block, Text) else change(block)

    return list(map(changed, blocks))


def as_text(blocks: Sequence[ReportItem]) -> str:
    file = io.StringIO()
    show(blocks, Console(file=file, width=160, color_system=None, force_terminal=False))
    return "".join(line.rstrip() + "\n" for line in file.getvalue().rstrip().splitlines())


def _fitted(sheet: ReportTable, width: int) -> list[list[int]]:
    """A table that is too wide goes on below, with its labels repeated, so that no figure is cut."""
    columns = zip(sheet.header, *sheet.rows, strict=True)
    widths = [max(map(cell_len, "\n".join(column).split("\n"))) + _GAP for column in columns]
    labels = list(range(sheet.labels))
    room = width + _GAP - min(sum(widths[: sheet.labels]), width * 2 // 3)
    figures = range(sheet.labels, len(widths))
    for count in range(1, len(figures) + 2):
        size = math.ceil(len(figures) / count) or 1
        parts = [figures[start : start + size] for start in range(0, len(figures), size)]
        if size == 1 or all(sum(widths[index] for index in part) <= room for part in parts):
            break
    return [[*labels, *part] for part in parts] or [labels]


def _table(sheet: ReportTable, columns: Sequence[int]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0), header_style="")
    for index in columns:
        label = index < sheet.labels
        heading = Text(printable(sheet.header[index]))
        table.add_column(heading, justify="left" if label else "right", overflow="fold", no_wrap=not label)
    for row in sheet.rows:
        table.add_row(*(Text(printable(row[index])) for index in columns))
    return table
