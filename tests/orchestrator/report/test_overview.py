"""Names, ties, charts and the notice of an unfinished run."""

import shutil

import pytest

from orchestrator.analysis.comparison import compare
from orchestrator.analysis.dataset import dataset_of
from orchestrator.report.charts import drawings
from orchestrator.report.files import report_files
from orchestrator.report.names import PairNames
from orchestrator.report.page.outcomes import outcome as outcome_of
from orchestrator.report.page.overview import cards, tiers
from orchestrator.report.page.scatter import scatter
from orchestrator.store.records import Measure
from orchestrator.study import Study
from tests.fakes.results import dataset, results
from tests.staged import outcome, stage_run


def test_no_two_pairs_share_a_name_and_ids_of_trials_stay():
    plan = [
        *results("none", "+"),
        *results("baseline", "+"),
        *results("skill", "+", assistant="builtin", model="a", pair="builtin_skill_a"),
        *results("skill", "+", assistant="builtin", model="b", pair="builtin_skill_b"),
    ]
    assert PairNames(plan)(
        "builtin_skill_a beats builtin_skill_b and claude-code_none. See builtin_skill_a/t/1"
    ) == (
        "The built-in assistant (a) with a skill beats the built-in assistant (b) with a skill and "
        "Claude Code with no docs [claude-code_none]. See builtin_skill_a/t/1"
    )


def test_pairs_that_cannot_be_told_apart_share_a_place():
    passes = {"a": 20, "b": 19, "c": 2, "d": 1}
    comparison = compare(dataset(*(results(name, "+ " * n + "- " * (20 - n)) for name, n in passes.items())))
    assert [(tier.title[:16], [group.name[-1] for group in tier.groups]) for tier in tiers(comparison)] == [
        ("Tied for place 1", ["a", "b"]),
        ("Tied for place 3", ["c", "d"]),
    ]


def test_too_few_tasks_give_no_winner_and_no_verdict_on_docs():
    docs, pick, cost = cards(compare(dataset(results("skill", "+ +"), results("none", "+ -"))), None)
    assert (docs.answer, pick.answer, cost.answer) == ("Cannot tell: +50 points", "2 are tied", "Not known")


def test_a_stand_in_run_costs_nothing_and_an_unpriced_one_is_not_called_free(tmp_path):
    for model, cost in (("stand-in", "$0"), ("unpriced", "Not known")):
        run = stage_run(tmp_path / model, [outcome("none", "router", model=model)])
        assert cards(compare(dataset_of(run)), run)[-1].answer == cost


def test_the_plot_marks_the_pairs_that_nothing_beats():
    costs = {"best": ("+ +", 1.0), "wasteful": ("+ -", 3.0), "cheap": ("- -", 0.1)}
    plot = scatter(compare(dataset(*(results(n, marks, cold_cost_usd=c) for n, (marks, c) in costs.items()))))
    dots = sorted(plot.dots, key=lambda dot: dot.x)
    assert [(dot.name.removeprefix("claude-code_"), dot.y, dot.efficient) for dot in dots] == [
        ("cheap", 0, True),
        ("best", 1, True),
        ("wasteful", 0.5, False),
    ]
    assert dots[0].x > 0 and dots[-1].x < 1


@pytest.mark.parametrize(
    ("more", "title", "label"),
    [({"behaviour": 0}, "Pass rate by pair", "25%"), ({"deploy": 0, "api": 1}, "Total score by pair", "8/8")],
)
def test_the_charts_show_what_the_suite_measures(more, title, label):
    trials = results("llms-txt", "+ - - -", scores={"import": 1, "run": 1, **more})
    (_, figure), *_ = drawings(compare(dataset(trials)), show_deployment=False)
    [axes] = figure.axes
    assert (figure.texts[0].get_text(), axes.texts[0].get_text()) == (title, label)
    assert axes.get_yticklabels()[0].get_text() == "Claude Code with llms.txt"


def summary_of(run):
    return next(report_files(compare(dataset_of(run)), [], run, False))[1].decode().replace("\\", "")


@pytest.mark.parametrize(("budget", "why"), [(1, "budget is spent"), (9, "interrupted, or is still going")])
def test_the_summary_of_an_unfinished_run_opens_with_why_and_what_it_spent(tmp_path, budget, why):
    trials = [outcome("none", task, cost_usd=0.9, model="m") for task in ("router", "agent")]
    run = stage_run(tmp_path / "run", trials, study=Study(budget=budget))
    assert "Unfinished" not in summary_of(run)
    shutil.rmtree(run.trial_path("claude-code_none/agent/1"))
    top = summary_of(run).splitlines()[2]
    assert top.startswith("> Unfinished. No result for 1 of 2 trials (1 not run).")
    assert f"{why}. It has spent $0.900." in top and top.endswith("--budget USD") == (budget == 1)


def test_a_score_that_the_budget_refused_is_no_error_of_ours(tmp_path):
    scores = {"run": Measure(error="the budget is spent")}
    run = stage_run(tmp_path / "run", [outcome("none", "router", passed=None, scores=scores)])
    summary = summary_of(run)
    assert "(1 not scored). The run's budget is spent." in summary and "ours" not in summary
    assert outcome_of(run.results()[0]) == "unscored"
