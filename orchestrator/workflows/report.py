"""`orchestrate report FILE.csv`: write the report for a CSV of results, with no run behind it."""

from pathlib import Path

from orchestrator.analysis.comparison import Comparison, compare
from orchestrator.cache import write_atomically
from orchestrator.errors import BadInput
from orchestrator.report.files import SIGNATURE, SUMMARY, report_files
from orchestrator.report.page.build import PAGE
from orchestrator.workflows.compare import csv_dataset


def write_csv_reports(path: Path, folder: Path | None, *, show_deployment: bool) -> tuple[Path, Comparison]:
    """Into `folder`, or else beside the CSV. A run's own report is fuller, and is left as it is."""
    comparison = compare(csv_dataset(path))
    folder = folder or path.parent
    if (folder / "meta.json").exists():
        folder /= path.stem
    for name in (PAGE, SUMMARY):
        if (folder / name).exists() and SIGNATURE.encode() not in (folder / name).read_bytes():
            raise BadInput(
                f"{folder / name} is not one of our reports. Move it, or give another --run-folder."
            )
    for name, content in report_files(comparison, [], None, show_deployment):
        write_atomically(folder / name, content)
    return folder / PAGE, comparison
