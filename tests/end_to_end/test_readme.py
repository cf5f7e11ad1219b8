"""The README's commands for a user's own library, in its order, and each of them twice."""

import json
import shlex
from pathlib import Path

import yaml

from contexts.corpus.examples.blocks import code_blocks
from tests.fakes import teapot
from tests.project import Project

NAMES = list(teapot.TOPICS)[:2]


def readme_commands():
    blocks = code_blocks((Path(__file__).parents[2] / "README.md").read_text("utf-8"))
    [block] = [block.code for block in blocks if "orchestrate check" in block.code]
    lines = [shlex.split(line.replace("mylib", "./teapot"), comments=True) for line in block.splitlines()]
    return [arguments for program, *arguments in filter(None, lines) if program == "orchestrate"]


def make_it_passable(project):
    """Keep the study's settings, with tasks that the stand-in can pass and the quickest assistant."""
    written = yaml.safe_load((project.path / "study.yaml").read_text())
    kept = {key: written[key] for key in ("reps", "until_decided") if key in written}
    teapot.write_study(project, NAMES, assistants=["builtin"], contexts=["none", "llms-full"], **kept)


def test_each_command_gives_the_same_answer_twice_and_broken_docs_never_pass(tmp_path):
    project, said = Project(tmp_path), {}
    teapot.write_library(project, NAMES)
    for arguments in readme_commands():
        name = arguments[0]
        if name == "init":
            project.cli(*arguments)
            again = project.start(*arguments)
            again.communicate()
            assert again.returncode in (0, 2)  # it may refuse to write over a study
            make_it_passable(project)
            continue
        if name == "check":
            project.write("teapot/docs/p0.md", teapot.page(NAMES[0], shown="gone"))
        said[name] = [project.cli(*arguments, status=int(name == "check")) for _ in range(2)]

    first, second = said["check"]
    assert first.stdout == second.stdout
    assert first.stdout.startswith("worse") and "-50 points" in first.stdout and "p0.md" in first.stdout
    # The study stopped after one repetition, so the first check completes it, on the docs as they were.
    assert "The baseline lacks 4 trials" in first.stderr and "lacks" not in second.stderr
    assert said["--study"][0].stdout == said["--study"][1].stdout
    [run] = json.loads((tmp_path / "leaderboard/results.json").read_bytes())["runs"]
    rates = {setup["context"]: (setup["pass_rate"], len(setup["trials"])) for setup in run["setups"]}
    assert rates == {"llms-full": (1, 6), "none": (0, 2)}
