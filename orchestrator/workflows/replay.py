"""Find the trials that a user names, and load them for playing."""

from collections.abc import Sequence

from orchestrator.analysis.tally import checked
from orchestrator.errors import BadInput
from orchestrator.report.replay import Playable
from orchestrator.store.records import Result, Trial
from orchestrator.store.run_folder import RunFolder
from prompts.yaml_file import unknown


def find_trials(run: RunFolder, names: Sequence[str]) -> list[Trial]:
    """`PAIR/TASK` stands for its first repetition."""
    planned = {trial.trial: trial for trial in run.plan}
    found = []
    for name in (name.strip("/") for name in names):
        trial = planned.get(name) or planned.get(f"{name}/1")
        if trial is None:
            raise BadInput(unknown("trial", name, planned))
        found.append(trial)
    return found


def playable(run: RunFolder, trial: Trial) -> Playable:
    record = run.record(trial.trial)
    if record is None and trial.trial in run.not_needed:
        raise BadInput(f"{trial.trial} was not needed for the run's answer, so it has nothing to replay.")
    if record is None:
        raise BadInput(f"{trial.trial} has not been run. Run it: orchestrate resume {run.path}")
    result = checked(Result.of(record, run.scoring(trial.trial)))
    return Playable(result, run.transcript(trial.trial), run.corpus(trial.library, trial.context))
