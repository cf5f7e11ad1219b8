import json
import shutil

import pytest
from PIL import Image

from orchestrator.cli.app import dispatch
from orchestrator.spend import STAND_IN_NOTICE
from orchestrator.store.records import ScreenedOut
from tests.staged import outcome, stage_run

CHARTS = ["aggregate_comparison.png", "component_grouped_bar_chart.png", "grouped_bar_chart.png"]
SCREENED = ScreenedOut(known=("agent",))


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    scores = {"import": 1, "run": 0, "judge": None, "deploy": 0.5}
    trials = [
        outcome("docs", "router", passed=False, scores=scores),
        outcome("none", "router", status="infra_error"),
    ]
    path = stage_run(tmp_path_factory.mktemp("report") / "first", trials, screened_out=SCREENED).path
    assert dispatch(["report", str(path)]) == 0
    return path


@pytest.fixture
def run(reported, tmp_path):
    return shutil.copytree(reported, tmp_path / "moved")


def test_the_csv_has_the_studys_header_and_no_zero_for_what_was_not_measured(reported):
    [table] = reported.glob("eval_results_*.csv")
    assert table.read_text().splitlines() == [
        "Experiment,Script,Success,Import Success,LLM Score,Deployment Score",
        "claude-code_docs,router.py,0,1,,0.5",
        "claude-code_none,router.py,,,,",
    ]


def test_every_output_of_a_stand_in_run_says_so(reported, capsys):
    for path in [*reported.glob("eval_report_*.txt"), reported / "summary.md", reported / "report.html"]:
        assert STAND_IN_NOTICE in path.read_text("utf-8")
    for name in CHARTS:
        with Image.open(reported / name) as chart:
            assert chart.text["Comment"] == STAND_IN_NOTICE
    for source in (reported, *reported.glob("*.csv")):
        assert dispatch(["compare", str(source), "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["notes"][:2] == [STAND_IN_NOTICE, SCREENED.sentence(1)]


def test_reporting_again_adds_no_csv_and_can_count_deployment(run, reported, capsys):
    assert dispatch(["report", "--run-folder", str(run), "--show-deployment"]) == 0
    assert capsys.readouterr().out == f"{run / 'report.html'}\n"
    assert len(list(run.glob("*.csv"))) == 1
    assert all((run / name).read_bytes() != (reported / name).read_bytes() for name in CHARTS)


def test_an_edited_csv_is_kept_and_gets_its_own_report(run):
    [table] = run.glob("*.csv")
    table.write_text(edited := table.read_text().replace("0,1,,0.5", "1,1,0.75,0.5"))
    assert dispatch(["report", str(run)]) == dispatch(["report", str(table)]) == 0
    assert table.read_text() == edited
    assert "3.25/3.5" in (run / table.stem / "summary.md").read_text("utf-8")
    assert "1.5/2.5" in (run / "summary.md").read_text("utf-8")


def test_a_folder_of_the_study_gets_its_charts_but_loses_no_file(reported, tmp_path, capsys):
    shutil.copy(next(reported.glob("*.csv")), tmp_path)
    (tmp_path / "summary.md").write_text("mine")
    assert dispatch(["report", "--run-folder", str(tmp_path)]) == 2
    assert "summary.md is not one of our reports" in capsys.readouterr().err
    (tmp_path / "summary.md").unlink()
    assert dispatch(["report", "--run-folder", str(tmp_path)]) == 0
    assert sorted(path.name for path in tmp_path.glob("*.png")) == CHARTS


def test_a_run_with_nothing_scored_or_a_damaged_transcript_is_still_reported(run):
    shutil.rmtree(run / "trials/claude-code_docs/router/1/scores")
    (run / "trials/claude-code_docs/router/1/transcript.jsonl").write_text("{\n")
    assert dispatch(["report", str(run)]) == 0
    page = (run / "report.html").read_text("utf-8")
    assert "Too little was scored for a ranking." in page and "The transcript is damaged" in page
