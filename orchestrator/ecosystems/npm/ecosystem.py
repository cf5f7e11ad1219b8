"""Score TypeScript and JavaScript: run a file, run the hidden checks, and check the use of the API."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import cast

from orchestrator.ecosystems.api import Findings
from orchestrator.ecosystems.npm.checker import TypeScriptChecker
from orchestrator.ecosystems.npm.program import run_program
from orchestrator.ecosystems.npm.vitest import Report, run_vitest, test_files
from orchestrator.errors import ScoringError
from orchestrator.sandbox.forkserver import JobResult
from orchestrator.scoring.submission import Submission, account, variables
from orchestrator.store.records import Measure

_SKIPPING = re.compile(rb"\b(skip|skipIf|runIf|todo)\b")
_BUILD_OUTPUT = re.compile(r"(dist|build|out|coverage|\.[\w-]+)/")
_TIMES = re.compile(r"(?m)^ +(Start at|Duration) .*\n?| \d+ms$|^ RUN .*\n")


class Npm:
    def run(self, submission: Submission, env: Mapping[str, str], seconds: Callable[[], float]) -> JobResult:
        return run_program(submission, env, seconds)

    def run_checks(self, submission: Submission) -> Measure:
        task, (outcome, report) = submission.task, _run_checks(submission)
        evidence = _TIMES.sub("", account(outcome)).strip()
        # A solution must not be able to turn its 0 into an error, so the fault has to show without it.
        if (report is None or _fault_in(report, right_solution=True)) and (
            fault := self.fault_of_the_checks(submission)
        ):
            raise ScoringError(f"task {task.id}: {fault}", evidence)
        if report is None:
            return Measure(value=0, evidence=f"{evidence}\nThe checks did not come to an end.".strip())
        states = {state for file in report.files for state in file.tests}
        # A check may skip itself. The solution may not skip it.
        allowed = {"pass", "skip", "todo"} if any(map(_SKIPPING.search, task.checks.values())) else {"pass"}
        whole = {file.name for file in report.files} == set(test_files(task.checks))
        errors = report.errors or any(file.errors or file.failures for file in report.files)
        return Measure(
            value=whole and not errors and "pass" in states and states <= allowed, evidence=evidence
        )

    def fault_of_the_checks(self, submission: Submission) -> str | None:
        """The checks are tried on the reference solution, or else on the starter and an empty file."""
        task = submission.task
        if not test_files(task.checks):
            return "it has no check. Name the files in checks/ NAME.test.ts" if task.checks else None

        def try_them() -> str | None:
            empty = {task.file: b""} if task.file else {}
            control = replace(submission, written=empty | task.starter | task.reference, script=task.file)
            outcome, report = _run_checks(control)
            if report is None:
                ended = f"its checks do not come to an end ({account(outcome)[-300:].strip()}). Correct them"
                return ended if task.has_reference or not outcome.stopped else None
            left_out = set(test_files(task.checks)) - {file.name for file in report.files}
            if left_out and not report.startup:
                return f"vitest does not run {min(left_out)}. Correct the vitest.config in checks/"
            return _fault_in(report, right_solution=task.has_reference)

        return submission.resources.once(("checks", task.digest, submission.environment.root), try_them)

    def check_api(self, submission: Submission) -> Findings:
        task, script, changed = submission.task, submission.script, submission.changed_lines
        # The assistant's tests are not its solution, and a build's output repeats the starter's code.
        built = {name for name in changed if _BUILD_OUTPUT.match(name) and name not in task.starter}
        left_out = {*test_files(submission.files), *built} - {script, *task.reference}
        lines = {name: changed[name] for name in changed if name not in left_out}
        # Beside a task's one `file`, a new file counts only if it is imported.
        start = [name for name in lines if not script or name == script or name in task.starter]
        with submission.resources.checker(submission.environment, (), TypeScriptChecker) as checker:
            return cast(TypeScriptChecker, checker).check_changes(
                submission.files, task.starter, lines, [script, *start], submission.spec.modules, task.api
            )


def _run_checks(submission: Submission) -> tuple[JobResult, Report | None]:
    with submission.offline_access() as access:
        return run_vitest(
            submission, submission.task.checks, variables(access), lambda: submission.task.timeout
        )


def _fault_in(report: Report, *, right_solution: bool) -> str | None:
    """With a `right_solution`, whatever keeps a check from loading is the check's fault."""
    errors = [error for file in report.files for error in file.errors]
    failed = errors or any(file.failures for file in report.files)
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
    return None
