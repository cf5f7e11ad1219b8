"""Write the report files of a run, or of a CSV of results: HTML, Markdown, text, CSV and charts."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from rich.text import Text

from orchestrator.analysis.comparison import Comparison, compare
from orchestrator.analysis.dataset import dataset_of
from orchestrator.diagnosis.causes import failures
from orchestrator.diagnosis.findings import Failure, pages_to_fix
from orchestrator.report.answer import task_review_table
from orchestrator.report.comparison import class_tables, comparison_blocks, notes, opening
from orchestrator.report.findings import pages_table, rebuilt_table
from orchestrator.report.markdown import as_markdown, escaped
from orchestrator.report.names import for_readers, with_readable_names
from orchestrator.report.page.build import PAGE, page_files
from orchestrator.report.setup_check import only_proves_setup
from orchestrator.report.sheet import as_text, reworded
from orchestrator.report.study_csv import results_csv
from orchestrator.report.summary import spend_lines
from orchestrator.report.tables import errors_table, scores_table
from orchestrator.report.unfinished import unfinished
from orchestrator.store.run_folder import RunFolder
from orchestrator.store.writer import RunWriter

SUMMARY = "summary.md"
SIGNATURE = "<!-- Written by orchestrate. -->"


def write_reports(writer: RunWriter, *, show_deployment: bool = False) -> Path:
    """Returns the path of the HTML report."""
    run = writer.run
    data = dataset_of(run)
    table = _with_real_names(run, results_csv(data.results))
    time = _time_for(run.path, table)
    writer.write_derived(f"eval_results_{time}.csv", table)
    comparison, failed = compare(data), failures(run, data.results)
    blocks = [f"Run {data.name}", *comparison_blocks(comparison, failed), *spend_lines(run)]
    text = as_text(reworded(blocks, run.with_real_names))
    writer.write_derived(f"eval_report_{time}.txt", text.encode())
    for name, content in report_files(comparison, failed, run, show_deployment):
        writer.write_derived(name, content if name.endswith(".png") else _with_real_names(run, content))
    return run.path / PAGE


def report_files(
    comparison: Comparison, failed: Sequence[Failure], run: RunFolder | None, show_deployment: bool
) -> Iterator[tuple[str, bytes]]:
    from orchestrator.report.charts import charts

    lacking = unfinished(comparison.data, run) if run else None
    tables = [
        pages_table(pages_to_fix(failed)),
        rebuilt_table(comparison.data.results),
        scores_table(for_readers(comparison)),
        *class_tables(for_readers(comparison)),
        task_review_table(comparison),
        errors_table(comparison.data.results, most=3),
    ]
    # An example that does not work is at fault whoever copied it, the stand-in too.
    proven = [pages_table([fix for fix in pages_to_fix(failed) if fix.confidence == "high"])]
    summary = [
        *([Text(f"Unfinished. {lacking}")] if lacking else []),
        *opening(for_readers(comparison), failed),
        comparison.data.pass_rule,
        *(proven if only_proves_setup(comparison.data) else tables),
        *(f"Note: {note}" for note in notes(comparison)),
        *(spend_lines(run) if run else []),
    ]
    text = as_markdown(with_readable_names(summary, comparison.data))
    yield SUMMARY, f"## {escaped(comparison.data.name)}\n\n{text}\n{SIGNATURE}\n".encode()
    yield from page_files(comparison, failed, run)
    yield from charts(comparison, show_deployment=show_deployment)


def _with_real_names(run: RunFolder, content: bytes) -> bytes:
    return run.with_real_names(content.decode()).encode() if run.renamings else content


def _time_for(folder: Path, table: bytes) -> str:
    """People edit the CSV by hand, so one that differs is never written over."""
    earlier = sorted(folder.glob("eval_results_*.csv"))
    if earlier and earlier[-1].read_bytes() == table:
        return earlier[-1].stem.removeprefix("eval_results_")
    moment = datetime.now()
    while (folder / f"eval_results_{moment:%Y%m%d_%H%M%S}.csv").exists():
        moment += timedelta(seconds=1)
    return f"{moment:%Y%m%d_%H%M%S}"
