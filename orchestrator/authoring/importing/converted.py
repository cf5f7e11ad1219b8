"""`Converted`: the suite that an import has made so far, and what it could not carry over."""

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from orchestrator.authoring.files import as_yaml
from orchestrator.errors import BadInput


@dataclass
class Converted:
    format: str
    library: str = ""
    """The package that the tasks seem to be about, with `npm:` or `pypi:` before it."""
    tasks: list[str] = field(default_factory=list)
    files: dict[str, bytes | Path] = field(default_factory=dict)
    """By path in the suite: the content, or a file to copy."""
    notes: list[str] = field(default_factory=list)

    def add_task(self, name: str, settings: Mapping[str, object], files: Mapping[str, bytes | Path]) -> None:
        """`name` is made into a task id that no other task has."""
        task = stem = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:100] or "task"
        number = 1
        while task in self.tasks:
            number += 1
            task = f"{stem}-{number}"
        self.tasks.append(task)
        own = {"task.yaml": as_yaml(dict(settings)), **files}
        self.files |= {f"tasks/{task}/{path}": content for path, content in own.items()}

    def files_in(self, folder: Path, left_out: Collection[str], root: Path) -> dict[str, Path]:
        """By relative path. A link is followed only to a file within `root`."""
        found = {}
        for parent, folders, names in os.walk(folder):
            folders[:] = sorted(set(folders) - {".git", "node_modules", *left_out})
            links = [name for name in folders if Path(parent, name).is_symlink()]
            for path in (Path(parent, name) for name in sorted({*names, *links} - {".git", *left_out})):
                if path.is_file() and path.resolve().is_relative_to(root.resolve()):
                    found[path.relative_to(folder).as_posix()] = path
                else:
                    self.notes.append(f"{path} is left out: it is not a file within {root}.")
        return found


def read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8. Save it as UTF-8.") from None
