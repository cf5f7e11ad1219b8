"""`CaseRecorder`: run cases against a solution in the library's environment, many in one process."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from orchestrator.errors import ScoringError
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import Environment
from orchestrator.sandbox.forkserver import Job
from orchestrator.sandbox.pool import ServerPool

_SECONDS = 60
# Two recorders must disagree on an outcome that depends on the order of a set.
_UNSEEDED = {"PYTHONHASHSEED": "random"}


class CaseRecorder:
    """Thread-safe, with a process for each thread. If `strict`, a deprecated call raises."""

    def __init__(
        self, environment: Environment, sandbox: Sandbox, modules: Sequence[str], *, strict: bool = True
    ) -> None:
        self._environment, self._strict = environment, strict
        self._preload, self._pool = ("_probe.cases", *modules), ServerPool(sandbox, env=_UNSEEDED)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._pool.close()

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
        """Send a request to the probe's step `cases`. Returns nothing if the code ended the process."""
        job = Job("cases", {}, request, {}, lambda: _SECONDS, any_fork=True)
        try:
            return list(self._pool.run(self._environment, self._preload, job).facts.get("result", ()))
        except ScoringError:
            return []
