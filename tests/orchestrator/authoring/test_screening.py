"""`screen` when the set-up is at fault. test_author.py has the labels of a working one."""

import json
import re
import shutil

from tests.project import WRITES_THE_FILE


def test_an_assistant_that_cannot_start_labels_no_task(project):
    project.study("raise SystemExit('no settings file')", models=["stand-in"])
    said = project.cli("screen", "--study", "study.yaml", status=2).stderr
    assert "crashed on every task" in said and "no settings file" in said
    assert not (project.path / "suite/screening.json").exists()

    shutil.rmtree(project.path / re.search(r"delete (\S+),", said)[1])
    project.study(WRITES_THE_FILE, models=["stand-in"])
    found = json.loads(project.cli("screen", "--study", "study.yaml", "--json").stdout)
    assert {task["label"] for task in found["tasks"].values()} == {"known"}
