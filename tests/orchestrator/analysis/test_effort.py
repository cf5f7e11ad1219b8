import math
import random

import pytest

from orchestrator.analysis.effort import effort_ratios
from orchestrator.analysis.paired import Side
from tests.fakes.results import results


def side(name, costs):
    rows = zip(results(name, "+ " * len(costs), turns=4), costs, strict=True)
    return Side(name, [row.model_copy(update={"cold_cost_usd": cost}) for row, cost in rows])


def test_the_ratio_is_paired_by_task():
    turns, cost = effort_ratios(side("docs", [1, 10, 100]), side("none", [2, 20, 200]))
    assert (turns.measure, turns.estimate, cost.tasks) == ("turns", 1, 3)
    assert (cost.estimate, *cost.interval) == pytest.approx((0.5, 0.5, 0.5))


def test_the_interval_covers_the_true_ratio():
    draw, covered = random.Random(0), 0
    for _ in range(300):
        sizes = [draw.uniform(1, 50) for _ in range(8)]
        a, b = ([size * factor * math.exp(draw.gauss(0, 0.4)) for size in sizes] for factor in (0.7, 1))
        low, high = effort_ratios(side("a", a), side("b", b))[-1].interval
        covered += low <= 0.7 <= high
    assert 275 <= covered <= 295
