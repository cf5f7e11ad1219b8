"""Run a task's hidden checks, and find out whether they can be loaded at all."""

import re
from dataclasses import replace

from orchestrator.scoring.forkserver import Job, JobResult
from orchestrator.scoring.submission import Submission, variables
from orchestrator.scoring.translator import Translator
from prompts.suite import Task

_NOTHING_COLLECTED = 5
_PLACEHOLDER = b"""\
from unittest.mock import MagicMock as _Anything

def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    return _Anything()
"""


def run_checks(submission: Submission, *, watched: bool = True) -> JobResult:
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
            **submission.arguments,
            "translator": access.mount("checks", Translator(submission.stand_in)),
            "addresses": addresses,
            "modules": sorted(_modules_to_provide(task, submission)),
        }
        job = Job("checks", submission.files, arguments, env, lambda: task.timeout, task.checks)
        return submission.run_watched(job) if watched else submission.run(job)


def _modules_to_provide(task: Task, submission: Submission) -> set[str]:
    """A check that cannot import one of these has met a fault of the solution's."""
    named = re.findall(r"[\w/]+\.py\b|\b\w+/(?!\w)", task.prompt)
    paths = [task.file, *task.starter, *task.reference, *submission.files, *named]
    return {part.removesuffix(".py") for path in paths for part in path.split("/")} - {""}


def fault_of_the_checks(submission: Submission) -> str | None:
    """Why no solution could pass the task's checks, with the fix. The submission's own files play no part.

    The checks are tried on the reference solution, or else on a placeholder that has every name.
    """
    task = submission.task

    def try_them() -> str | None:
        solution = task.reference if task.file in task.reference else {task.file: _PLACEHOLDER}
        control = replace(submission, files=task.starter | solution, script=task.file)
        return fault_in(run_checks(control, watched=False), right_solution=task.file in task.reference)

    return submission.resources.once(("checks", task.digest, submission.environment.root), try_them)


def fault_in(outcome: JobResult, *, right_solution: bool = False) -> str | None:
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
