import json
import shutil
import tarfile
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import sync_playwright

from assistants.transcript import Message, Tokens, Usage
from orchestrator.analysis.comparison import compare
from orchestrator.analysis.dataset import dataset_of
from orchestrator.analysis.intervals import rate_interval
from orchestrator.errors import BadInput
from orchestrator.report.site.entries import why_partial
from orchestrator.report.site.history import Series, history
from orchestrator.report.site.leaderboard import leaderboard
from orchestrator.report.site.trend import trend
from orchestrator.store.records import Measure
from orchestrator.store.run_folder import RunFolder
from orchestrator.study import Study
from orchestrator.workflows.publish import publish
from tests.fakes.browser import launch, serious_violations
from tests.project import Project
from tests.staged import outcome, stage_run

TASKS = [f"task-{number}" for number in range(8)]
EASY = [f"easy-{number}" for number in range(6)]
HOSTILE = "<img src=x onerror=alert(1)>"
USAGE = Usage(model="claude-sonnet-5", tokens=Tokens(input=1), cost_usd=0)


def stage(
    project, month, passing, *, tasks=TASKS, model="claude-sonnet-5", version="1.0.0", disguise=False, **about
):
    """With llms.txt the first `passing` tasks pass, and the easy ones. With no docs only the easy ones do."""
    outcomes = [
        outcome(
            context,
            task,
            model=model,
            library="toolz",
            passed=task in EASY or (context == "llms-txt" and task in TASKS[:passing]),
            cost_usd=0.01 * month,
            cold_cost_usd=0.1 * month,
            scores={"import": 1, "behaviour": Measure(value=0, evidence="assert SECRET_CHECK")},
            events=[Message(role="assistant", text=f"SAID_IN_A_TRIAL {HOSTILE}"), USAGE],
        )
        for task in tasks
        for context in ("none", "llms-txt")
    ]
    contexts = ["none", {"name": "llms-txt", "index": str(project.path / "llms.txt")}]
    return stage_run(
        project.path / f"runs/month-{month}",
        outcomes,
        suite=project.path / "suite",
        study=Study(contexts=contexts, base_url="http://private.example:8080", disguise=disguise),
        version=version,
        created=datetime(2027, month, 1, tzinfo=UTC),
        **about,
    )


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Five runs: one of the released format, and then four in which the true rate goes 4, 6, 3, 7 of 8."""
    project = Project.make(tmp_path_factory.mktemp("publish"))
    for task in (*TASKS, *EASY):
        project.write(f"suite/tasks/{task}/task.yaml", "file: a.py\nprompt: Do it.\n")
        project.write(f"suite/tasks/{task}/checks/test_a.py", "def test(): assert SECRET_CHECK\n")
        project.write(f"suite/tasks/{task}/reference/a.py", "SECRET_REFERENCE = 1\n")
    with tarfile.open(Path(__file__).parents[2] / "stored/format-1.tar.gz") as archive:
        archive.extractall(project.path / "runs", filter="data")
    stage(project, 1, 4)
    stage(project, 2, 6, version="1.1.0")
    stage(project, 3, 3, version="1.1.0", tasks=[*TASKS, *EASY])
    stage(project, 4, 7, version="1.1.0", tasks=[*TASKS, *EASY], model="claude-opus-5")
    return project


def published(project, out, *more, with_transcripts=False):
    names = [*more] or ["r", "month-4", "month-1", "month-2", "month-3"]
    return publish(names, project.path / "runs", out, with_transcripts=with_transcripts)


def everything(site):
    return "\n".join(file.read_text() for file in site.rglob("*") if file.is_file())


def test_the_history_shows_the_true_trend_and_marks_what_changed(project, tmp_path):
    series = {one.name: one.points for one in history(published(project, tmp_path))}
    points = series["Claude Code (claude-sonnet-5) with llms.txt"]
    assert [point.pass_rate * 8 for point in points] == [4, 6, 3]
    [other_model] = series["Claude Code (claude-opus-5) with llms.txt"]
    assert other_model.step is None
    assert points[2].entry.setup.pass_rate == 9 / 14  # the easy tasks would have hidden most of the fall
    assert [point.changes for point in points] == [
        [],
        ["toolz 1.0.0 → 1.1.0"],
        ["6 tasks added"],
    ]
    assert (points[2].step.began_to_fail, points[1].step.began_to_pass) == (TASKS[3:6], TASKS[4:6])
    assert [point.cost.billed for point in points] == pytest.approx([0.01, 0.02, 0.03])
    assert len(series["The built-in assistant (stand-in) with llms.txt"]) == 1
    page = BeautifulSoup((tmp_path / "history.html").read_text(), "html.parser")
    assert len(page.select_one("svg").select(".mark")) == 2 and "6 tasks added" in page.text


def test_the_leaderboard_ranks_only_what_is_comparable(project, tmp_path):
    board = leaderboard(published(project, tmp_path))
    standing = [(entry.setup.model[7:], entry.setup.context, best) for entry, best in board.ranked]
    assert standing[:2] == [("opus-5", "llms-txt", True), ("sonnet-5", "llms-txt", True)]
    assert [best for *_, best in standing[2:]] == [False, False]
    assert {reason for _, reason in board.unranked} == {"the stand-in, not a real model"}
    assert all("Stand-in, not a real model" in page.read_text() for page in tmp_path.glob("*.html"))
    assert "93% of 14 tasks" in (tmp_path / "badge.svg").read_text()

    published(project, tmp_path / "other", "r")
    assert "stand-in, not a real model" in (tmp_path / "other/badge.svg").read_text()


def test_an_edited_task_is_no_longer_compared(project, tmp_path):
    other = Project(shutil.copytree(project.path, tmp_path / "copy"))
    other.write("suite/tasks/task-0/checks/test_a.py", "def test(): pass\n")
    stage(other, 5, 4)
    runs = published(other, tmp_path / "site", "month-1", "month-5")
    last = history(runs)[0].points[-1]
    assert (last.changes, last.tasks, last.step.difference.tasks) == (["1 task changed"], 8, 7)
    assert [(point.stretch, point.pass_rate) for point in history(runs)[0].points] == [(0, 0.5), (1, 0.5)]


@pytest.fixture
def other(project, tmp_path):
    return Project(shutil.copytree(project.path / "suite", tmp_path / "suite").parent)


def test_both_costs_are_labelled_and_the_reports_leads(project, tmp_path):
    published(project, tmp_path, "month-1")
    assert (
        compare(dataset_of(RunFolder(project.path / "runs/month-1"))).groups[0].tally.cost_per_pass.cold
        == 0.2
    )
    cell = BeautifulSoup((tmp_path / "index.html").read_text(), "html.parser").find(
        attrs={"data-name": "Cost of a pass"}
    )
    assert " ".join(cell.text.split()) == "$0.200 cold cache $0.020 as billed"


@pytest.mark.parametrize("why", ["the run is unfinished", "the run took only some of the tasks"])
def test_a_part_of_a_run_replaces_no_whole_one(other, why):
    stage(other, 1, 4)
    part = stage(other, 2, 8, tasks=TASKS if "unfinished" in why else TASKS[:2])
    if "unfinished" in why:
        shutil.rmtree(part.path / "trials/claude-code_llms-txt/task-7")
    site = other.path / "site"
    before = published(other, site, "month-1")
    after = published(other, site, "month-2")
    assert (len(after), why_partial(after[1], after)) == (2, why)
    assert (leaderboard(after), history(after)) == (leaderboard(before), history(before))
    assert "50% of 8 tasks" in (site / "badge.svg").read_text()


def test_another_endpoint_or_command_is_another_line_and_a_check_is_left_out(other):
    stage(other, 1, 4, endpoints={"claude-code_llms-txt": ""})
    stage(other, 2, 8, endpoints={"claude-code_llms-txt": "ab12cd"})
    stage(other, 3, 0, purpose="check")
    first, second = published(other, other.path / "site", "month-1", "month-2", "month-3")
    assert [run.settings["model endpoint"] for run in (first, second)] == ["the provider's", "the user's own"]
    command = first.setups[0].model_copy(update={"command_digest": "cd34ef"})
    lines = history([first, second, second.model_copy(update={"setups": (command,)})])
    assert [(one.name, len(one.points)) for one in lines if "llms.txt" in one.name] == [
        (f"Claude Code (claude-sonnet-5{more}) with llms.txt", 1)
        for more in ("", ", command cd34", ", endpoint ab12")
    ]


def test_the_history_allows_for_stopping_and_keeps_scoring_rules_apart(project, tmp_path):
    first, second = published(project, tmp_path, "month-1", "month-2")

    def last_point(**changes):
        changed = second.model_copy(update={"setups": (second.setups[0].model_copy(update=changes),)})
        return history([first, changed])[0].points[-1]

    whole, stopped = last_point(), last_point(level=0.005)
    assert stopped.interval == pytest.approx(rate_interval([[1]] * 6 + [[0]] * 2, 0.005))
    assert stopped.step.difference.interval[0] < whole.step.difference.interval[0]
    assert last_point(scoring_rules=99).step is None


def test_marks_of_close_runs_do_not_overprint(project, tmp_path):
    [series, *_] = history(published(project, tmp_path, "month-1", "month-2"))
    marks = trend(Series("", [series.points[0], *[series.points[1]] * 30]), of_cost=False).marks
    labelled = [x for x, number in marks if number]
    assert len({x for x, _ in marks}) == 30 and min(b - a for a, b in pairwise(labelled)) >= 26


def test_a_disguise_is_labelled_and_a_models_path_is_not_shown(other, tmp_path):
    stage(other, 6, 4, model="openai:/home/me/My Models/q.gguf", disguise=True)
    published(other, tmp_path / "site", "month-6")
    assert all("disguised" in (tmp_path / "site" / name).read_text() for name in ("index.html", "badge.svg"))
    assert "openai:q.gguf" in (text := everything(tmp_path / "site")) and "Models" not in text


def test_the_pages_are_accessible_at_phone_width(project, tmp_path):
    if not (program := shutil.which("chromium")):
        pytest.skip("Chromium is not on PATH")
    published(project, tmp_path)
    with sync_playwright() as playwright:
        page = launch(playwright, program).new_page(viewport={"width": 390, "height": 800})
        for name, scheme in (("index", "light"), ("history", "dark"), ("method", "dark")):
            page.emulate_media(color_scheme=scheme)
            page.goto((tmp_path / f"{name}.html").as_uri())
            assert serious_violations(page) == []
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
            cells = "[...document.querySelectorAll('.cards td')]"
            assert page.evaluate(f"{cells}.every(cell => cell.getBoundingClientRect().right <= 390)")


def test_nothing_private_is_published(project, tmp_path):
    published(project, tmp_path, with_transcripts=True)
    assert "SAID_IN_A_TRIAL &lt;img" in (text := everything(tmp_path))
    assert not [word for word in ("SECRET_", HOSTILE) if word in text]
    assert "other event" not in text  # a count of tokens is nothing to show
    published(project, tmp_path, str(tmp_path / "results.json"), with_transcripts=True)
    assert everything(tmp_path).count("SAID_IN_A_TRIAL") == text.count("SAID_IN_A_TRIAL")
    published(project, tmp_path)
    private = "SECRET_", "SAID_IN_A_TRIAL", "private.example", str(project.path), "/project/", "Do it."
    assert [word for word in private if word in everything(tmp_path)] == []


def test_a_site_is_carried_on_from_its_data_and_a_copied_run_counts_once(project, tmp_path):
    published(project, tmp_path / "whole")
    published(project, tmp_path / "site", "r", "month-1", "month-2", "month-3")
    (tmp_path / "site/CNAME").write_text("example.org")
    copy = shutil.copytree(project.path / "runs/month-3", tmp_path / "renamed")
    project.cli("publish", "month-4", copy, "--out", tmp_path / "site")
    assert len(json.loads((tmp_path / "site/results.json").read_bytes())["runs"]) == 5
    for name in ("index.html", "history.html", "method.html", "results.csv"):
        assert (tmp_path / "site" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
    assert (tmp_path / "site/CNAME").exists()


def test_the_users_own_files_are_not_overwritten_or_misread(project, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(BadInput, match="is not from an earlier"):
        published(project, tmp_path)
    with pytest.raises(BadInput, match=r"is not the results\.json"):
        published(project, tmp_path / "site", str(tmp_path / "index.html"))
    assert everything(tmp_path) == "mine"
