"""Compute the positions of dots and ticks in report.html's plot of pass rate against cost."""

import math
from dataclasses import dataclass

from orchestrator.analysis.comparison import Comparison, Group
from orchestrator.report import figures


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    efficient: bool
    """No other group is both cheaper and at least as good."""
    name: str
    figures: str


@dataclass(frozen=True)
class Scatter:
    measure: str
    dots: list[Dot]
    """From the top down, which is the order of their labels."""
    ticks: list[tuple[float, str]]


def scatter(comparison: Comparison) -> Scatter | None:
    """Tokens take the place of cost when some price is unknown, or nothing was paid."""
    groups = {group.name: group for group in comparison.groups if group.ranked}
    known = [group for group in groups.values() if group.tally.cost.cold or group.tally.all_tokens]
    priced = all(group.tally.cost.cold for group in known)
    spent = {
        name: amount
        for name, group in groups.items()
        if (amount := group.tally.cost.cold if priced else group.tally.all_tokens)
    }
    if len(spent) < 2:
        return None
    written = figures.dollars if priced else figures.tokens
    ticks = _ticks(min(spent.values()), max(spent.values()))

    def across(amount: float) -> float:
        return math.log(amount / ticks[0]) / math.log(ticks[-1] / ticks[0])

    dots: list[Dot] = []
    for name, amount in spent.items():
        x, y = across(amount), _rate(groups[name])
        beaten = any(
            (paid, -_rate(groups[o])) < (amount, -y) and _rate(groups[o]) >= y for o, paid in spent.items()
        )
        dots.append(Dot(x, y, not beaten, name, f"{figures.percent(y)} at {written(amount)}"))
    dots.sort(key=lambda dot: (-dot.y, dot.x))
    step = math.ceil(len(ticks) / 4)
    marks = [(across(tick), written(tick)) for tick in ticks[::step]]
    return Scatter("cost" if priced else "tokens", dots, marks)


def _rate(group: Group) -> float:
    return group.tally.pass_rate or 0


def _ticks(least: float, most: float) -> list[float]:
    """Round numbers on a log scale, from just below the least to just above the most."""
    powers = range(math.floor(math.log10(least)) - 1, math.ceil(math.log10(most)) + 2)
    round_ = [factor * 10.0**power for power in powers for factor in (1, 2, 5)]
    first = max(place for place, tick in enumerate(round_) if tick < least * 0.95)
    last = min(place for place, tick in enumerate(round_) if tick > most * 1.05)
    return round_[first : last + 1]
