"""Compare what one run, several runs or the study's CSVs hold."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from orchestrator.analysis.comparison import Comparison, compare, stopping_level
from orchestrator.analysis.dataset import Dataset, dataset_of
from orchestrator.analysis.paired import By, Method
from orchestrator.analysis.pooling import pool
from orchestrator.analysis.spreadsheet import read_csv
from orchestrator.diagnosis.causes import failures
from orchestrator.diagnosis.findings import Failure
from orchestrator.errors import BadInput
from orchestrator.store.renaming import with_real_names
from orchestrator.store.run_folder import RunFolder, find_run


def compare_sources(
    names: Sequence[str], runs_dir: Path, by: By, method: Method
) -> tuple[Comparison, list[Failure]]:
    """Failures are explained for a single run only, since the pages of two runs need not be the same."""
    found = [open_source(name, runs_dir) for name in names]
    sources = list({(s if isinstance(s, Path) else s.path).resolve(): s for s in found}.values())
    data = pool([csv_dataset(s) if isinstance(s, Path) else dataset_of(s) for s in sources])
    comparison = compare(data, by, method)
    if method.outcome != "pass_rate" and all(group.value is None for group in comparison.groups):
        raise BadInput(f"no trial has a score for {method.outcome}. Choose another --metric.")
    alone = sources[0] if len(sources) == 1 else None
    return comparison, failures(alone, data.results) if isinstance(alone, RunFolder) else []


def real_names(names: Sequence[str], runs_dir: Path) -> Callable[[str], str]:
    """What puts the real names back into a text about these sources, where any is a disguised run."""
    runs = (run for name in names if isinstance(run := open_source(name, runs_dir), RunFolder))
    return partial(with_real_names, renamings=[renaming for run in runs for renaming in run.renamings])


def open_source(name: str, runs_dir: Path) -> RunFolder | Path:
    """A run, or the path of a CSV. A folder that is no run stands for its newest CSV, as in the study."""
    path = Path(name)
    if any((folder / "meta.json").is_file() for folder in (runs_dir / name, path)):
        return find_run(name, runs_dir)
    if path.is_file() or path.suffix.lower() == ".csv":
        return path
    tables = sorted(path.glob("eval_results*.csv")) or sorted((runs_dir / name).glob("eval_results*.csv"))
    return tables[-1] if tables else find_run(name, runs_dir)


def csv_dataset(path: Path) -> Dataset:
    """The CSV has no place to say that the stand-in had a part, but the run that it lies in does."""
    data = read_csv(path)
    if not (path.parent / "meta.json").is_file():
        return data
    try:
        run = dataset_of(RunFolder(path.parent))
    except BadInput:
        return data
    conditions = replace(
        run.conditions, task_names=data.conditions.task_names, metrics=data.conditions.metrics
    )
    return replace(
        data,
        notices=run.notices,
        about_tasks=run.about_tasks,
        conditions=conditions,
        level=stopping_level(run),
        roles=run.roles,
    )
