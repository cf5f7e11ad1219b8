"""The `run` metric: the program exits with status 0, or its graph can be invoked on the task's input."""

from orchestrator.scoring.submission import Submission, failure_of
from orchestrator.store.records import Measure


def measure(submission: Submission) -> Measure:
    """The evidence of a success is the output alone, which is what the judge grades."""
    outcome, error = submission.execution
    if error:
        raise error
    if "result" in outcome.facts:
        return Measure(value=1, evidence=outcome.facts["result"])
    if submission.task.entry.kind == "script" and outcome.code == 0:
        return Measure(value=1, evidence=outcome.output)
    explained = outcome.stopped or outcome.facts.keys() & {"failure", "unusable"}
    ending = "" if explained else f"\nThe script exited with status {outcome.code}."
    return Measure(value=0, evidence=(outcome.account + ending).lstrip("\n"), failure=failure_of(outcome))
