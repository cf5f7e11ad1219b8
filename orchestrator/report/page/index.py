"""Build the list of every planned trial, which report.html filters, sorts and draws as a grid."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from orchestrator.analysis.comparison import Comparison
from orchestrator.analysis.tally import grouped
from orchestrator.diagnosis.findings import Failure, PageToFix
from orchestrator.report import figures
from orchestrator.report.console import printable
from orchestrator.report.page.outcomes import outcome, why
from orchestrator.report.page.trials import trial_view
from orchestrator.report.tables import faults
from orchestrator.store.records import Result, Trial
from orchestrator.store.run_folder import RunFolder

Row = dict[str, object]


@dataclass(frozen=True)
class Cell:
    """The trials of one pair on one task."""

    rows: list[Row]
    views: dict[str, object]
    """By trial, what is loaded only when it is opened. A trial that was not run has none."""


def cells(
    comparison: Comparison, failed: Sequence[Failure], pages: Sequence[PageToFix], run: RunFolder | None
) -> Iterator[Cell]:
    data = comparison.data
    results = {result.trial: result for result in data.results}
    failures = {failure.result.trial: failure for failure in failed}
    code = run.files_of(data.results) if run else {}
    errors = {r.trial: n for n, alike in enumerate(faults(data.results).values(), 1) for r in alike}
    leads = grouped(((trial, n) for n, fix in enumerate(pages, 1) for trial in fix.trials), lambda x: x[0])
    spared = {trial.trial for trial in data.not_needed}
    for trials in grouped([*data.plan, *data.not_needed], lambda trial: (trial.task, trial.pair)).values():
        cell = Cell([], {})
        for trial in sorted(trials, key=lambda trial: trial.rep):
            name, row = trial.trial, _planned(trial)
            if result := results.get(name):
                scoring, files = run.scoring(name) if run else None, code.get(name, {})
                row |= _measured(result) | {
                    "why": printable(why(result, scoring, run.study.pass_on if run else ())),
                    "cause": failures[name].cause if name in failures else None,
                    "error": errors.get(name),
                    "fix": [number for _, number in leads.get(name, [])],
                }
                cell.views[printable(name)] = trial_view(run, result, scoring, failures.get(name), files)
            elif name in spared:
                row |= {"status": "not-needed", "why": "The answer was settled without this trial."}
            else:
                row |= {"status": "not-run", "why": "The run stopped before this trial."}
            cell.rows.append({key: value for key, value in row.items() if value not in (None, "", [])})
        yield cell


def _planned(trial: Trial) -> Row:
    names = {"id": trial.trial, "pair": trial.pair, "task": trial.task, "library": trial.library}
    return {"rep": trial.rep, **{key: printable(name) for key, name in names.items()}}


def _measured(result: Result) -> Row:
    """A figure comes as a number to sort by and a text to show."""
    tokens = result.tokens.total if result.tokens else None
    return {
        "status": outcome(result),
        "read": [printable(page) for page in dict.fromkeys(result.pages_read)],
        "misused": [printable(misuse.symbol) for misuse in result.misuses],
        "cost": None
        if result.cost_usd is None
        else [round(result.cost_usd, 6), figures.dollars(result.cost_usd)],
        "tokens": None if tokens is None else [tokens, figures.tokens(tokens)],
        "time": None
        if result.seconds is None
        else [round(result.seconds, 2), figures.seconds(result.seconds)],
    }
