"""Compute the positions of dots and ticks in report.html's plot of pass rate against cost."""

import math
from dataclasses import dataclass

from orchestrator.analysis.comparison import Comparison, Group
from orchestrator.report import figures


@dataclass
class Dot:
    x: float
    y: float
    efficient: bool
    """No other group is both cheaper and at least as good."""
    labels: list[str]
    titles: list[str]
    """Groups that would cover each other share a dot."""


@dataclass(frozen=True)
class Scatter:
    measure: str
    dots: list[Dot]
    ticks: list[tuple[float, str]]


def letter(place: int) -> str:
    """A, B, ... Z, AA: what ties a dot to its row of the ranking."""
    return (letter(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def scatter(comparison: Comparison) -> Scatter | None:
    """Tokens take the place of cost when some price is unknown, or nothing was paid."""
    groups = {letter(place): group for place, group in enumerate(comparison.groups) if group.ranked}
    known = [group for group in groups.values() if group.tally.cold_cost or group.tally.all_tokens]
    priced = all(group.tally.cold_cost for group in known)
    spent = {
        name: amount
        for name, group in groups.items()
        if (amount := group.tally.cold_cost if priced else group.tally.all_tokens)
    }
    if len(spent) < 2:
        return None
    written = figures.dollars if priced else figures.tokens
    ticks = _ticks(min(spent.values()), max(spent.values()))

    def across(amount: float) -> float:
        return math.log(amount / ticks[0]) / math.log(ticks[-1] / ticks[0])

    dots: list[Dot] = []
    for name, amount in spent.items():
        group, x, y = groups[name], across(amount), _rate(groups[name])
        beaten = any(
            (paid, -_rate(groups[o])) < (amount, -y) and _rate(groups[o]) >= y for o, paid in spent.items()
        )
        near = next((dot for dot in dots if abs(dot.x - x) < 0.03 and abs(dot.y - y) < 0.06), None)
        if near is None:
            dots.append(near := Dot(x, y, False, [], []))
        near.efficient |= not beaten
        near.labels.append(name)
        near.titles.append(f"{group.name}: {figures.percent(y)} at {written(amount)}")
    step = math.ceil(len(ticks) / 5)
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
