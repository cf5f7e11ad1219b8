"""Write everything that is derived from a run's records."""

from datetime import datetime, timedelta
from pathlib import Path

from orchestrator.analysis.dataset import dataset_of
from orchestrator.report.sheet import as_text
from orchestrator.report.study_csv import results_csv
from orchestrator.report.summary import summary_blocks
from orchestrator.store.writer import RunWriter


def write_reports(writer: RunWriter) -> Path:
    """Returns the report that a person should open first."""
    data = dataset_of(writer.run)
    tasks = writer.run.suite.tasks.values()
    scripts = {task.id: task.file for task in tasks if Path(task.file).stem == task.id}
    table = results_csv(data.results, scripts)
    time = _time_for(writer.run.path, table)
    writer.write_derived(f"eval_results_{time}.csv", table)
    return writer.write_derived(f"eval_report_{time}.txt", as_text(summary_blocks(data)).encode())


def _time_for(folder: Path, table: bytes) -> str:
    """People edit the CSV by hand, so one that differs is never written over."""
    earlier = sorted(folder.glob("eval_results_*.csv"))
    if earlier and earlier[-1].read_bytes() == table:
        return earlier[-1].stem.removeprefix("eval_results_")
    moment = datetime.now()
    while (folder / f"eval_results_{moment:%Y%m%d_%H%M%S}.csv").exists():
        moment += timedelta(seconds=1)
    return f"{moment:%Y%m%d_%H%M%S}"
