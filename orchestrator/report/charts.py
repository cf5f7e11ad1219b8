"""Draw the three PNG bar charts of scores, under the file names of the 2025 study."""

import io
import textwrap
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from orchestrator.analysis.comparison import Comparison, Group, compare
from orchestrator.analysis.tally import Points
from orchestrator.report import figures
from orchestrator.report.console import printable
from orchestrator.report.names import PairNames, assistant_name, context_name
from orchestrator.report.tables import has_study_metrics
from orchestrator.store.records import POINTS, STUDY_METRICS
from prompts.suite import Metric

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
_INK, _FAINT, _TRACK = "#1f2933", "#5a6672", "#eceff2"
_WIDTH, _ROW = 10, 0.32
_STYLE: dict[Any, Any] = {"text.parse_math": False, "text.usetex": False, "font.size": 10, "text.color": _INK}


class _Bar(NamedTuple):
    value: float
    most: float
    label: str


class _Measure(NamedTuple):
    name: str
    explanation: str
    of: Callable[[Group], _Bar | None]


def charts(pairs: Comparison, *, show_deployment: bool) -> Iterator[tuple[str, bytes]]:
    for name, figure in drawings(pairs, show_deployment=show_deployment):
        file = io.BytesIO()
        with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")
            figure.savefig(file, format="png", dpi=130, metadata={"Comment": " ".join(pairs.data.notices)})
        yield name, file.getvalue()


def drawings(pairs: Comparison, *, show_deployment: bool) -> list[tuple[str, Figure]]:
    """Of the study's total for a suite with the study's metrics, and otherwise of the pass rate."""
    measured = [metric for metric in POINTS if any(metric in group.tally.points for group in pairs.groups)]
    if has_study_metrics(group.tally for group in pairs.groups):
        shown = [metric for metric in measured if show_deployment or metric != "deploy"]
        summed = [metric for metric in shown if metric in STUDY_METRICS] or shown
        what = f"{' + '.join(summed)}, summed over tasks." if summed else "Nothing was scored."
        if "deploy" in measured and not show_deployment:
            what += " Deployment is left out; report --show-deployment adds it."
        main = _Measure("Total score", what, partial(_sum, metrics=summed))
    else:
        shown = measured
        main = _Measure(
            "Pass rate", "The share of trials that passed. Each task weighs the same.", _pass_rate
        )
    with matplotlib.rc_context(_STYLE):
        return [
            ("grouped_bar_chart.png", _by_pair(pairs, main)),
            ("component_grouped_bar_chart.png", _components(pairs, main, shown)),
            ("aggregate_comparison.png", _aggregates(pairs, main)),
        ]


def _by_pair(pairs: Comparison, main: _Measure) -> Figure:
    figure = _figure(pairs, f"{main.name} by pair", main.explanation, len(pairs.groups))
    groups = _best_first(pairs.groups, main)
    _bars(figure.subplots(), groups, main.of, PairNames(pairs.data.plan), _colours(pairs))
    return figure


def _components(pairs: Comparison, main: _Measure, shown: Sequence[Metric]) -> Figure:
    figure = _figure(pairs, "Each metric by pair", "Points, summed over tasks.", len(pairs.groups) + 1)
    figure.set_figwidth(max(_WIDTH, 3 + 1.7 * len(shown)))
    panels = figure.subplots(1, len(shown) or 1, sharey=True, squeeze=False)[0]
    groups, names = _best_first(pairs.groups, main), PairNames(pairs.data.plan)
    for axes, metrics in zip(panels, [[metric] for metric in shown] or [[]], strict=True):
        _bars(axes, groups, partial(_sum, metrics=metrics), names, _colours(pairs), narrow=True)
        axes.set_title("".join(metrics), loc="left", fontsize=10, fontweight="bold")
    return figure


def _aggregates(pairs: Comparison, main: _Measure) -> Figure:
    sides = [compare(pairs.data, "assistant"), compare(pairs.data, "context")]
    rows = [len(side.groups) for side in sides]
    figure = _figure(pairs, f"{main.name} by assistant and by context", main.explanation, sum(rows) + 3)
    for axes, side in zip(figure.subplots(2, height_ratios=rows), sides, strict=True):
        name = assistant_name if side.by == "assistant" else context_name
        colours = _colours(side) if side.by == "assistant" else {}
        _bars(axes, _best_first(side.groups, main), main.of, name, colours)
        axes.set_title(f"By {side.by}", loc="left", fontsize=10, fontweight="bold")
    return figure


def _figure(pairs: Comparison, title: str, what: str, rows: int) -> Figure:
    notice = textwrap.wrap(printable(" ".join([*pairs.data.notices, *pairs.data.about_tasks])), 135)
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
    bar_of: Callable[[Group], _Bar | None],
    name_of: Callable[[str], str],
    colours: Mapping[str, str],
    *,
    narrow: bool = False,
) -> None:
    """Each bar lies on a track as long as the most that it could have been."""
    bars = [bar_of(group) for group in groups]
    longest = max((bar.most for bar in bars if bar), default=1)
    for row, (group, bar) in enumerate(zip(groups, bars, strict=True)):
        label = bar.label if bar else "no data"
        if bar:
            colour = colours.get(group.plan[0].assistant, _FAINT)
            axes.barh(row, bar.most, 0.66, color=_TRACK)
            axes.barh(row, bar.value, 0.66, color=colour, alpha=1 if group.ranked else 0.35)
        if bar and not narrow and group.tally.scored < group.tally.planned:
            label += f"  ({group.tally.scored} of {group.tally.planned} scored)"
        place = (longest if bar else 0, row)
        axes.annotate(label, place, (6, 0), textcoords="offset points", va="center", fontsize=9)
    names = [printable(name_of(group.name)) for group in groups]
    axes.set_yticks(range(len(groups)), [n if len(n) <= 60 else f"{n[:29]}…{n[-30:]}" for n in names])
    room = 1.75 if narrow else 1.3
    axes.set(xlim=(0, longest * room), ylim=(len(groups) - 0.5, -0.5), xticks=[], frame_on=False)
    axes.tick_params(length=0, pad=6, labelcolor=_INK)


def _sum(group: Group, metrics: Sequence[Metric]) -> _Bar | None:
    parts = [group.tally.points[metric] for metric in metrics if metric in group.tally.points]
    total = Points(sum(part.value for part in parts), sum(part.out_of for part in parts))
    return _Bar(total.value, total.out_of, figures.points(total)) if parts else None


def _pass_rate(group: Group) -> _Bar | None:
    rate = group.tally.pass_rate
    return None if rate is None else _Bar(rate, 1, figures.percent(rate))


def _best_first(groups: Sequence[Group], measure: _Measure) -> list[Group]:
    def order(group: Group) -> tuple[str, bool, float]:
        bar = measure.of(group)
        return group.category, not group.ranked, -bar.value / bar.most if bar else 1

    return sorted(groups, key=order)


def _colours(comparison: Comparison) -> dict[str, str]:
    assistants = sorted({trial.assistant for trial in comparison.data.plan})
    return {name: _COLOURS[place % len(_COLOURS)] for place, name in enumerate(assistants)}
