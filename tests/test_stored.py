"""Runs that releases stored. Each archive stays as it is for ever, and every later release must open it."""

import json
import tarfile
from pathlib import Path

import pytest

from orchestrator import open_run
from orchestrator.store.records import FORMAT_VERSION
from tests.project import PLANTED, Project


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_run_opens_whole(version, tmp_path):
    with tarfile.open(Path(__file__).parent / "stored" / f"format-{version}.tar.gz") as archive:
        archive.extractall(tmp_path / "runs", filter="data")
    project, run = Project(tmp_path), open_run("r", runs_dir=tmp_path / "runs")
    stored, trial = project.results(), "builtin_llms-txt/count/1"

    now = {result.trial: json.loads(result.model_dump_json(by_alias=True)) for result in run.results()}
    assert {name: {key: now[name][key] for key in line} for name, line in stored.items()} == stored
    assert PLANTED.encode() in run.files(trial)["count.py"]
    assert "fetch_docs" in project.cli("replay", "r", trial).stdout
    groups = json.loads(project.cli("compare", "r", "--json").stdout)["groups"]
    assert {group["name"]: group["pass_rate"] for group in groups} == {
        "builtin_llms-txt": 1,
        "builtin_none": 0,
    }
    assert "agrees with git" in project.cli("resume", "r").stderr


def test_an_unfinished_run_of_the_release_resumes_and_is_a_baseline(project):
    with tarfile.open(Path(__file__).parent / "stored" / "format-1-unfinished.tar.gz") as archive:
        archive.extractall(project.path / "runs", filter="data")
    finished = {path: path.read_bytes() for path in project.path.glob("runs/r/trials/*/*/*/trial.json")}
    assert 0 < len(finished) < 6

    assert "agrees with git" in project.cli("resume", "r").stderr
    assert all(path.read_bytes() == content for path, content in finished.items())
    assert [result["passed"] for result in project.results().values()] == [True] * 6
    assert "ranked apart" not in project.cli("compare", "r").stdout
    checked = project.cli("check", "--baseline", "r", "--docs", "docs").stdout
    assert checked.startswith("equivalent") and "Ran 0 trials, and reused 6" in checked
