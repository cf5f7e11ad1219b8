from itertools import groupby

from orchestrator.planning.plan import plan_study
from orchestrator.study import Study


def test_any_prefix_of_a_run_mixes_libraries_and_repeats_no_task_early():
    given = {"assistants": "builtin", "contexts": "none,sitepkg", "suite": "libraries", "models": "stand-in"}
    plan = plan_study(Study.from_flags(**given, reps=2))
    first = plan.trials[: len(plan.trials) // 2]
    assert {trial.rep for trial in first} == {1}
    assert len(list(groupby(trial.task for trial in first))) == len(plan.tasks)
    assert len(list(groupby(trial.library for trial in first))) > 2 * len(plan.libraries)
