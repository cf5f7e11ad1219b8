import json

import pytest

from orchestrator.analysis.comparison import compare
from orchestrator.analysis.roles import roles_in
from orchestrator.report.comparison import comparison_blocks
from orchestrator.report.comparison_json import comparison_json
from orchestrator.report.sheet import as_text
from orchestrator.study import Study
from tests.fakes.results import dataset, results


def document(*groups):
    return json.loads(comparison_json(compare(dataset(*groups), "context"), []))


def priced(context, marks, cost):
    return results(context, marks, cost_usd=cost, cold_cost_usd=cost)


def test_docs_are_pooled_against_none_where_all_pairs_would_name_no_winner():
    marks = ["+", "+", "+", "+", "+", "-", "-", "-", "-", "-", "-", "-"]
    docs = [results(f"docs{n}", " ".join(marks[-n:] + marks[:-n])) for n in (1, 3, 5, 7)]
    found = document(results("none", "- " * 12), *docs)
    assert {each["verdict"] for each in found["differences"]} == {"too few tasks to tell"}
    assert found["answer"]["docs"]["verdict"] == "better"
    assert found["answer"]["docs"]["estimate"] == pytest.approx(5 / 12)
    assert found["headline"].startswith("Use docs1: docs help, and of the 4 contexts with docs that may be")


def test_the_cheapest_of_the_best_is_recommended_and_not_the_cheapest_of_all():
    answer = document(
        priced("full", "+ " * 20, 0.5),
        priced("search", "+ " * 19 + "-", 0.1),
        priced("none", "+ - - - - " * 4, 0.001),
    )["answer"]
    assert (answer["best"], answer["behind"], answer["recommended"]) == (
        ["full", "search"],
        ["none"],
        "search",
    )
    assert answer["clearly_cheapest"]
    assert answer["sentence"].endswith("that may be the best, it is the cheapest for a pass ($0.105).")


def test_a_lead_in_cost_that_comes_from_one_pass_could_be_chance():
    answer = document(priced("a", "+ " * 9 + "-", 0.1), priced("b", "+ " * 8 + "- -", 0.1))["answer"]
    assert (answer["cheapest"], answer["clearly_cheapest"], answer["recommended"]) == ("a", False, None)


def test_a_lead_in_cost_that_could_be_chance_is_not_in_the_headline():
    close = priced("a", "+ " * 19 + "-", 0.104), priced("b", "+ " * 18 + "- -", 0.098)
    assert "cheapest" not in document(*close)["headline"]
    found = document(*close, priced("none", "- " * 20, 0.1))
    assert (found["answer"]["cheapest"], found["answer"]["recommended"]) == ("b", "a")
    assert found["headline"].endswith("it has the highest pass rate.")


def test_the_source_is_not_counted_as_docs_and_has_its_own_question():
    found = document(results("none", "- " * 40), results("useless", "- " * 40), results("sitepkg", "+ " * 40))
    assert (found["answer"]["docs"]["estimate"], found["answer"]["source"]["verdict"]) == (0, "worse")
    asked = {each["asked"]: each["answer"] for each in found["answer"]["questions"]}
    assert asked["Do docs help?"].startswith("No")
    assert asked["Are docs better than reading the source?"].startswith("No, they are worse.")


def test_a_context_that_brings_the_source_is_in_no_pool_of_docs():
    both = {"name": "both", "kind": "combination", "of": [{"kind": "skill"}, {"kind": "sitepkg"}]}
    contexts = [
        "skill",
        both,
        {"name": "code", "kind": "sitepkg"},
        {"kind": "none", "library_installed": True},
    ]
    assert list(roles_in(Study(contexts=contexts)).values()) == [
        "docs",
        "docs and source",
        "source",
        "source",
    ]


@pytest.mark.parametrize("others", [[], [results("bad", "- " * 12)]], ids=["all tie", "one is behind"])
def test_where_none_ties_for_the_best_the_tasks_need_no_docs(others):
    found = document(results("docs", "+ " * 12), results("none", "+ " * 12), *others)
    assert (
        found["headline"]
        == "These tasks need no docs: none has a pass rate of 100%, and no context has more."
    )
    assert found["answer"]["recommended"] == "none"


def test_tasks_that_fail_with_and_without_docs_are_not_said_to_need_none():
    marks = "+ " * 3 + "- " * 57
    found = document(results("docs", marks), results("none", marks))
    assert found["headline"].startswith("The docs add nothing here: none has a pass rate of 5%")


def test_docs_are_not_recommended_for_a_lead_over_none_that_could_be_chance():
    found = document(
        results("docs", "+ " * 12), results("none", "+ " * 11 + "-"), results("some", "+ - - " * 4)
    )
    assert found["headline"].startswith("Docs are not shown to be needed")
    assert found["answer"]["recommended"] is None


def test_an_unknown_cost_is_marked_and_names_no_cheapest():
    rows = priced("a", "+ " * 4, 0.1)
    rows[0] = rows[0].model_copy(update={"cost_usd": None, "cold_cost_usd": None})
    groups = rows, priced("b", "+ " * 4, 0.2)
    assert document(*groups)["answer"]["cheapest"] is None
    text = as_text(comparison_blocks(compare(dataset(*groups)), []))
    assert "$0.100*" in text and "$0.200*" not in text and "cost over 3 of 4" in text


def test_a_judges_mean_over_failures_alone_is_not_shown():
    rows = results("a", "+ + -")
    rows = [r.model_copy(update={"scores": {**r.scores, "judge": None if r.passed else 0}}) for r in rows]
    assert "judge" not in document(rows)["groups"][0]["metrics"]
    rows[0] = rows[0].model_copy(update={"scores": {"run": 1, "judge": 1}})
    assert document(rows)["groups"][0]["partial"] == {"judge": {"known": 2, "of": 3}}


@pytest.mark.parametrize(("gains", "at_large"), [("+ " * 24 + "- " * 72, False), ("+ + + - " * 24, True)])
def test_a_gain_in_a_few_libraries_is_not_claimed_for_libraries_at_large(gains, at_large):
    groups = [
        [
            row.model_copy(update={"library": f"lib{number // 8}"})
            for number, row in enumerate(results(*given))
        ]
        for given in (("docs", gains), ("none", "- " * 96))
    ]
    answer = document(*groups)["answer"]
    assert answer["docs"]["verdict"] == "better"
    assert (
        (answer["docs_across_libraries"]["verdict"] == "better")
        == answer["best_across_libraries"]
        == at_large
    )
    assert "on these 12 libraries" in answer["questions"][-1]["answer"]


def test_tasks_that_tell_nothing_are_named():
    found = document(
        results("docs", "++ -- +- ++ ++"), results("none", "++ -- ++ +-"), results("more", "+ - + + +")
    )["task_review"]
    assert found == {"always_passed": ["t0"], "never_passed": ["t1"], "passed_without_docs": ["t2"]}
