"""Write files into a sandbox's workspace, and collect the files that are safe to commit from it."""

import os
import stat
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from prompts.files import Files, Link, path_in, read_file, same_file, save_files
from prompts.suite import MAX_FILES

MAX_FILE_BYTES = 10 * 2**20
MAX_TOTAL_BYTES = 50 * 2**20
MAX_PATH_BYTES = 512
"""With the run's own folder before it, a path must stay within macOS's limit of 1,024 bytes."""
_CACHES = {"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".langgraph_api", ".DS_Store"}
_GIT_NAMES = {".git", "git~1", ".gitmodules"}
_LONGEST_ATTRIBUTES = 2_000
"""A longer line in `.gitattributes` fails `git fsck`."""


@dataclass
class Collected:
    files: Files = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    """The starter's files that are gone."""

    def leave_out(self, name: str, reason: str) -> None:
        if len(self.left_out) < 100:
            shown = name.encode("utf-8", "surrogateescape").decode(errors="replace")
            self.left_out.append(f"{shown}: {reason}")


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Fill a new or emptied folder of a sandbox, without the files whose paths are too long to collect."""
    save_files(folder, {name: content for name, content in files.items() if not _too_long(name)})


def collect_files(
    folder: Path,
    *,
    first: str = "",
    without: Container[str] = (),
    own: bool = True,
    starter: Files | None = None,
    ignored: Callable[[str], bool] = lambda _: False,
) -> Collected:
    """The regular files below `folder`, the shallowest first, following no link.

    The limits never drop the file named `first` or those of the `starter`. `without` names files and folders
    to skip silently, and new files that are `ignored` are listed as left out. If the folder is our `own`,
    missing read permissions are restored.
    """
    collected, queue, starter = Collected(), [(folder, "")], starter or {}
    room, count = MAX_TOTAL_BYTES, 0
    while queue:
        parent, prefix = queue.pop(0)
        try:
            _make_readable(parent, own)
            entries = sorted(parent.iterdir())
        except OSError as error:
            collected.leave_out(prefix, error.strerror or "unreadable")
            continue
        for path in (path for path in entries if path.name not in _CACHES):
            name = prefix + os.fsencode(path.name).decode("utf-8", "surrogateescape")
            if name in without:
                continue
            try:
                status = path.lstat()
                reason = (
                    f"its path is over {MAX_PATH_BYTES} bytes"
                    if _too_long(name)
                    else _reason_to_leave_out(path, status)
                )
                is_folder = stat.S_ISDIR(status.st_mode)
                if not reason and name not in starter and ignored(name + "/" * is_folder):
                    reason = "named in the project's .gitignore"
                if not reason and is_folder:
                    queue.append((path, name + "/"))
                    continue
                exempt = name == first or name in starter
                if not reason and not exempt and (count >= MAX_FILES or status.st_size > room):
                    reason = "the workspace holds more than is kept"
                if not reason:
                    _make_readable(path, own)
                    content = read_file(path)
                    # An unchanged file shares the starter's memory, and uses up none of the limits.
                    unchanged = same_file(content, starter.get(name))
                    collected.files[name] = starter[name] if unchanged else content
                    if not unchanged and status.st_size > room and name != first:
                        del collected.files[name]
                        reason = "the workspace holds more than is kept"
                    elif not unchanged:
                        room, count = room - status.st_size, count + (name not in starter)
                elif name in starter and _is_unchanged(path, status, starter[name]):
                    continue
            except OSError as error:
                reason = error.strerror or "unreadable"
            if reason and name != ".git":
                collected.leave_out(name, reason)
    for name in sorted(starter.keys() - collected.files.keys()):
        path = path_in(folder, name)
        if not _too_long(name) and not os.path.islink(path) and not os.path.isfile(path):  # noqa: PTH113, PTH114
            collected.deleted.append(name)
    return collected


def _is_unchanged(path: Path, status: os.stat_result, content: bytes) -> bool:
    if stat.S_ISLNK(status.st_mode):
        return isinstance(content, Link) and os.fsencode(path.readlink()) == content
    return stat.S_ISREG(status.st_mode) and status.st_size == len(content) and path.read_bytes() == content


def _reason_to_leave_out(path: Path, status: os.stat_result) -> str:
    # Git also takes these spellings for its own folder, for the sake of other file systems.
    parts = "".join(filter(str.isascii, path.name)).lower().split("\\")
    if any(part.split(":")[0].rstrip(". ") in _GIT_NAMES for part in parts):
        return "git's own files"
    if any(part.split(":")[0].rstrip(". ") == ".gitattributes" for part in parts) and (
        stat.S_ISDIR(status.st_mode) or status.st_size > _LONGEST_ATTRIBUTES
    ):
        return "git would reject it"
    if stat.S_ISDIR(status.st_mode):
        installed = path.name == "node_modules" or os.path.lexists(path / "pyvenv.cfg")
        return "installed packages" if installed else ""
    if not stat.S_ISREG(status.st_mode):
        return "a link" if stat.S_ISLNK(status.st_mode) else "not a regular file"
    return f"larger than {MAX_FILE_BYTES >> 20} MB" if status.st_size > MAX_FILE_BYTES else ""


def _too_long(name: str) -> bool:
    return len(name.encode("utf-8", "surrogateescape")) > MAX_PATH_BYTES


def _make_readable(path: Path, own: bool) -> None:
    needed = os.R_OK | os.X_OK if path.is_dir() else os.R_OK
    if own and not os.access(path, needed):
        path.chmod(0o700)
