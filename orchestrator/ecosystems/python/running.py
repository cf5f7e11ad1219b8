"""Run a Python solution, its hidden checks or an example of the docs, in a fork of the library's server."""

import re
from collections.abc import Mapping, Sequence

from orchestrator.ecosystems.ecosystem import CheckRun, Execution, Solution, skipped_check
from orchestrator.ecosystems.python.langgraph_config import graph_variables
from orchestrator.ecosystems.python.project import Project
from orchestrator.sandbox.environment import Environment
from orchestrator.sandbox.forkserver import Job, JobResult
from orchestrator.sandbox.pool import ServerPool
from orchestrator.store.printed_tracebacks import with_printed_frames
from orchestrator.store.records import Failure

_NOTHING_COLLECTED = 5


def run(solution: Solution, execution: Execution) -> JobResult:
    return _run("graph" if solution.task.entry.kind == "graph" else "program", solution, execution, {})


def run_checks(solution: Solution, execution: Execution) -> CheckRun:
    arguments = {"project": solution.task.is_project, "modules": _modules_to_provide(solution)}
    outcome = _run("checks", solution, execution, {**execution.model, **arguments})
    facts, evidence = outcome.facts, re.sub(r" in \d+\.\d+s\b.*$", "", outcome.account)
    if "status" not in facts:
        evidence = f"{evidence}\nThe checks did not come to an end.".strip()
    whole = facts.get("status") == 0 and facts["finished"] == facts["collected"]
    passed = bool(whole and facts["passed"] and not facts["failed"] and not facts["skipped"])
    failure = Failure(check=facts.get("check", ""), **facts.get("exception") or {"message": outcome.stopped})
    if not any(file in solution.files for file, _ in failure.frames):  # it may have run as a program
        failure = with_printed_frames(failure, evidence)
    return CheckRun(
        outcome,
        passed,
        evidence,
        failure=None if passed else failure,
        defect=_defect(outcome, right_solution=False),
        defect_if_right=_defect(outcome, right_solution=True),
        lacks_package=bool(facts.get("blame_checks", {}).get("missing")),
    )


def run_example(
    pool: ServerPool,
    environment: Environment,
    modules: Sequence[str],
    source: str,
    blocks: Sequence[Mapping[str, object]],
    seconds: float,
) -> JobResult:
    files = {"example.py": source.encode(errors="replace")}
    return pool.run(
        environment, tuple(modules), Job("example", files, {"blocks": blocks}, {}, lambda: seconds)
    )


def _run(step: str, solution: Solution, execution: Execution, more: Mapping[str, object]) -> JobResult:
    arguments = {
        "script": solution.script,
        "names": graph_variables(solution.script, solution.files),
        "input": solution.input,
        "roots": Project(solution).roots,
        **more,
    }
    if findings := execution.watch:
        required = list(findings.proofs.values())
        arguments["watch"] = {
            "modules": solution.spec.modules,
            "places": findings.places,
            "required": required,
        }
    checks = solution.task.checks if step == "checks" else {}
    job = Job(step, solution.files, arguments, execution.env, execution.seconds, checks, execution.service)
    return execution.pool.run(solution.environment, preload(solution), job)


def preload(solution: Solution) -> tuple[str, ...]:
    """List the modules that the solution's fork server imports once for all jobs."""
    metrics = set(solution.task.metrics)
    # A script that runs as a program must not find pytest imported, as it would not for its user.
    only_checked = "behaviour" in metrics and metrics <= {"api", "behaviour", "commands"}
    steps = ("_probe.checks", "_probe.api.step") if only_checked else ()
    return (*solution.spec.preload, *steps)


def _modules_to_provide(solution: Solution) -> list[str]:
    """List the modules that are the solution's fault if a check cannot import them."""
    task = solution.task
    named = re.findall(r"[\w/]+\.py\b|\b\w+/(?!\w)", task.prompt)
    if not task.file and not task.has_reference:  # only the prompt can tell which modules are to be written
        named += re.findall(r"(?<=`)\w+", task.prompt)
    paths = [task.file, *task.starter, *task.reference, *solution.files, *named]
    return sorted({part.removesuffix(".py") for path in paths for part in path.split("/")} - {""})


def _defect(outcome: JobResult, *, right_solution: bool) -> str | None:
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
    # A placeholder has no cases for a check that takes its parameters from the solution.
    if "skipped_check" in facts and (
        right_solution or "empty parameter set" not in facts["skipped_check"][1]
    ):
        return skipped_check(*facts["skipped_check"])
    if facts.get("status") == _NOTHING_COLLECTED and not facts["failed"]:
        return "it has no check. Name the files in checks/ test_*.py"
    return None
