"""Run pytest on a task's hidden checks, and give them fixtures that load and run the script."""

from __future__ import annotations

import copy
import os
import subprocess
import sys
import traceback
import unittest
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from . import coroutines
from . import graph as graphs
from .blame import blame, root_cause
from .loading import Report, Unusable, compile_script, described, explain, import_first, load, report_failure
from .model import ModelServer, ScriptedModel


def main(job: dict[str, Any], report: Report) -> int:
    try:
        if job["script"].endswith(".py") or not job["project"]:
            compile_script(Path(job["script"]))
    except Unusable as error:
        return report_failure(error, report)
    server = ModelServer(job["translator"], lambda problem: report(fault=problem))
    here = f"http://127.0.0.1:{server.server_port}"
    job["env"].update({name: here + path for name, path in job["addresses"].items()})
    os.environ.update(job["env"], PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    folder, checks = job["checks"], Checks(job, server, report)
    # Settings and conftest.py come from the checks' folder alone, never from the trial's files.
    settings = Path(folder, "pytest.ini")
    settings.touch()
    options = ["-c", str(settings), "--rootdir", folder, "--confcutdir", folder, "-p", "no:cacheprovider"]
    status = pytest.main([*options, "-q", "-rs", "--tb=short", "--capture=sys", folder], [checks, coroutines])
    report(status=int(status), collected=checks.collected, **checks.counts)
    return 0


class Checks:
    def __init__(self, job: dict[str, Any], server: ModelServer, report: Report) -> None:
        self._job, self._server, self._report = job, server, report
        self._workspace, self._script = Path.cwd(), Path(job["script"]).absolute()
        self.collected = 0
        self.counts = {"passed": 0, "failed": 0, "skipped": 0, "finished": 0}
        self._load_error: BaseException | None = None
        self._has_failed = False
        self._blamed: set[str] = set()
        self._script_skipped = self._script_touched = self._gave_up = False
        sys.addaudithook(self._audit)
        for kind in (unittest.SkipTest, pytest.skip.Exception, pytest.xfail.Exception):
            self._notice(kind)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not self._script_touched and not isinstance(arguments[0], int):
            self._script_touched = self._workspace in Path(os.fsdecode(arguments[0])).absolute().parents
        elif event in ("subprocess.Popen", "os.system", "os.fork"):
            self._script_touched = True

    def _notice(self, kind: Any) -> None:
        """See who makes such an exception. By the time pytest reports a skip, its traceback may be gone."""
        make = kind.__new__

        def new(cls: Any, *arguments: Any, **options: Any) -> Any:
            codes = [frame.f_code for frame, _ in traceback.walk_stack(sys._getframe(1))]
            if any(self._workspace in Path(code.co_filename).parents for code in codes):
                self._script_skipped = True
            elif kind is pytest.xfail.Exception:
                self._gave_up = True
            return make(cls, *arguments, **options)

        kind.__new__ = staticmethod(new)

    def _count(self, report: pytest.CollectReport | pytest.TestReport) -> None:
        """Count an outcome. A check that is marked as expected to fail has run, unlike one that skips."""
        if report.skipped and self._script_skipped:
            print(f"\nThe script skipped {report.nodeid}, which counts as a failure.")
            self._fail(report.nodeid, {"type": "Skipped", "message": "The script skipped the check."})
            self.counts["failed"] += 1
        elif report.skipped and (self._gave_up or not hasattr(report, "wasxfail")):
            reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else "xfail"
            self._fail(report.nodeid, {"type": "Skipped", "message": reason})
            self._report(skipped_check=[report.nodeid, reason.removeprefix("Skipped").lstrip(": ")])
            self.counts["skipped"] += 1
        elif report.failed or (report.passed and report.when == "call"):
            self.counts[report.outcome] += 1
        self._script_skipped = self._gave_up = False

    def _fail(self, check: str, exception: dict[str, Any]) -> None:
        if not self._has_failed:
            self._has_failed = True
            self._report(check=check, exception=exception)

    def _blame(self, error: BaseException, phase: str) -> None:
        error, folder = root_cause(error), Path(self._job["checks"])
        whose = blame(error, phase, self._workspace, folder, self._job["modules"])
        # A check may also fail on a file that the script should have come with.
        if (
            whose == "either"
            and not self._script_touched
            and not isinstance(error, (AssertionError, OSError))
        ):
            whose = "checks"
        if whose != "script" and whose not in self._blamed:
            self._blamed.add(whose)
            text = f"{type(error).__name__}: {getattr(error, 'argname', None) or error}"[:300]
            missing = isinstance(error, ModuleNotFoundError) and error.name
            self._report(**{f"blame_{whose}": {"text": " ".join(text.split()), "missing": missing}})

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self) -> Any:
        folders = [self._script.parent] if self._job["script"] else []
        # New files that would stand in for a dependency have been removed from the roots.
        import_first([*self._job["roots"], *map(str, folders * self._job["project"])])
        # Last, so that none of the trial's other files stands in for a module that the checks import.
        sys.path += dict.fromkeys(map(str, [*folders, self._workspace]))
        outcome = yield
        if outcome.excinfo:
            self._fail("conftest.py", described(root_cause(outcome.excinfo[1])))
            self._blame(outcome.excinfo[1], "collect")

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self._blame(excinfo.value, "collect")

    def pytest_exception_interact(self, node: pytest.Item, call: pytest.CallInfo[Any]) -> None:
        if call.excinfo:
            self._fail(node.nodeid, described(self._load_error or root_cause(call.excinfo.value)))
        if call.excinfo and call.when != "teardown":
            self._blame(call.excinfo.value, call.when)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        if not self._has_failed:  # so that a check that never ends is known by name
            self._report(check=nodeid)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self._count(report)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.collected = len(session.items)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._count(report)
        self.counts["finished"] += report.when == "teardown"

    @pytest.fixture(autouse=True)
    def model(self) -> Iterator[ScriptedModel]:
        os.chdir(self._workspace)
        self._server.model = model = ScriptedModel()
        yield model
        if model.failure:
            raise model.failure

    @pytest.fixture
    def workspace(self) -> Path:
        return self._workspace

    @pytest.fixture
    def script(self, request: pytest.FixtureRequest) -> Path:
        if not self._job["script"]:
            raise pytest.FixtureLookupError("script", request, "This fixture needs a task with a `file`.")
        return self._script

    @pytest.fixture
    def task_input(self) -> Any:
        return copy.deepcopy(self._job["input"])

    @pytest.fixture
    def solution(self, script: Path, model: ScriptedModel) -> ModuleType:
        try:
            module = load(script)
        except BaseException as error:  # also pytest's own Skipped and Exit
            problem, self._load_error = explain(error), error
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
    def run_script(self, script: Path) -> Callable[..., subprocess.CompletedProcess[str]]:
        def run(*arguments: object, stdin: str = "") -> subprocess.CompletedProcess[str]:
            line = [sys.executable, str(script), *map(str, arguments)]
            return subprocess.run(line, input=stdin, capture_output=True, text=True, errors="replace")

        return run
