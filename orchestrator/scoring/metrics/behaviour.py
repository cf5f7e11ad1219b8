"""`behaviour`: at least one of the task's hidden checks passes, and none fails."""

import re

from orchestrator.scoring.faults import ScoringFault
from orchestrator.scoring.forkserver import Job
from orchestrator.scoring.submission import Submission, account, variables
from orchestrator.scoring.translator import Translator
from orchestrator.store.records import Measure

_NOTHING_COLLECTED = 5


def measure(submission: Submission) -> Measure:
    imported = submission.measures.get("import")
    if imported and imported.value == 0:
        return Measure(value=0, evidence="The checks were not run, because the script does not import.")
    task = submission.task
    with submission.offline_ticket() as ticket:
        env = variables(ticket)
        # The probe points the SDKs at a server of its own, which needs no token in its address.
        addresses = {
            name: value.partition(ticket.token)[2]
            for name, value in env.items()
            if value.startswith(ticket.url)
        }
        translator = ticket.mount("checks", Translator(submission.stand_in))
        arguments = {**submission.arguments, "translator": translator, "addresses": addresses}
        outcome = submission.run(
            Job("checks", submission.files, arguments, env, lambda: task.timeout, task.checks)
        )
    facts, evidence = outcome.facts, re.sub(r" in \d+\.\d+s\b.*$", "", account(outcome))
    if "status" not in facts:
        return Measure(value=0, evidence=f"{evidence}\nThe checks did not come to an end.".strip())
    if facts["status"] == _NOTHING_COLLECTED and not facts["skipped"]:
        raise ScoringFault(f"task {task.id} has no check. Name the files in checks/ test_*.py", evidence)
    whole = facts["status"] == 0 and facts["finished"] == facts["collected"]
    return Measure(value=bool(whole and facts["passed"] and not facts["failed"]), evidence=evidence)
