"""The interface of a sandbox program, and the paths that it shows to a process or hides."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from orchestrator.sandbox.programs import package_folders

# Not all of /usr or /etc: projects lie in /usr/src, and secrets in /etc.
SYSTEM = (
    *(f"{top}/{name}" for top in ("/usr", "") for name in ("bin", "sbin", "lib", "lib32", "lib64")),
    *("/usr/libexec", "/usr/include", "/usr/share", "/usr/local/bin", "/usr/local/lib", "/nix/store"),
    *("/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime", "/etc/passwd", "/etc/group", "/etc/hosts"),
    *("/etc/nsswitch.conf", "/etc/os-release", "/etc/ssl/certs", "/etc/pki/tls/certs", "/etc/pki/ca-trust"),
)


@dataclass(frozen=True)
class VisiblePaths:
    root: Path
    """The cell's folder, which holds `workspace`, `home`, `tmp` and `control`."""
    readable: tuple[Path, ...]
    sockets: tuple[Path, ...]
    hidden: tuple[Path, ...]
    """Kept out of sight even where they lie below something readable."""
    mounts: tuple[tuple[Path, str], ...] = ()
    """Folders that are shown read-only at another path. Only for an isolation that `can_mount`."""


class Isolation:
    """Confines nothing. Each sandbox program is a subclass."""

    name = "none"
    own_network = False
    """Whether the sandbox has its own network namespace, so that ports need a bridge."""
    can_mount = False
    """Whether it can show a folder at another path."""

    def __init__(self, program: str = "") -> None:
        self._program = program

    def inside(self, root: Path, part: str) -> str:
        """The path that one of the cell's folders has inside the sandbox."""
        return str(root / part)

    def wrap(self, view: VisiblePaths, argv: list[str]) -> list[str]:
        return argv


def hidden_folders(view: VisiblePaths, system: list[Path]) -> list[Path]:
    """The folders to keep out of sight inside what is readable: installed packages, and what is hidden."""
    shown = [*system, *(path for path in view.readable if not below(path, system))]
    found = [folder for lib in shown if lib.name == "lib" for folder in _packages(lib)]
    found += [path for path in view.hidden if below(path.parent, shown) and path.is_dir()]
    return [path for path in dict.fromkeys(found) if path.resolve() == path]


def below(path: Path, parents: list[Path]) -> bool:
    return any(parent.parts == path.parts[: len(parent.parts)] for parent in parents)


@cache
def _packages(lib: Path) -> tuple[Path, ...]:
    wheels = [Path("/usr/share/python-wheels")] if lib == Path("/usr/lib") else []
    return tuple(path for path in (*package_folders(lib), *wheels) if path.is_dir())
