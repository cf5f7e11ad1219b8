"""List the folders that a program needs to read in order to start inside the sandbox."""

import sys
from collections.abc import Iterator
from pathlib import Path

PYTHON = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
"""The interpreter under our own environment. Confined programs get it without any installed package."""

SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin")


def needs(program: Path) -> Iterator[Path]:
    """The program, and the environment, package or interpreter that it is part of."""
    program = program.absolute()
    real = program.resolve()
    for candidate in (program, real):
        root = candidate.parent.parent
        if (root / "pyvenv.cfg").is_file():
            yield root
            yield from _interpreter(root / "bin" / "python")
            return
    if real.name.startswith("python"):
        yield from _interpreter(program)
        return
    packages = [parent for parent in real.parents if parent.name == "node_modules"]
    yield from packages[-1:]
    yield from dict.fromkeys((real, program))


def _interpreter(link: Path) -> Iterator[Path]:
    """Every installation on the way from a link to the interpreter, since uv chains them."""
    for _ in range(16):
        for root in dict.fromkeys((link.parent.parent, link.resolve().parent.parent)):
            if any(root.glob("lib/python3*/os.py")):
                yield from (root / part for part in ("bin", "lib", "lib64") if (root / part).is_dir())
        if not link.is_symlink():
            return
        link = link.parent / link.readlink()


def package_folders(lib: Path) -> Iterator[Path]:
    """Where an installation keeps third-party code, among which may be the library under test."""
    for name in ("site-packages", "dist-packages", "ensurepip"):
        yield from (path for path in lib.glob(f"python3*/{name}") if not path.is_symlink())
