"""Runs that releases stored. Each archive stays as it is for ever, and every later release must open it."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest

from orchestrator import open_run
from orchestrator.store.conditions import SCORING_RULES
from orchestrator.store.records import FORMAT_VERSION
from orchestrator.store.run_folder import RunFolder
from orchestrator.workflows.publish import publish
from tests.project import PLANTED

STORED = Path(__file__).parent / "stored"


def unpack(name, folder):
    with tarfile.open(STORED / f"{name}.tar.gz") as archive:
        archive.extractall(folder / "runs", filter="data")


def test_each_format_has_a_sample():
    assert all((STORED / f"format-{version + 1}.tar.gz").exists() for version in range(FORMAT_VERSION))


@pytest.mark.parametrize("name", ["format-1", "format-1-9b06227"])
def test_a_stored_run_opens_whole_and_is_a_baseline(name, project):
    unpack(name, project.path)
    run = open_run("latest", runs_dir=project.path / "runs")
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
    assert scoring_rules(project) == {1}

    project.write("docs/history.md", "# Heritage\n\nEdited.\n")
    checked = project.cli("check", "--baseline", "r", "--docs", "docs")
    assert "scored again" in checked.stderr and "moved by 0 points" in checked.stdout
    assert scoring_rules(project) == {SCORING_RULES}


def scoring_rules(project):
    run = RunFolder(project.path / "runs/r")
    return {run.scoring(trial.trial).conditions.rules for trial in run.plan}


@pytest.mark.parametrize(("name", "passes"), [("format-1-unfinished", 6), ("format-1-9b06227-unfinished", 4)])
def test_an_unfinished_run_of_a_release_resumes_and_is_a_baseline(name, passes, project):
    unpack(name, project.path)
    finished = {path: path.read_bytes() for path in project.path.glob("runs/r/trials/*/*/*/trial.json")}
    assert 0 < len(finished) < 6

    assert "agrees with git" in project.cli("resume", "r").stderr
    assert all(path.read_bytes() == content for path, content in finished.items())
    results = project.results().values()
    assert sum(result["passed"] for result in results) == passes
    assert scoring_rules(project) == {SCORING_RULES}
    checked = project.cli("check", "--baseline", "r", "--docs", "docs").stdout
    # The built skill lists the guides first now, so its trials cannot be reused.
    rebuilt = sum(result["context"] == "skill" for result in results)
    assert f"Ran {rebuilt} trials, and reused {len(results) - rebuilt}" in checked
    assert "moved by 0 points" in checked if rebuilt else checked.startswith("equivalent")


def test_a_released_site_keeps_its_run_and_its_figures(tmp_path):
    unpack("format-1-9b06227", tmp_path)
    shutil.copy(STORED / "site-format-1.json", tmp_path / "results.json")
    [stored] = json.loads((tmp_path / "results.json").read_bytes())["runs"]
    [carried] = publish([], tmp_path / "runs", tmp_path, with_transcripts=False)
    assert carried.model_dump(mode="json", exclude_unset=True) == stored
    assert "100% of 2 tasks" in (tmp_path / "badge.svg").read_text()
    [again] = publish(["r"], tmp_path / "runs", tmp_path, with_transcripts=False)
    assert [(s.identity, s.task_digests) for s in again.setups] == [
        (s.identity, s.task_digests) for s in carried.setups
    ]
