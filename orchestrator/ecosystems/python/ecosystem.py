"""Score Python code: run a script, run pytest on the hidden checks, and check the use of the API."""

import ast
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from contexts.corpus.names import parse_python
from orchestrator.ecosystems.api import Findings
from orchestrator.errors import ScoringError
from orchestrator.sandbox.forkserver import Job, JobResult
from orchestrator.scoring.langgraph_config import graph_variables
from orchestrator.scoring.submission import Submission, account, variables
from orchestrator.scoring.translator import Translator
from orchestrator.store.records import Measure
from prompts.suite import Files, Task

_NOTHING_COLLECTED = 5
_PLACEHOLDER = b"""\
from unittest.mock import MagicMock as _Anything

def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    return _Anything()
"""


class Python:
    def run(self, submission: Submission, env: Mapping[str, str], seconds: Callable[[], float]) -> JobResult:
        step = "graph" if submission.task.entry.kind == "graph" else "program"
        return _run(submission, Job(step, submission.files, {}, env, seconds))

    def run_checks(self, submission: Submission) -> Measure:
        task, outcome = submission.task, _pytest(submission)
        facts, evidence = outcome.facts, re.sub(r" in \d+\.\d+s\b.*$", "", account(outcome))
        if (suspected := _fault_in(outcome)) or "blame_either" in facts:
            # A script must not be able to turn its 0 into an error, so the fault has to show without it.
            # A placeholder may fail a check before the import that this script has let it reach.
            reached = not task.has_reference and facts.get("blame_checks", {}).get("missing")
            if fault := self.fault_of_the_checks(submission) or (reached and suspected):
                raise ScoringError(f"task {task.id}: {fault}", evidence)
        if "status" not in facts:
            return Measure(value=0, evidence=f"{evidence}\nThe checks did not come to an end.".strip())
        whole = facts["status"] == 0 and facts["finished"] == facts["collected"]
        return Measure(value=bool(whole and facts["passed"] and not facts["failed"]), evidence=evidence)

    def fault_of_the_checks(self, submission: Submission) -> str | None:
        """The checks are tried on the reference solution, or else on a placeholder that has every name."""
        task = submission.task

        def try_them() -> str | None:
            solution = task.reference if task.has_reference or not task.file else {task.file: _PLACEHOLDER}
            control = replace(submission, written=task.starter | solution, script=task.file)
            return _fault_in(_pytest(control, watched=False), right_solution=task.has_reference)

        return submission.resources.once(("checks", task.digest, submission.environment.root), try_them)

    def check_api(self, submission: Submission) -> Findings:
        task, spec, files, script = submission.task, submission.spec, submission.files, submission.script
        changed = {name: lines for name, lines in submission.changed_lines.items() if name.endswith(".py")}
        # Beside a task's one `file`, a new file counts only if it is imported.
        others = [name for name in changed if name != script and (not script or name in task.starter)]
        roots = [script, *others] if script.endswith(".py") or (script and not task.starter) else others
        lines = {
            name: _lines_that_count(task.starter[name], files[name], changed[name]) if name in changed else []
            for name in task.starter
            if name.endswith(".py")
        }
        first, *rest = roots or [""]
        with submission.resources.checker(submission.environment, spec.preload) as checker:
            return checker.check(
                files.get(first, b""),
                file=first,
                rules=task.api,
                modules=spec.modules,
                local=_near_the_changes(files, changed) if task.is_project else files,
                checks=task.checks,
                also=rest,
                lines=lines,
            )


def _near_the_changes(files: Files, changed: Collection[str]) -> Files:
    """The changed files and the modules that they name. The rest are emptied, for speed."""
    words = {word.decode() for name in changed for word in re.findall(rb"\w+", files[name])}
    return {
        name: content
        if name in changed or PurePosixPath(name.removesuffix("/__init__.py")).stem in words
        else b""
        for name, content in files.items()
    }


def _lines_that_count(before: bytes, after: bytes, changed: set[int]) -> list[int]:
    """Only these meet a requirement: changed lines, uses of a changed import, and calls around them."""

    def nodes(content: bytes) -> list[ast.AST]:
        return list(ast.walk(parse_python(content.decode("utf-8-sig", errors="replace")) or ast.Pass()))

    def imports(found: list[ast.AST]) -> set[tuple[str, str, str | None]]:
        return {
            (alias.asname or alias.name.partition(".")[0], alias.name, getattr(node, "module", None))
            for node in found
            if isinstance(node, ast.Import | ast.ImportFrom)
            for alias in node.names
        }

    new = nodes(after)
    rebound = {name for name, _, _ in imports(new) - imports(nodes(before))}
    lines = changed | {node.lineno for node in new if isinstance(node, ast.Name) and node.id in rebound}
    for node in new:
        if isinstance(node, ast.Call):
            span = range(node.lineno, (node.end_lineno or node.lineno) + 1)
            lines |= set() if lines.isdisjoint(span) else {node.func.end_lineno or node.lineno}
    return sorted(lines)


def _run(submission: Submission, job: Job, *, watched: bool = True) -> JobResult:
    """If `watched`, also record the script's uses of required symbols, and its deprecation warnings."""
    script, spec = submission.script, submission.spec
    arguments = {
        "script": script,
        "names": graph_variables(script, submission.files),
        "input": submission.input,
    }
    if watched:
        static = submission.static_check
        traced = {"run", "behaviour"} & set(submission.task.metrics)
        findings = static if traced and isinstance(static, Findings) else Findings()
        arguments["watch"] = {
            "modules": spec.modules,
            "places": findings.places,
            "required": list(findings.proofs.values()),
            "executed": sorted(submission.executed),
        }
    job = replace(job, arguments={**job.arguments, **arguments}, service=submission.service)
    outcome = submission.resources.pool.run(submission.environment, spec.preload, job)
    if watched:
        submission.watched.add(job.step)
        submission.observed += outcome.observed
    return outcome


def _pytest(submission: Submission, *, watched: bool = True) -> JobResult:
    task = submission.task
    with submission.offline_access() as access:
        env = variables(access)
        # The probe points the SDKs at a server of its own, which needs no token in its address.
        addresses = {
            name: value.partition(access.token)[2]
            for name, value in env.items()
            if value.startswith(access.url)
        }
        arguments = {
            "translator": access.mount("checks", Translator(submission.stand_in)),
            "addresses": addresses,
            "project": task.is_project,
            "modules": sorted(_modules_to_provide(task, submission)),
        }
        job = Job("checks", submission.files, arguments, env, lambda: task.timeout, task.checks)
        return _run(submission, job, watched=watched)


def _modules_to_provide(task: Task, submission: Submission) -> set[str]:
    """A check that cannot import one of these has met a fault of the solution's."""
    named = re.findall(r"[\w/]+\.py\b|\b\w+/(?!\w)", task.prompt)
    if not task.file and not task.has_reference:  # only the prompt can tell which modules are to be written
        named += re.findall(r"(?<=`)\w+", task.prompt)
    paths = [task.file, *task.starter, *task.reference, *submission.files, *named]
    return {part.removesuffix(".py") for path in paths for part in path.split("/")} - {""}


def _fault_in(outcome: JobResult, *, right_solution: bool = False) -> str | None:
    facts = outcome.facts
    error = facts.get("blame_checks") or (right_solution and facts.get("blame_either"))
    if error and error["missing"]:
        return (
            f"its checks need {error['missing']}, which the library's environment lacks ({error['text']}). "
            "Add the package to the library's requirements in suite.yaml"
        )
    if error:
        return (
            f"its checks cannot be loaded ({error['text']}). Correct them, or if they need an older pytest, "
            'pin it in the library\'s requirements in suite.yaml, such as "pytest<8"'
        )
    if facts.get("status") == _NOTHING_COLLECTED and not facts["skipped"]:
        return "it has no check. Name the files in checks/ test_*.py"
    return None
