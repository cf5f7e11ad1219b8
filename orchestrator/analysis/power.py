"""The smallest difference in pass rate that a study of a given size can show, before it is run."""

import math

from orchestrator.analysis.intervals import ALPHA, POWER, fewest_tasks, padded

# The variance of the difference between two set-ups on one task and repetition, in two parts. These are
# round figures near those of real models, which `benchmarks/stopping.py` prints.
BETWEEN_TASKS = 0.15
BETWEEN_REPETITIONS = 0.1


def smallest_difference(tasks: int, reps: int, comparisons: int = 1) -> float | None:
    """The smallest true difference, as a share, that is found four times in five on tasks like these.

    None if no result on so many tasks would get a verdict. Repetitions do not change that.
    """
    from scipy.special import ndtri, stdtrit

    if tasks < fewest_tasks(ALPHA / comparisons):
        return None
    critical = float(stdtrit(tasks - 1, 1 - ALPHA / comparisons / 2))
    for thousandths in range(1, 1000):
        gap = thousandths / 1000
        # A difference near 100 points leaves little room to vary.
        variance = min(BETWEEN_TASKS + BETWEEN_REPETITIONS / reps, max(gap, 0.5) * (1 - max(gap, 0.5)))
        centre, error = padded(gap, variance, tasks)
        if centre > critical * error + float(ndtri(POWER)) * math.sqrt(variance / tasks):
            return gap
    return 1.0


def smallest_change(tasks: int, reps: int) -> float | None:
    """As `smallest_difference`, for the test of `check`, which is about these tasks only.

    A task counts once for each pair that runs it. None if even breaking every task could be chance.
    """
    from scipy.special import ndtri

    flips = math.ceil(round(math.log(1 / ALPHA) / math.log(math.comb(2 * reps, reps)), 9))
    if tasks < flips:
        return None
    noise = float(ndtri(1 - ALPHA) + ndtri(POWER)) * math.sqrt(BETWEEN_REPETITIONS / reps / tasks)
    return min(1.0, max(noise, flips / tasks))
