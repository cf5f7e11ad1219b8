"""Set up a trial's prompt and workspace, and collect the files that the assistant wrote."""

import difflib
import errno
import json
import os
import shutil
import tempfile
from collections.abc import Container, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from pathspec import GitIgnoreSpec

from assistants.transcript import Event, FileChange
from contexts.attachment import PYTHON, SITE_PACKAGES, Attachment
from orchestrator.engine.final_answer import final_code
from orchestrator.sandbox.cell import Cell
from orchestrator.sandbox.environment import Environment
from orchestrator.sandbox.files import Collected, collect_files, write_files
from orchestrator.store.records import TrialRecord
from prompts.files import Executable, Files, same_file
from prompts.suite import Task

_NEARLY_FULL = 8 * 2**20
_LONGEST_DIFF = 200_000


def filled_in(attachment: Attachment, environment: Environment) -> Attachment:
    """The attachment with this machine's paths. Docs that happen to hold a placeholder stay as they are."""
    fields = attachment.model_dump_json(include={"instruction", "readable", "servers"})
    for placeholder, path in ((SITE_PACKAGES, environment.site_packages), (PYTHON, environment.interpreter)):
        fields = fields.replace(placeholder, json.dumps(str(path))[1:-1])
    filled = Attachment.model_validate_json(fields)
    return attachment.model_copy(update={name: getattr(filled, name) for name in filled.model_fields_set})


def for_task(attachment: Attachment, task: Task) -> Attachment:
    """Where the question is whether the assistant loads a skill by itself, it is not told to."""
    untold = task.should_trigger is not None and attachment.is_only_skills
    return attachment.model_copy(update={"instruction": ""}) if untold else attachment


def prompt_for(task: Task, attachment: Attachment) -> str:
    prompt, attachment = task.prompt, for_task(attachment, task)
    if not attachment.can_write:
        prompt += (
            f"\n\nYou cannot write files here. Reply with all of `{task.file}` in one fenced code block."
        )
    elif task.file and PurePosixPath(task.file).name not in prompt:
        prompt += f"\n\nWrite the code to `{task.file}`."
    return f"{attachment.instruction}\n\n# Task\n\n{prompt}" if attachment.instruction else prompt


def lay_out(cell: Cell, task: Task, attachment: Attachment, environment: Environment) -> None:
    write_files(
        cell.workspace, {name: text.encode() for name, text in attachment.files.items()} | task.starter
    )
    cell.allow(*map(Path, attachment.readable))
    if attachment.library_installed:
        environment.install_in(cell)


def gather(
    cell: Cell, task: Task, attachment: Attachment, ours: Sequence[str], events: Sequence[Event]
) -> Collected:
    """What the assistant made. `ours` are the files and folders that its adapter laid down."""
    given = {*attachment.files, *(name.rstrip("/") for name in ours)} - {task.file}
    if attachment.library_installed:
        given.add("node_modules")
    # An adapter adds the context to a project's own AGENTS.md, which is then not the assistant's change.
    without = given - (
        attachment.files.keys() & task.starter.keys() if task.is_project else task.starter.keys()
    )
    collected = collect_workspace(cell.workspace, task, without=without)
    if not attachment.can_write and (code := final_code(events, task)):
        collected.files[task.file] = code.encode()
    return collected


def collect_workspace(
    folder: Path, task: Task, *, without: Container[str] = (), own: bool = True
) -> Collected:
    """For a project task, only the files that differ from the starter, and no build output."""
    if not task.is_project:
        return collect_files(folder, first=task.file, without=without, own=own, starter=task.starter)
    lines = task.starter.get(".gitignore", b"").decode(errors="replace").splitlines()
    patterns = GitIgnoreSpec(pattern for line in lines for pattern in _gitignore_patterns(line))
    named = {task.file, *task.starter, *task.reference}
    named |= {name[: at + 1] for name in named for at, letter in enumerate(name) if letter == "/"}

    def ignored(name: str) -> bool:
        return name not in named and patterns.match_file(name)

    collected = collect_files(
        folder, first=task.file, without=without, own=own, starter=task.starter, ignored=ignored
    )
    collected.files = {
        name: new for name, new in collected.files.items() if not same_file(new, task.starter.get(name))
    }
    return collected


def _gitignore_patterns(line: str) -> Sequence[Any]:
    try:
        return list(GitIgnoreSpec.from_lines([line]).patterns)
    except ValueError:  # git skips such a line too
        return []


def with_file_details(record: TrialRecord, collected: Collected) -> TrialRecord:
    """The record, with what the committed contents alone do not say about the workspace."""
    executable = sorted(name for name, content in collected.files.items() if isinstance(content, Executable))
    return record.model_copy(update={"deleted": tuple(collected.deleted), "executable": tuple(executable)})


def changes(starter: Files, collected: Collected) -> Iterator[FileChange]:
    for name in sorted([*collected.files, *collected.deleted]):
        old, new = starter.get(name), collected.files.get(name)
        if old == new:
            continue
        shown = name.encode("utf-8", "surrogateescape").decode(errors="replace")
        texts = [content or b"" for content in (old, new)]
        if any(b"\0" in text or len(text) > _LONGEST_DIFF for text in texts):
            yield FileChange(path=shown, diff=f"{len(texts[1])} bytes, not shown")
            continue
        was, now = (text.decode(errors="replace").splitlines() for text in texts)
        names = "/dev/null" if old is None else shown, "/dev/null" if new is None else shown
        yield FileChange(path=shown, diff="\n".join(difflib.unified_diff(was, now, *names, lineterm="")))


def check_disk() -> None:
    """On a full disk an assistant or a script fails through no fault of its own."""
    folder = tempfile.gettempdir()
    if shutil.disk_usage(folder).free < _NEARLY_FULL:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), folder)
