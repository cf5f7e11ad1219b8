from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orchestrator.analysis.regression import regression
from tests.fakes.results import results


def check(before, after, **more):
    return regression(results("docs", before), results("docs", after, **more))


def test_three_broken_tasks_of_eight_are_worse_and_are_named():
    found = check("+++ " * 8, "--- +++ --- +++ +++ -+- +++ +++")
    assert (found.verdict, [c.task for c in found.changes if c.difference]) == ("worse", ["t0", "t2", "t5"])
    assert found.estimate == pytest.approx(-8 / 24)


def test_mended_tasks_are_better():
    found = check("--- --- +++", "+++ +++ +++")
    assert (found.verdict, found.p_better) == ("better", 1 / 400)


def test_one_broken_task_takes_three_repetitions():
    assert check("+++ +++", "--- +++").verdict == "worse"
    assert check("++ ++", "-- ++").verdict == "inconclusive"


def test_equivalence_takes_enough_trials():
    assert check("+++ " * 3, "+++ " * 3).verdict == "inconclusive"
    assert check("+++ " * 12, "+++ " * 12).verdict == "equivalent"


def test_trials_that_were_all_reused_are_equivalent():
    found = check("+- -", "+- -", reused_from="baseline")
    assert (found.verdict, found.interval) == ("equivalent", (0, 0))


def test_reused_trials_that_score_lower_now_are_worse():
    assert check("+++ +++", "--- ---", reused_from="baseline").verdict == "worse"
    assert check("+ +", "- +", reused_from="baseline").verdict == "worse"
    assert check("+ -", "+ +", reused_from="baseline").verdict == "better"
    assert (
        check("+ +", "- +", reused_from="baseline", script_model="claude-haiku-4-5").verdict == "inconclusive"
    )


def test_errors_are_no_drop_and_no_proof_of_equivalence():
    found = check("+++ " * 13, "EEE " + "+++ " * 12)
    assert (found.verdict, found.estimate, found.unmatched) == (
        "inconclusive",
        0,
        (("claude-code_docs", "t0"),),
    )
    assert check("+++", "EEE").estimate is None


words = st.text("+-", min_size=1, max_size=3)


@given(st.lists(st.tuples(words, words), min_size=1, max_size=3))
def test_the_chance_is_that_of_trying_every_relabelling(cells):
    def differences(before, after):
        both = before + after
        for chosen in combinations(both, len(after)):
            passes = chosen.count("+")
            yield passes / len(after) - (both.count("+") - passes) / len(before)

    seen = sum(after.count("+") / len(after) - before.count("+") / len(before) for before, after in cells)
    sums = [sum(each) for each in product(*(differences(*cell) for cell in cells))]
    found = check(*(" ".join(side) for side in zip(*cells, strict=True)))
    assert found.p_worse == pytest.approx(sum(each <= seen + 1e-9 for each in sums) / len(sums))
    assert found.p_better == pytest.approx(sum(each >= seen - 1e-9 for each in sums) / len(sums))


def test_reused_trials_do_not_thin_out_a_fall():
    before, after = results("docs", "++- " * 6), results("docs", "+-- " * 3 + "++- " * 3)
    others = [one for name in "abcd" for one in results(name, "++- " * 6)]
    reused = [one.model_copy(update={"reused_from": "base"}) for one in others]
    found = regression(before + others, after + reused)
    assert (found.verdict, found.estimate) == ("inconclusive", pytest.approx(-1 / 6))


def test_a_task_that_breaks_in_every_context_is_not_lost_among_many_that_hold():
    before, after = (
        [one for name in "abc" for one in results(name, f"{first} " + "++- " * 60)]
        for first in ("+++", "---")
    )
    found = regression(before, after)
    assert (found.verdict, found.broken) == ("worse", ("t0",))
    assert found.p_worse > 0.05 and found.interval[0] > -0.1
