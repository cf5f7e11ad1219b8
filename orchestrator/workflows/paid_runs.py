"""`PaidRuns`: the runs that one command makes, paid from one budget and continued after an interruption."""

from dataclasses import dataclass
from pathlib import Path

from orchestrator.analysis.stopping import Rule, leaving_out
from orchestrator.cache import write_atomically
from orchestrator.ecosystems.python.local_project import FIX_MARK
from orchestrator.engine.pending_trials import unfinished
from orchestrator.errors import Incomplete
from orchestrator.store.records import Purpose
from orchestrator.store.run_folder import RunFolder
from orchestrator.store.spend_log import SpendLog
from orchestrator.study import Study
from orchestrator.workflows.resume import resume_run
from orchestrator.workflows.run import run_study


@dataclass(frozen=True)
class PaidRuns:
    """The caller has shown the price and got consent, so nothing here asks again."""

    folder: Path
    """It gets `runs/NAME` for each run, and a `spend.jsonl` with all that was paid."""
    budget: float | None
    """For all runs in the folder, those of earlier attempts too."""
    purpose: Purpose

    def spent(self) -> float:
        """Return what has been paid, and bring the folder's `spend.jsonl` up to date."""
        log = SpendLog(self.folder)
        booked = {spend.request for spend in log.read()}
        for meta in self.folder.glob("runs/*/meta.json"):
            for spend in SpendLog(meta.parent).read():
                if spend.request not in booked:
                    log.add(spend)
        return sum(spend.cost_usd or 0.0 for spend in log.read())

    def run(
        self, name: str, study: Study, *, reuse: RunFolder | None = None, rule: Rule | None = None
    ) -> RunFolder:
        """Return the finished run of this name. It is started, resumed or only opened, as needed.

        Without a `rule`, every trial is run. Raises Incomplete.
        """
        path = self.folder / "runs" / name
        begun = RunFolder(path) if (path / "meta.json").exists() else None
        if begun and not unfinished(begun):
            return begun
        left = None if self.budget is None else self.budget - self.spent()
        if left is not None and left <= 0:
            reason = f"the budget ran out before {name}. Run again with a larger --budget."
            raise Incomplete(reason, out_of_budget=True)
        write_atomically(self.folder / FIX_MARK, b"")
        try:
            if begun:
                total = left and left + sum(spend.cost_usd or 0.0 for spend in begun.spend())
                resume_run(
                    begun, jobs=study.jobs, budget=total, cluster=study.cluster, rule=rule, report=False
                )
                return RunFolder(path)
            study = study.model_copy(update={"budget": left, "until_decided": False}).detached()
            return run_study(
                study,
                path,
                yes=True,
                purpose=self.purpose,
                reuse=reuse,
                rule=rule or leaving_out(()),
                report=False,
            )
        except Incomplete as error:
            reason = f"{name} did not finish: {error.reason.rstrip('.')}. What was run is in {path.parent}."
            raise Incomplete(reason, out_of_budget=error.out_of_budget) from None
        finally:
            self.spent()
