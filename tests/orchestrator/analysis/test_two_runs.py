from dataclasses import replace
from datetime import UTC, datetime

from orchestrator.analysis.blocks import TrialBlocks
from orchestrator.analysis.comparison import compare
from orchestrator.analysis.dataset import Dataset
from orchestrator.analysis.pooling import pool
from orchestrator.report.conclusion import conclusion
from orchestrator.store.conditions import TrialConditions
from orchestrator.store.records import Result
from tests.fakes.results import dataset, results
from tests.staged import outcome


def run(name, day, passing):
    """The trials with no docs are the same in every run, as those that `check` takes over are."""
    results = [
        Result.of(*outcome(context, f"t{task}", model="m", passed=task < count, started=started)[:2])
        for context, count in {"none": 2, **passing}.items()
        for started in [datetime(2027, 1, 1 if context == "none" else day, tzinfo=UTC)]
        for task in range(20)
    ]
    return replace(Dataset(name, results, results), conditions=TrialConditions(docs={"lib": name}))


def test_each_pair_is_set_against_itself_and_no_reused_trial_counts():
    before, after = run("old", 1, {"skill": 4, "hybrid": 9}), run("new", 2, {"skill": 16, "hybrid": 10})
    comparison = compare(pool([before, after]))
    assert [(d.a, d.b, d.estimate, d.tasks) for d in comparison.differences] == [
        (f"claude-code_{context} @ new", f"claude-code_{context} @ old", estimate, tasks)
        for context, estimate, tasks in (("hybrid", 0.05, 20), ("none", None, 0), ("skill", 0.6, 20))
    ]
    said = conclusion(comparison)
    assert said.headline == (
        "new against old: too few tasks to tell for claude-code_hybrid; better for claude-code_skill."
    )
    assert "very same trials" in said.details[0] and "claude-code_none" in said.details[0]


def test_a_pair_that_is_new_in_the_second_run_is_compared_with_the_others():
    comparison = compare(pool([run("old", 1, {"hybrid": 3}), run("new", 2, {"skill": 18})]))
    assert comparison.recommendation.best == ["claude-code_skill @ new"]


def test_runs_that_could_stop_early_keep_their_wider_intervals_when_compared():
    seen = results("docs", "+ + - " * 4)
    stopped = dataset(seen, blocks=TrialBlocks.of(results("docs", "+++ " * 12), seen))
    other = dataset(results("none", "- " * 12))
    [alone], together = compare(stopped).groups, compare(pool([stopped, other])).groups
    assert together[0].interval == alone.interval != compare(dataset(seen)).groups[0].interval
