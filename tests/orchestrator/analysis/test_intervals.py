import random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from orchestrator.analysis import intervals
from orchestrator.analysis.intervals import UNDECIDED, difference_interval, rate_interval, verdict

shares = st.integers(0, 20).map(lambda n: n / 20)
tasks = st.lists(st.lists(shares, min_size=1, max_size=5), min_size=1, max_size=30)
differences = st.lists(st.integers(-6, 6).map(lambda n: n / 6), min_size=1, max_size=60)


@given(tasks)
def test_a_rates_interval_has_width_and_holds_the_rate(sample):
    low, high = rate_interval(sample)
    assert 0 <= low <= fmean(map(fmean, sample)) <= high <= 1
    assert high - low > 0.01


@given(tasks)
def test_counting_failures_mirrors_a_rates_interval(sample):
    low, high = rate_interval([[1 - value for value in task] for task in sample])
    assert (1 - high, 1 - low) == pytest.approx(rate_interval(sample), abs=1e-6)


@given(st.integers(0, 20), st.integers(1, 20), st.integers(1, 5))
def test_repetitions_that_always_agree_count_as_one_trial(passes, fails, reps):
    exact = stats.binomtest(passes, passes + fails).proportion_ci()
    assert rate_interval([[1] * reps] * passes + [[0] * reps] * fails) == pytest.approx(tuple(exact))


def test_repetitions_that_vary_narrow_the_interval():
    alike, varied = rate_interval([[1] * 4, [0] * 4] * 10), rate_interval([[1, 0, 1, 1], [0, 1, 0, 0]] * 10)
    assert alike[0] < varied[0] < varied[1] < alike[1]


@given(differences)
def test_a_differences_interval_holds_it_and_mirrors_when_the_sides_swap(sample):
    low, high = difference_interval(sample)
    assert -1 <= low <= fmean(sample) <= high <= 1
    assert high - low > 0.01
    assert difference_interval([-value for value in sample]) == pytest.approx((-high, -low))


@given(differences)
def test_more_comparisons_never_narrow_an_interval(sample):
    (low, high), (wide_low, wide_high) = difference_interval(sample), difference_interval(sample, 0.005)
    assert wide_low <= low and high <= wide_high


@given(st.lists(st.floats(-1, 1), min_size=1, max_size=5), st.floats(0.01, 0.99))
def test_five_tasks_never_give_a_verdict(sample, margin):
    assert verdict(difference_interval(sample), len(sample), margin) == UNDECIDED


@pytest.mark.parametrize(
    ("sample", "expected"),
    [([1] * 6, "better"), ([-1] * 6, "worse"), ([0] * 40, "equivalent"), ([0] * 12, UNDECIDED)],
)
def test_verdicts(sample, expected):
    assert verdict(difference_interval(sample), len(sample), 0.1) == expected


@pytest.mark.parametrize(
    "sample", [[1, 0, 0, 1, -1], [0, 0, 0, 0, 0], [1, 1, 0, 0, 1], [0.2, 0, -0.2, 0, 0.1]]
)
def test_the_tasks_that_would_do_mostly_do(sample):
    needed, chance = intervals.tasks_needed(sample, 0.1), random.Random(0)

    def decided(count):
        studies = [difference_interval(chance.choices(sample, k=count)) for _ in range(200)]
        return fmean(verdict(interval, count, 0.1) != UNDECIDED for interval in studies)

    assert decided(needed) > 0.7
    assert decided(needed // 3) < 0.5


@pytest.mark.parametrize(("count", "reps", "rate"), [(5, 1, 0.1), (5, 5, 0.9), (12, 3, 0.3), (84, 3, 0.5)])
def test_intervals_cover_the_truth_when_repetitions_are_correlated(count, reps, rate):
    chance = random.Random(0)

    def study():
        chances = [chance.betavariate(rate, 1 - rate) for _ in range(count)]
        return [[chance.random() < each for _ in range(reps)] for each in chances]

    pairs = [(study(), study()) for _ in range(400)]
    rates = [rate_interval(a) for a, _ in pairs]
    gaps = [difference_interval([fmean(x) - fmean(y) for x, y in zip(*p, strict=True)]) for p in pairs]
    assert fmean(low <= rate <= high for low, high in rates) >= 0.92
    assert fmean(low <= 0 <= high for low, high in gaps) >= 0.92


def test_the_bootstrap_follows_its_seed_and_agrees_with_scipy():
    sample = [n**2 / 900 for n in range(30)]
    found = intervals.bootstrap_interval(sample, 0.05, 1)
    assert (
        found
        == intervals.bootstrap_interval(sample, 0.05, 1)
        != intervals.bootstrap_interval(sample, 0.05, 2)
    )
    theirs = stats.bootstrap([sample], fmean, method="percentile", rng=0).confidence_interval
    assert found == pytest.approx(tuple(theirs), abs=0.01)
    assert intervals.bootstrap_interval([1, 1, 1], 0.05, 1) is None
