"""The tables of counts, scores and costs that every report shows."""

from collections.abc import Iterable, Mapping, Sequence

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


def partial_notes(tallies: Mapping[str, Tally]) -> list[str]:
    return [
        f"* {name}: a mean over part of the trials, as the rest are unknown: "
        + ", ".join(f"{figure} over {known} of {count}" for figure, (known, count) in tally.partial.items())
        + "."
        for name, tally in tallies.items()
        if tally.partial
    ]


def has_study_metrics(tallies: Iterable[Tally]) -> bool:
    """Whether the 2025 study's total stands for what was measured. Its own suite also checks API use."""
    measured = {metric for tally in tallies for metric in tally.points}
    return measured <= {*STUDY_METRICS, *(["api"] if "deploy" in measured else [])}


def scores_table(by: str, tallies: Mapping[str, Tally]) -> ReportTable:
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


def trials_table(by: str, tallies: Mapping[str, Tally]) -> ReportTable:
    rows = [
        [
            name,
            *(str(count) for count in (tally.planned, tally.scored, tally.errored)),
            figures.percent(tally.adoption),
            figures.percent(tally.deprecated),
            figures.tokens(tally.all_tokens) + partial_mark(tally, "tokens"),
            *(
                figures.dollars(cost) + partial_mark(tally, "cost")
                for cost in (tally.cost.cold, tally.cost.billed)
            ),
        ]
        for name, tally in tallies.items()
    ]
    note = (
        "Adoption and deprecated are the shares of trials that used their context, and deprecated API. "
        f"Tokens and cost, from a cold cache, are for each trial. {figures.MISSING} means not measured."
    )
    header = [by, "planned", "scored", "errored", "adoption", "deprecated", "tokens", "cost", "as billed"]
    return ReportTable("Trials", header, rows, note)


def unused_table(by: str, tallies: Mapping[str, Tally]) -> ReportTable:
    rows = [
        [name, str(tally.never_called), str(tally.unavailable)]
        for name, tally in tallies.items()
        if tally.never_called or tally.unavailable
    ]
    note = "Never called: offered and ignored, so scored. Unavailable: an error, in no mean."
    return ReportTable(
        "Trials that did not use their context", [by, "never called", "unavailable"], rows, note
    )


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
