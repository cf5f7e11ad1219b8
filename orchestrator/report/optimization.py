"""Format the result of `docs optimize`: its rounds, and whether it measured a gain."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from rich.text import Text

from orchestrator.analysis.paired import Difference
from orchestrator.analysis.regression import Regression
from orchestrator.report import figures
from orchestrator.report.sheet import ReportItem, ReportTable


@dataclass(frozen=True)
class Round:
    number: int
    text: str
    rewritten: int
    pass_rate: float


@dataclass(frozen=True)
class Optimization:
    folder: Path
    rounds: Sequence[Round]
    best: Round
    tried_on: Sequence[str]
    held_out: Sequence[str]
    gain: Difference | None = None
    """On the held-out tasks, as a sample of tasks like them. None if no new index was worth measuring."""
    on_these_tasks: Regression | None = None
    notices: Sequence[str] = ()
    notes: Sequence[str] = ()
    spent: float = 0

    @property
    def shown(self) -> bool:
        return any(found and found.verdict == "better" for found in (self.gain, self.on_these_tasks))


def optimization_blocks(result: Optimization) -> list[ReportItem]:
    rounds = [[str(r.number), str(r.rewritten), figures.percent(r.pass_rate)] for r in result.rounds]
    changes = result.on_these_tasks.changes if result.on_these_tasks else ()
    tasks = [
        [c.task, c.pair, figures.percent(fmean(c.before)), figures.percent(fmean(c.after))] for c in changes
    ]
    tried = f"Tried on {', '.join(result.tried_on)}. Round {result.best.number} was kept."
    return [
        Text(_headline(result), "bold"),
        *(Text(notice, "yellow") for notice in result.notices),
        ReportTable("Held-out tasks", ["task", "assistant", "before", "after"], tasks[::-1], labels=2),
        ReportTable("Rounds", ["round", "descriptions rewritten", "pass"], rounds, tried),
        *(f"Note: {note}" for note in result.notes),
        *([f"Spent: {figures.dollars(result.spent)}"] if result.spent else []),
    ]


def _headline(result: Optimization) -> str:
    gain = result.gain
    if gain is None:
        why = (
            "no rewriting did as well as the index as it is"
            if result.rounds[1:]
            else "no other index was tried"
        )
        return f"No gain is shown: {why}. llms.txt is unchanged."
    tasks = figures.counted(len(result.held_out), "held-out task")
    moved = f"on {tasks}, the pass rate moved by {figures.signed(gain.estimate)} points"
    span = f"95% interval for tasks like them: {figures.signed_span(gain.interval)}"
    if gain.verdict == "better":
        return f"A gain is shown: {moved} ({span})."
    if result.shown:
        return (
            f"A gain is shown for these tasks only: {moved}. They are too few to speak for others ({span})."
        )
    return f"No gain is shown: {moved} ({span})."
