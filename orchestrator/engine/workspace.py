"""Set up a trial's prompt and workspace, and collect the files that the assistant wrote."""

import difflib
import errno
import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from assistants.transcript import Event, FileChange
from contexts.attachment import PYTHON, SITE_PACKAGES, Attachment
from orchestrator.engine.final_answer import final_code
from orchestrator.sandbox.cell import Cell
from orchestrator.sandbox.environment import Environment
from orchestrator.sandbox.files import Collected, collect_files, write_files
from prompts.suite import Files, Task

_NEARLY_FULL = 8 * 2**20
_LONGEST_DIFF = 200_000


def filled_in(attachment: Attachment, environment: Environment) -> Attachment:
    """The attachment with this machine's paths. Docs that happen to hold a placeholder stay as they are."""
    fields = attachment.model_dump_json(include={"instruction", "readable", "servers"})
    for placeholder, path in ((SITE_PACKAGES, environment.site_packages), (PYTHON, environment.python)):
        fields = fields.replace(placeholder, json.dumps(str(path))[1:-1])
    filled = Attachment.model_validate_json(fields)
    return attachment.model_copy(update={name: getattr(filled, name) for name in filled.model_fields_set})


def prompt_for(task: Task, attachment: Attachment) -> str:
    prompt = task.prompt
    if not attachment.can_write:
        prompt += (
            f"\n\nYou cannot write files here. Reply with all of `{task.file}` in one fenced code block."
        )
    return f"{attachment.instruction}\n\n# Task\n\n{prompt}" if attachment.instruction else prompt


def lay_out(cell: Cell, task: Task, attachment: Attachment, environment: Environment) -> None:
    write_files(
        cell.workspace, {name: text.encode() for name, text in attachment.files.items()} | task.starter
    )
    cell.allow(*map(Path, attachment.readable))
    if attachment.library_installed:
        cell.allow_program(environment.python)
        cell.put_on_path(environment.python.parent)


def gather(
    cell: Cell, task: Task, attachment: Attachment, ours: Sequence[str], events: Sequence[Event]
) -> Collected:
    """What the assistant made. `ours` are the files and folders that its adapter laid down."""
    given = {*attachment.files, *(name.rstrip("/") for name in ours)} - {task.file, *task.starter}
    collected = collect_files(cell.workspace, first=task.file, without=given)
    if not attachment.can_write and (code := final_code(events, task)):
        collected.files[task.file] = code.encode()
    return collected


def changes(before: Files, after: Files) -> Iterator[FileChange]:
    for name in sorted(before.keys() | after.keys()):
        old, new = before.get(name), after.get(name)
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
