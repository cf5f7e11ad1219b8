"""Check that a run holds every planned trial once, and agrees with its git repository."""

from collections import Counter
from dataclasses import replace

from orchestrator.store.conditions import SCORING_RULES, differences
from orchestrator.store.records import Trial
from orchestrator.store.run_folder import RunFolder


def missing_trials(run: RunFolder) -> list[str]:
    """Needed, and not run or only ever errored."""
    return [trial.trial for trial in run.needed if not run.finished(trial.trial)]


def outdated_scores(run: RunFolder) -> list[Trial]:
    """The trials that were scored as the run's study asks, but by older rules of ours."""
    stored = ((trial, scoring.conditions) for trial in run.plan if (scoring := run.scoring(trial.trial)))
    return [
        trial
        for trial, found in stored
        if found
        and found.rules != SCORING_RULES
        and not differences(replace(found, rules=None), run.study_scoring(trial))
    ]


def disagreements(run: RunFolder, *, thorough: bool = False) -> list[str]:
    """Damage that `resume` cannot repair. `thorough` has git check every object too."""
    if thorough and (damage := run.repository.damage()):
        return [damage]
    planned = {trial.trial for trial in run.plan}
    commits = run.repository.trials(run.pairs)
    committed = dict(commits)
    recorded = {record.trial: record.commit for record in run.records() if run.finished(record.trial)}
    stored = {
        path.parent.relative_to(run.path / "trials").as_posix()
        for path in run.path.glob("trials/*/*/*/trial.json")
    }
    counts = Counter(trial for trial, _ in commits)
    return [
        *(f"{trial} was committed {count} times" for trial, count in counts.items() if count > 1),
        *(f"{trial} is stored but was not planned" for trial in sorted(stored - planned)),
        *(f"{trial} is in git but has no record" for trial in sorted(committed.keys() - recorded.keys())),
        *(
            f"{t} is not on its branch as recorded"
            for t, commit in recorded.items()
            if committed.get(t) != commit
        ),
        *(f"{branch} is not merged into main" for branch in run.repository.unmerged(run.pairs)),
    ]
