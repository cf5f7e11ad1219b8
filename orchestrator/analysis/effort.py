"""Compare what two groups of trials used up on the same tasks: tokens, turns and cost."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from statistics import fmean, stdev

from orchestrator.analysis.intervals import ALPHA
from orchestrator.analysis.paired import Side
from orchestrator.analysis.tally import grouped, scored
from orchestrator.store.records import Result

_MEASURES: Mapping[str, Callable[[Result], float | None]] = {
    "tokens": lambda result: sum(result.tokens.model_dump().values()) if result.tokens else None,
    "turns": lambda result: result.turns,
    "cost": lambda result: result.cold_cost_usd,
}


@dataclass(frozen=True)
class Ratio:
    """How many times as much of something `a` used as `b`, as the geometric mean over tasks."""

    a: str
    b: str
    measure: str
    estimate: float
    interval: tuple[float, float]
    tasks: int


def effort_ratios(a: Side, b: Side) -> list[Ratio]:
    """Return a ratio for each measure that both have on three tasks or more, with a paired t interval."""
    from scipy.special import stdtrit

    ratios = []
    for name, measure in _MEASURES.items():
        left, right = (_by_task(side, measure) for side in (a, b))
        logs = [math.log(left[task] / right[task]) for task in sorted(left.keys() & right.keys())]
        if len(logs) >= 3:
            mean = fmean(logs)
            half = float(stdtrit(len(logs) - 1, 1 - ALPHA / 2)) * stdev(logs) / math.sqrt(len(logs))
            interval = math.exp(mean - half), math.exp(mean + half)
            ratios.append(Ratio(a.name, b.name, name, math.exp(mean), interval, len(logs)))
    return ratios


def _by_task(side: Side, measure: Callable[[Result], float | None]) -> dict[str, float]:
    measured = (result for result in side.results if scored(result) and measure(result))
    by_task = grouped(measured, lambda result: result.task)
    return {task: fmean(measure(result) or 0 for result in own) for task, own in by_task.items()}
