"""Choose this machine's sandbox, and make cells in it."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from orchestrator.sandbox.bubblewrap import Bubblewrap
from orchestrator.sandbox.cell import Cell, Door, Limits
from orchestrator.sandbox.walls import NoWalls, Walls


@dataclass(frozen=True)
class Sandbox:
    walls: Walls
    problem: str | None = None
    """Why there is none although one was wanted, and how to get one."""
    hidden: tuple[Path, ...] = ()

    @classmethod
    def detect(cls, choice: Literal["auto", "none"] = "auto", hidden: Sequence[Path] = ()) -> "Sandbox":
        """Try the sandbox for real. `hidden` stays out of sight even if a readable folder holds it."""
        if choice == "none":
            return cls(NoWalls())
        program = shutil.which("bwrap")
        if program is None:
            return cls(NoWalls(), "bubblewrap is not installed. Install it: apt-get install bubblewrap")
        sandbox = cls(Bubblewrap(program), hidden=tuple(path.resolve() for path in hidden))
        with sandbox.cell() as cell:
            tried = cell.run(["true"], timeout=60)
        if tried.code != 0:
            said = tried.stderr.decode(errors="replace").strip()
            fix = "It needs user namespaces; docs/safety.md says how to allow them."
            return cls(NoWalls(), f"bubblewrap cannot start ({said}). {fix}")
        return sandbox

    @property
    def name(self) -> str:
        return self.walls.name

    @contextmanager
    def cell(
        self,
        *doors: Door,
        hosts: Sequence[str] = (),
        limits: Limits | None = None,
        env: Mapping[str, str] | None = None,
    ) -> Iterator[Cell]:
        """A new workspace and home. `doors` and `hosts` are the only ways out."""
        with Cell(self.walls, doors, limits or Limits(), self.hidden, env or {}) as cell:
            yield cell
