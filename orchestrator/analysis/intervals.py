"""Confidence intervals whose unit is the task, because repetitions of a task are correlated.

Every value is a share, on a scale of 0 to 1. `benchmarks/intervals.py` measures how often they cover.
"""

import math
import random
from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Literal, TypeVar

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

ALPHA = 0.05
POWER = 0.8
RESAMPLES = 10_000

Number = TypeVar("Number", float, "NDArray[np.float64]")
Interval = tuple[float, float]
Verdict = Literal["better", "worse", "equivalent", "too few tasks to tell"]
UNDECIDED: Verdict = "too few tasks to tell"


def rate_interval(tasks: Sequence[Sequence[float]], alpha: float = ALPHA) -> Interval:
    """Clopper and Pearson's interval on the mean of task means, with an effective sample size.

    After Korn and Graubard: the sample counts for between its tasks and its trials, by how alike the
    repetitions of a task are.
    """
    from scipy.special import betaincinv, ndtri, stdtrit

    means = [fmean(task) for task in tasks]
    rate, count = fmean(means), len(means)
    if count == 1:
        size = 1.0
    else:
        trials = count**2 / sum(1 / len(task) for task in tasks)
        spread, variance = rate * (1 - rate), _squares(means) / (count - 1) / count
        observed = count if spread == 0 else min(trials, spread / max(variance, 1e-12))
        size = max(count, observed * float(ndtri(alpha / 2) / stdtrit(count - 1, alpha / 2)) ** 2)
    hits, misses = rate * size, (1 - rate) * size
    low = float(betaincinv(hits, misses + 1, alpha / 2)) if hits > 1e-9 else 0.0
    high = float(betaincinv(hits + 1, misses, 1 - alpha / 2)) if misses > 1e-9 else 1.0
    return min(low, rate), max(high, rate)


def difference_interval(differences: Sequence[float], alpha: float = ALPHA) -> Interval:
    """A paired t interval, after adding one task that each side wins outright (Bonett and Price).

    Without those two, a few tasks that happen to agree would give an interval of almost no width.
    """
    from scipy.special import stdtrit

    count = len(differences)
    if count < 2:
        return -1.0, 1.0
    estimate = fmean(differences)
    centre, error = padded(estimate, _squares(differences) / count, count)
    half = float(stdtrit(count - 1, 1 - alpha / 2)) * error
    return max(-1.0, min(centre - half, estimate)), min(1.0, max(centre + half, estimate))


def bootstrap_interval(values: Sequence[float], alpha: float, seed: int) -> Interval | None:
    """The percentile bootstrap over tasks. None where all tasks agree, since it would have no width."""
    if max(values) - min(values) < 1e-9:
        return None
    draw = random.Random(seed).choices
    means = sorted(sum(draw(values, k=len(values))) / len(values) for _ in range(RESAMPLES))
    tail = int(RESAMPLES * alpha / 2)
    return means[tail], means[-1 - tail]


def fewest_tasks(alpha: float) -> int:
    """With fewer, even winning every task happens by chance more often than `alpha`."""
    return math.ceil(1 - math.log2(alpha))


def verdict(interval: Interval, tasks: int, margin: float, alpha: float = ALPHA) -> Verdict:
    low, high = interval
    if tasks < fewest_tasks(alpha):
        return UNDECIDED
    if -margin < low and high < margin:
        return "equivalent"
    return "better" if low > 0 else "worse" if high < 0 else UNDECIDED


def tasks_needed(differences: Sequence[float], margin: float, alpha: float = ALPHA) -> int | None:
    """About how many tasks like these would reach a verdict four times in five."""
    from scipy.special import ndtri, stdtrit

    if len(differences) < 2:
        return None
    estimate, variance = abs(fmean(differences)), _squares(differences) / (len(differences) - 1)
    count = max(len(differences) + 1, fewest_tasks(alpha))
    while True:
        centre, error = padded(estimate, variance, count)
        reach = float(stdtrit(count - 1, 1 - alpha / 2) * error + ndtri(POWER) * math.sqrt(variance / count))
        if reach < max(centre, margin - centre):
            return count
        step = 10 ** max(0, len(str(count)) - 2)
        count += step - count % step


def padded(mean: Number, variance: Number, count: Number) -> tuple[Number, Number]:
    """The mean and its standard error once +1 and -1 have joined the sample."""
    size = count + 2
    centre = mean * count / size
    squares = count * (variance + mean**2) + 2 - size * centre**2
    return centre, (squares / (size - 1) / size) ** 0.5


def _squares(values: Sequence[float]) -> float:
    mean = fmean(values)
    return sum((value - mean) ** 2 for value in values)
