"""Reset the sandbox's writable folders between scripts."""

from pathlib import Path

from orchestrator.temporary import remove_folder


class ScratchFolders:
    def __init__(self, *folders: Path) -> None:
        self._folders = folders
        # They are not empty: whatever the sandbox shows below /tmp has its mount point here.
        self._fixed = self._listing()

    def is_clean(self) -> bool:
        return self._listing() == self._fixed

    def wipe(self) -> bool:
        """Whether it worked. Nothing may be running in the cell."""
        try:
            for folder in self._folders:
                self._clear(folder)
            return self.is_clean()
        except (OSError, RecursionError):
            return False

    def _clear(self, path: Path) -> None:
        is_folder = path.is_dir() and not path.is_symlink()
        if path not in self._fixed:
            if is_folder:
                remove_folder(path)
            else:
                path.unlink()
        elif is_folder:
            path.chmod(self._fixed[path][1])
            for entry in list(path.iterdir()):
                self._clear(entry)

    def _listing(self) -> dict[Path, tuple[int, int]]:
        paths = [path for folder in self._folders for path in (folder, *folder.rglob("*"))]
        return {path: (path.lstat().st_ino, path.lstat().st_mode) for path in paths}
