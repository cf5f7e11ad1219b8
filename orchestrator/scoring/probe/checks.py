"""The step for `behaviour`: pytest on a task's checks, with the fixtures that reach the script."""

from __future__ import annotations

import copy
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from . import graph as graphs
from .loading import Report, Unusable, compile_script, explain, load
from .model import Model, ModelServer


def main(job: dict[str, Any], report: Report) -> int:
    try:
        compile_script(Path(job["script"]))
    except Unusable as error:
        report(unusable=str(error))
        return 1
    server = ModelServer(job["translator"], lambda problem: report(fault=problem))
    here = f"http://127.0.0.1:{server.server_port}"
    job["env"].update({name: here + path for name, path in job["addresses"].items()})
    os.environ.update(job["env"], PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    folder, checks = job["checks"], Checks(job, server)
    # Settings and conftest.py come from the checks' folder alone, never from the trial's files.
    settings = Path(folder, "pytest.ini")
    settings.touch()
    options = ["-c", str(settings), "--rootdir", folder, "--confcutdir", folder, "-p", "no:cacheprovider"]
    status = pytest.main([*options, "-q", "-rs", "--tb=short", "--capture=sys", folder], [checks])
    report(status=int(status), collected=checks.collected, **checks.counts)
    return 0


class Checks:
    def __init__(self, job: dict[str, Any], server: ModelServer) -> None:
        self._job, self._server = job, server
        self._workspace, self._script = Path.cwd(), Path(job["script"]).absolute()
        self.collected = 0
        self.counts = {"passed": 0, "failed": 0, "skipped": 0, "finished": 0}

    def pytest_sessionstart(self) -> None:
        # Last, so that none of the trial's files stands in for a module that the checks import.
        sys.path += dict.fromkeys([str(self._script.parent), str(self._workspace)])

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self.counts[report.outcome] += 1

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.collected = len(session.items)

    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        """A check may skip itself. The script may not skip it."""
        if call.excinfo and call.excinfo.errisinstance((pytest.skip.Exception, pytest.xfail.Exception)):
            files = (Path(entry.path) for entry in call.excinfo.traceback)
            self.counts["failed"] += any(self._workspace in file.parents for file in files)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call" or not report.passed:
            self.counts[report.outcome] += 1
        self.counts["finished"] += report.when == "teardown"

    @pytest.fixture(autouse=True)
    def model(self) -> Iterator[Model]:
        os.chdir(self._workspace)
        self._server.model = model = Model()
        yield model
        if model.failure:
            raise model.failure

    @pytest.fixture
    def script(self) -> Path:
        return self._script

    @pytest.fixture
    def task_input(self) -> Any:
        return copy.deepcopy(self._job["input"])

    @pytest.fixture
    def solution(self, model: Model) -> ModuleType:
        try:
            module = load(self._script)
        except BaseException as error:  # also pytest's own Skipped and Exit
            problem = explain(error)
        else:
            # A demonstration at the script's top level is not what the check asked for.
            model.requests.clear()
            return module
        pytest.fail(f"{self._script.name} does not load:\n{problem}", pytrace=False)

    @pytest.fixture
    def graph(self, solution: ModuleType) -> Any:
        return graphs.find_graph(solution, self._job["names"])

    @pytest.fixture
    def invoke(self, graph: Any) -> Callable[..., Any]:
        return lambda given, **config: graphs.invoke(graph, given, **config)

    @pytest.fixture
    def run_script(self) -> Callable[..., subprocess.CompletedProcess[str]]:
        def run(*arguments: object, stdin: str = "") -> subprocess.CompletedProcess[str]:
            line = [sys.executable, str(self._script), *map(str, arguments)]
            return subprocess.run(line, input=stdin, capture_output=True, text=True, errors="replace")

        return run
