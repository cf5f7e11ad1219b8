"""Draw the three PNG bar charts of scores, under the file names of the 2025 study."""

import io
import textwrap
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from orchestrator.analysis.comparison import Comparison, Group, compare
from orchestrator.analysis.tally import Points
from orchestrator.report import figures
from orchestrator.report.console import printable
from orchestrator.store.records import POINTS, STUDY_METRICS
from prompts.suite import Metric

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
_INK, _FAINT, _TRACK = "#1f2933", "#5a6672", "#eceff2"
_WIDTH, _ROW = 10, 0.32
_STYLE: dict[Any, Any] = {"text.parse_math": False, "text.usetex": False, "font.size": 10, "text.color": _INK}


def charts(pairs: Comparison, *, show_deployment: bool) -> Iterator[tuple[str, bytes]]:
    measured = [metric for metric in POINTS if any(metric in group.tally.points for group in pairs.groups)]
    shown = [metric for metric in measured if show_deployment or metric != "deploy"]
    summed = [metric for metric in shown if metric in STUDY_METRICS] or shown
    what = f"{' + '.join(summed)}, summed over tasks." if summed else "Nothing was scored."
    if "deploy" in measured and not show_deployment:
        what += " Deployment is left out; report --show-deployment adds it."
    drawings: dict[str, Callable[[], Figure]] = {
        "grouped_bar_chart.png": lambda: _totals(pairs, summed, what),
        "component_grouped_bar_chart.png": lambda: _components(pairs, shown),
        "aggregate_comparison.png": lambda: _aggregates(pairs, summed, what),
    }
    for name, draw in drawings.items():
        file = io.BytesIO()
        with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")
            draw().savefig(file, format="png", dpi=130, metadata={"Comment": " ".join(pairs.data.notices)})
        yield name, file.getvalue()


def _totals(pairs: Comparison, summed: Sequence[Metric], what: str) -> Figure:
    figure = _figure(pairs, "Total score by pair", what, len(pairs.groups))
    _bars(figure.subplots(), _by_total(pairs.groups, summed), summed, _colours(pairs))
    return figure


def _components(pairs: Comparison, shown: Sequence[Metric]) -> Figure:
    figure = _figure(pairs, "Each metric by pair", "Points, summed over tasks.", len(pairs.groups) + 1)
    figure.set_figwidth(max(_WIDTH, 3 + 1.7 * len(shown)))
    panels = figure.subplots(1, len(shown) or 1, sharey=True, squeeze=False)[0]
    groups = _by_total(pairs.groups, [metric for metric in shown if metric in STUDY_METRICS])
    for axes, metrics in zip(panels, [[metric] for metric in shown] or [[]], strict=True):
        _bars(axes, groups, metrics, _colours(pairs), room=1.75)
        axes.set_title("".join(metrics), loc="left", fontsize=10, fontweight="bold")
    return figure


def _aggregates(pairs: Comparison, summed: Sequence[Metric], what: str) -> Figure:
    sides = [compare(pairs.data, "assistant"), compare(pairs.data, "context")]
    rows = [len(side.groups) for side in sides]
    figure = _figure(pairs, "Mean total by assistant and by context", what, sum(rows) + 3)
    for axes, side in zip(figure.subplots(2, height_ratios=rows), sides, strict=True):
        colours = _colours(side) if side.by == "assistant" else {}
        _bars(axes, _by_total(side.groups, summed), summed, colours)
        axes.set_title(f"By {side.by}", loc="left", fontsize=10, fontweight="bold")
    return figure


def _figure(pairs: Comparison, title: str, what: str, rows: int) -> Figure:
    notice = textwrap.wrap(printable(" ".join(pairs.data.notices)), 135)
    head, foot = 0.85, 0.2 + 0.17 * len(notice)
    height = head + foot + 0.2 + _ROW * rows
    figure = Figure(figsize=(_WIDTH, height))
    figure.set_layout_engine("constrained", rect=(0.01, foot / height, 0.98, 1 - (head + foot) / height))
    figure.text(0.015, 1 - 0.35 / height, title, fontsize=14, fontweight="bold")
    figure.text(0.015, 1 - 0.62 / height, what, color=_FAINT, fontsize=9)
    figure.text(0.015, 0.1 / height, "\n".join(notice), color="#8a4b00", fontsize=9, va="bottom")
    return figure


def _bars(
    axes: Axes,
    groups: Sequence[Group],
    metrics: Sequence[Metric],
    colours: Mapping[str, str],
    room: float = 1.3,
) -> None:
    """Each bar lies on a track as long as the points that it could have got."""
    totals = [_sum(group, metrics) for group in groups]
    longest = max((total.out_of for total in totals if total), default=1)
    for row, (group, total) in enumerate(zip(groups, totals, strict=True)):
        label = figures.points(total) if total else "no data"
        if total:
            colour = colours.get(group.plan[0].assistant, _FAINT)
            axes.barh(row, total.out_of, 0.66, color=_TRACK)
            axes.barh(row, total.value, 0.66, color=colour, alpha=1 if group.ranked else 0.35)
        if total and len(metrics) > 1 and group.tally.scored < group.tally.planned:
            label += f"  ({group.tally.scored} of {group.tally.planned} scored)"
        place = (longest if total else 0, row)
        axes.annotate(label, place, (6, 0), textcoords="offset points", va="center", fontsize=9)
    names = [printable(g.name if len(g.name) <= 60 else f"{g.name[:29]}…{g.name[-30:]}") for g in groups]
    axes.set_yticks(range(len(groups)), names)
    axes.set(xlim=(0, longest * room), ylim=(len(groups) - 0.5, -0.5), xticks=[], frame_on=False)
    axes.tick_params(length=0, pad=6, labelcolor=_INK)


def _sum(group: Group, metrics: Sequence[Metric]) -> Points | None:
    parts = [group.tally.points[metric] for metric in metrics if metric in group.tally.points]
    return Points(sum(part.value for part in parts), sum(part.out_of for part in parts)) if parts else None


def _by_total(groups: Sequence[Group], metrics: Sequence[Metric]) -> list[Group]:
    def order(group: Group) -> tuple[str, bool, float]:
        total = _sum(group, metrics)
        return group.category, not group.ranked, -total.value / total.out_of if total else 1

    return sorted(groups, key=order)


def _colours(comparison: Comparison) -> dict[str, str]:
    assistants = sorted({trial.assistant for trial in comparison.data.plan})
    return {name: _COLOURS[place % len(_COLOURS)] for place, name in enumerate(assistants)}
