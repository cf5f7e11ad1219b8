"""The CSV of the 2025 study, with a row for each trial."""

import csv
import io
from collections.abc import Sequence

from orchestrator.analysis.spreadsheet import COLUMNS, HEADER
from orchestrator.analysis.tally import scored
from orchestrator.store.records import Result


def results_csv(results: Sequence[Result]) -> bytes:
    """Scripts are named after their tasks, which may share a file name. What was not measured is empty."""
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(HEADER)
    for result in results:
        values = [result.scores.get(metric) if scored(result) else None for metric in COLUMNS]
        cells = ["" if value is None else f"{value:g}" for value in values]
        writer.writerow([_inert(result.pair), _inert(f"{result.task}.py"), *cells])
    return file.getvalue().encode(errors="replace")


def _inert(text: str) -> str:
    """A spreadsheet would take text that begins so for a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@", "'")) else text
