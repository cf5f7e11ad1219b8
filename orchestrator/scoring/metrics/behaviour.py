"""The `behaviour` metric: every one of the task's hidden checks runs and passes."""

from orchestrator.errors import ScoringError
from orchestrator.scoring.submission import Submission
from orchestrator.store.records import Measure


def measure(submission: Submission) -> Measure:
    imported = submission.measures.get("import")
    if imported and imported.value == 0:
        evidence = "The checks were not run, because the script does not import."
        return Measure(value=0, evidence=evidence, failure=imported.failure)
    task, checked = submission.task, submission.checked
    if checked.defect_if_right:
        # A script must not be able to turn its 0 into an error, so the defect has to show without it.
        # A placeholder may fail a check before the import that this script has let it reach.
        reached = checked.defect if checked.lacks_package and not task.has_reference else None
        if defect := submission.defect_of_the_checks() or reached:
            raise ScoringError(f"task {task.id}: {defect}", checked.evidence)
    return Measure(value=checked.passed, evidence=checked.evidence, failure=checked.failure)
