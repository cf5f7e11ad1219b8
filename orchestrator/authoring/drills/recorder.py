"""`Recorder`: run cases against a solution in the library's environment, many in one sandboxed process."""

import threading
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self

from orchestrator.ecosystems.npm.environment import NpmEnvironment
from orchestrator.ecosystems.process import ProbeProcess
from orchestrator.errors import ScoringError
from orchestrator.sandbox.cell import Cell
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import Environment

PROBE = Path(__file__).with_name("probe")
_START = """
import importlib, importlib.util, sys
spec = importlib.util.spec_from_file_location("_probe", sys.argv[1] + "/__init__.py")
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
importlib.import_module("_probe.serve").serve(sys.argv[2:])
"""
_SECONDS = 25


class _Process(ProbeProcess):
    def _command(self, cell: Cell) -> list[str]:
        cell.allow(PROBE)
        cell.set_variables({"NO_COLOR": "1", "MPLBACKEND": "Agg", "DO_NOT_TRACK": "1"})
        if isinstance(self._environment, NpmEnvironment):
            return ["node", str(PROBE / "serve.mjs")]
        python = [str(self._environment.interpreter), "-I", "-B", "-X", "utf8", "-c", _START]
        return [*python, str(PROBE), *self._preload]


class Recorder:
    """Thread-safe, with a process for each thread. If `strict`, a deprecated call raises."""

    def __init__(
        self, environment: Environment, sandbox: Sandbox, modules: Sequence[str], *, strict: bool = True
    ) -> None:
        self._start = partial(_Process, environment, sandbox, modules, _SECONDS)
        self._strict = strict
        self._idle: list[_Process] = []
        self._all: list[_Process] = []
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for process in self._all:
            process.close()

    def outcomes(self, source: str, cases: Sequence[str], *, portable: bool = False) -> list[str]:
        """One for each case. With `portable`, it is `[varies]` if it depends on the date or the home."""
        found = self._run(source, cases, (), portable)
        return found + ["[does not end]"] * (len(cases) - len(found))

    def first_failure(self, source: str, expected: Mapping[str, str]) -> str | None:
        """The first of the cases whose outcome is another than expected."""
        found = dict(
            zip(expected, self._run(source, list(expected), list(expected.values()), False), strict=False)
        )
        return next((case for case in expected if found.get(case) != expected[case]), None)

    def _run(self, source: str, cases: Sequence[str], expected: Sequence[str], portable: bool) -> list[str]:
        return self.ask(
            job="run", source=source, cases=cases, expected=expected, portable=portable, strict=self._strict
        )

    def ask(self, **request: object) -> list[Any]:
        """Empty if the code ended the process."""
        with self._lock:
            if self._closed:
                return []
            if not self._idle:
                self._all.append(self._start())
                self._idle.append(self._all[-1])
            process = self._idle.pop()
        try:
            return list(process.ask(request))
        except ScoringError:
            return []
        finally:
            self._idle.append(process)
