"""Follow one paired difference from look to look, with repeated confidence intervals.

The intervals (Jennison and Turnbull, 1989) hold at all looks at once, so they hold at whichever look a run
stops. The first axis of every array is the study, so that simulations can judge thousands in one call.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from orchestrator.analysis.boundaries import nominal_level
from orchestrator.analysis.intervals import fewest_tasks, padded

Array = NDArray[np.float64]

FUTILE = 0.05
"""A question is given up when the whole grid is less likely than this to answer it."""
_FEWEST_IN_BLOCK, _MOST_BLOCKS = 12, 12
_OUTCOMES = 50


class Look(NamedTuple):
    """The results of the first `tasks` tasks, in their first `reps` repetitions."""

    tasks: int
    reps: int


def looks_for(tasks: int, reps: int) -> list[Look]:
    """The first repetition in equal parts, then after repetitions 2, 3, 4, 6, 9 and so on, and the last."""
    parts = max(1, min(_MOST_BLOCKS, tasks // _FEWEST_IN_BLOCK))
    looks = [Look(tasks * part // parts, 1) for part in range(1, parts + 1)]
    while (done := looks[-1].reps) < reps:
        looks.append(Look(tasks, min(reps, max(done + 1, done * 3 // 2))))
    return looks


def error_spent(look: Look, last: Look) -> float:
    """The share of the error rate that may be used by this look: Kim and DeMets's power family.

    Repetitions count squared. A study with few tasks needs most of its error rate at the last look.
    """
    return look.tasks / last.tasks * (look.reps / last.reps) ** 2


@dataclass(frozen=True)
class Interim:
    """What is known at one look, for each study."""

    level: Array
    """The error rate at which this look's interval is computed."""
    low: Array
    high: Array
    decided: NDArray[np.bool_]
    futile: NDArray[np.bool_]
    """Undecided, and the rest of the grid is unlikely to change that."""


def monitor(differences: Array, looks: Sequence[Look], alpha: float, margin: float) -> Iterator[Interim]:
    """`differences` is by study, task and repetition, over the whole grid. NaN is what was not measured."""
    studies, all_tasks, all_reps = differences.shape
    information = np.zeros((studies, 0))
    before, share = 0, np.zeros(studies)
    for number, look in enumerate(looks, 1):
        count, mean, variance, noise = _moments(differences[:, : look.tasks, : look.reps])
        size = np.maximum(count, 2)
        final_size = size + (all_tasks - look.tasks)
        final_variance = variance - noise * (1 - look.reps / all_reps)
        error, final_error = padded(mean, variance, size)[1], padded(mean, final_variance, final_size)[1]
        # The share of the information is an estimate. It grows at least as fast as the trials are used up.
        used = (look.tasks * look.reps - before) / (all_tasks * all_reps - before)
        share = np.maximum(share + (1 - share) * used, np.minimum((final_error / error) ** 2, 0.99))
        floor = information[:, -1] + 0.01 if number > 1 else 0.01
        share = np.clip(np.round(share, 2), floor, 1 - 0.01 * (len(looks) - number)).round(2)
        information, before = np.column_stack([information, share]), look.tasks * look.reps
        spent = tuple(alpha * error_spent(each, looks[-1]) for each in looks[:number])
        level = np.array([nominal_level(tuple(row), spent) for row in information.tolist()])
        low, high = _interval(mean, variance, size, level)
        enough = count >= fewest_tasks(alpha)
        decided = enough & _has_verdict(low, high, margin)
        if number == len(looks):
            yield Interim(level, low, high, decided, ~decided)
            return
        # Predictive power (Spiegelhalter, Freedman and Blackburn, 1986), at the full error rate.
        spread = np.sqrt(np.maximum(error**2 - final_error**2, 0))
        means = np.clip(mean + spread * _normal_quantiles()[:, None], -1, 1)
        ends = _interval(means, final_variance, final_size, np.full(studies, alpha))
        chance = _has_verdict(*ends, margin).mean(axis=0) * (final_size >= fewest_tasks(alpha))
        # Where errors took most of the results, retrying them may yet decide it.
        futile = ~decided & (chance < FUTILE) & (count * 2 > look.tasks)
        yield Interim(level, low, high, decided, futile)


def _moments(seen: Array) -> tuple[Array, Array, Array, Array]:
    """The count, mean and variance of the tasks' means, and the part of it that repetitions would remove.

    Until a task has been repeated, that part is taken to be all of it.
    """
    reps = np.sum(~np.isnan(seen), axis=2)
    measured, count = reps > 0, np.sum(reps > 0, axis=1).astype(float)
    means = np.nansum(seen, axis=2) / np.maximum(reps, 1)
    mean = means.sum(axis=1) / np.maximum(count, 1)
    variance = np.sum(measured * (means - mean[:, None]) ** 2, axis=1) / np.maximum(count, 1)
    freedom = reps.sum(axis=1) - count
    within = np.nansum((seen - means[..., None]) ** 2, axis=(1, 2)) / np.maximum(freedom, 1)
    return (
        count,
        mean,
        variance,
        np.where(freedom > 0, np.minimum(within / seen.shape[2], variance), variance),
    )


def _interval(mean: Array, variance: Array, size: Array, level: Array) -> tuple[Array, Array]:
    """`intervals.difference_interval`, for arrays."""
    from scipy.special import stdtrit

    centre, error = padded(mean, variance, size)
    half = stdtrit(size - 1, 1 - level / 2) * error
    return np.clip(centre - half, -1, mean), np.clip(centre + half, mean, 1)


def _has_verdict(low: Array, high: Array, margin: float) -> NDArray[np.bool_]:
    return (low > 0) | (high < 0) | ((-margin < low) & (high < margin))


def _normal_quantiles() -> Array:
    from scipy.special import ndtri

    return ndtri((np.arange(_OUTCOMES) + 0.5) / _OUTCOMES)
