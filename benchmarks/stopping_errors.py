"""Simulate `--until-decided` runs with a known truth, and count how often their answers are wrong.

    ./dev python -m benchmarks.stopping_errors [STUDIES_FOR_EACH_SETTING]

The settings are those of `benchmarks/intervals.py`. Exits 1 if an error rate is not kept.
"""

import math
import sys
from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from benchmarks.intervals import CORRELATIONS, MARGIN, REPS, TASKS, chances
from orchestrator.analysis.intervals import ALPHA, rate_interval
from orchestrator.analysis.sequential import Array, Look, looks_for, monitor


def draw(random: np.random.Generator, shape: tuple[int, int, int], rate: float, correlation: float) -> Array:
    """Passes by study, task and repetition."""
    hard = chances(rate, correlation)[random.integers(20_000, size=shape[:2])]
    return (random.random(shape) < hard[..., None]).astype(float)


def wrong_at_any_look(differences: Array, gap: float, alpha: float = ALPHA) -> Array:
    """For each study. Wherever a run stops, it is wrong no more often than this."""
    wrong = np.zeros(len(differences))
    for look in monitor(differences, looks_for(*differences.shape[1:]), alpha, MARGIN):
        same = (look.low > -MARGIN) & (look.high < MARGIN)
        false = np.where(same, abs(gap) >= MARGIN, np.where(look.low > 0, gap <= 0, gap >= 0))
        wrong = np.maximum(wrong, look.decided & false)
    return wrong


def two_arms(random: np.random.Generator, studies: int, gap: float) -> Iterator[float]:
    for tasks, reps, correlation, rate in product(TASKS, REPS, CORRELATIONS, (0.1, 0.5)):
        a, b = (draw(random, (studies, tasks, reps), own, correlation) for own in (rate + gap, rate))
        yield float(wrong_at_any_look(a - b, gap).mean())


def six_arms(random: np.random.Generator, studies: int) -> Iterator[tuple[float, float, float]]:
    """All alike: how often one is the sole best, a given one is behind, and any is behind."""
    for tasks, reps, correlation in product((12, 84), (1, 3), CORRELATIONS):
        arms = [draw(random, (studies, tasks, reps), 0.5, correlation) for _ in range(6)]
        behind = np.zeros((6, studies), dtype=bool)
        for a, b in combinations(range(6), 2):
            for look in monitor(arms[a] - arms[b], looks_for(tasks, reps), ALPHA / 5, MARGIN):
                behind[b] |= look.decided & (look.low > 0)
                behind[a] |= look.decided & (look.high < 0)
        yield float((behind.sum(axis=0) >= 5).mean()), float(behind.mean()), float(behind.any(axis=0).mean())


def rate_misses(random: np.random.Generator, studies: int) -> Iterator[float]:
    """How often an arm's own interval misses its rate, at the look where a comparison stopped."""
    for tasks, reps, correlation in product((12, 84), (3,), CORRELATIONS):
        a, b = (draw(random, (studies, tasks, reps), rate, correlation) for rate in (0.7, 0.4))
        looks = looks_for(tasks, reps)
        stops = np.argmax(
            [look.decided | look.futile for look in monitor(a - b, looks, ALPHA, MARGIN)], axis=0
        )
        levels = [look.level for look in monitor(a, looks, ALPHA, MARGIN)]
        found = [
            rate_interval(a[study, : looks[stop].tasks, : looks[stop].reps].tolist(), levels[stop][study])
            for study, stop in enumerate(stops)
        ]
        yield float(np.mean([not low <= 0.7 <= high for low, high in found]))


def libraries(random: np.random.Generator, studies: int) -> Iterator[tuple[float, float, float]]:
    """Effects that differ by library and average 0. False winners for three readings of a full grid."""
    for count, each, spread in product((6, 12, 26), (4, 12), (0.1, 0.25)):
        drawn = random.normal(0, spread, (studies, count, 1))
        rates = []
        for effects in (drawn, drawn - drawn.mean(axis=1, keepdims=True)):
            a, b = (random.random((studies, count, each)) < 0.5 + sign * effects / 2 for sign in (1, -1))
            by_library = a.astype(float) - b
            for units in (by_library.reshape(studies, -1, 1), by_library.mean(axis=2, keepdims=True)):
                [look] = monitor(units, [Look(units.shape[1], 1)], ALPHA, MARGIN)
                rates.append(float(np.mean(look.decided & ((look.low > 0) | (look.high < 0)))))
        tasks_read_at_large, at_large, these, _ = rates
        yield these, at_large, tasks_read_at_large


def main(studies: int) -> int:
    random = np.random.default_rng(0)
    allowed = ALPHA + 3 * math.sqrt(ALPHA * (1 - ALPHA) / studies)
    sole, given, some = zip(*six_arms(random, studies), strict=True)
    these, at_large, misread = zip(*libraries(random, studies), strict=True)
    lines = [
        ("two arms alike: a false winner", list(two_arms(random, studies, 0)), allowed),
        ("two arms 10 points apart: a false verdict", list(two_arms(random, studies, MARGIN)), allowed),
        ("six arms alike: a false sole winner", sole, allowed),
        ("six arms alike: a given arm is behind", given, allowed),
        ("six arms alike: some arm is behind (no promise)", some, 1),
        ("a rate's interval misses at the stop", list(rate_misses(random, studies)), allowed),
        ("a false winner on these libraries", these, allowed),
        ("a false winner for libraries at large", at_large, allowed),
        ("the first, misread as the second (no promise)", misread, 1),
    ]
    print(f"{studies} studies for each setting\n{'':50}{'settings':>9}{'mean':>8}{'most':>8}")
    for name, values, most in lines:
        mark = "" if max(values) <= most else "  NOT KEPT"
        print(f"{name:50}{len(values):9}{np.mean(values):8.1%}{max(values):8.1%}{mark}")
    return 0 if all(max(values) <= most for _, values, most in lines) else 1


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000))
