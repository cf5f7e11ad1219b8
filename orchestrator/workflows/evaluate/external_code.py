"""Read code that was written without orchestrate, from `FOLDER/PAIR/` or `FOLDER/PAIR/TASK/`."""

from collections.abc import Sequence
from pathlib import Path

from orchestrator.analysis.spreadsheet import factors
from orchestrator.ecosystems.registry import for_file
from orchestrator.ecosystems.scripts import find_script, loosely
from orchestrator.engine.workspace import collect_workspace, with_file_details
from orchestrator.errors import BadInput
from orchestrator.report.console import warn
from orchestrator.sandbox.files import Collected, collect_files
from orchestrator.store.records import TrialRecord
from prompts.files import Files, same_file
from prompts.suite import Suite, Task


def read_experiments(
    folder: Path, suite: Suite, tasks: Sequence[Task]
) -> tuple[list[TrialRecord], dict[str, Files]]:
    """A record for each pair and task, and each trial's files."""
    records, files = [], {}
    pairs = (path for path in folder.iterdir() if path.is_dir() and not path.name.startswith((".", "__")))
    for path in sorted(pairs):
        trees = {task.id: _task_tree(path / task.id, task) for task in tasks if _has_own_folder(path, task)}
        # The tasks that have no folder of their own share the pair's.
        others = {task.id for task in suite.tasks.values() if _has_own_folder(path, task)}
        shared = _cleaned(collect_files(path, without=others, own=False), path, {})
        if not trees and not any(find_script(task, shared.files, loose=True) for task in tasks):
            warn(f"{path} holds none of the tasks' scripts or folders, and is left out")
            continue
        if not path.name.isprintable():
            raise BadInput(
                f"{path.name!r} cannot name a pair. Rename the folder, with printable characters only."
            )
        known = {loosely(task.file) for task in suite.tasks.values()}
        for name in shared.files:
            if for_file(name) and "/" not in name and loosely(name) not in known:
                warn(f"{path / name} is no task's script, so it gets no score of its own")
        for task in tasks:
            found = trees.get(task.id) or (
                shared if find_script(task, shared.files, loose=True) or not task.is_project else Collected()
            )
            record = with_file_details(_record(path.name, task, suite), found)
            if found is shared and not task.is_project:
                record = record.model_copy(update={"deleted": None})
            records.append(record)
            files[record.trial] = found.files
    if not records:
        example = f"{folder}/claude-code_vectorstore/{tasks[0].file or tasks[0].id + '/'}"
        raise BadInput(f"{folder} holds no script of the suite {suite.name}. Lay them out as in {example}.")
    return records, files


def _has_own_folder(pair: Path, task: Task) -> bool:
    beside = dict.fromkeys((path.name for path in pair.iterdir() if path.is_file()), b"")
    is_flat = task.file and ((pair / task.file).is_file() or find_script(task, beside, loose=True))
    return (pair / task.id).is_dir() and not is_flat


def _task_tree(folder: Path, task: Task) -> Collected:
    """It is laid over the starter. Only a copy of the whole project deletes the files that it lacks."""
    collected = collect_workspace(folder, task, own=False)
    changed = {name for name, new in collected.files.items() if not same_file(new, task.starter.get(name))}
    unchanged = task.starter.keys() - changed - set(collected.deleted)
    if 2 * len(unchanged) < len(task.starter):
        collected.deleted = []
    return _cleaned(collected, folder, task.starter)


def _cleaned(collected: Collected, folder: Path, starter: Files) -> Collected:
    for reason in collected.left_out:
        warn(f"left out of {folder}: {reason}")
    for name, content in collected.files.items():
        collected.files[name] = content if content == starter.get(name) else _without_secrets(name, content)
    return collected


def _without_secrets(name: str, content: bytes) -> bytes:
    """A `.env` stays, since `langgraph.json` may name it, but the keys in it must not reach git."""
    file = name.rpartition("/")[2]
    return b"" if file.startswith(".env") or file.endswith(".env") else content


def _record(pair: str, task: Task, suite: Suite) -> TrialRecord:
    assistant, context, model = factors(pair)
    return TrialRecord(
        trial=f"{pair}/{task.id}/1",
        pair=pair,
        assistant=assistant,
        context=context,
        model=model,
        task=task.id,
        rep=1,
        library=task.library,
        library_class=suite.libraries[task.library].library_class,
        status="completed",
    )
