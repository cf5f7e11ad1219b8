"""Which trials of an earlier run can stand in a new one, because nothing that they could see has changed."""

from dataclasses import dataclass

from orchestrator.store.records import Scoring, TrialRecord
from orchestrator.store.run_folder import RunFolder
from orchestrator.workflows.preparation import Prepared


@dataclass(frozen=True)
class Reusable:
    record: TrialRecord
    scoring: Scoring | None
    """None if it has to be scored again."""


def reusable(earlier: RunFolder, prepared: Prepared) -> dict[str, Reusable]:
    """By name as well as by digest, so that two pairs that are alike never share one sample."""
    wanted = {(trial.trial, trial.inputs_digest) for trial in prepared.trials}
    return {
        record.trial: Reusable(record, _standing_scoring(earlier, record, prepared))
        for record in earlier.records()
        if (record.trial, record.inputs_digest) in wanted and earlier.finished(record.trial)
    }


def _standing_scoring(earlier: RunFolder, record: TrialRecord, prepared: Prepared) -> Scoring | None:
    scoring, plan, then = earlier.scoring(record.trial), prepared.plan, earlier.study
    now = plan.study
    stands = (
        scoring is not None
        and scoring.packages_digest == prepared.environments[record.library].digest
        and scoring.judge in (None, now.judge)
        and earlier.meta.tasks[record.task] == plan.suite.tasks[record.task].digest
        and earlier.meta.live_scripts == plan.live_scripts
        and (then.judge, then.script_model, then.pass_on) == (now.judge, now.script_model, now.pass_on)
    )
    return scoring if stands else None
