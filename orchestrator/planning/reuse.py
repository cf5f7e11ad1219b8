"""Find the trials of a baseline that `check` can reuse, because their inputs have not changed."""

from dataclasses import dataclass
from pathlib import Path

from contexts.attachment import Attachment, OwnServer, StdioServer
from orchestrator.planning.preparation import Prepared
from orchestrator.report.check import VERDICT
from orchestrator.store.conditions import ScoringConditions
from orchestrator.store.integrity import missing_trials
from orchestrator.store.records import Scoring, TrialRecord
from orchestrator.store.run_folder import RunFolder, stored_runs


@dataclass(frozen=True)
class Reusable:
    run: RunFolder
    record: TrialRecord
    scoring: Scoring | None
    """None if it has to be scored again."""


def reusable(baseline: RunFolder, runs_dir: Path, prepared: Prepared) -> dict[str, Reusable]:
    """By name as well as by digest, so that two pairs that are alike never share one sample."""
    reproducible = {key for key, attachment in prepared.attachments.items() if is_reproducible(attachment)}
    wanted = {(t.trial, t.inputs_digest) for t in prepared.trials if (t.context, t.library) in reproducible}
    checks = [run for run in stored_runs(runs_dir) if run.meta.baseline == baseline_id(baseline)]
    cut_off = [run for run in checks if is_cut_off(run)]
    return {
        record.trial: Reusable(
            earlier,
            # What a check ran before it was cut off is no trial of the baseline's.
            record.model_copy(update={"reused_from": record.reused_from or earlier.meta.name})
            if earlier is baseline
            else record,
            _reusable_scoring(earlier, record, prepared),
        )
        for earlier in (*cut_off, baseline)
        for record in earlier.records()
        if (record.trial, record.inputs_digest) in wanted and earlier.finished(record.trial)
    }


def is_cut_off(run: RunFolder) -> bool:
    """Whether the run is a check that did not get to its verdict."""
    return run.meta.purpose == "check" and (
        not (run.path / VERDICT).exists()
        or bool(missing_trials(run))
        or any(result.passed is None for result in run.results())
    )


def baseline_id(run: RunFolder) -> str:
    return f"{run.meta.name} {run.meta.created.isoformat()}"


def is_reproducible(attachment: Attachment) -> bool:
    """False for an outside service or the user's own server, whose answers no digest covers."""
    return all(
        isinstance(server, OwnServer) or (isinstance(server, StdioServer) and server.is_self_contained)
        for server in attachment.servers
    )


def _reusable_scoring(earlier: RunFolder, record: TrialRecord, prepared: Prepared) -> Scoring | None:
    plan, task = prepared.plan, prepared.plan.suite.tasks[record.task]
    packages = prepared.environments[plan.suite.environment_name(task)].digest
    wanted = ScoringConditions.of(plan.study, task, packages, live_scripts=plan.live_scripts)
    return earlier.scoring_under(record, wanted)
