"""Write a run's results as CSV, a row for each trial, in the format of the 2025 study."""

import csv
import io
from collections.abc import Sequence

from orchestrator.analysis.spreadsheet import (
    COLUMNS,
    DEPRECATED,
    HEADER,
    MORE_COLUMNS,
    PASSED,
    passes_by_scores,
)
from orchestrator.analysis.tally import scored
from orchestrator.store.records import Result
from prompts.suite import Metric


def results_csv(results: Sequence[Result]) -> bytes:
    """Scripts are named after their tasks, which may share a file name. What was not measured is empty."""
    more = {m: name for m, name in MORE_COLUMNS.items() if any(_score(r, m) is not None for r in results)}
    columns = {name: [_score(result, metric) for result in results] for metric, name in COLUMNS.items()}
    # Further columns come last, so that readers find the study's where they were, by name or by position.
    if any(result.deprecations is not None for result in results):
        columns[DEPRECATED] = [
            bool(r.deprecations) if scored(r) and r.deprecations is not None else None for r in results
        ]
    columns |= {name: [_score(result, metric) for result in results] for metric, name in more.items()}
    verdicts = [result.passed if scored(result) else None for result in results]
    if more or verdicts != [passes_by_scores({m: _score(r, m) for m in COLUMNS}) for r in results]:
        columns[PASSED] = list(verdicts)
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow([*HEADER[:2], *columns])
    for result, *values in zip(results, *columns.values(), strict=True):
        cells = ["" if value is None else f"{value:g}" for value in values]
        writer.writerow([inert(result.pair), inert(f"{result.task}.py"), *cells])
    return file.getvalue().encode(errors="replace")


def _score(result: Result, metric: Metric) -> float | None:
    return result.scores.get(metric) if scored(result) else None


def inert(text: str) -> str:
    """A spreadsheet would take text that begins so for a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@", "'")) else text
