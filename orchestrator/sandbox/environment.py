"""`Environment`: the installed packages that a library's code runs against, from PyPI or from npm."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from contexts.library import Library
from orchestrator.sandbox.cell import Cell
from prompts.suite import LibrarySpec


class Environment(Protocol):
    @property
    def root(self) -> Path:
        """Its folder in the cache."""

    @property
    def runtime(self) -> str:
        """Python's version, such as `3.12`, or Node's, such as `node20`."""

    @property
    def packages(self) -> tuple[str, ...]:
        """Sorted lines from which `rebuild_environment` makes the same environment again."""

    @property
    def interpreter(self) -> Path:
        """Python, or Node."""

    @property
    def site_packages(self) -> Path:
        """The folder of its packages: `site-packages`, or `node_modules`."""

    @property
    def digest(self) -> str: ...

    def version(self, name: str) -> str | None: ...

    def library(self, spec: LibrarySpec) -> Library: ...

    def install_in(self, cell: Cell) -> None:
        """Let the cell's programs use the packages, read-only. Call it after writing the workspace."""

    @property
    def probe(self) -> Path:
        """The folder of our programs that run inside it."""

    def server_command(self, cell: Cell, probe: Path, preload: Sequence[str]) -> list[str]:
        """Return the command that starts its server (see `forkserver.py`) from a copy of the probe."""
