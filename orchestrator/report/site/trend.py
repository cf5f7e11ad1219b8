"""Lay out a chart of one set-up's pass rate or cost over time, for the template to draw as SVG."""

from dataclasses import dataclass
from itertools import pairwise

from orchestrator.report import figures
from orchestrator.report.site.history import Series

WIDTH, HEIGHT = 420, 190
LEFT, RIGHT, TOP, BOTTOM = 54, 404, 28, 162
_LABEL_WIDTH = 26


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
    marks: list[tuple[float, int | None]]
    """Where conditions changed, with the number of that run in the table if there is room for it."""


def trend(series: Series, *, of_cost: bool) -> Trend | None:
    """None if there is no cost to show."""
    points = series.points
    costs = [point.cost.cold if series.has_cold_costs else point.cost.billed for point in points]
    values = costs if of_cost else [point.pass_rate for point in points]
    top = max((value for value in values if value), default=0) if of_cost else 1
    if not top:
        return None
    shown = figures.dollars if of_cost else figures.percent
    # Evenly and not by date, so that runs of one day stay apart.
    gap = (RIGHT - LEFT - 20) / max(1, len(points) - 1)
    xs = [round(LEFT + 10 + gap * index, 1) for index in range(len(points))]
    marks: list[tuple[float, int | None]] = []
    for index in (index for index, point in enumerate(points) if point.changes):
        x = round(xs[index] - gap / 2, 1)
        crowded = any(number and x - other < _LABEL_WIDTH for other, number in marks)
        marks.append((x, None if crowded else index + 1))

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
        marks,
    )
