"""The `api` metric: the code uses only API that exists, and obeys the task's `require` and `forbid`."""

from orchestrator.errors import ScoringError
from orchestrator.scoring.submission import Submission
from orchestrator.store.records import Deprecation, Measure, Misuse
from prompts.suite import Metric

_EXECUTING: tuple[Metric, ...] = ("run", "behaviour")


def measure(submission: Submission) -> Measure:
    findings = submission.findings
    submission.missing = tuple(_unused(submission))
    problems = [findings.unparsable] if findings.unparsable else []
    problems += map(_describe, findings.misuses)
    for symbol in submission.missing:
        named = "" if symbol in findings.missing else " The script names it, but did not use it."
        problems.append(f"The task requires {symbol}.{named}")
    if submission.fails_on_deprecated:
        problems += map(_describe_deprecation, submission.deprecations or ())
    return Measure(value=not problems, evidence="\n".join(problems))


def _unused(submission: Submission) -> list[str]:
    """List the required symbols that the script did not use. If it was run or checked, what ran decides."""
    findings = submission.findings

    def unproven() -> list[str]:
        absent = [symbol for symbol in findings.missing if symbol not in findings.proofs]
        return [*absent, *findings.unproven(submission.executed)]

    executions = {name: taken for name, taken in submission.measures.items() if name in _EXECUTING}
    counted = submission.resources.settings.pass_on or _EXECUTING
    # A trial that fails anyway may have stopped short of the symbol, and `api` is not to repeat that failure.
    if not executions or any(taken.value == 0 and name in counted for name, taken in executions.items()):
        return [symbol for symbol in findings.missing if symbol in unproven()]

    in_doubt = False
    for name, taken in executions.items():
        if findings.unproven(submission.executed) and name not in submission.observed and not taken.error:
            in_doubt |= submission.watch(name) != bool(taken.value)
    if in_doubt or any("unwatched" in entry for entry in submission.entries):
        return [symbol for symbol in unproven() if not findings.is_named(symbol)]
    for name, taken in executions.items():
        if taken.error and any(map(findings.is_named, unproven())):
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
    return submission.resources.once(key, lambda: submission.control(task.reference).findings.used)


def _describe(misuse: Misuse) -> str:
    verdict = "is forbidden by the task" if misuse.kind == "forbidden" else "does not exist"
    nearest = f" The nearest is {misuse.nearest}." if misuse.nearest else ""
    return f"{misuse.file}:{misuse.line}: {misuse.symbol} {verdict}.{nearest}"


def _describe_deprecation(found: Deprecation) -> str:
    return f"{found.file}:{found.line}: {found.symbol or 'this'} is deprecated: {found.message}"
