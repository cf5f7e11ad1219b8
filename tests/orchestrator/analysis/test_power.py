import numpy as np
import pytest

from orchestrator.analysis import intervals
from orchestrator.analysis.power import smallest_change, smallest_difference
from orchestrator.analysis.regression import regression
from tests.fakes.results import results


def test_no_number_of_repetitions_makes_up_for_too_few_tasks():
    sizes = (5, 1), (6, 1), (6, 1, 4)
    assert [smallest_difference(*size) is not None for size in sizes] == [False, True, False]
    assert smallest_difference(5, 100) is None
    assert smallest_difference(40, 1) < smallest_difference(20, 2) < smallest_difference(20, 1)


@pytest.mark.parametrize("tasks", [20, 84])
def test_the_smallest_difference_is_found_about_four_times_in_five(tasks):
    gap = smallest_difference(tasks, 1)
    wins, losses = (0.25 + gap**2 + gap) / 2, (0.25 + gap**2 - gap) / 2
    studies = np.random.default_rng(0).choice([1, -1, 0], (500, tasks), p=[wins, losses, 1 - wins - losses])
    found = [intervals.difference_interval(study)[0] > 0 for study in studies.tolist()]
    assert 0.72 < np.mean(found) < 0.92


@pytest.mark.parametrize(("tasks", "reps"), [(4, 1), (5, 1), (1, 2), (2, 2), (1, 3)])
def test_a_change_can_be_shown_exactly_where_check_can_say_worse(tasks, reps):
    before, after = (results("docs", f"{sign * reps} " * tasks) for sign in "+-")
    assert (smallest_change(tasks, reps) is not None) == (regression(before, after).verdict == "worse")
