"""The sandbox on Linux: new namespaces, and a file system that holds only what was allowed."""

from functools import cache
from pathlib import Path

from orchestrator.sandbox.programs import package_folders
from orchestrator.sandbox.walls import View

# Not all of /usr or /etc: projects lie in /usr/src, and secrets in /etc.
_SYSTEM = (
    *(f"{top}/{name}" for top in ("/usr", "") for name in ("bin", "sbin", "lib", "lib32", "lib64")),
    *("/usr/libexec", "/usr/include", "/usr/share", "/usr/local/bin", "/usr/local/lib", "/nix/store"),
    *("/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime", "/etc/passwd", "/etc/group", "/etc/hosts"),
    *("/etc/nsswitch.conf", "/etc/os-release", "/etc/ssl/certs", "/etc/pki/tls/certs", "/etc/pki/ca-trust"),
)
# The same paths in every trial keep prompts equal, which fairness and the provider's cache both need.
_INSIDE = {"workspace": "/workspace", "home": "/home/assistant", "tmp": "/tmp", "control": "/run/cell"}


class Bubblewrap:
    name = "bubblewrap"
    own_network = True

    def __init__(self, program: str) -> None:
        self._program = program

    def inside(self, root: Path, part: str) -> str:
        return _INSIDE[part]

    def wrap(self, view: View, argv: list[str]) -> list[str]:
        line = [self._program, "--unshare-all", "--as-pid-1", "--new-session", "--cap-drop", "ALL"]
        line += ["--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev", *_system()]
        for part in ("workspace", "home", "tmp"):
            line += ["--bind", str(view.root / part), _INSIDE[part]]
        line += ["--bind", str(view.root / "tmp"), "/dev/shm"]
        line += ["--ro-bind", str(view.root / "control"), _INSIDE["control"]]
        line += ["--bind", str(view.root / "control" / "status"), _INSIDE["control"] + "/status"]

        system = [Path(path) for path in _SYSTEM]
        own = [path for path in view.readable if not _below(path, system)]
        masks = [folder for lib in (*system, *own) if lib.name == "lib" for folder in _packages(lib)]
        masks += [path for path in view.hidden if _below(path.parent, [*system, *own]) and path.is_dir()]
        # A parent is mounted before its children, so what is allowed shows even inside what is masked.
        mounts = [(path, False) for path in dict.fromkeys(masks) if path.resolve() == path]
        wanted = (*own, *(path for path in view.readable if _below(path, masks)), *view.sockets)
        mounts += [(path, True) for path in dict.fromkeys(wanted) if not _repeats(path, own, masks)]
        for path, shown in sorted(mounts):
            line += ["--ro-bind-try", str(path), str(path)] if shown else ["--tmpfs", str(path)]
        for path, shown in mounts:
            line += [] if shown or path in wanted else ["--remount-ro", str(path)]
        return [*line, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/", "--", *argv]


def _below(path: Path, parents: list[Path]) -> bool:
    return any(parent.parts == path.parts[: len(parent.parts)] for parent in parents)


def _repeats(path: Path, shown: list[Path], masks: list[Path]) -> bool:
    """Already visible through a parent, where a symbolic link could not be mounted over."""
    return _below(path.parent, shown) and not _below(path, masks)


@cache
def _packages(lib: Path) -> tuple[Path, ...]:
    wheels = [Path("/usr/share/python-wheels")] if lib == Path("/usr/lib") else []
    return tuple(path for path in (*package_folders(lib), *wheels) if path.is_dir())


@cache
def _system() -> tuple[str, ...]:
    line: list[str] = []
    for path in map(Path, _SYSTEM):
        if path.is_symlink() and path.is_dir():
            line += ["--symlink", str(path.readlink()), str(path)]
        elif path.exists():
            line += ["--ro-bind", str(path), str(path)]
    return tuple(line)
