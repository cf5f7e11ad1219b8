"""Measure one change to the docs on fresh trials: confirm a gain, or look for a loss."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from orchestrator.analysis.intervals import Interval, rate_interval
from orchestrator.analysis.regression import TaskShares, tails

Outcomes = Mapping[str, Sequence[bool]]
"""By task, whether each scored trial passed."""
Arm = Callable[[Sequence[str], int], Outcomes]
"""Runs so many fresh repetitions of these tasks, on one version of the docs."""
LOOKS = (6, 12, 24)
"""The trials on each side after which `confirm` tests."""


@dataclass(frozen=True)
class Effect:
    """The passes on two versions of the docs."""

    before: Outcomes
    after: Outcomes
    is_gain: bool = False

    @property
    def _sides(self) -> list[list[bool]]:
        return [[passed for own in side.values() for passed in own] for side in (self.before, self.after)]

    @property
    def estimate(self) -> float:
        before, after = (fmean(side or [0]) for side in self._sides)
        return after - before

    @property
    def interval(self) -> Interval:
        """The 95% interval on these tasks, from that of each side's pass rate (Newcombe's method)."""
        if not all(self._sides):
            return -1, 1
        (down_before, up_before), (down_after, up_after) = (
            [abs(bound - fmean(side)) for bound in rate_interval([[passed] for passed in side])]
            for side in self._sides
        )
        estimate = self.estimate
        return estimate - math.hypot(down_after, up_before), estimate + math.hypot(up_after, down_before)

    @property
    def chances(self) -> tuple[float, float]:
        """The exact chances of a loss this large, and of a gain this large, if the change did nothing."""
        both = [task for task in self.before if self.before[task] and self.after.get(task)]
        return tails(
            [TaskShares("", t, tuple(self.before[t]), tuple(self.after[t])) for t in both], certain=0
        )

    @property
    def counts(self) -> list[str]:
        """Such as 2/6, before and after."""
        return [f"{sum(side)}/{len(side)}" for side in self._sides]


def confirm(before: Arm, after: Arm, tasks: Sequence[str], alpha: float) -> Effect:
    """Test whether `after` passes more often. `alpha` bounds the chance of a false yes, over all looks."""
    old, new = ({task: list[bool]() for task in tasks} for _ in range(2))
    done = 0
    for reps in sorted({math.ceil(look / len(tasks)) for look in LOOKS}):
        for arm, outcomes in ((after, new), (before, old)):
            for task, passes in arm(tasks, reps - done).items():
                outcomes[task] += passes
        done, effect = reps, Effect(old, new)
        if effect.chances[1] <= alpha / len(LOOKS):
            return Effect(old, new, is_gain=True)
        if effect.estimate <= 0:
            break
    return Effect(old, new)


def lost(arm: Arm, tasks: Sequence[str]) -> list[str]:
    """List those of the tasks, which pass as the docs are, that fail twice running on this version."""
    for _ in range(2):
        tasks = [task for task, passes in arm(tasks, 1).items() if not any(passes)] if tasks else []
    return list(tasks)
