"""Write a run's results as CSV, a row for each trial, in the format of the 2025 study."""

import csv
import io
from collections.abc import Sequence

from orchestrator.analysis.spreadsheet import COLUMNS, DEPRECATED, HEADER
from orchestrator.analysis.tally import scored
from orchestrator.store.records import Result


def results_csv(results: Sequence[Result]) -> bytes:
    """Scripts are named after their tasks, which may share a file name. What was not measured is empty."""
    file = io.StringIO()
    writer = csv.writer(file)
    # Last, so that readers of the study's columns find them where they were, by name or by position.
    checked = any(result.deprecations is not None for result in results)
    writer.writerow([*HEADER, DEPRECATED] if checked else HEADER)
    for result in results:
        values = [result.scores.get(metric) if scored(result) else None for metric in COLUMNS]
        if checked:
            values.append(
                bool(result.deprecations) if scored(result) and result.deprecations is not None else None
            )
        cells = ["" if value is None else f"{value:g}" for value in values]
        writer.writerow([inert(result.pair), inert(f"{result.task}.py"), *cells])
    return file.getvalue().encode(errors="replace")


def inert(text: str) -> str:
    """A spreadsheet would take text that begins so for a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@", "'")) else text
