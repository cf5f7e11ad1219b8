"""`check`, with real Claude Code on the stand-in."""

import shutil
from xml.etree import ElementTree

import pytest

from orchestrator.ecosystems.packages import pinned
from tests.fakes import teapot
from tests.fakes.kettle_study import SERVER, server
from tests.fakes.provider import fake_provider
from tests.project import WRITES_THE_FILE, Project

NAMES = list(teapot.TOPICS)[:3]
pytestmark = pytest.mark.xdist_group("check")


@pytest.fixture(scope="module")
def based(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("check"))
    teapot.write_study(project, NAMES, contexts=["llms-full"], reps=3)
    project.run(name="base")
    return project


def broken_docs(project, name, count):
    shutil.copytree(project.path / "teapot/docs", project.path / name)
    for number, function in enumerate(NAMES[:count]):
        project.write(f"{name}/p{number}.md", teapot.page(function, shown=f"{function}_now"))
    return name


def test_unchanged_docs_run_no_trial_even_in_another_folder(based):
    output = based.cli(
        "check", "--baseline", "base", "--docs", broken_docs(based, "same", 0), "--run-name", "same"
    )
    assert output.stdout.startswith("equivalent")
    assert "Ran 0 trials, and reused 9" in output.stdout
    assert {result["reused_from"] for result in based.results("same").values()} == {"base"}


def test_broken_examples_exit_1_and_name_their_pages(based):
    docs = broken_docs(based, "broken", 2)
    based.write("broken/p9.md", teapot.page("toast_bread") + "\nA harmless <b>edit</b>.\n")
    output = based.cli("check", "--baseline", "base", "--docs", docs, "--run-name", "new", status=1)

    assert output.stdout.startswith("worse")
    assert "stand-in" in output.stdout
    markdown = (based.path / "runs/new/check.md").read_text()
    for row in (
        "| p0.md | edited | boil-water |",
        "| p1.md | edited | grind-beans |",
        "| p9.md | edited |  |",
        "| p0.md:6 |",
    ):
        assert row in markdown
    suite = ElementTree.parse(based.path / "runs/new/check.xml").find("testsuite")
    failed = [case.get("name") for case in suite if case.find("failure") is not None]
    assert (suite.get("tests"), suite.get("failures")) == ("4", "3")
    assert failed == ["verdict", "boil-water", "grind-beans"]


def test_a_new_version_rescores_the_same_trials(based):
    teapot.write_library(based, list(teapot.TOPICS)[2:], folder="next", version="3.0")
    output = based.cli("check", "--baseline", "base", "--package", "./next", status=1).stdout
    assert "Ran 0 trials" in output
    assert "teapot went from 2.0 to 3.0" in output
    assert "p0.md:6" in output


def test_the_recorded_model_is_used_or_the_check_is_refused(project):
    project.study(WRITES_THE_FILE, tasks=["count"])
    with fake_provider() as provider:
        project.run("--yes", name="paid", env=provider.environment())
        assert "ANTHROPIC_API_KEY" in project.cli("check", "--baseline", "paid", status=2).stderr
        assert "Go ahead" not in project.cli("check", "--baseline", "paid", env=provider.environment()).stderr
        project.run(name="free")
        asked = len(provider.requests)
        project.write("agent.py", WRITES_THE_FILE + "# edited")
        assert (
            "Model: stand-in" in project.cli("check", "--baseline", "free", env=provider.environment()).stderr
        )
        assert len(provider.requests) == asked


def test_a_library_that_no_longer_imports_is_worse_for_certain(tmp_path):
    project = Project(tmp_path)
    teapot.write_study(project, NAMES[:1], contexts=["llms-full"])
    project.run(name="base")
    project.write("teapot/teapot/runs/__init__.py", "")
    project.write("teapot/teapot/__init__.py", "import missing_dependency\n")
    assert "Chance cannot account" in project.cli("check", "--baseline", "base", status=1).stdout
    shutil.rmtree(project.path / "runs/base/repo/.git")
    assert "git" in project.cli("check", "--baseline", "base", status=2).stderr


def test_a_users_server_is_never_reused_and_its_edit_and_its_crash_are_named(project):
    project.write("answer.md", "Docs.")
    project.write("server.py", quick := SERVER.replace("time.sleep(1)", ""))
    project.study(WRITES_THE_FILE, tasks=["count"], contexts=["none", server("own")])
    project.run(name="base")
    project.write("server.py", quick + "# edited\n")
    output = project.cli("check", "--baseline", "base").stdout
    assert "Ran 1 trial, and reused 1" in output and "the MCP server own (python3 server.py)" in output
    assert "assistant" not in output
    shutil.rmtree(shutil.copytree(project.path / "runs/base", project.path / "cut") / "trials/mine_none")
    assert "server.py has changed" in project.cli("resume", "cut", status=2).stderr

    project.write("server.py", "raise SystemExit('no licence')\n")
    project.cli("check", "--baseline", "base", "--run-name", "dead", status=3)
    markdown = (project.path / "runs/dead/check.md").read_text()
    assert markdown.startswith("**no verdict") and "no licence" in markdown
    error = ElementTree.parse(project.path / "runs/dead/check.xml").find("testsuite/testcase/error")
    assert "no licence" in error.get("message")


def test_a_check_that_was_cut_off_is_finished_and_inconclusive_fails_it_only_if_asked(project):
    project.study(WRITES_THE_FILE, tasks=["count"])
    project.run(name="base")
    project.write("agent.py", "")
    named = "check", "--baseline", "base", "--run-name", "cut", "--on-inconclusive", "fail"
    project.cli(*named, status=1)
    verdict = project.path / "runs/cut/check.md"
    for again in (named, ("resume", "latest")):
        verdict.unlink()
        shutil.rmtree(project.path / "runs/cut/trials/mine_none/count/1/scores")
        assert project.cli(*again, status=1).stdout.startswith("inconclusive")
        assert verdict.read_text().startswith("**inconclusive")

    verdict.unlink()
    assert project.cli("check", "--baseline", "base", "--run-name", "again").stdout.startswith("inconclusive")
    [first], [second] = (project.results(name).values() for name in ("cut", "again"))
    assert (second["started"], second["reused_from"]) == (first["started"], None)
    project.write("agent.py", "# edited again")
    assert "has changed since" in project.cli(*named, status=2).stderr


def test_a_killed_baseline_is_unfinished_and_not_damaged(based, tmp_path):
    killed = shutil.copytree(based.path / "runs/base", tmp_path / "killed")
    shutil.rmtree(next(killed.glob("trials/*/*/3")))
    said = based.cli("check", "--baseline", killed, status=2).stderr
    assert f"is unfinished: 1 trial did not run. Finish it with: orchestrate resume {killed}" in said


@pytest.mark.parametrize(
    ("ecosystem", "name", "newer_than"), [("pypi", "iniconfig", "iniconfig==2.0"), ("npm", "ms", "ms@2.1")]
)
def test_a_bare_name_gets_the_newest_version(ecosystem, name, newer_than):
    assert pinned(name, ecosystem) > newer_than
    assert pinned(newer_than, ecosystem) == newer_than
