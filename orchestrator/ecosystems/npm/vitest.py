"""Run check files under vitest, laid over a trial's files, and read its report."""

import hashlib
import hmac
import json
import posixpath
import re
import secrets
from dataclasses import replace

from pydantic import BaseModel

from contexts.corpus.examples.javascript import SUFFIXES, scripts_of
from contexts.syntax import parse_javascript, text_of, walk
from orchestrator.ecosystems.ecosystem import CheckRun, Execution, Solution, skipped_check
from orchestrator.ecosystems.npm.environment import FEWER_COLLECTIONS, PROBE
from orchestrator.ecosystems.npm.workspace import run_in_workspace
from orchestrator.sandbox.forkserver import JobResult
from orchestrator.store.records import Failure
from prompts.files import Files
from prompts.suite import Task

_STARTUP_SECONDS = 30
_TIMES = re.compile(r"(?m)^ +(Start at|Duration) .*\n?| \d+ms$|^ RUN .*\n")
_TEST_FILE = re.compile(r".*\.(test|spec)\.[cm]?[jt]sx?")
_READS_FILES = re.compile(rb"""["'](node:)?(fs|child_process)\b|\?raw|toString\(\)|InlineSnapshot""")
_CONFIG = re.compile(r"vitest\.config\.[cm]?[jt]s")
_READ_BY_VITEST = re.compile(r"(.*/)?__(snapshots|mocks)__/.*")
_READ_BY_PLUGINS = re.compile(
    r"(.*/)?((vite|svelte|postcss|tailwind|babel)\.config\.\w+|\.(postcss|babel)rc.*)"
)


class Error(BaseModel):
    name: str
    message: str
    compiling: bool
    """Whether a file could not be compiled."""
    in_check: bool
    """Whether it arose in one of the checks' own files."""
    check: str = ""
    """The test that it failed."""


class FileReport(BaseModel):
    name: str
    errors: list[Error]
    """Those that kept the file from loading."""
    failures: list[Error]
    tests: list[tuple[str, str]]
    """The name and the state of each, such as `pass`, `fail` or `skip`."""


class Report(BaseModel):
    startup: str | None = None
    """Why vitest did not start."""
    files: list[FileReport]
    errors: list[Error]
    """Those that were thrown outside any test."""
    unresolved: list[str]
    """The packages that the checks import and the environment lacks."""
    printed: str
    loaded_script: bool = False


def test_files(checks: Files) -> list[str]:
    return sorted(filter(_TEST_FILE.fullmatch, checks))


def config_file(checks: Files) -> str | None:
    return min(filter(_CONFIG.fullmatch, checks), default=None)


def run_checks(solution: Solution, execution: Execution) -> CheckRun:
    """Watch the solution in the same run, unless the checks could read its marked source, or it fails."""
    reads_files = any(_READS_FILES.search(content) for content in solution.task.checks.values())
    can_watch = execution.watch and execution.watch.marked and not execution.only_watching and not reads_files
    if can_watch and (watched := _run_checks(solution, replace(execution, only_watching=True))).passed:
        return watched
    return _run_checks(solution, execution)


def _run_checks(solution: Solution, execution: Execution) -> CheckRun:
    expected = set(test_files(solution.task.checks))
    if not expected:
        defect = "it has no check. Name the files in checks/ NAME.test.ts" if solution.task.checks else None
        return CheckRun(JobResult(), False, "", defect=defect, defect_if_right=defect)
    outcome, report = run_vitest(solution, solution.task.checks, execution)
    evidence = _TIMES.sub("", outcome.account).strip()
    if report is None:
        defect = f"its checks do not come to an end ({evidence[-300:].strip()}). Correct them"
        evidence = f"{evidence}\nThe checks did not come to an end.".strip()
        failure = Failure(message=outcome.stopped)
        return CheckRun(outcome, False, evidence, failure, None if outcome.stopped else defect, defect)
    failures = [
        Failure(check=error.check or name, type=error.name, message=error.message)
        for name, errors in (
            *((file.name, file.errors + file.failures) for file in report.files),
            ("", report.errors),
        )
        for error in errors
    ]
    tests = [test for file in report.files for test in file.tests]
    failures += [Failure(check=name, type="Skipped") for name, state in tests if state != "pass"]
    passed = bool(tests) and not failures and {file.name for file in report.files} == expected
    defects = (_defect(report, expected, right_solution=right) for right in (False, True))
    # A failed check may have been the import of the script, so only a pass shows that it loads.
    ran = JobResult(0, report.printed, observed=outcome.observed) if passed and report.loaded_script else None
    return CheckRun(outcome, passed, evidence, next(iter(failures), None), next(defects), next(defects), ran)


def _defect(report: Report, expected: set[str], *, right_solution: bool) -> str | None:
    """Say what is wrong with the checks. With a `right_solution`, whatever keeps one from loading is."""
    errors = [error for file in report.files for error in file.errors]
    failed = errors or any(file.failures for file in report.files)
    if (left_out := expected - {file.name for file in report.files}) and not report.startup:
        return f"vitest does not run {min(left_out)}. Correct the vitest.config in checks/"
    if report.unresolved and failed:
        return (
            f"its checks need {report.unresolved[0]}, which the library's environment lacks. "
            "Add the package to the library's requirements in suite.yaml"
        )
    if report.startup or not report.files:
        said = " ".join((report.startup or "it finds no check").split())[:300]
        return f"vitest does not start ({said}). Correct checks/, or add what it needs to the requirements"
    for error in errors:
        own = error.in_check and (error.compiling or error.name in ("SyntaxError", "ReferenceError"))
        if right_solution or own:
            text = " ".join(f"{error.name}: {error.message}".split())[:300]
            return f"its checks cannot be loaded ({text}). Correct them"
    # vitest also skips the tests of a hook that has failed.
    tests = dict(test for file in report.files for test in file.tests)
    hook_failed = errors or any(error.check not in tests for file in report.files for error in file.failures)
    skipped = [name for name, state in tests.items() if state in ("skip", "todo")]
    return skipped_check(skipped[0], "") if skipped and not hook_failed else None


def run_vitest(solution: Solution, checks: Files, execution: Execution) -> tuple[JobResult, Report | None]:
    """There is no report if vitest did not come to its end."""
    task, key = solution.task, secrets.token_hex()
    files = _without_own_settings(solution.files, task, checks)
    changed = [
        n for n in files if n.endswith(SUFFIXES) and files[n] != task.starter.get(n) and n not in checks
    ]
    guarded = not any("vitest" in module for module in solution.spec.modules)
    job = {
        "key": key,
        "script": solution.script,
        "checks": [name for name in checks if name.endswith(SUFFIXES)],
        "tests": test_files(checks),
        "config": config_file(checks),
        "refused": [name for name in changed if _imports_the_runner(files[name])] if guarded else [],
        "timeout": task.timeout * 1000,
    }
    outcome, last_line = run_in_workspace(
        solution,
        files | checks,
        # With CI set, a missing snapshot fails and is not written.
        replace(
            execution,
            env={**execution.env, "CI": "true"},
            seconds=lambda: execution.seconds() + _STARTUP_SECONDS,
        ),
        ["node", FEWER_COLLECTIONS, str(PROBE / "vitest.mjs")],
        json.dumps(job).encode(),
    )
    signature, _, text = last_line.partition(b" ")
    signed = hmac.compare_digest(signature, hmac.new(key.encode(), text, hashlib.sha256).hexdigest().encode())
    return outcome, Report.model_validate(json.loads(text)) if signed else None


def _imports_the_runner(content: bytes) -> bool:
    """Whether the code loads vitest or its assertions, with which it could change how it is judged."""
    tree = parse_javascript(scripts_of(content.decode(errors="replace")))
    modules = [
        node.child_by_field_name("source") for node in walk(tree, "import_statement", "export_statement")
    ]
    calls = walk(tree, "call_expression")
    modules += [call.children[-1] for call in calls if text_of(call.children[0]) in ("require", "import")]
    names = (text_of(part) for module in modules if module for part in walk(module, "string_fragment"))
    return any(name.partition("/")[0] in ("vitest", "@vitest", "chai") for name in names)


def _without_own_settings(files: Files, task: Task, checks: Files) -> Files:
    """The trial's files, with the starter's in place of those that could change how the checks are judged."""
    modules = {posixpath.splitext(name)[0] for name in checks if name.endswith(SUFFIXES)}
    has_plugins = config_file(checks) is not None

    def is_setting(name: str) -> bool:
        if name == task.file or name in task.reference:
            return False
        # `./helper` in a check must not find the trial's helper.js before the checks' helper.ts.
        shadows = name.endswith(SUFFIXES) and posixpath.splitext(name)[0] in modules
        return bool(
            shadows or _READ_BY_VITEST.fullmatch(name) or (has_plugins and _READ_BY_PLUGINS.fullmatch(name))
        )

    kept = {name: content for name, content in files.items() if not is_setting(name)}
    return kept | {name: content for name, content in task.starter.items() if is_setting(name)}
