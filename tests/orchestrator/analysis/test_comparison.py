import json
import math

import pytest

from assistants.transcript import Tokens
from orchestrator.analysis.comparison import compare
from orchestrator.analysis.hypotheses import sides
from orchestrator.analysis.paired import Method
from orchestrator.analysis.tally import Points, tally
from orchestrator.errors import BadInput
from orchestrator.report.comparison import comparison_blocks
from orchestrator.report.comparison_json import comparison_json
from orchestrator.report.conclusion import conclusion
from orchestrator.report.sheet import as_text
from orchestrator.study import Hypothesis
from tests.fakes.results import dataset, results


def text(comparison):
    return " ".join(as_text(comparison_blocks(comparison, [])).split())


def test_errors_and_bad_scores_flatter_no_one():
    data = dataset(
        results("a", "+ " + "E " * 9),
        results("b", "+ " * 8 + "- -"),
        results("c", "E " * 10),
        results("nan", "+ +", scores={"import": 1, "run": math.nan}),
        results("seven", "+ +", scores={"import": 7, "run": 1}),
    )
    comparison = compare(data, "context")
    document = json.loads(comparison_json(comparison, []), parse_constant=pytest.fail)
    groups = {group["name"]: group for group in document["groups"]}
    counts = {name: (g["planned"], g["scored"], g["errored"]) for name, g in groups.items()}
    assert counts == {
        "a": (10, 1, 9),
        "b": (10, 10, 0),
        "c": (10, 0, 10),
        "nan": (2, 0, 2),
        "seven": (2, 0, 2),
    }
    assert (document["groups"][0]["name"], groups["b"]["rank"], groups["a"]["rank"]) == ("b", 1, None)
    assert groups["a"]["interval"] == pytest.approx([0.025, 1])
    assert [groups["c"][key] for key in ("total", "pass_rate", "interval")] == [None, None, None]
    assert document["headline"] == "b passed 8 of 10 scored trials."
    assert "c no data" in text(comparison)
    assert "import was not scored: the scorer gave 7, on a scale of 0 to 1" in text(comparison)


def test_a_judges_error_keeps_the_pass_and_is_no_zero():
    good = results("a", "++", scores={"run": 1, "judge": 0.8})
    bad = good[1].model_copy(update={"scores": {"run": 1, "judge": 7}})
    [group] = compare(dataset([good[0], bad]), method=Method("total")).groups
    assert (group.tally.passed, group.tally.total, group.value) == (2, Points(1.8, 2), 0.9)


def test_each_task_weighs_the_same_however_many_repetitions_were_scored():
    [group] = compare(dataset(results("a", "+++ -EE"))).groups
    assert (group.tally.pass_rate, group.tally.points["run"]) == (0.5, Points(1, 2))


def test_a_pass_is_priced_from_a_cold_cache_without_errored_trials():
    rows = results("a", "+ - - +", cost_usd=0.1, cold_cost_usd=0.3, tokens=Tokens(input=10, cache_read=5))
    rows += results("a", "E", cost_usd=9.0, cold_cost_usd=9.0, tokens=Tokens(input=999))
    found = tally(rows, rows)
    assert (found.cost_per_pass.cold, found.cost_per_pass.billed) == pytest.approx((0.6, 0.2))
    assert found.all_tokens == 15


def test_unknown_cost_and_no_pass_give_no_price():
    for rows in (results("a", "+ -"), results("a", "- -", cost_usd=1.0)):
        found = tally(rows, rows)
        assert found.cost_per_pass.billed is None


def test_a_clear_gain_on_enough_tasks_names_the_winner():
    comparison = compare(
        dataset(results("none", "+ - - - " * 10), results("docs", "+ + + - " * 10)), "context"
    )
    [difference] = comparison.differences
    assert (difference.a, difference.verdict, difference.estimate) == ("docs", "better", 0.5)
    assert conclusion(comparison).headline == "Use docs: it is better than none."


def test_winning_all_of_five_tasks_names_no_winner():
    comparison = compare(dataset(results("none", "--- " * 5), results("docs", "+++ " * 5)))
    assert comparison.differences[0].tasks_needed == 6
    assert "Too few tasks to name a winner." in text(comparison)
    assert "even winning every one could be chance" in text(comparison)


def test_when_nothing_passes_the_verdict_turns_to_the_total_and_asks_for_no_more_tasks():
    worse = results("none", "- -", scores={"import": 0, "run": 0})
    [detail] = conclusion(compare(dataset(worse, results("docs", "- -")))).details
    assert "claude-code_docs leads with 2/4" in detail
    level = conclusion(compare(dataset(results("none", "- -"), results("docs", "- -"))))
    assert (level.headline, level.details) == (
        "No trial passed.",
        ["The pairs are level in total score too."],
    )


def test_a_verdict_that_holds_alone_can_be_lost_among_many_comparisons():
    two = [results("a", "+ " * 20), results("b", "+ " * 13 + "- " * 7)]
    more = [results(f"c{n}", "- " * 20) for n in range(6)]
    assert compare(dataset(*two)).differences[0].verdict == "better"
    assert compare(dataset(*two, *more)).differences[0].verdict == "too few tasks to tell"


def test_contexts_are_compared_under_the_same_assistant():
    data = dataset(
        results("a", "- " * 40, assistant="weak"),
        results("b", "- " * 40, assistant="weak"),
        results("a", "+ " * 40, assistant="strong"),
    )
    [difference] = compare(data, "context").differences
    assert (difference.estimate, difference.verdict) == (0, "equivalent")


def test_assistants_with_no_model_in_common_are_compared_with_a_warning():
    data = dataset(
        results("a", "+ +", assistant="x", model="m"), results("a", "- +", assistant="y", model="n")
    )
    comparison = compare(data, "assistant")
    assert comparison.differences[0].estimate == 0.5
    assert "x and y also differ in model" in text(comparison)


def test_totals_are_compared_on_the_metrics_that_both_sides_have():
    judged = results("a", "+ +", scores={"run": 1, "judge": 0})
    comparison = compare(dataset(judged, results("b", "+ +", scores={"run": 1})), method=Method("total"))
    assert comparison.differences[0].estimate == 0


@pytest.mark.parametrize(
    ("apart", "category"), [({"manual": True}, "manual"), ({"model": "stand-in"}, "stand-in")]
)
def test_manual_and_stand_in_trials_are_ranked_apart(apart, category):
    data = dataset(results("docs", "+ " * 9, assistant="other", **apart), results("docs", "- " * 9))
    comparison = compare(data, "context")
    assert [(g.name, comparison.rank(g)) for g in comparison.groups] == [
        ("docs", 1),
        (f"docs ({category})", 1),
    ]
    assert not comparison.differences
    assert "ranked apart" in text(comparison)


def test_each_class_of_library_gets_its_table():
    rows = results("docs", "+ + - -")
    rows = [r.model_copy(update={"library_class": "niche" if r.passed else "control"}) for r in rows]
    comparison = compare(dataset(rows), "context")
    assert {name: groups[0].value for name, groups in comparison.classes.items()} == {
        "control": 0,
        "niche": 1,
    }
    assert "Class: niche" in text(comparison)


def test_hypotheses_are_answered_first_and_the_rest_is_exploratory():
    stated = (
        Hypothesis(a="docs", b="none"),
        Hypothesis(a="docs", b="none", expect="equivalent", metric="import", margin=0.2),
        Hypothesis(a="claude-code_none", b="claude-code_docs", metric="total"),
        Hypothesis(a="docs", b="none", metric="judge"),
        Hypothesis(a="docs", b="left-out"),
    )
    comparison = compare(dataset(results("docs", "+ " * 30), results("none", "- " * 30), hypotheses=stated))
    findings = [answer.finding for answer in comparison.answers]
    assert findings == ["supported", "supported", "not supported", "undecided", "undecided"]
    assert text(comparison).startswith(
        "Stated hypotheses: 2 supported, 2 undecided, 1 not supported. Hypotheses"
    )
    assert "Ranking (exploratory)" in text(comparison)


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        ("vectorstor", "none", 'Did you mean "vectorstore"'),
        ("none", "none", "with itself"),
        ("none", "claude-code", 'the context "none" with the assistant "claude-code"'),
    ],
)
def test_a_hypothesis_that_cannot_be_answered_is_refused(a, b, message):
    with pytest.raises(BadInput, match=message):
        sides(Hypothesis(a=a, b=b), results("none", "+") + results("vectorstore", "+"))
