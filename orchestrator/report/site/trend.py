"""Lay out a chart of one set-up's pass rate or cost over time, for the template to draw as SVG."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from orchestrator.report import figures
from orchestrator.report.site.history import Point

WIDTH, HEIGHT = 420, 190
LEFT, RIGHT, TOP, BOTTOM = 54, 404, 28, 162


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    whisker: tuple[float, float] | None
    label: str


@dataclass(frozen=True)
class Trend:
    dots: list[Dot]
    lines: list[tuple[Dot, Dot]]
    ticks: list[tuple[float, str]]
    marks: list[tuple[float, int]]
    """Where conditions changed, with the number of that run in the table."""


def trend(points: Sequence[Point], *, of_cost: bool) -> Trend | None:
    """None if there is no cost to show."""
    values = [point.cost if of_cost else point.pass_rate for point in points]
    top = max((value for value in values if value), default=0) if of_cost else 1
    if not top:
        return None
    shown = figures.dollars if of_cost else figures.percent
    times = [point.entry.run.date.timestamp() for point in points]
    span = times[-1] - times[0]
    xs = [round(LEFT + 10 + (RIGHT - LEFT - 20) * ((t - times[0]) / span if span else 0.5), 1) for t in times]

    def y(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * value / top, 1)

    dots = {
        index: Dot(
            xs[index],
            y(value),
            None if of_cost else (y(point.interval[0]), y(point.interval[1])),
            f"{point.entry.run.date:%Y-%m-%d}: {shown(value)}",
        )
        for index, (point, value) in enumerate(zip(points, values, strict=True))
        if value is not None
    }
    return Trend(
        list(dots.values()),
        [(dots[a], dots[b]) for a, b in pairwise(dots) if points[a].stretch == points[b].stretch],
        [(y(top * share), shown(top * share)) for share in (0, 0.5, 1)],
        [((xs[index - 1] + xs[index]) / 2, index + 1) for index, point in enumerate(points) if point.changes],
    )
