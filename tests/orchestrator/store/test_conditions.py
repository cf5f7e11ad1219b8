"""Trials and scores that were made under different conditions are never taken for alike."""

import json
import shutil

import pytest

from contexts.attachment import Attachment, HttpServer
from orchestrator.analysis.comparison import compare
from orchestrator.analysis.dataset import dataset_of
from orchestrator.analysis.pooling import pool
from orchestrator.store.conditions import ScoringConditions
from orchestrator.study import Study
from tests.project import WRITES_THE_FILE
from tests.staged import outcome, stage_run

RELEASED_DIGEST = "102184b2e0148bd78452c37dcd74aca62b83df4d8bc06d4525df16bb95cf5e4a"


def test_scores_under_other_checks_are_ranked_apart_until_they_are_made_equal(project):
    strict = "def test_it(solution):\n    assert solution.counts\n"
    project.write("suite/tasks/count/checks/test_count.py", strict)
    shutil.copytree(project.path / "suite", project.path / "laxer")
    project.write("laxer/tasks/count/checks/test_count.py", strict.replace("counts", "toolz"))
    project.study(WRITES_THE_FILE, tasks=["count"], contexts=["none", {"name": "x", "kind": "none"}], reps=4)
    project.run()
    project.cli("evaluate", "r", "--suite", "./laxer", "--experiment", "mine_x")

    found = json.loads(project.cli("compare", "r", "--json").stdout)
    assert [(g["name"], g["pass_rate"]) for g in found["groups"]] == [
        ("mine_none", 0),
        ("mine_x (other rules)", 1),
    ]
    assert found["differences"] == []
    [note] = [note for note in found["notes"] if "ranked apart" in note]
    assert "the checks of the task count" in note and "orchestrate evaluate" in note
    assert project.cli("check", "--baseline", "r").stdout.startswith("equivalent")
    other = project.cli("check", "--baseline", "r", "--suite", "./laxer").stdout
    assert "scored under other rules are left out" in other and not other.startswith(("better", "worse"))

    project.cli("evaluate", "r", "--suite", "./laxer")
    found = json.loads(project.cli("compare", "r", "--json").stdout)
    assert [(g["name"], g["pass_rate"]) for g in found["groups"]] == [("mine_none", 1), ("mine_x", 1)]


@pytest.mark.parametrize(
    ("setting", "named", "compared"),
    [
        ({"timeout": 5}, "the setting timeout", 1),
        ({"max_turns": 2}, "the setting max_turns", 1),
        ({"base_url": "http://localhost:1"}, "the setting base_url", 1),
        ({"limits": {"stand-in": {"window": 4096}}}, "the window or longest reply of stand-in", 1),
        ({"judge": "claude-haiku-4-5"}, "the judge", 0),
    ],
)
def test_runs_with_another_setting_are_kept_apart_and_it_is_named(tmp_path, setting, named, compared):
    studies = {"a": Study(), "b": Study(**setting)}
    runs = [stage_run(tmp_path / name, [outcome("none", "router")], study=s) for name, s in studies.items()]
    comparison = compare(pool([dataset_of(run) for run in runs]))
    assert (len(comparison.groups), len(comparison.differences)) == (2, compared)
    assert f"a and b are not pooled, because they differ in {named}." in comparison.data.notes


def test_a_new_field_leaves_an_attachments_digest_as_the_release_made_it():
    class Later(Attachment):
        added: int = 0

    fields = {"instruction": "Café", "share": 0.5, "servers": (HttpServer(name="a", url="http://h"),)}
    assert Later(**fields).digest == Attachment(**fields, notes=("any",)).digest == RELEASED_DIGEST
    assert Later(**fields, added=1).digest != Attachment(**fields).digest


def test_a_pair_that_was_partly_rescored_is_set_apart_whole(tmp_path):
    laxer = {"conditions": ScoringConditions(checks={"agent": "0" * 64})}
    trials = [outcome("a", "router"), outcome("a", "agent", passed=False), outcome("b", "router")]
    run = stage_run(tmp_path / "r", [*trials, outcome("b", "agent", scoring=laxer)])
    groups = compare(dataset_of(run)).groups
    assert [(g.name, g.tally.scored) for g in groups] == [
        ("claude-code_a", 2),
        ("claude-code_b (other rules)", 2),
    ]
