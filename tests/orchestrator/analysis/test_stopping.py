import random

import numpy as np
import pytest

from orchestrator.analysis.blocks import TrialBlocks
from orchestrator.analysis.boundaries import nominal_level
from orchestrator.analysis.comparison import compare
from orchestrator.analysis.dataset import Dataset
from orchestrator.analysis.intervals import difference_interval
from orchestrator.analysis.sequential import Look, looks_for, monitor
from orchestrator.analysis.sequential_regression import SequentialRegression
from orchestrator.analysis.stopping import progress
from orchestrator.report.conclusion import conclusion
from orchestrator.study import Hypothesis
from tests.fakes.results import results


def planned(**marks):
    rows = [row for context, signs in marks.items() for row in results(context, signs)]
    return sorted(rows, key=lambda row: (row.rep, int(row.task[1:])))


def played(plan, **options):
    """Run block by block, as the executor does. Returns the dataset."""
    done = []
    while len((state := progress(plan, done, **options)).due) > len(done):
        done = state.due
    assert len(done) + len(state.not_needed) == len(plan)
    return Dataset("r", done, done, not_needed=state.not_needed, blocks=TrialBlocks.of(plan, done), **options)


def used(data):
    return {name: sum(r.context == name for r in data.results) for name in {r.context for r in data.results}}


def test_simulated_paths_cross_the_boundaries_as_often_as_was_spent():
    # Five equal looks, a two-sided 5%, and the error spent in proportion.
    from scipy.special import ndtri

    shares = (0.2, 0.4, 0.6, 0.8, 1)
    levels = [nominal_level(shares[:n], tuple(0.05 * s for s in shares[:n])) for n in range(1, 6)]
    paths = np.random.default_rng(0).normal(size=(200_000, 5)).cumsum(axis=1) / np.sqrt(np.arange(1, 6))
    crossed = np.logical_or.accumulate(abs(paths) > -ndtri(np.array(levels) / 2), axis=1)
    assert crossed.mean(axis=0) == pytest.approx([0.01, 0.02, 0.03, 0.04, 0.05], abs=0.0015)


@pytest.mark.parametrize(("tasks", "reps"), [(9, 10), (40, 3), (300, 1)])
def test_false_winners_stay_within_the_error_rate_over_all_looks(tasks, reps):
    a, b = np.random.default_rng(1).integers(2, size=(2, 1000, tasks, reps))
    looks = list(monitor((a - b).astype(float), looks_for(tasks, reps), 0.05, 0.1))
    assert np.any([(look.low > 0) | (look.high < 0) for look in looks], axis=0).mean() < 0.065


def test_a_single_look_is_the_ordinary_interval():
    values = [1.0, 0, 0, 1, -1, 1, 1, 0]
    [look] = monitor(np.array(values)[None, :, None], [Look(8, 1)], 0.05, 0.1)
    assert (look.low[0], look.high[0]) == pytest.approx(difference_interval(values), abs=1e-5)


def test_a_plain_gain_stops_after_the_first_block_with_a_wider_interval():
    data = played(planned(docs="+++ " * 36, none="--- " * 36))
    found = compare(data, "context")
    assert used(data) == {"docs": 12, "none": 12}
    assert conclusion(found).headline == "Use docs: it is better than none."
    assert "192 of the 216 planned trials were not needed" in " ".join(conclusion(found).details)
    assert 0 < found.recommendation.docs.interval[0] < difference_interval([1] * 12)[0]
    assert found.groups[0].interval[0] < compare(Dataset("r", data.plan, data.results)).groups[0].interval[0]


def test_it_stops_on_equivalent_and_on_what_these_tasks_cannot_decide():
    same = played(planned(a="++ -- " * 60, b="++ -- " * 60))
    assert conclusion(compare(same)).headline == "The pairs are equivalent, within 10 points."
    assert used(same)["a"] < 120
    few = played(planned(docs="+++++ " * 5, none="----- " * 5))
    assert used(few) == {"docs": 5, "none": 5}
    assert "cannot be decided with these tasks" in str(conclusion(compare(few)).questions[0])


def test_a_beaten_pair_is_dropped_unless_a_hypothesis_needs_it():
    close = {"a": "+ + + - " * 30, "b": "- + + + " * 30}
    plan = planned(**close, c="- " * 120, d="+ - - - - - - - - - " * 12)
    alone = used(played(plan))
    assert alone["c"] <= 36 < alone["a"] == alone["b"]
    assert used(played(plan, hypotheses=(Hypothesis(a="d", b="c"),)))["c"] > alone["c"]


def test_one_pair_runs_its_whole_grid():
    assert not played(planned(docs="+++ " * 30)).not_needed


def test_errors_are_no_reason_to_give_up():
    assert not played(planned(docs="EEE " * 8, none="--- " * 8)).not_needed


@pytest.mark.parametrize("seed", range(10))
def test_the_stop_depends_on_the_results_and_not_on_when_they_came(seed):
    draw = random.Random(seed)

    def marks(rate):
        return " ".join("".join(draw.choices("+-", [rate, 1 - rate], k=3)) for _ in range(26))

    plan = planned(none=marks(draw.random()), a=marks(draw.random()), b=marks(draw.random()))
    data = played(plan)
    assert progress(plan, plan).not_needed == data.not_needed
    some = draw.sample(data.results, len(data.results) - 3)
    early = progress(plan, some)
    assert {t.trial for t in early.due} <= {t.trial for t in data.results}
    assert {t.trial for t in early.not_needed} <= {t.trial for t in data.not_needed}
    for pair in compare(data).recommendation.among_best:
        assert pair.verdict == "equivalent" or pair.futile


@pytest.mark.parametrize(
    ("broken", "reps", "verdict"), [(6, 1, "worse"), (2, 2, "worse"), (0, 4, "inconclusive")]
)
def test_a_check_stops_after_the_first_repetition_that_gives_a_verdict(broken, reps, verdict):
    before, after = results("docs", "++++ " * 6), results("docs", "---- " * broken + "++++ " * (6 - broken))
    test = SequentialRegression(lambda seen: (before, seen))
    assert {trial.rep for trial in test.progress(after, []).due} == {1}
    assert max(trial.rep for trial in test.progress(after, after).due) == reps
    assert test.verdict(after, after).verdict == verdict
