"""Measure one change to the docs on fresh trials: confirm a gain or a loss, or look for a task that fails."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from orchestrator.analysis.regression import Regression, regression
from orchestrator.report import figures
from orchestrator.store.records import Result

Arm = Callable[[Sequence[str], int], Sequence[Result]]
"""Runs so many fresh repetitions of these tasks on one version of the docs, and returns the scored ones."""

LOOKS = (6, 12, 24)
"""The trials on each side after which `confirm` tests."""


def confirm(
    before: Arm, after: Arm, tasks: Sequence[str], alpha: float, lead: Literal["better", "worse"] = "better"
) -> Regression:
    """Test whether `after` is as the lead says. The verdict is the lead, or else `inconclusive`.

    `alpha` bounds the chance of a false verdict, over all looks.
    """
    old, new, done = list[Result](), list[Result](), 0
    for reps in sorted({math.ceil(look / len(tasks)) for look in LOOKS}):
        new += after(tasks, reps - done)
        old += before(tasks, reps - done)
        done, effect = reps, regression(old, new)
        chance, sign = (effect.p_better, 1) if lead == "better" else (effect.p_worse, -1)
        if chance <= alpha / len(LOOKS):
            return replace(effect, verdict=lead)
        if sign * (effect.estimate or 0) <= 0:
            break
    return replace(effect, verdict="inconclusive")


def passes(effect: Regression) -> tuple[str, str]:
    """Count the passes before and after, such as 2/6, on the tasks that have a score on both sides."""
    before = [share for change in effect.changes for share in change.before]
    after = [share for change in effect.changes for share in change.after]
    return figures.passes(before), figures.passes(after)


def lost(arm: Arm, tasks: Sequence[str]) -> list[str]:
    """List those of the tasks, which pass as the docs are, that fail twice running on this version."""
    for _ in range(2):
        tasks = [result.task for result in arm(tasks, 1) if not result.passed] if tasks else []
    return list(tasks)
