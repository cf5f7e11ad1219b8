"""`Sandbox`: detect which sandbox program works on this machine, and create instances of it."""

import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from orchestrator.errors import BadInput
from orchestrator.sandbox import macos
from orchestrator.sandbox.bubblewrap import Bubblewrap
from orchestrator.sandbox.cell import Cell, Limits, PortBridge
from orchestrator.sandbox.egress import egress
from orchestrator.sandbox.isolation import Isolation
from orchestrator.sandbox.system_copies import system_copies

_LINUX, _MAC = Bubblewrap.name, macos.SandboxRuntime.name
_KINDS: dict[str, tuple[type[Isolation], str, str]] = {
    _LINUX: (Bubblewrap, "bwrap", "apt-get install bubblewrap"),
    _MAC: (macos.SandboxRuntime, "srt", macos.INSTALL),
}


@dataclass(frozen=True)
class Sandbox:
    isolation: Isolation = field(default_factory=Isolation)
    problem: str | None = None
    """Why no sandbox is available, and how to install one."""
    hidden: tuple[Path, ...] = ()
    modules: tuple[str, ...] = ()
    """The packages whose copies are hidden."""

    @classmethod
    def detect(cls, choice: Literal["auto", "none"] = "auto", hidden: Sequence[Path] = ()) -> "Sandbox":
        """Test the sandbox by running a command in it. `hidden` paths stay hidden inside readable ones."""
        kind = os.environ.get("ORCHESTRATE_SANDBOX") or (_MAC if sys.platform == "darwin" else _LINUX)
        if "none" in (choice, kind):
            return cls()
        if kind not in _KINDS:
            raise BadInput(f'ORCHESTRATE_SANDBOX is "{kind}". Set it to {_LINUX}, {_MAC} or none.')
        isolation, name, install = _KINDS[kind]
        program = shutil.which(name)
        if program is None:
            return cls(problem=f"{kind} is not installed. Install it: {install}")
        sandbox = cls(isolation(program), hidden=tuple(path.resolve() for path in hidden))
        with sandbox.cell() as cell:
            tried = cell.run(["true"], timeout=60)
        if tried.code != 0:
            said = tried.stderr.decode(errors="replace").strip()
            return cls(problem=f"{kind} cannot start ({said}). docs/safety.md says what it needs.")
        return sandbox

    @property
    def name(self) -> str:
        return self.isolation.name

    def without(self, modules: Sequence[str]) -> "Sandbox":
        """Return the same sandbox, hiding the copies of these packages that other programs carry."""
        if self.name == "none" or not modules:
            return self
        return replace(self, hidden=(*self.hidden, *system_copies(modules)), modules=tuple(modules))

    @contextmanager
    def cell(
        self,
        *doors: PortBridge,
        hosts: Sequence[str] = (),
        limits: Limits | None = None,
        env: Mapping[str, str] | None = None,
    ) -> Iterator[Cell]:
        """A new sandbox instance, whose network reaches only the servers in `doors`, and `hosts`."""
        with egress(hosts) as proxy:
            doors, env = (*doors, *proxy.doors), {**proxy.env, **(env or {})}
            with Cell(self.isolation, doors, limits or Limits(), self.hidden, env, self.modules) as cell:
                cell.allow(*proxy.readable)
                yield cell
