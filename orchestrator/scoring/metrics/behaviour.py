"""The `behaviour` metric: at least one of the task's hidden checks passes, and none fails."""

from orchestrator.scoring.submission import Submission
from orchestrator.store.records import Measure


def measure(submission: Submission) -> Measure:
    imported = submission.measures.get("import")
    if imported and imported.value == 0:
        return Measure(value=0, evidence="The checks were not run, because the script does not import.")
    return submission.ecosystem.run_checks(submission)
