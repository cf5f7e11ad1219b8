"""The Linux sandbox: build the bubblewrap command line that shows only the allowed paths."""

from functools import cache
from pathlib import Path

from orchestrator.sandbox.isolation import SYSTEM, Isolation, VisiblePaths, below, hidden_folders

# The same paths in every trial keep prompts equal, which fairness and the provider's cache both need.
_INSIDE = {"workspace": "/workspace", "home": "/home/assistant", "tmp": "/tmp", "control": "/run/cell"}


class Bubblewrap(Isolation):
    name = "bubblewrap"
    own_network = True
    can_mount = True

    def inside(self, root: Path, part: str) -> str:
        return _INSIDE[part]

    def wrap(self, view: VisiblePaths, argv: list[str]) -> list[str]:
        line = [self._program, "--unshare-all", "--as-pid-1", "--new-session", "--cap-drop", "ALL"]
        line += ["--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev", *_system()]
        for part in ("workspace", "home", "tmp"):
            line += ["--bind", str(view.root / part), _INSIDE[part]]
        line += ["--bind", str(view.root / "tmp"), "/dev/shm"]
        line += ["--ro-bind", str(view.root / "control"), _INSIDE["control"]]
        line += ["--bind", str(view.root / "control" / "status"), _INSIDE["control"] + "/status"]
        for folder, target in view.mounts:
            line += ["--ro-bind", str(folder), target]

        system = [Path(path) for path in SYSTEM]
        own = [path for path in view.readable if not below(path, system)]
        masked = hidden_folders(view, system)
        # A parent is mounted before its children, so what is allowed shows even inside what is masked.
        mounts = [(path, False) for path in masked]
        wanted = (*own, *(path for path in view.readable if below(path, masked)), *view.sockets)
        mounts += [(path, True) for path in dict.fromkeys(wanted) if not _repeats(path, own, masked)]
        for path, shown in sorted(mounts):
            line += ["--ro-bind-try", str(path), str(path)] if shown else ["--tmpfs", str(path)]
        for path, shown in mounts:
            line += [] if shown or path in wanted else ["--remount-ro", str(path)]
        return [*line, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/", "--", *argv]


def _repeats(path: Path, shown: list[Path], masked: list[Path]) -> bool:
    """Already visible through a parent, where a symbolic link could not be mounted over."""
    return below(path.parent, shown) and not below(path, masked)


@cache
def _system() -> tuple[str, ...]:
    line: list[str] = []
    for path in map(Path, SYSTEM):
        if path.is_symlink() and path.is_dir():
            line += ["--symlink", str(path.readlink()), str(path)]
        elif path.exists():
            line += ["--ro-bind", str(path), str(path)]
    return tuple(line)
