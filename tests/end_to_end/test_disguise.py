import json
import shutil

import pytest

REFERENCE = (
    "from toolz import sliding_window\n\n\ndef pairs(items):\n    return list(sliding_window(2, items))\n"
)
CHECK = "def test_pairs(solution):\n    assert solution.pairs('abc') == [('a', 'b'), ('b', 'c')]\n"
# With no docs it writes the solution that it remembers. With docs it copies their example.
ASSISTANT = f"""
import glob, re
pages = "".join(open(path).read() for path in glob.glob("*-docs/**/*.md", recursive=True))
code = {REFERENCE!r}
if example := re.search(r"(from \\w+ import (\\w+))\\n\\nprint\\(list", pages):
    code = f"{{example[1]}}\\ndef pairs(items):\\n    return list({{example[2]}}(2, items))\\n"
open("pairs.py", "w").write(code)
open("seen.txt", "w").write(pages)
"""


@pytest.fixture
def study(project, confined):
    task = (
        "file: pairs.py\nprompt: With toolz, write `pairs(items)`.\napi: {require: [toolz.sliding_window]}\n"
    )
    project.write("suite/tasks/pairs/task.yaml", task)
    project.write("suite/tasks/pairs/reference/pairs.py", REFERENCE)
    project.write("suite/tasks/pairs/checks/test_pairs.py", CHECK)
    project.write(
        "suite/suite.yaml",
        "libraries:\n  tools: {name: toolz, requirements: [toolz==1.0.0], modules: [toolz]}\n",
    )
    project.study(ASSISTANT, contexts=["none", "agents-md"])
    return project


def test_only_the_docs_can_teach_a_disguised_library(study):
    said = study.run("--disguise", "--task", "pairs").stderr
    assert "toolz is disguised as" in said
    passed = {trial: result["passed"] for trial, result in study.results().items()}
    assert passed == {"mine_none/pairs/1": False, "mine_agents-md/pairs/1": True}
    seen = study.written("mine_agents-md/pairs/1", "seen.txt").decode()
    assert "sliding window" in seen and "toolz" not in seen and "sliding_window" not in seen

    run = study.path / "runs/r"
    renaming = json.loads((run / "inputs/suite/disguise/tools.json").read_bytes())
    page = (run / "report.html").read_text()
    assert "from toolz import sliding_window" in page and "The library was disguised" in page
    assert renaming["modules"]["toolz"] not in page and renaming["unique"]["sliding_window"] not in page

    # The run holds all that scoring needs, wherever it is moved.
    shutil.move(run, study.path / "moved")
    elsewhere = {"ORCHESTRATE_CACHE": str(study.path / "cache")}
    study.cli("evaluate", "moved", env=elsewhere)
    study.cli("resume", "moved", env=elsewhere)
    results = map(json.loads, (study.path / "moved/results.jsonl").read_text().splitlines())
    assert {result["trial"]: result["passed"] for result in results} == passed


def test_a_disguise_that_is_not_proved_stops_the_run(study):
    assert "count has no reference/" in study.run("--disguise", status=2).stderr
    study.write("suite/tasks/pairs/reference/pairs.py", REFERENCE.replace("(2,", "(3,"))
    assert "fails, also with no disguise" in study.run("--disguise", "--task", "pairs", status=2).stderr
    assert not (study.path / "runs/r").exists()
