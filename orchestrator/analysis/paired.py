"""Estimate the difference between two groups of trials, paired by task."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from orchestrator.analysis import intervals
from orchestrator.analysis.intervals import ALPHA, UNDECIDED, Interval, Verdict
from orchestrator.analysis.tally import ComparedScore, grouped, share
from orchestrator.store.records import STUDY_METRICS, Result
from prompts.suite import Metric

By = Literal["pair", "assistant", "context", "model"]

# What is held equal, in order of preference. Assistants of different makers may share no model.
_MATCHED_ON: dict[By, tuple[tuple[By, ...], ...]] = {
    "pair": ((),),
    "assistant": (("context", "model"), ("context",), ()),
    "context": (("assistant", "model"), ("assistant",), ()),
    "model": (("assistant", "context"), ("context",), ()),
}


@dataclass(frozen=True)
class Method:
    outcome: ComparedScore = "pass_rate"
    margin: float = 0.1
    """The largest difference that counts as none, as a share."""
    bootstrap_seed: int | None = None
    """With a seed, intervals are percentile bootstraps."""


@dataclass(frozen=True)
class Difference:
    """`a` minus `b`, as a share. The interval holds together with those of the other comparisons."""

    a: str
    b: str
    estimate: float | None
    interval: Interval | None
    verdict: Verdict
    tasks: int
    tasks_needed: int | None = None
    confounded_with: tuple[By, ...] = ()
    """What else differs between the two sides, because they have no value of it in common."""


@dataclass(frozen=True)
class Side:
    name: str
    results: Sequence[Result]


def difference(a: Side, b: Side, by: By, method: Method, comparisons: int) -> Difference:
    alpha = ALPHA / comparisons
    metrics = [m for m in STUDY_METRICS if _measured(a.results, m) and _measured(b.results, m)]
    for equal in _MATCHED_ON[by]:
        left, right = (_cells(side.results, equal, method.outcome, metrics) for side in (a, b))
        if shared := sorted(left.keys() & right.keys()):
            break
    else:
        return Difference(a.name, b.name, None, None, UNDECIDED, 0)
    tasks = grouped(shared, lambda cell: cell[0]).values()
    values = [fmean(left[cell] - right[cell] for cell in cells) for cells in tasks]
    seed = method.bootstrap_seed
    resampled = None if seed is None else intervals.bootstrap_interval(values, alpha, seed)
    interval = resampled or intervals.difference_interval(values, alpha)
    verdict = intervals.verdict(interval, len(values), method.margin, alpha)
    needed = intervals.tasks_needed(values, method.margin, alpha) if verdict == UNDECIDED else None
    confounded = tuple(factor for factor in _MATCHED_ON[by][0] if factor not in equal)
    return Difference(a.name, b.name, fmean(values), interval, verdict, len(values), needed, confounded)


def _measured(results: Sequence[Result], metric: Metric) -> bool:
    return any(result.scores.get(metric) is not None for result in results)


def _cells(
    results: Sequence[Result], equal: Sequence[By], outcome: ComparedScore, summed: Sequence[Metric]
) -> dict[tuple[str, ...], float]:
    cells: dict[tuple[str, ...], list[float]] = {}
    for result in results:
        if (value := share(result, outcome, summed)) is not None:
            cells.setdefault((result.task, *(getattr(result, name) for name in equal)), []).append(value)
    return {cell: fmean(values) for cell, values in cells.items()}
