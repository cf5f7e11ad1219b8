"""The `api` metric: the code uses only API that exists, and obeys the task's `require` and `forbid`."""

from dataclasses import replace

from orchestrator.ecosystems.python.probe.watch import proven
from orchestrator.errors import ScoringError
from orchestrator.scoring.metrics import behaviour
from orchestrator.scoring.submission import Submission
from orchestrator.store.records import Deprecation, Measure, Misuse
from prompts.suite import Metric

_EXECUTING: tuple[Metric, ...] = ("run", "behaviour")


def measure(submission: Submission) -> Measure:
    findings = submission.findings
    unused = _never_used(submission)
    submission.missing = (*findings.missing, *unused)
    problems = [findings.unparsable] if findings.unparsable else []
    problems += map(_describe, findings.misuses)
    problems += [f"The task requires {symbol}." for symbol in findings.missing]
    problems += [f"The task requires {symbol}. The script names it, but did not use it." for symbol in unused]
    if submission.fails_on_deprecated:
        problems += map(_describe_deprecation, submission.deprecations or ())
    return Measure(value=not problems, evidence="\n".join(problems))


def _never_used(submission: Submission) -> list[str]:
    """The required symbols that the script names, but did not use while it ran or was checked."""
    executions = {name: taken for name, taken in submission.measures.items() if name in _EXECUTING}
    counted = submission.resources.settings.pass_on or _EXECUTING
    # A trial that fails anyway may have stopped short of the symbol, and `api` is not to repeat that failure.
    if not executions or any(taken.value == 0 and name in counted for name, taken in executions.items()):
        return []

    def unproven() -> list[str]:
        if any("unwatched" in entry for entry in submission.observed):
            return []
        proofs = submission.findings.proofs
        return [symbol for symbol in proofs if not proven(proofs[symbol], submission.executed)]

    # When only errors are measured again, the other metrics were kept and the script has yet to run.
    if unproven() and submission.measures.keys() & {"import", "run"}:
        _ = submission.execution
    checked = executions.get("behaviour")
    if unproven() and checked and not checked.error and "checks" not in submission.watched:
        executions["behaviour"] = behaviour.measure(submission)
    for name, taken in executions.items():
        if taken.error and unproven():
            raise ScoringError(f"what the script uses is unknown, since `{name}` failed", "", taken.provider)
    return unproven()


def needed_symbols(submission: Submission) -> tuple[str, ...]:
    """Those that the task requires, or else those that its reference solution uses."""
    task = submission.task
    if task.api.require:
        return tuple(entry if isinstance(entry, str) else entry[0] for entry in task.api.require if entry)
    if not task.has_reference or "api" not in task.metrics:
        return ()
    key = ("needed", task.digest, submission.environment.root)
    reference = replace(submission, written=task.starter | task.reference, script=task.file)
    return submission.resources.once(key, lambda: submission.ecosystem.check_api(reference).used)


def _describe(misuse: Misuse) -> str:
    verdict = "is forbidden by the task" if misuse.kind == "forbidden" else "does not exist"
    nearest = f" The nearest is {misuse.nearest}." if misuse.nearest else ""
    return f"{misuse.file}:{misuse.line}: {misuse.symbol} {verdict}.{nearest}"


def _describe_deprecation(found: Deprecation) -> str:
    return f"{found.file}:{found.line}: {found.symbol or 'this'} is deprecated: {found.message}"
