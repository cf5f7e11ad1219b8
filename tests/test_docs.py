"""The manual and the examples, held against the product."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from contexts import registry
from contexts.corpus.examples.blocks import code_blocks
from orchestrator.planning.plan import plan_study
from orchestrator.study import Study
from tests.fakes import teapot
from tests.project import WRITES_THE_FILE, Project
from tests.reference import PAGE, reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return [b.code for b in code_blocks((ROOT / page).read_text("utf-8")) if b.language == language]


def test_the_command_reference_is_what_the_code_says():
    assert PAGE.read_text("utf-8") == reference(), "Run: ./dev python -m tests.reference"


def test_every_context_and_option_is_in_the_manual():
    page = (ROOT / "docs/contexts.md").read_text("utf-8") + reference().partition("## Options of contexts")[2]
    names = {name for kind in registry.context_kinds() for name in (kind, *registry.option_names(kind))}
    assert {name for name in names if f"`{name}`" not in page} == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_tutorial_runs_as_it_is_written(tmp_path):
    teapot.write_library(Project(tmp_path), list(teapot.TOPICS)[:4])
    project = Project(tmp_path / "teapot")
    said = {}
    for line in "".join(blocks("docs/tutorial.md", "sh")).splitlines():
        program, *arguments = shlex.split(line)
        assert program == "orchestrate"
        said[arguments[0]] = project.cli(*arguments).stdout

    # The stand-in copies an example, which has the right API and is not the function that was asked for.
    found = {
        (one["context"], one["scores"]["api"], one["passed"]) for one in project.results("first").values()
    }
    assert found >= {("none", 0, False), ("hybrid", 1, False), ("skill", 1, False)}
    assert "Ran 0 trials, and reused 20" in said["check"]
    assert (project.path / "optimized/llms.txt").exists()
    assert list(project.path.glob("dist/skills/*/SKILL.md"))
    project.write("teapot/more.py", "changed = True\n")
    assert "4 of 4" in project.cli("validate", "suite").stdout


def test_the_python_example_runs(project):
    project.study(WRITES_THE_FILE, tasks=["count"])
    [example] = blocks("docs/run-folder.md", "python")
    done = subprocess.run([sys.executable, "-c", example], cwd=project.path, capture_output=True, text=True)
    assert done.stdout == "mine_none/count/1 True ['count.py'] 2\n", done.stderr


@pytest.mark.parametrize(("name", "trials"), [("langgraph-2025", 40), ("lcp-2026", 5040)])
def test_the_example_studies_can_be_planned(name, trials, tmp_path, monkeypatch):
    shutil.copy(ROOT / "tests/fakes/cursor_agent.py", tmp_path / "cursor-agent")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    for variable in ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "CURSOR_API_KEY"):
        monkeypatch.setenv(variable, "planning-sends-nothing")
    assert len(plan_study(Study.from_file(ROOT / f"examples/{name}.yaml")).trials) == trials


def test_the_workflow_passes_actionlint():
    if not shutil.which("actionlint"):
        pytest.skip("actionlint is not installed")
    done = subprocess.run(["actionlint", *ROOT.glob("examples/github-actions/*.yml")], capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")
