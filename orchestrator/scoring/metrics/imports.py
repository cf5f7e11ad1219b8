"""The `import` metric: loading the script raises no ImportError. Other errors keep the point."""

from orchestrator.scoring.submission import Submission
from orchestrator.store.records import Measure


def measure(submission: Submission) -> Measure:
    execution = submission.execution
    facts = execution.outcome.facts
    if "unusable" in facts:
        return Measure(value=0, evidence=facts["unusable"])
    if facts.get("import_error"):
        return Measure(value=0, evidence=facts["failure"])
    if execution.fault and not facts.get("loaded"):
        raise execution.fault
    return Measure(value=1)
