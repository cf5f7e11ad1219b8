"""The `import` metric: loading the script raises no ImportError. Other errors keep the point."""

from orchestrator.scoring.submission import Submission, failure_of
from orchestrator.store.records import Measure


def measure(submission: Submission) -> Measure:
    outcome, error = submission.execution
    facts = outcome.facts
    if "unusable" in facts or facts.get("import_error"):
        return Measure(
            value=0, evidence=facts.get("unusable", facts.get("failure")), failure=failure_of(outcome)
        )
    if error and not facts.get("loaded"):
        raise error
    return Measure(value=1)
