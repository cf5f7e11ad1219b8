"""The tables of counts, scores and costs that every report shows."""

from collections.abc import Callable, Iterable, Sequence

from orchestrator.analysis.comparison import Comparison, Group
from orchestrator.analysis.intervals import rate_interval
from orchestrator.analysis.tally import Tally, errored, grouped
from orchestrator.analysis.triggers import Triggering
from orchestrator.report import figures
from orchestrator.report.sheet import ReportTable
from orchestrator.spend import BUDGET_SPENT
from orchestrator.store.records import ERRORS, POINTS, STUDY_METRICS, Result

_KINDS = {"context_error": "context unavailable", "infra_error": "harness or provider fault"}


def partial_mark(tally: Tally, *names: str) -> str:
    """Marks a figure that is made of a mean over part of the trials. `partial_notes` explains it."""
    return "*" if tally.partial.keys() & names else ""


def _dollars(group: Group, cost: float | None) -> str:
    return figures.dollars(cost) + partial_mark(group.tally, "cost")


COLUMNS: dict[str, Callable[[Group], str]] = {
    "outcome": lambda g: "no data" if g.value is None else figures.percent(g.value),
    "95%": lambda g: figures.span(g.interval),
    "planned": lambda g: str(g.tally.planned),
    "scored": lambda g: str(g.tally.scored),
    "scored, of planned": lambda g: f"{g.tally.scored}/{g.tally.planned}",
    "errored": lambda g: str(g.tally.errored),
    "never called": lambda g: str(g.tally.never_called),
    "unavailable": lambda g: str(g.tally.unavailable),
    "adoption": lambda g: figures.percent(g.tally.adoption),
    "deprecated": lambda g: figures.percent(g.tally.deprecated),
    "misuses": lambda g: figures.number(g.tally.misuses),
    "time": lambda g: figures.seconds(g.tally.seconds),
    "tokens": lambda g: figures.tokens(g.tally.all_tokens) + partial_mark(g.tally, "tokens"),
    "cost": lambda g: _dollars(g, g.tally.cost.cold),
    "as billed": lambda g: _dollars(g, g.tally.cost.billed),
    "cost per pass": lambda g: _dollars(g, g.tally.cost_per_pass.cold),
    "as billed, per pass": lambda g: _dollars(g, g.tally.cost_per_pass.billed),
}
"""How each figure of a group is written. What stands before a comma is its column's heading."""


def group_table(
    title: str, comparison: Comparison, groups: Iterable[Group], columns: Sequence[str], note: str = ""
) -> ReportTable:
    """Return a table with a row for each group."""
    outcome = figures.outcome_name(comparison.method.outcome)
    header = [outcome if name == "outcome" else name.partition(",")[0] for name in columns]
    rows = [[group.name, *(COLUMNS[name](group) for name in columns)] for group in groups]
    return ReportTable(title, [comparison.by, *header], rows, note)


def partial_notes(groups: Iterable[Group]) -> list[str]:
    return [
        f"* {group.name}: a mean over part of the trials, as the rest are unknown: "
        + ", ".join(f"{figure} over {known} of {count}" for figure, (known, count) in partial.items())
        + "."
        for group in groups
        if (partial := group.tally.partial)
    ]


def has_study_metrics(tallies: Iterable[Tally]) -> bool:
    """Whether the 2025 study's total stands for what was measured. Its own suite also checks API use."""
    measured = {metric for tally in tallies for metric in tally.points}
    return measured <= {*STUDY_METRICS, *(["api"] if "deploy" in measured else [])}


def scores_table(comparison: Comparison) -> ReportTable:
    by, tallies = comparison.by, {group.name: group.tally for group in comparison.groups}
    total = has_study_metrics(tallies.values())
    metrics = [metric for metric in POINTS if any(metric in tally.points for tally in tallies.values())]
    summed = [metric for metric in metrics if metric in STUDY_METRICS]
    rows = [
        [
            name,
            *(figures.points(tally.points.get(metric)) + partial_mark(tally, metric) for metric in metrics),
            *([figures.points(tally.total) + partial_mark(tally, *STUDY_METRICS)] if total else []),
            figures.percent(tally.pass_rate) if tally.scored else "no data",
        ]
        for name, tally in tallies.items()
    ]
    if not total:
        note = "Points are summed over tasks. A trial can earn some and still not pass."
        return ReportTable("Scores", [by, *metrics, "pass"], rows, note)
    note = f"Points are summed over tasks. Total: {' + '.join(summed)}." if summed else ""
    if summed and (absent := [metric for metric in STUDY_METRICS if metric not in summed]):
        note += f" Not measured: {', '.join(absent)}."
    return ReportTable("Scores", [by, *metrics, "total", "pass"], rows, note)


def trials_table(comparison: Comparison) -> ReportTable:
    note = (
        "Adoption and deprecated are the shares of trials that used their context, and deprecated API. "
        f"Tokens and cost, from a cold cache, are for each trial. {figures.MISSING} means not measured."
    )
    columns = "planned", "scored", "errored", "adoption", "deprecated", "tokens", "cost", "as billed"
    return group_table("Trials", comparison, comparison.groups, columns, note)


def unused_table(comparison: Comparison) -> ReportTable:
    groups = [group for group in comparison.groups if group.tally.never_called or group.tally.unavailable]
    note = "Never called: offered and ignored, so scored. Unavailable: an error, in no mean."
    title = "Trials that did not use their context"
    return group_table(title, comparison, groups, ("never called", "unavailable"), note)


def triggering_table(counts: Sequence[Triggering]) -> ReportTable:
    rows = []
    for one in counts:
        tasks = list(one.loaded.values())
        wrong = [task for task, loaded in one.loaded.items() if (not one.should) in loaded]
        rows.append(
            [
                one.pair,
                "should" if one.should else "should not",
                figures.listed(wrong, 6) if wrong else "",
                f"{sum(map(sum, tasks))}/{sum(map(len, tasks))}",
                figures.span(rate_interval([list(map(float, task)) for task in tasks])),
            ]
        )
    header = ["set-up", "when it", "went wrong on", "loaded", "95% interval"]
    return ReportTable("Loading the skill", header, rows, "The assistant was not told to load it.", labels=3)


def errors_table(results: Sequence[Result], most: int | None = None) -> ReportTable:
    """Trials with the same fault share a row."""
    rows = []
    for reason, trials in faults(results).items():
        names = [result.trial for result in trials]
        more = [f"and {len(names) - most} more"] if most and len(names) > most else []
        rows.append(["\n".join([*names[:most], *more]), reason])
    note = "Errors are ours or the provider's. They are in no mean, and never count as 0."
    return ReportTable("Errors", ["trial", "reason"], rows, note, labels=2)


def faults(results: Sequence[Result]) -> dict[str, list[Result]]:
    """The trials that had an error of ours or the provider's, by its reason."""
    faulty = (r for r in results if (errored(r) or r.score_errors) and not cut_by_budget(r))
    return grouped(faulty, error_reason)


def cut_by_budget(result: Result) -> bool:
    """Whether all that the trial lacks is a request which the budget refused."""
    reasons = [result.detail] if result.status in ERRORS else list(result.score_errors.values())
    return bool(reasons) and all(BUDGET_SPENT in reason for reason in reasons)


def error_reason(result: Result) -> str:
    if result.status in ERRORS:
        reasons = [": ".join(filter(None, [_KINDS[result.status], result.detail]))]
    else:
        reasons = [f"{metric} was not scored: {error}" for metric, error in result.score_errors.items()]
    reason = " ".join("; ".join(reasons).split())
    return reason if len(reason) <= 300 else reason[:299] + "…"
