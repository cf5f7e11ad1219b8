"""`api`: without being executed, the script uses only API that exists, and keeps to the task's rules."""

from orchestrator.scoring.api.checker import ApiCheckError, Findings
from orchestrator.scoring.faults import ScoringFault
from orchestrator.scoring.submission import Submission
from orchestrator.store.records import Measure, Misuse
from prompts.suite import Files


def measure(submission: Submission) -> Measure:
    submission.findings = findings = _check(submission, submission.files, submission.script)
    problems = [findings.unparsable] if findings.unparsable else []
    problems += map(_describe, findings.misuses)
    problems += [f"The task requires {symbol}." for symbol in findings.missing]
    return Measure(value=not problems, evidence="\n".join(problems))


def needed_symbols(submission: Submission) -> tuple[str, ...]:
    """Those that the task requires, or else those that its reference solution uses."""
    task = submission.task
    if task.api.require:
        return tuple(entry if isinstance(entry, str) else entry[0] for entry in task.api.require if entry)
    if task.file not in task.reference or "api" not in task.metrics:
        return ()
    key = ("needed", task.digest, submission.environment.root)
    return submission.bench.once(key, lambda: _check(submission, task.reference, task.file).used)


def _check(submission: Submission, files: Files, script: str) -> Findings:
    others = {name: content for name, content in files.items() if name != script}
    rules, modules = submission.task.api, submission.spec.modules
    try:
        with submission.bench.checker(submission.environment, submission.spec.preload) as checker:
            return checker.check(files[script], file=script, rules=rules, modules=modules, local=others)
    except ApiCheckError as error:
        raise ScoringFault(str(error)) from None


def _describe(misuse: Misuse) -> str:
    verdict = "is forbidden by the task" if misuse.kind == "forbidden" else "does not exist"
    nearest = f" The nearest is {misuse.nearest}." if misuse.nearest else ""
    return f"{misuse.file}:{misuse.line}: {misuse.symbol} {verdict}.{nearest}"
