import shutil
import subprocess

import pytest

from orchestrator.planning.loading_suite import load_suite
from orchestrator.sandbox.files import write_files
from prompts import loader
from prompts.files import Executable, Link
from prompts.suite import SuiteError

SUITE = b"libraries: {toolz: {}}\nparameters: {model: m1}\n"


def load(folder, task, **files):
    write_files(
        folder, {"suite.yaml": SUITE, "tasks/t/task.yaml": b"prompt: Do it.\n" + task.encode(), **files}
    )
    return load_suite(folder)


def git(folder, *words):
    line = ["git", "-C", folder, "-c", "user.name=a", "-c", "user.email=a@example.org", *words]
    return subprocess.run(line, check=True, capture_output=True, text=True).stdout.strip()


@pytest.fixture
def repo(tmp_path):
    files = {
        "a.py": b"1",
        "run": Executable(b"x"),
        "link": Link(b"a.py"),
        ".gitattributes": b"* export-ignore",
    }
    write_files(tmp_path / "repo", files)
    for words in (["init"], ["add", "."], ["commit", "-m", "one"], ["tag", "-am", "v1", "v1"]):
        git(tmp_path / "repo", *words)
    (tmp_path / "repo/a.py").write_text("2")
    git(tmp_path / "repo", "commit", "-am", "two")
    return tmp_path / "repo"


def test_the_metrics_of_a_task_without_a_file_follow_from_what_it_has(tmp_path):
    assert load(tmp_path, "").tasks["t"].metrics == ("api",)
    helper = {"tasks/t/checks/verify.py": b""}
    assert load(tmp_path, "commands: [make]", **helper).tasks["t"].metrics == ("api", "commands")
    test = {"tasks/t/checks/a.test.ts": b""}
    assert load(tmp_path, "commands: [make]", **test).tasks["t"].metrics == ("api", "behaviour", "commands")


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ("metrics: [run]", 'task.yaml:2: the metric "run" runs the task\'s `file`'),
        ("metrics: [comands]", 'task.yaml:2: metrics: unknown metric "comands". Did you mean "commands"?'),
        ("source: {repo: ../repo, commit: v2}", "task.yaml:2: source: cannot get v2 from"),
        ("source: {repo: ../repo, commit: abcdef12}", "task.yaml:2: source: cannot get abcdef12 from"),
        ("source: {repo: ../repo, comit: v1}", 'unknown key "comit". Did you mean "commit"?'),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, repo, task, message):
    with pytest.raises(SuiteError) as error:
        load(tmp_path / "suite", task)
    assert message in str(error.value)


def test_parameters_reach_only_the_starter_of_a_python_script_and_never_javascript(tmp_path):
    files = {f"tasks/t/{name}": b"${model}" for name in ("starter/a.py", "starter/a.js", "reference/a.ts")}
    script, project = (load(tmp_path, task, **files).tasks["t"] for task in ("file: a.py", ""))
    assert script.starter == {"a.py": b"m1", "a.js": b"${model}"}
    assert project.starter == {"a.py": b"${model}", "a.js": b"${model}"}
    assert project.reference == {"a.ts": b"${model}"}


def test_shared_checks_lie_under_a_tasks_own_and_add_no_metric_without_a_test(tmp_path):
    assert not load(tmp_path, "file: a.py", **{"checks/conftest.py": b"shared"}).tasks["t"].checks
    task = load(tmp_path, "file: a.py", **{"tasks/t/checks/test_a.py": b"own"}).tasks["t"]
    assert task.checks == {"conftest.py": b"shared", "test_a.py": b"own"}


@pytest.mark.parametrize("length", [0, 8, 40])
def test_a_source_is_the_commits_files_as_they_are(tmp_path, repo, length):
    commit = git(repo, "rev-parse", "HEAD~")[:length] or "v1"
    text = f"source: {{repo: '{repo.as_uri() if length else '../repo'}', commit: '{commit}'}}"
    suite = load(tmp_path / "suite", text, **{"tasks/t/starter/b.py": b"3"})

    starter = suite.tasks["t"].starter
    assert sorted(starter) == [".gitattributes", "a.py", "b.py", "link", "run"]
    assert (starter["a.py"], type(starter["run"]), type(starter["link"])) == (b"1", Executable, Link)

    shutil.rmtree(repo)
    write_files(tmp_path / "frozen", suite.files)
    assert loader.load_suite(tmp_path / "frozen").tasks["t"].digest == suite.tasks["t"].digest
    if length:
        assert load_suite(tmp_path / "suite").tasks == suite.tasks
