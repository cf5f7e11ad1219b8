"""Test whether a run is worse than its baseline, by permuting repetitions within each task."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, variance
from typing import Literal

import numpy as np

from orchestrator.analysis.intervals import ALPHA, Interval
from orchestrator.analysis.tally import ComparedScore, checked, grouped, share
from orchestrator.spend import STAND_IN
from orchestrator.store.records import Result

RegressionVerdict = Literal["worse", "equivalent", "better", "inconclusive"]
# Differences are counted in sixtieths, which is exact for passes out of up to six repetitions.
_STEPS = 60
_FOR_SINGLE_TASKS = 0.2
"""The error rate of the tests of single tasks, all together, as a share of that of the main test."""


@dataclass(frozen=True)
class TaskShares:
    """One pair on one task: the shares of its scored trials, before and after."""

    pair: str
    task: str
    before: tuple[float, ...]
    after: tuple[float, ...]
    reused: bool = False
    """The same trials stand on both sides, and no live model can account for a change in their scores."""

    @property
    def difference(self) -> float:
        return round(fmean(self.after) - fmean(self.before), 12)


@dataclass(frozen=True)
class Regression:
    verdict: RegressionVerdict
    estimate: float | None
    """After minus before, as a share, over the trials that could see the change. None without `changes`."""
    interval: Interval | None
    p_worse: float
    p_better: float
    changes: tuple[TaskShares, ...]
    """Every pair and task that was scored on both sides, the largest drop first."""
    unmatched: tuple[tuple[str, str], ...]
    """Each pair and task that has a score in the baseline only. These rule out `equivalent` and `better`."""
    broken: tuple[str, ...] = ()
    """The tasks that got worse on their own evidence, however many others held."""


def regression(
    baseline: Sequence[Result],
    current: Sequence[Result],
    outcome: ComparedScore = "pass_rate",
    margin: float = 0.1,
    alpha: float = ALPHA,
) -> Regression:
    before, after = _shares(baseline, outcome), _shares(current, outcome)
    fresh = {(result.pair, result.task) for result in current if result.reused_from is None}
    live = {(r.pair, r.task) for r in current if r.script_model not in (None, STAND_IN)}
    changes = [
        TaskShares(
            *cell,
            before[cell],
            after[cell],
            reused=cell not in fresh and (cell not in live or before[cell] == after[cell]),
        )
        for cell in sorted(before.keys() & after.keys())
    ]
    changes.sort(key=lambda change: change.difference)
    unmatched = tuple(sorted(before.keys() - after.keys()))
    if not changes:
        return Regression("inconclusive", None, None, 1, 1, (), unmatched)
    rerun = [change for change in changes if not change.reused]
    # Trials that could not see the change would only thin it out.
    counted = [change for change in changes if not change.reused or change.difference] if rerun else changes
    estimate = round(fmean(change.difference for change in counted), 9)
    half = _half_width(rerun, alpha) / len(counted)
    p_worse, p_better = _tails(rerun, certain=sum(change.difference for change in changes if change.reused))
    broken = _broken(counted, alpha * _FOR_SINGLE_TASKS)
    verdict: RegressionVerdict = "inconclusive"
    if p_worse <= alpha or broken:
        verdict = "worse"
    elif p_better <= alpha and not unmatched:
        verdict = "better"
    elif abs(estimate) + half < margin and not unmatched:
        verdict = "equivalent"
    interval = max(-1, estimate - half), min(1, estimate + half)
    return Regression(verdict, estimate, interval, p_worse, p_better, tuple(changes), unmatched, broken)


def _broken(changes: Sequence[TaskShares], alpha: float) -> tuple[str, ...]:
    """The tasks where the same code now scores less, or whose own drop is beyond chance (Bonferroni)."""
    tasks = grouped(changes, lambda change: change.task)
    return tuple(
        task
        for task, cells in tasks.items()
        if any(cell.reused and cell.difference < 0 for cell in cells)
        or _tails([cell for cell in cells if not cell.reused], certain=0)[0] <= alpha / len(tasks)
    )


def _shares(results: Sequence[Result], outcome: ComparedScore) -> dict[tuple[str, str], tuple[float, ...]]:
    cells = {}
    for cell, trials in grouped(results, lambda result: (result.pair, result.task)).items():
        if values := [value for trial in trials if (value := share(checked(trial), outcome)) is not None]:
            cells[cell] = tuple(sorted(values))
    return cells


def _half_width(changes: Sequence[TaskShares], alpha: float) -> float:
    """Of the sum of differences. The rule of three allows for a flip that no repetition happened to show."""
    if not changes:
        return 0
    noise = sum(variance(c.before + c.after) * (1 / len(c.before) + 1 / len(c.after)) for c in changes)
    unseen = -math.log(alpha) / fmean(min(len(change.before), len(change.after)) for change in changes)
    return math.hypot(NormalDist().inv_cdf(1 - alpha / 2) * math.sqrt(noise), unseen)


def _tails(changes: Sequence[TaskShares], certain: float) -> tuple[float, float]:
    """The exact chances of a sum of differences this low, and this high, if the labels meant nothing."""
    chances, position = np.ones(1), round(certain * _STEPS)
    for change in changes:
        seen, possible = _relabelled(change)
        least = min(possible)
        widened = np.zeros(len(chances) + max(possible) - least)
        for steps, ways in possible.items():
            widened[steps - least : steps - least + len(chances)] += chances * (ways / possible.total())
        chances, position = widened, position + seen - least
    low, high = chances[: max(position + 1, 0)], chances[max(position, 0) :]
    return round(float(low.sum()), 12), round(float(high.sum()), 12)


def _relabelled(change: TaskShares) -> tuple[int, Counter[int]]:
    """The difference that was seen, and in how many ways each difference can be had by relabelling."""
    before, after = ([round(value * 100) for value in side] for side in (change.before, change.after))
    subsets = Counter({(0, 0): 1})
    for value in before + after:
        subsets += Counter({(size + 1, total + value): ways for (size, total), ways in subsets.items()})

    def steps(total: int) -> int:
        return round((total / len(after) - (sum(before + after) - total) / len(before)) * _STEPS / 100)

    possible: Counter[int] = Counter()
    for (size, total), ways in subsets.items():
        if size == len(after):
            possible[steps(total)] += ways
    return steps(sum(after)), possible
