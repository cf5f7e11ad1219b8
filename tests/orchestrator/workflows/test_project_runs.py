"""Project tasks through the command line: validate, run, score again, and score a folder."""

import shutil

import pytest

from orchestrator.engine.workspace import collect_workspace
from orchestrator.sandbox.files import write_files
from prompts.files import Executable, Link
from prompts.suite import MAX_FILES, Task
from tests.orchestrator.scoring.test_projects import SERVER

TASK = """
prompt: Make `total` in `lib.py` add up, remove old.py, and write the program `go`.
commands: [./check.sh]
service: {command: python checks/server.py, port: 18732}
"""
FIXED = "def total(numbers): return sum(numbers)\n"
AGENT = f"""
import os, urllib.request
assert os.access("check.sh", os.X_OK) and not os.path.exists("checks")
open("answer.txt", "wb").write(urllib.request.urlopen(os.environ["SERVICE_URL"]).read())
open("lib.py", "w").write({FIXED!r})
open("go", "w").write("#!/bin/sh\\n")
os.chmod("go", 0o755)
os.remove("old.py")
"""


@pytest.fixture
def project(project):
    shutil.rmtree(project.path / "suite/tasks")
    files = {
        "task.yaml": TASK.encode(),
        "checks/server.py": SERVER.encode(),
        "starter/lib.py": b"def total(numbers): return 0\n",
        "starter/old.py": b"",
        "starter/README": b"",
        "starter/check.sh": Executable(
            b"#!/bin/sh\ntest ! -e old.py && ./go && python -c 'import lib; assert lib.total([1, 2]) == 3'\n"
        ),
    }
    write_files(project.path / "suite/tasks/fix", files)
    return project


def test_a_trial_commits_its_changes_and_is_scored_on_the_whole_tree_also_after_a_move(project):
    project.study(AGENT)
    project.run()

    [result] = project.results().values()
    assert (result["scores"], result["deleted"]) == ({"api": 1, "commands": 1}, ["old.py"])
    listed = project.git("ls-tree", f"main:experiments/{result['trial']}").decode().splitlines()
    modes = {line.split()[-1]: line.split()[0] for line in listed}
    assert modes == {"answer.txt": "100644", "go": "100755", "lib.py": "100644"}
    assert project.written(result["trial"], "answer.txt") == b"1"

    shutil.rmtree(project.path / "suite")
    (project.path / "runs/r").rename(project.path / "runs/moved")
    project.cli("evaluate", "moved", "--run-name", "again")
    assert project.results("again")[result["trial"]]["passed"]


def test_a_folder_is_laid_over_the_starter_unless_it_is_a_whole_copy(project):
    changes = {"lib.py": FIXED.encode(), "go": Executable(b"#!/bin/sh\n")}
    write_files(project.path / "made/a_changes/fix", changes)
    shutil.copytree(project.path / "suite/tasks/fix/starter", project.path / "made/a_copy/fix")
    (project.path / "made/a_copy/fix/old.py").unlink()
    write_files(project.path / "made/a_copy/fix", changes)

    project.cli("evaluate", "made", "--suite", "./suite", "--run-name", "r")

    found = {result["pair"]: (result["passed"], result["deleted"]) for result in project.results().values()}
    assert found == {"a_changes": (False, []), "a_copy": (True, ["old.py"])}


def test_validate_names_a_starter_that_passes_and_a_missing_reference(project):
    project.write("suite/tasks/fix/task.yaml", "prompt: Tidy up.\ncommands: [python lib.py]\n")
    said = project.cli("validate", "suite", status=1).stdout
    assert "the untouched starter passes" in said
    assert "there is no reference/" in said


def test_a_context_without_tools_is_refused_for_a_project(project):
    project.study(AGENT, contexts=[{"name": "bare", "kind": "none", "tools": "none"}])
    assert "the task fix changes a project" in project.run(status=2).stderr


def test_a_large_starter_and_build_output_crowd_nothing_out(tmp_path):
    starter = {f"f{number}": b"" for number in range(MAX_FILES + 1)}
    starter |= {".gitignore": b"dist/\n!\n", "dist/kept": b"", "link": Link(b"f1"), ".gitmodules": b""}
    write_files(tmp_path, starter | {"a/b/new.py": b"1", "dist/kept": b"2", "dist/built.js": b""})
    write_files(tmp_path, {"node_modules/x/index.js": b""})

    found = collect_workspace(tmp_path, Task(id="t", library="l", prompt="p", starter=starter))

    assert (found.files, found.deleted) == ({"a/b/new.py": b"1", "dist/kept": b"2"}, [])
    assert [reason.partition(":")[0] for reason in found.left_out] == ["node_modules", "dist/built.js"]
