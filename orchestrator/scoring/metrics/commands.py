"""The `commands` metric: each of the task's shell commands exits with status 0 on the trial's files."""

from typing import NamedTuple

from orchestrator.errors import ScoringError
from orchestrator.sandbox.files import write_files
from orchestrator.scoring.protected_files import command_texts
from orchestrator.scoring.submission import Submission, variables
from orchestrator.store.records import Failure, Measure
from prompts.files import same_file

_NOT_FOUND = 127
_KEPT_OUTPUT = 6_000
_ENVIRONMENT = {"CI": "1", "NO_COLOR": "1", "DO_NOT_TRACK": "1", "PYTHONHASHSEED": "0"}


class _Outcome(NamedTuple):
    log: str
    failed: str = ""
    """The command that failed. Those after it were not run."""
    code: int | None = 0
    ending: str = ""


def measure(submission: Submission) -> Measure:
    outcome = _run_all(submission)
    if outcome.failed and (fault := fault_of_the_commands(submission)):
        raise ScoringError(f"task {submission.task.id}: {fault}", outcome.log)
    failure = Failure(check=outcome.failed, message=outcome.ending) if outcome.failed else None
    return Measure(value=not failure, evidence=outcome.log, failure=failure)


def fault_of_the_commands(submission: Submission) -> str | None:
    """Why no solution could pass them, with the fix. They are tried on the reference, or else the starter."""
    task = submission.task

    def try_them() -> str | None:
        outcome = _run_all(submission.control(task.reference))
        ending = " ".join(outcome.log.split())[-400:]
        # A program with a path may be one that the assistant is to write.
        if outcome.code == _NOT_FOUND and (task.has_reference or "/" not in outcome.failed.split()[0]):
            return (
                f"`{outcome.failed}` needs a program that the library's environment lacks ({ending}). "
                "Add its package to the library's requirements in suite.yaml"
            )
        if outcome.failed and task.has_reference:
            return f"`{outcome.failed}` fails on the reference solution ({ending}). Correct one of the two"
        return None

    return submission.resources.once(("commands", task.digest, submission.environment.root), try_them)


def _run_all(submission: Submission) -> _Outcome:
    solution = submission.protected(for_commands=True)
    task, written, files = submission.task, submission.written, solution.files
    replaced = sorted(name for name in files | written if not same_file(files.get(name), written.get(name)))
    log = [f"Taken from the task, and not from the trial: {', '.join(replaced)}"] if replaced else []
    # Otherwise they stay away, since a command such as `mypy .` would read them too.
    if any("checks/" in text for text in command_texts(task, files)):
        files = {
            name: files[name] for name in files if name.partition("/")[0] != "checks" or name in task.starter
        }
        files |= {f"checks/{name}": content for name, content in task.checks.items()}
    with submission.offline_access() as access, submission.cell() as cell:
        write_files(cell.workspace, files)
        submission.ecosystem.install_in(cell, solution)
        for command in task.commands:
            line, env = ["/bin/sh", "-c", command], _ENVIRONMENT | variables(access)
            code, output, _ = cell.run_logged(line, env, lambda: task.timeout, _KEPT_OUTPUT)
            log += [f"$ {command}", output.strip().replace(access.token, "[token]")]
            if code != 0:
                ending = (
                    f"did not end within {task.timeout:g} s" if code is None else f"exited with status {code}"
                )
                log.append(f"`{command}` {cell.breach or ending}.")
                return _Outcome("\n".join(filter(None, log)), command, code, cell.breach or ending)
        return _Outcome("\n".join(filter(None, log)))
