"""Play one transcript in the terminal, or two side by side."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from rich import box
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from assistants.transcript import (
    Event,
    FileChange,
    Tokens,
    ToolResult,
    Usage,
)
from contexts.corpus.pages import Corpus
from contexts.pages_shown import pages_in
from orchestrator.analysis.tally import checked, state
from orchestrator.report.console import printable
from orchestrator.report.events import described
from orchestrator.report.sheet import ReportTable
from orchestrator.spend import STAND_IN, STAND_IN_NOTICE
from orchestrator.store.records import Result

_LINES, _CHARACTERS = 14, 1_500
_LONGEST_PAUSE = 3.0
_COLOURS = {
    "user": "blue",
    "assistant": "magenta",
    "thinking": "dim",
    "error": "red",
    "diff": "green",
    "note": "yellow",
}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


@dataclass(frozen=True)
class Playable:
    result: Result
    events: Sequence[Event]
    corpus: Corpus | None


@dataclass(frozen=True)
class _Frame:
    at: float
    heading: Text
    body: Text = field(default_factory=Text)


def trial_list(name: str, results: Sequence[Result]) -> ReportTable:
    """Narrow, so that a trial's name stays on one line and can be copied."""
    rows = [
        [
            result.trial,
            state(result) + ("" if result.status == "completed" else f" ({result.status})"),
            str(result.context_calls),
            str(len(result.pages_read)),
        ]
        for result in map(checked, results)
    ]
    note = "Calls of the context, and pages that they showed."
    return ReportTable(f"Trials of {name}", ["trial", "result", "calls", "pages"], rows, note, labels=2)


def play(trials: Sequence[Playable], out: Console, *, speed: float, full: bool) -> None:
    """At `speed` times the recorded pace on a terminal, and all at once elsewhere or at speed 0."""
    if any(trial.result.model == STAND_IN and trial.result.tokens for trial in trials):
        out.print(Text(STAND_IN_NOTICE + "\n", "yellow"))
    divergence = first_parting(*(trial.result.pages_read for trial in trials)) if len(trials) == 2 else None
    columns = [list(_frames(trial, full, divergence)) for trial in trials]
    _show(out, [_Frame(0, Text(printable(trial.result.trial), "bold underline")) for trial in trials])
    shown_until = 0.0
    for row in zip_longest(*columns):
        at = max(frame.at for frame in row if frame)
        if speed and out.is_terminal and at > shown_until:
            time.sleep(min(at - shown_until, _LONGEST_PAUSE) / speed)
        shown_until = max(shown_until, at)
        _show(out, row)
    _show(out, [_Frame(shown_until, _ending(trial.result)) for trial in trials])
    if len(trials) == 2:
        out.print(Text(printable(_parting_line(trials, divergence)), "bold"), soft_wrap=not out.is_terminal)


def first_parting(left: Sequence[str], right: Sequence[str]) -> int | None:
    """The index of the first page that the two did not both read."""
    return next((index for index, (a, b) in enumerate(zip_longest(left, right)) if a != b), None)


def _parting_line(trials: Sequence[Playable], divergence: int | None) -> str:
    if divergence is None:
        return "They read the same pages." if trials[0].result.pages_read else "Neither looked a page up."
    reads = [(t.result.trial, t.result.pages_read[divergence : divergence + 1]) for t in trials]
    sides = "; ".join(f"{trial} read {pages[0] if pages else 'none'}" for trial, pages in reads)
    return f"They first read different pages at page {divergence + 1}: {sides}."


def _show(out: Console, frames: Sequence[_Frame | None]) -> None:
    if len(frames) == 1 and (frame := frames[0]) and not out.is_terminal:
        # Whole lines, for grep and for a pager.
        lines = [frame.heading.plain, *(f"  {line}" for line in frame.body.plain.splitlines()), ""]
        out.print("\n".join(lines), soft_wrap=True)
        return
    row = Table(box=box.MINIMAL, show_header=False, show_edge=False, pad_edge=False, expand=True)
    for _ in frames:
        row.add_column(ratio=1, overflow="fold")
    row.add_row(*(_indented(frame) if frame else "" for frame in frames))
    out.print(row)


def _indented(frame: _Frame) -> RenderableType:
    """A line that wraps keeps its indent, and so is not taken for a heading."""
    return Group(frame.heading, Padding(frame.body, (0, 0, 1, 2)) if frame.body else "")


def _frames(trial: Playable, full: bool, divergence: int | None) -> Iterator[_Frame]:
    awaited = trial.result.pages_read[divergence : divergence + 1] if divergence is not None else ()
    tokens, costs = Tokens(), []
    for event in trial.events:
        if isinstance(event, Usage):
            tokens += event.tokens
            costs.append(event.cost_usd)
            cost = f"${sum(filter(None, costs)):.4f}" if None not in costs else "cost unknown"
            cost = "no cost (stand-in)" if trial.result.model == STAND_IN else cost
            yield _Frame(event.at, Text(f"{event.at:.1f} s  so far: {tokens.total:,} tokens, {cost}", "dim"))
            continue
        kind, label, body = described(event, str if full else _shortened) or ("", "", "")
        style = f"bold {_COLOURS.get(kind, 'cyan')}"
        heading = Text.assemble((f"{event.at:.1f} s  ", "dim"), (printable(label), style))
        if (
            awaited
            and isinstance(event, ToolResult)
            and trial.corpus
            and awaited[0] in pages_in(event.text, trial.corpus)
        ):
            heading.append(f"\n>>> The two part here: {printable(awaited[0])}", "bold reverse")
            awaited = ()
        styles = _DIFF_STYLES if isinstance(event, FileChange) else {}
        lines = [Text(line, styles.get(line[:1], "")) for line in printable(body).splitlines()]
        yield _Frame(event.at, heading, Text("\n").join(lines))


def _shortened(text: str) -> str:
    start = "".join(text.splitlines(keepends=True)[:_LINES])[:_CHARACTERS]
    if len(text) - len(start) < 80:
        return text
    return f"{start.rstrip()}\n[{len(text) - len(start):,} more characters; --full shows them]"


def _ending(result: Result) -> Text:
    lines = [
        f"{result.status}{f' ({result.detail})' if result.detail else ''}; context {result.context_check}"
    ]
    if result.scores:
        scores = ", ".join(
            f"{metric} {'-' if v is None else f'{v:g}'}" for metric, v in result.scores.items()
        )
        lines.append(
            f"{ {True: 'passed', False: 'did not pass', None: 'scoring failed'}[result.passed] }: {scores}"
        )
    lines += [f"misuse at line {misuse.line}: {misuse.symbol}" for misuse in result.misuses]
    return Text(printable("\n".join(lines)), "bold")
