"""Find the file that a task asks for among a trial's files."""

from prompts.files import Files
from prompts.suite import Task


def find_script(task: Task, files: Files, loose: bool) -> str | None:
    """With `loose`, case and the choice between `-` and `_` do not matter."""
    if task.file in files:
        return task.file
    return min((name for name in files if loose and loosely(name) == loosely(task.file)), default=None)


def loosely(name: str) -> str:
    return name.lower().replace("_", "-")
