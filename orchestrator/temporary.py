"""Temporary folders that are removed whatever they hold, also after their process was killed."""

import fcntl
import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

_IN_USE = ".orchestrate-in-use"


class TemporaryFolder:
    """Holds a lock on a file in the folder. Making one removes those beside it whose lock nobody holds."""

    def __init__(self, parent: Path | None = None, prefix: str = "orchestrate-") -> None:
        parent = parent or Path(tempfile.gettempdir())
        for folder in parent.glob(f"{prefix}*"):
            _remove_if_abandoned(folder)
        self.path = Path(tempfile.mkdtemp(prefix=prefix, dir=parent)).resolve()
        self._kept = False
        self._lock, name = tempfile.mkstemp(dir=self.path)
        # The file gets its name only once it is locked, and never on a file system that has no locks.
        with suppress(OSError):
            fcntl.flock(self._lock, fcntl.LOCK_EX)
            Path(name).rename(self.path / _IN_USE)

    def __enter__(self) -> Path:
        return self.path

    def __exit__(self, *_: object) -> None:
        self.close()

    def keep(self) -> None:
        """Leave the folder on disk, now and in later runs."""
        self._kept = True
        (self.path / _IN_USE).unlink(missing_ok=True)

    def close(self) -> None:
        os.close(self._lock)
        if not self._kept:
            remove_folder(self.path)


def _remove_if_abandoned(folder: Path) -> None:
    with suppress(OSError):
        if not folder.is_symlink() and folder.stat().st_uid == os.getuid():
            with (folder / _IN_USE).open("r+b", buffering=0) as marker:
                fcntl.flock(marker, fcntl.LOCK_EX | fcntl.LOCK_NB)
                remove_folder(folder)


def remove_folder(folder: Path) -> None:
    """Remove it whatever the permissions and the depth of what it holds. Never raises."""
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    # Unlike Python's own functions, these two have no limit on depth or on the length of a path.
    with suppress(OSError):
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            if folder.is_dir() and not folder.is_symlink():
                subprocess.run([*command, folder.absolute()], stderr=subprocess.DEVNULL, check=False)
