"""`behaviour`: at least one of the task's hidden checks passes, and none fails."""

import re

from orchestrator.scoring.checks import fault_in, fault_of_the_checks, run_checks
from orchestrator.scoring.faults import ScoringFault
from orchestrator.scoring.submission import Submission, account
from orchestrator.store.records import Measure


def measure(submission: Submission) -> Measure:
    imported = submission.measures.get("import")
    if imported and imported.value == 0:
        return Measure(value=0, evidence="The checks were not run, because the script does not import.")
    task, outcome = submission.task, run_checks(submission)
    facts, evidence = outcome.facts, re.sub(r" in \d+\.\d+s\b.*$", "", account(outcome))
    if (suspected := fault_in(outcome)) or "blame_either" in facts:
        # A script must not be able to turn its 0 into an error, so the fault has to show without it.
        # A placeholder may fail a check before the import that this script has let it reach.
        reached = task.file not in task.reference and facts.get("blame_checks", {}).get("missing")
        if fault := fault_of_the_checks(submission) or (reached and suspected):
            raise ScoringFault(f"task {task.id}: {fault}", evidence)
    if "status" not in facts:
        return Measure(value=0, evidence=f"{evidence}\nThe checks did not come to an end.".strip())
    whole = facts["status"] == 0 and facts["finished"] == facts["collected"]
    return Measure(value=bool(whole and facts["passed"] and not facts["failed"]), evidence=evidence)
