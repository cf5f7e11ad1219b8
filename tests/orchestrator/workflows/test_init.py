"""`init` on a project that is not published."""

import json
import re
import subprocess

import pytest
import yaml
from uv import find_uv_bin

from assistants.transcript import Tokens
from orchestrator.gateway.wire.conversation import Reply, Text
from prompts.loader import load_suite
from tests.fakes import teapot
from tests.fakes.provider import fake_provider
from tests.project import Project


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    teapot.write_library(project)
    return project


def test_only_examples_that_run_become_tasks_and_nothing_is_overwritten(project):
    project.write("teapot/docs/p0.md", teapot.page("boil_water").replace("(2)", "()"))
    project.write(
        "teapot/docs/p1.md", teapot.page("grind_beans").replace("from teapot import grind_beans", "x = 1")
    )
    output = project.cli("init", "./teapot").stdout

    suite = load_suite(project.path / "suite")
    assert set(suite.tasks) == {name.replace("_", "-") for name in teapot.TOPICS} - {"boil-water"}
    task = suite.tasks["grind-beans"]
    assert "Crush roasted coffee into powder" in task.prompt
    assert "grind_beans" not in task.prompt
    assert task.generated.startswith("From the example at p1.md:6")
    assert task.api.require == ("teapot.grind_beans",)
    assert "favour" in output
    study = yaml.safe_load((project.path / "study.yaml").read_text())
    assert (study["docs"], study["reps"]) == ("./teapot/docs", 3)
    assert study["contexts"] == ["none", "sitepkg", "llms-txt", "skill", "hybrid"]
    project.write("study.yaml", "mine")
    assert "already exists" in project.cli("init", "./teapot", status=2).stderr
    assert (project.path / "study.yaml").read_text() == "mine"


def test_since_prefers_what_changed(project):
    teapot.write_library(project, list(teapot.TOPICS)[:-2], folder="old", version="1.0")
    subprocess.run(
        [find_uv_bin(), "build", "-q", "--wheel", "-o", "wheels", "old"], cwd=project.path, check=True
    )
    env = {"UV_FIND_LINKS": str(project.path / "wheels"), "ORCHESTRATE_CACHE": str(project.path / "cache")}
    output = project.cli("init", "./teapot", "--since", "1.0", "--max-tasks", "2", env=env).stdout
    assert set(load_suite(project.path / "suite").tasks) == {"melt-butter", "fold-napkins"}
    assert "2 of them are about API that has changed since 1.0" in output


def test_docs_with_no_example_are_named_and_nothing_is_written(project):
    project.write("prose/a.md", "# A\n\nOnly words.\n")
    assert "no example" in project.cli("init", "./teapot", "--docs", "prose", status=2).stderr
    assert not (project.path / "suite").exists()


def test_a_model_words_the_tasks_and_its_bad_replies_fall_back_to_prose(project):
    def respond(conversation):
        name = re.search(r"teapot\.(\w+)", conversation.turns[0].text)[1]
        good = {
            "goal": "Define `make(n)`, which prepares n portions and returns the result.",
            "solution": f"import teapot\n\ndef make(n):\n    return teapot.{name}(n)\n",
            "checks": "def test_it(solution):\n    assert solution.make(3) == 6\n",
        }
        bad = {
            "boil_water": "I would rather not.",
            "grind_beans": "{}",
            "steep_leaves": json.dumps(good | {"goal": "Call steep_leaves in `make(n)`."}),
            "froth_milk": json.dumps(good | {"checks": "def test_it():\n    assert True\n"}),
            "slice_lemon": json.dumps(good | {"checks": good["checks"].replace("6", "7")}),
            "stir_sugar": json.dumps(good | {"solution": "def ("}),
        }
        return Reply((Text(bad.get(name, json.dumps(good))),), tokens=Tokens(input=900, output=200))

    with fake_provider(respond, failures=["529"]) as provider:
        assert "--yes" in project.cli("init", "./teapot", env=provider.environment(), status=2).stderr
        assert (provider.served, (project.path / "suite").exists()) == ([], False)
        output = project.cli("init", "./teapot", "--yes", env=provider.environment())

    tasks = load_suite(project.path / "suite").tasks
    assert {name for name, task in tasks.items() if task.checks} == {
        n.replace("_", "-") for n in list(teapot.TOPICS)[6:]
    }
    assert "6 of them use the prose" in output.stdout
    assert "Spent: $0." in output.stderr
    assert "12 of 12 tasks are valid" in project.cli("validate", "suite").stdout
