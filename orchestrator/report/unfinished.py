"""Say what an unfinished run lacks, why, and what it has spent."""

import shlex

from orchestrator.analysis.dataset import Dataset
from orchestrator.analysis.tally import errored, scored
from orchestrator.report import figures
from orchestrator.report.tables import cut_by_budget
from orchestrator.spend import STAND_IN
from orchestrator.store.run_folder import RunFolder


def unfinished(data: Dataset, run: RunFolder) -> str | None:
    """A few sentences. None if every trial that was needed has been run, and scored if the study asks."""
    undecided = [
        result
        for result in data.results
        if errored(result) or (run.study.score and not scored(result) and not run.scoring(result.trial))
    ]
    not_run = len(data.plan) - len(data.results)
    if not undecided and not not_run:
        return None
    errors = sum(errored(result) and not cut_by_budget(result) for result in undecided)
    counts = {"not run": not_run, "with an error": errors, "not scored": len(undecided) - errors}
    parts = ", ".join(f"{count:,} {state}" for state, count in counts.items() if count)
    lacking = f"{not_run + len(undecided):,} of {figures.counted(len(data.plan), 'trial')}"
    sentences = [f"No result for {lacking} ({parts})."]
    paid, reason = spent(data, run), run.paused_because or ""
    no_money = any(map(cut_by_budget, undecided)) or (not_run > 0 and _budget_is_spent(data, run, paid))
    if reason:
        sentences.append(f"The run paused, because {reason}.")
    elif no_money:
        sentences.append("The run's budget is spent.")
    elif not_run:
        sentences.append("The run was interrupted, or is still going.")
    elif errors:
        sentences.append("The errors are ours or the provider's, and count against no one.")
    if paid is None:
        sentences.append("Its cost is not known.")
    elif f"${paid:.2f} spent" not in reason:
        sentences.append(f"It has spent {figures.dollars(paid)}.")
    if run.meta.origin == "run" and run.meta.purpose != "docs edit" and run.study.score:
        more = " --budget USD" if no_money or reason.startswith("the budget") else ""
        sentences.append(f"To finish it: orchestrate resume {shlex.quote(run.path.name)}{more}")
    return " ".join(sentences)


def spent(data: Dataset, run: RunFolder | None) -> float | None:
    """All that is known to have been paid, retries and scoring too. Without a log, the trials' own costs."""
    logged = [spend.cost_usd for spend in run.spend() if spend.model != STAND_IN] if run else []
    costs = logged or [r.cost_usd for r in data.results if not r.reused_from and r.model != STAND_IN]
    known = [cost for cost in costs if cost is not None]
    return sum(known) if known or (run and not costs) else None


def _budget_is_spent(data: Dataset, run: RunFolder, paid: float | None) -> bool:
    """Whether what is left would not pay for an average trial."""
    budget = run.study.budget
    return bool(budget is not None and paid and paid + paid / max(len(data.results), 1) > budget)
