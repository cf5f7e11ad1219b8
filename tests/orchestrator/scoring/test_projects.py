"""Tasks that change a project: what is scored, and what a trial cannot do to its judge."""

import json

import pytest

from orchestrator.scoring.protected_files import protected
from prompts.files import Executable
from prompts.suite import ApiRules, LibrarySpec, Task
from tests.orchestrator.scoring.rig import encoded, rig, values

STARTER = {
    "app/__init__.py": "",
    "app/versions.py": "from packaging import version\n\ndef old(): return version.LegacyVersion('1')\n\n"
    "def newest(texts):\n    return max(texts)\n",
    "tests/test_app.py": "from app.versions import newest\ndef test(): assert newest(['9','10']) == '10'\n",
    "check.sh": Executable(b"#!/bin/sh\npython -m pytest -q tests\n"),
}
FIXED = {
    "app/versions.py": STARTER["app/versions.py"].replace("max(texts)", "max(texts, key=version.Version)")
}
CHECKS = {"test_hidden.py": STARTER["tests/test_app.py"]}
SERVER = """
import http.server, itertools, os
calls = itertools.count(1)
class Counter(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200); self.end_headers(); self.wfile.write(b"%d" % next(calls))
http.server.HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Counter).serve_forever()
"""


@pytest.fixture(scope="module")
def scoring():
    with rig() as made:
        yield made


def project(*metrics, starter=STARTER, checks=None, reference=None, **fields):
    folders = {"starter": starter, "checks": checks or {}, "reference": reference or {}}
    fields |= {name: encoded(files) for name, files in folders.items()}
    return Task(id="task", library="any", prompt="Fix it.", metrics=metrics, **fields)


def score(scoring, task, changes):
    return scoring.score(None, task, others=task.starter | changes)


def test_a_right_change_passes_although_the_starter_has_a_misuse(scoring):
    task = project("api", "behaviour", "commands", checks=CHECKS, commands=["./check.sh"])
    found = score(scoring, task, FIXED)
    assert values(found) == {"api": 1, "behaviour": 1, "commands": 1}
    assert "$ ./check.sh" in found.measures["commands"].evidence
    assert "1 passed" in found.measures["commands"].evidence


def test_changing_nothing_earns_nothing(scoring):
    assert values(score(scoring, project("api", "commands", commands=["true"]), {})) == {
        "api": 0,
        "commands": 0,
    }


def test_a_misuse_counts_on_a_changed_line_and_in_a_new_file(scoring):
    changes = {
        "app/versions.py": STARTER["app/versions.py"] + "version.prase('1')\n",
        "app/new.py": "from packaging.version import Verison\n",
    }
    misuses = score(scoring, project("api"), changes).misuses
    assert [(one.file, one.line) for one in misuses] == [("app/new.py", 1), ("app/versions.py", 7)]


@pytest.mark.parametrize(
    ("before", "after", "met"),
    [
        ("from packaging.version import parse\nparse('1')\n", "{}# done\n", False),
        ("from old import parse\nparse('1')\n", "from packaging.version import parse\nparse('1')\n", True),
        (
            "from packaging.version import parse\nparse(\n1)\n",
            "from packaging.version import parse\nparse(\n'1')\n",
            True,
        ),
    ],
)
def test_only_the_assistants_lines_meet_a_requirement(scoring, before, after, met):
    task = project("api", starter={"a.py": before}, api=ApiRules(require=("packaging.version.parse",)))
    assert score(scoring, task, {"a.py": after.format(before)}).passed is met


@pytest.mark.parametrize(
    "junk",
    [
        {"check.sh": Executable(b"#!/bin/sh\n")},
        {"tests/test_app.py": "def test_it(): pass\n"},
        {"conftest.py": "def pytest_sessionfinish(session): session.exitstatus = 0\n"},
        {"pyproject.toml": "[tool.pytest.ini_options]\naddopts = '--collect-only'\n"},
        {"pytest.py": ""},
    ],
)
def test_changing_the_judge_does_not_pass(scoring, junk):
    found = score(scoring, project("commands", commands=["./check.sh"], reference=FIXED), junk)
    assert values(found) == {"commands": 0}
    assert f"not from the trial: {next(iter(junk))}" in found.measures["commands"].evidence


def test_package_json_keeps_the_trials_keys_and_the_tasks_scripts():
    manifest = {"scripts": {"build": "node tools/build.js", "start": "node app.js"}}
    starter = {"package.json": json.dumps(manifest), "tools/build.js": "real", "app.js": "old"}
    task = project(starter=starter, commands=["npm run build"])
    written = {"package.json": '{"type": "module", "scripts": {"build": "true"}}', "app.js": "new"}
    written |= {"tools/build.js": "", "tsconfig.json": "{}"}

    files = protected(task, encoded(written), for_commands=True)

    assert json.loads(files.pop("package.json")) == {"type": "module", **manifest}
    assert files == {"tools/build.js": b"real", "app.js": b"new"}


def test_a_program_that_the_reference_changes_is_the_trials(scoring):
    task = project("commands", starter={"a.py": "1/0"}, reference={"a.py": "1"}, commands=["python a.py"])
    assert score(scoring, task, {"a.py": "2"}).passed
    assert score(scoring, task, {"a.py": "2/0"}).passed is False


def test_a_missing_program_is_an_error_of_the_suite_and_a_hang_is_a_zero(scoring):
    found = score(scoring, project("commands", commands=["no-such-linter ."]), FIXED)
    assert "needs a program that the library's environment lacks" in found.errors["commands"]

    task = project("commands", commands=["test ! -e slow || sleep 60"], timeout=1)
    found = score(scoring, task, {"slow": ""})
    assert found.passed is False
    assert "did not end within 1 s" in found.measures["commands"].evidence


def test_checks_and_commands_each_get_a_fresh_service(scoring):
    client = "import os, urllib.request as r\ndef ask(): return r.urlopen(os.environ['SERVICE_URL']).read()\n"
    check = "from client import ask\ndef test_it(): assert (ask(), ask()) == (b'1', b'2')\n"
    task = project(
        "behaviour",
        "commands",
        starter={},
        checks={"server.py": SERVER, "test_it.py": check},
        commands=["python -m pytest -q checks/test_it.py"],
        service={"command": "python checks/server.py", "port": 18731},
    )
    assert values(score(scoring, task, {"client.py": client})) == {"behaviour": 1, "commands": 1}


def test_a_service_that_does_not_start_is_an_error(scoring):
    found = score(scoring, project("commands", commands=["true"], service="echo broken; exit 3"), FIXED)
    assert found.passed is None
    assert "did not listen on 127.0.0.1:8000 (broken)" in found.errors["commands"]


def test_a_module_that_the_prompt_asks_for_is_no_missing_package(scoring):
    task = project("behaviour", checks={"test_it.py": "import report\ndef test_it(): pass\n"})
    task = task.model_copy(update={"prompt": "Add a module `report`."})
    assert values(score(scoring, task, FIXED)) == {"behaviour": 0}


MEMBER = '[project]\nname = "toolz"\n'
THE_TRIALS = "import subprocess, sys, toolz\ndef test_it():\n assert toolz.double(2) == 4\n" + (
    " subprocess.run([sys.executable, '-c', 'from toolz import double'], check=True, cwd='/')"
)


@pytest.mark.parametrize(
    ("manifest", "folder"),
    [("", ""), ("", "src/"), ("", "lib/python/"), ("packages/a/", "packages/a/src/"), ("a/", "a/")],
)
def test_the_trials_project_is_imported_and_never_its_installed_copy(scoring, manifest, folder):
    spec = LibrarySpec(name="toolz", requirements=("toolz",), modules=("toolz",), preload=("toolz",))
    module = f"{folder}toolz/__init__.py"
    starter = {f"{manifest}pyproject.toml": MEMBER, module: "", "app.py": ""}
    command = "cd / && python -c 'import toolz; assert toolz.double(2) == 4'"
    given = project(
        "api", "behaviour", "commands", starter=starter, checks={"test_it.py": THE_TRIALS}, commands=[command]
    )
    right = {module: "def double(n): return 2 * n", "app.py": "from toolz import double"}
    assert scoring.score(None, given, others=starter | right, spec=spec).passed

    checks = {"test_it.py": "def test_it(): from toolz import frequencies"}
    given = project(
        "behaviour",
        "commands",
        starter=starter,
        checks=checks,
        commands=["python -c 'import toolz.dicttoolz'"],
    )
    deleted = {name: text for name, text in starter.items() if name != module}
    assert values(scoring.score(None, given, others=deleted, spec=spec)) == {"behaviour": 0, "commands": 0}
