"""`init` with an assistant, and `screen`."""

import json
import re
import shlex
import shutil
import signal
import threading
from pathlib import Path

import yaml

from assistants.transcript import Tokens
from orchestrator.gateway.wire.conversation import Reply, Text, ToolUse
from prompts.loader import load_suite
from tests.fakes import teapot
from tests.fakes.provider import fake_provider
from tests.project import Project

NAMES = ["boil_water", "grind_beans", "steep_leaves"]
GUESS = "def go(amount):\n    return amount + amount\n"


def solution(name):
    return f"import teapot\n\ndef go(amount):\n    return teapot.{name}(amount)\n"


def task(name, check="solution.go(3) == 6"):
    about = {"prompt": f"{teapot.TOPICS[name]}, in `go(amount)`.", "file": "solution.py", "metrics": ["api"]}
    about |= {"pages": [f"p{NAMES.index(name)}.md"], "api": {"require": [f"teapot.{name}"]}}
    files = {
        "task.yaml": yaml.safe_dump(about),
        "reference/solution.py": solution(name),
        "wrong/by-hand/solution.py": GUESS,
        "checks/test_it.py": f"import solution\n\ndef test_it():\n    assert {check}\n",
    }
    return {f"tasks/{name.replace('_', '-')}/{path}": text for path, text in files.items()}


def test_claude_code_writes_repairs_and_drops_tasks_and_an_interruption_loses_none(tmp_path):
    project, briefs, repairing, stopped = Project(tmp_path), [], threading.Event(), threading.Event()
    teapot.write_library(project, NAMES)
    first = (
        task("boil_water")
        | task("grind_beans", "solution.go(3) == 7")
        | task("steep_leaves", "solution.go(3)")
    )

    def respond(conversation):
        prompt, files = "\n".join(turn.text for turn in conversation.turns), {}
        if any(turn.role == "assistant" for turn in conversation.turns) or not conversation.tools:
            return Reply((Text("Done."),), tokens=Tokens(input=12_000, output=20))
        if "Write 3 tasks" in prompt:
            files = first
        elif "failed their proof" in prompt:
            repairing.set()
            stopped.wait(60)
            files = task("grind_beans")
        else:
            known = "boil_water" if "Heat the water" in prompt else None
            name = known or next(iter(re.findall(r"call `(\w+)` once", prompt)), None)
            files = {"solution.py": solution(name) if name else GUESS}
        briefs.append(prompt)
        command = " && ".join(
            f"mkdir -p $(dirname {path}) && printf %s {shlex.quote(text)} > {path}"
            for path, text in files.items()
        )
        return Reply(
            (ToolUse("a", "Bash", {"command": command}),), stop="tool_use", tokens=Tokens(input=12_000)
        )

    with fake_provider(respond) as provider:
        line, env = ["init", "./teapot", "--max-tasks", "3", "--budget", "20"], provider.environment()
        declined = project.cli(*line, env=env, stdin="n\n", status=2).stderr
        assert "Estimate: about $" in declined and "are kept" in declined
        assert (provider.served, (tmp_path / "suite/topics.md").exists()) == ([], True)
        process = project.start(*line, "--yes", env=env)
        while not repairing.wait(0.2):
            assert process.poll() is None, process.communicate()[1]
        process.send_signal(signal.SIGTERM)
        process.communicate()
        stopped.set()
        assert list(load_suite(tmp_path / "suite").tasks) == ["boil-water"]
        output = project.cli(*line, "--yes", env=env).stdout
        planned = project.cli("--study", "study.yaml", "--dry-run", env=env)

    assert sum("Write 3 tasks" in brief for brief in briefs) == 1
    repairs = [brief for brief in briefs if "failed their proof" in brief]
    assert "assert 6 == 7" in repairs[0] and "## tasks/grind-beans" not in repairs[-1]
    assert "the checks still pass when teapot.steep_leaves is taken out" in repairs[-1]
    assert re.search(r"boil-water +known .*\n.*grind-beans +needs_docs", output)
    assert "still failed: 1 task" in output and re.search(r"Topics with no task[^$]*guide-p2", output)
    tasks = load_suite(tmp_path / "suite").tasks
    assert {name: task.drill for name, task in tasks.items()} == {"boil-water": False, "grind-beans": False}
    assert tasks["grind-beans"].wrong["screened"] == {"solution.py": GUESS.encode()}
    assert "Of 2 tasks the model knew 1; this is about the other 1." in planned.stderr + planned.stdout


SOLVER = f"""
import os, re, sys
task, read = os.environ["ORCHESTRATE_TASK"], re.findall(r"call `(\\w+)` once", sys.stdin.read())
name = {{"boil-water": "boil_water", "grind-beans": read and read[0]}}.get(task)
open("solution.py", "w").write({solution("NAME")!r}.replace("NAME", name) if name else {GUESS!r})
"""


def test_screening_spends_little_and_the_study_runs_only_what_needs_docs(tmp_path):
    project = Project(tmp_path)
    teapot.write_library(project, NAMES)
    project.write("suite/suite.yaml", "libraries:\n  teapot: {requirements: [../teapot]}\n")
    for name in NAMES:
        for path, text in task(name).items():
            project.write(f"suite/{path}", text)
    project.study(SOLVER, docs="./teapot/docs", models=["stand-in"], contexts=["none", "llms-full"])

    def screened():
        tasks = json.loads(project.cli("screen", "--study", "study.yaml", "--json").stdout)["tasks"]
        trials = len(list(tmp_path.glob("runs/screening/*/runs/*/trials/*/*/*/trial.json")))
        return {name: one["label"] for name, one in tasks.items()}, trials

    labels = {"boil-water": "known", "grind-beans": "needs_docs", "steep-leaves": "unsolved"}
    assert screened() == screened() == (labels, 6)
    shutil.copy(Path(__file__).parents[2] / "stored/screening-1.json", tmp_path / "suite/screening.json")
    project.run()
    results = project.results().values()
    assert {(one["task"], one["reused_from"]) for one in results} == {("grind-beans", None)}
    said = "Of 3 tasks the model knew 1 and failed 1 even with the docs; this is about the other 1."
    assert said in (tmp_path / "runs/r/summary.md").read_text()
    assert said in (tmp_path / "runs/r/report.html").read_text()

    for name in ("grind-beans", "steep-leaves"):
        (tmp_path / "suite/tasks" / name).rename(tmp_path / name)
    assert "--disguise" in project.run(name="all-known", status=2).stderr
    project.write("suite/tasks/boil-water/checks/test_more.py", "def test_more(): assert 1")
    project.run("--dry-run", name="edited")
