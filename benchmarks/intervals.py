"""Simulate studies with a known truth, and count how often the intervals and verdicts are right.

    ./dev python benchmarks/intervals.py [STUDIES_FOR_EACH_SETTING]

A task's chance of a pass is drawn from a beta distribution with the given mean and correlation between
repetitions. The two sides of a comparison either find the same tasks hard or are unrelated.
Exits 1 if a promise of docs/statistics.md is not kept.
"""

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv

from orchestrator.analysis import intervals
from orchestrator.analysis.regression import regression
from orchestrator.store.records import Result

TASKS, REPS, RATES = (5, 8, 12, 20, 40, 84), (1, 3, 5), (0.1, 0.3, 0.5, 0.7, 0.9)
CORRELATIONS = (0.05, 0.4, 0.9)
GAPS = (0, 0.1, 0.25, 0.5, 0.8)
MARGIN = 0.1
Shares = NDArray[np.float64]


@dataclass(frozen=True)
class Setting:
    tasks: int
    reps: int
    correlation: float
    related: bool = False


@cache
def chances(rate: float, correlation: float) -> Shares:
    """Tasks from the hardest to the easiest."""
    weight = 1 / correlation - 1
    return betaincinv(rate * weight, (1 - rate) * weight, (np.arange(20_000) + 0.5) / 20_000)


def draw(random: np.random.Generator, setting: Setting, rates: list[float], studies: int) -> list[Shares]:
    """For each rate, the share of passes in each study and task."""
    same = random.integers(20_000, size=(studies, setting.tasks))
    sides = []
    for rate in rates:
        tasks = same if setting.related else random.integers(20_000, size=same.shape)
        sides.append(random.binomial(setting.reps, chances(rate, setting.correlation)[tasks]) / setting.reps)
    return sides


def judged(differences: Shares, alpha: float = intervals.ALPHA) -> list[tuple[intervals.Interval, str]]:
    found = [intervals.difference_interval(study, alpha) for study in differences.tolist()]
    return [(each, intervals.verdict(each, differences.shape[1], MARGIN, alpha)) for each in found]


def is_false(verdict: str, gap: float) -> bool:
    return {"better": gap <= 0, "worse": gap >= 0, "equivalent": abs(gap) >= MARGIN}.get(verdict, False)


def rate_coverage(random: np.random.Generator, studies: int) -> Iterator[float]:
    for tasks, reps, correlation, rate in product(TASKS, REPS, CORRELATIONS, RATES):
        [shares] = draw(random, Setting(tasks, reps, correlation), [rate], studies)
        passes = np.rint(shares * reps).astype(int).tolist()
        found = [intervals.rate_interval([[1] * n + [0] * (reps - n) for n in study]) for study in passes]
        yield sum(low <= rate <= high for low, high in found) / studies


def difference_errors(random: np.random.Generator, studies: int) -> Iterator[tuple[float, float]]:
    """For each setting, the coverage and the share of false verdicts."""
    for *setting, rate, gap in product(TASKS, REPS, CORRELATIONS, (False, True), RATES, GAPS):
        if rate + gap < 0.91:
            a, b = draw(random, Setting(*setting), [rate + gap, rate], studies)
            found = judged(a - b)
            covered = sum(low <= gap <= high for (low, high), _ in found)
            yield covered / studies, sum(is_false(verdict, gap) for _, verdict in found) / studies


def family_errors(random: np.random.Generator, studies: int) -> Iterator[float]:
    """Six pairs that are truly alike: how often any of the 15 comparisons names a winner."""
    for tasks, reps, correlation in product((12, 84), (1, 3), CORRELATIONS):
        sides = draw(random, Setting(tasks, reps, correlation), [0.5] * 6, studies)
        verdicts = [judged(a - b, intervals.ALPHA / 15) for a, b in combinations(sides, 2)]
        yield sum(any(is_false(v, 0) for _, v in study) for study in zip(*verdicts, strict=True)) / studies


def power(random: np.random.Generator, studies: int) -> Iterator[float]:
    for correlation, related, rate in product(CORRELATIONS, (False, True), (0.1, 0.375, 0.65)):
        a, b = draw(random, Setting(84, 3, correlation, related), [rate + 0.25, rate], studies)
        yield sum(verdict == "better" for _, verdict in judged(a - b)) / studies


def regression_alarms(random: np.random.Generator, studies: int, rate: float, broken: int) -> float:
    """How often 8 tasks × 3 repetitions are called worse, when `broken` of them can no longer pass."""
    names = dict.fromkeys(("trial", "pair", "assistant", "context", "model", "library"), "x")

    def run(failing: int) -> list[Result]:
        passes = (random.random((8, 3)) < rate) & (np.arange(8) >= failing)[:, None]
        return [
            Result(**names, task=str(task), rep=rep, status="completed", passed=bool(passed))
            for (task, rep), passed in np.ndenumerate(passes)
        ]

    return sum(regression(run(0), run(broken)).verdict == "worse" for _ in range(studies)) / studies


def main(studies: int) -> int:
    random = np.random.default_rng(0)
    # The worst of a thousand settings lies about three standard errors from its true value.
    allowed = 0.05 + 3 * math.sqrt(0.05 * 0.95 / studies)
    coverage, false = zip(*difference_errors(random, studies), strict=True)
    lines = [
        ("coverage of a rate", list(rate_coverage(random, studies)), 0.92, 1),
        ("coverage of a difference", coverage, 0.92, 1),
        ("false verdicts, one comparison", false, 0, allowed),
        ("false verdicts, any of 15 comparisons", list(family_errors(random, studies)), 0, allowed),
        ("a 25-point gain on 84 tasks × 3 is found", list(power(random, studies)), 0.8, 1),
        ("check: false alarms", [regression_alarms(random, studies, r, 0) for r in (0.5, 0.9)], 0, allowed),
        ("check: 3 of 8 broken tasks are found", [regression_alarms(random, studies, 0.9, 3)], 0.8, 1),
    ]
    print(f"{studies} studies for each setting\n{'':42}{'settings':>9}{'least':>8}{'mean':>8}{'most':>8}")
    kept = [least <= min(values) and max(values) <= most for _, values, least, most in lines]
    for (name, values, *_), good in zip(lines, kept, strict=True):
        spread = "".join(f"{value:8.1%}" for value in (min(values), np.mean(values), max(values)))
        print(f"{name:42}{len(values):9}{spread}{'' if good else '  NOT KEPT'}")
    return 0 if all(kept) else 1


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000))
