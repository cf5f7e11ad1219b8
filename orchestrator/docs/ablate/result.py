"""The result of `docs ablate`, as data and as tables."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from textwrap import shorten
from typing import Literal

from pydantic import BaseModel, ValidationError
from rich.text import Text

from orchestrator.analysis.intervals import ALPHA, Interval
from orchestrator.diagnosis.findings import Failure
from orchestrator.report import figures
from orchestrator.report.sheet import ReportItem, ReportTable
from orchestrator.store.run_folder import RunFolder

ABLATION = "ablation.json"
Outcome = Literal["harms", "helps", "not_shown"]


class MeasuredPassage(BaseModel):
    file: str
    start: int | None
    end: int | None
    """Lines of the source file, the last included. Converted HTML has none."""
    page: str
    text: str
    tokens: int
    effect: Outcome
    estimate: float
    interval: Interval
    """The pass rate with it, minus that without it, on fresh trials of these tasks."""
    passes: str
    pair: str
    tasks: list[str]
    removable: bool = False
    """It went with no loss shown. Its figures are those of taking out all such sections together."""


class Ablation(BaseModel):
    run: str
    """The id of the run."""
    trials: int = 0
    error_rate: float = ALPHA
    """The most that the chance is of any false `harms` or `helps`."""
    passages: list[MeasuredPassage] = []
    unexplained: list[str] = []
    """The failing tasks on which no passage is shown to do harm."""
    tokens_saved: int = 0
    """By the removable sections of the pair that has the most."""
    finished: bool = False
    notices: list[str] = []
    spent: float = 0


def default_folder(run: RunFolder, runs_dir: Path) -> Path:
    return runs_dir / "ablate" / run.path.resolve().name


def stored_ablation(run: RunFolder, runs_dir: Path) -> Ablation | None:
    """Return what `docs ablate` has found on this run, if that is in its default folder."""
    with suppress(OSError, ValidationError):
        found = Ablation.model_validate_json((default_folder(run, runs_dir) / ABLATION).read_bytes())
        return found if found.run == run.id else None
    return None


def with_confirmed(failed: Sequence[Failure], ablation: Ablation | None) -> list[Failure]:
    """Put the passages that are shown to harm a task in place of the leads of its failures."""

    def confirmed(failure: Failure) -> Failure:
        first = failure.findings[0]
        harmful = [
            replace(
                first,
                cause="misled",
                page=p.page,
                source=p.file,
                line=p.start,
                end_line=p.end,
                excerpt=p.text,
            )
            for p in (ablation.passages if ablation else ())
            if p.effect == "harms" and failure.result.task in p.tasks
        ]
        is_proved = first.cause in ("broken_example", "docs_wrong")
        return replace(failure, findings=tuple(harmful)) if harmful and not is_proved else failure

    return list(map(confirmed, failed))


def ablation_blocks(result: Ablation) -> list[ReportItem]:
    def table(title: str, effect: Outcome, removable: bool = False, note: str = "") -> ReportTable:
        rows = [
            [
                f"{one.file}" + f":{one.start}-{one.end}" * bool(one.start) + f"\n{shorten(one.text, 200)}",
                f"{figures.listed(one.tasks)}\n{one.pair}",
                one.passes,
                figures.signed_span(one.interval),
                str(one.tokens),
            ]
            for one in result.passages
            if (one.effect, one.removable) == (effect, removable)
        ]
        return ReportTable(title, ["passage", "tried on", "passes", "effect", "tokens"], rows, note, labels=2)

    harmful = sum(one.effect == "harms" for one in result.passages)
    found = f"Harm is shown for {figures.counted(harmful, 'passage')}" if harmful else "No harm is shown"
    saved = f"They went together, and save {result.tokens_saved:,} tokens. Other tasks may need them."
    return [
        Text(f"{'' if result.finished else 'Unfinished. '}{found}, in {result.trials} trials.", "bold"),
        *(Text(notice, "yellow") for notice in result.notices),
        table("Passages that harm", "harms"),
        table("Sections that help", "helps"),
        table("Sections that can go with no loss shown", "not_shown", True, saved),
        table("Tested, with no effect shown", "not_shown"),
        *(
            [f"Failures that stay unexplained: {', '.join(result.unexplained)}."]
            if result.unexplained
            else []
        ),
        "An effect is the pass rate with the passage minus that without it, in points, as a 95% interval. "
        f"The chance that any finding is false is at most {result.error_rate:.0%}.",
        *([f"Spent: {figures.dollars(result.spent)}"] if result.spent else []),
    ]
