"""Read code that was made elsewhere, laid out as `FOLDER/ASSISTANT_CONTEXT/*.py`."""

from collections.abc import Sequence
from pathlib import Path

from orchestrator.analysis.spreadsheet import factors
from orchestrator.errors import BadInput
from orchestrator.report.console import warn
from orchestrator.sandbox.files import collect_files
from orchestrator.scoring.scripts import find_script, loosely
from orchestrator.store.records import TrialRecord
from prompts.suite import Files, Suite, Task


def read_experiments(
    folder: Path, suite: Suite, tasks: Sequence[Task]
) -> tuple[list[TrialRecord], dict[str, Files]]:
    """A record for each folder and task, and each folder's files, which its tasks share."""
    records, files = [], {}
    known = {loosely(task.file) for task in suite.tasks.values()}
    for path in sorted(
        path for path in folder.iterdir() if path.is_dir() and not path.name.startswith((".", "__"))
    ):
        collected = collect_files(path, own=False)
        kept = {name: _without_secrets(name, content) for name, content in collected.files.items()}
        if not any(find_script(task, kept, loose=True) for task in tasks):
            warn(f"{path} holds none of the tasks' scripts, and is left out")
            continue
        if not path.name.isprintable():
            raise BadInput(
                f"{path.name!r} cannot name a pair. Rename the folder, with printable characters only."
            )
        for name in (
            name for name in kept if name.endswith(".py") and "/" not in name and loosely(name) not in known
        ):
            warn(f"{path / name} is no task's script, so it gets no score of its own")
        for reason in collected.left_out:
            warn(f"left out of {path}: {reason}")
        files[path.name] = kept
        records += [_record(path.name, task, suite) for task in tasks]
    if not records:
        example = f"{folder}/claude-code_vectorstore/{tasks[0].file}"
        raise BadInput(f"{folder} holds no script of the suite {suite.name}. Lay them out as in {example}.")
    return records, files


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
