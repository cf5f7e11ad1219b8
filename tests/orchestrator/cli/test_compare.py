import json
import shutil
from datetime import UTC, datetime

import pytest

from orchestrator.cli.app import dispatch
from tests.staged import outcome, stage_run


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stage(tmp_path, name, passed=True, tasks=("router", "agent"), model="real", **more):
    trials = [outcome("docs", task, passed=passed, model=model, started=datetime.now(UTC)) for task in tasks]
    return stage_run(tmp_path / "runs" / name, trials, **more)


def compared(capsys, *words):
    assert dispatch(["compare", *words, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_like_runs_are_pooled_and_a_copy_counts_once(tmp_path, capsys):
    shutil.copytree(stage(tmp_path, "first").path, tmp_path / "copy")
    stage(tmp_path, "second", passed=False)
    [group] = compared(capsys, "first", "second", "runs/first", "copy", "--by", "context")["groups"]
    assert [group[key] for key in ("name", "scored", "pass_rate", "total")] == ["docs", 4, 0.5, 3]


@pytest.mark.parametrize(
    ("other", "reason", "tasks"),
    [
        ({"version": "2.0"}, "the version of langgraph", [2]),
        ({"tasks": ("router",)}, "tasks", [1]),
        ({"model": "newer"}, "the model of claude-code_docs", [2]),
        ({"model": "stand-in"}, "kind of model", []),
    ],
)
def test_unlike_runs_are_kept_apart_and_the_reason_is_given(tmp_path, capsys, other, reason, tasks):
    stage(tmp_path, "old")
    stage(tmp_path, "new", passed=False, **other)
    found = compared(capsys, "old", "new")
    assert [(g["name"].split()[2], g["pass_rate"]) for g in found["groups"]] == [("old", 1), ("new", 0)]
    assert f"old and new are not pooled, because they differ in {reason}" in " ".join(found["notes"])
    assert [difference["tasks"] for difference in found["differences"]] == tasks


def test_the_bootstrap_is_an_option_and_is_named(tmp_path, capsys):
    rows = "".join(f"a_b,t{n}.py,{n % 2},1\n" for n in range(10))
    (tmp_path / "study.csv").write_text("Experiment,Script,Success,Import Success\n" + rows)
    found = compared(capsys, "study.csv", "--bootstrap", "--seed", "3")
    assert found["groups"][0]["interval"] == [0.2, 0.8]
    assert "with seed 3" in found["notes"][0]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["frist"], 'Did you mean "first"?'),
        (["gone.csv"], "cannot read gone.csv"),
        (["first", "--margin", "10"], "For 10 points, give 0.1."),
        (["first", "--metric", "judge"], "no trial has a score for judge"),
    ],
)
def test_bad_input_names_the_cause(tmp_path, capsys, words, message):
    stage(tmp_path, "first")
    assert dispatch(["compare", *words]) == 2
    assert message in capsys.readouterr().err
