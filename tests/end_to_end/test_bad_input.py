import pytest

from tests.project import WRITES_THE_FILE


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--assistant", "claude"], 'Did you mean "claude-code"?'),
        (["--context", "vectorstor"], 'Did you mean "vectorstore"?'),
        (["--suite", "langraph"], 'Did you mean "langgraph"?'),
        (["--docs", "empty"], "empty"),
        (["--docs", "nowhere"], "nowhere"),
        (["--model", "claude-haiku-4-5"], "ANTHROPIC_API_KEY"),
        (["--study", "missing.yaml"], "cannot read the study file"),
        (["--run-name", "../out"], "cannot name a run"),
        (["--budget", "nan"], "budget"),
    ],
)
def test_bad_input_is_named_in_a_line_or_two_and_makes_no_run(project, flags, message):
    project.study(WRITES_THE_FILE)
    (project.path / "empty").mkdir()
    said = project.run(*flags, status=2).stderr
    said = said[said.index("orchestrate: ") :]
    assert message in said
    assert len(said.splitlines()) <= 2
    assert not (project.path / "runs").exists()


def test_a_run_name_that_is_taken_overwrites_nothing(project):
    project.study(WRITES_THE_FILE)
    project.write("runs/r/notes.txt", "mine")
    assert "already exists" in project.run(status=2).stderr
    assert [path.name for path in (project.path / "runs/r").iterdir()] == ["notes.txt"]


def test_a_missing_program_is_named_before_any_trial(project):
    project.study(assistants=[{"name": "mine", "kind": "command", "run": ["no-such-agent"]}])
    assert "no-such-agent" in project.run(status=2).stderr
    project.study(WRITES_THE_FILE)
    assert "git is not on PATH" in project.run(status=2, env={"PATH": "/nowhere"}).stderr


def test_a_dry_run_lists_the_trials_and_makes_nothing(project):
    project.study(WRITES_THE_FILE, reps=2)
    assert "/count/1" not in project.run("--dry-run").stdout
    listed = project.run("--list-trials").stdout
    assert "mine_none/pairs/2" in listed
    assert "4 trials: 1 pair × 2 tasks × 2 repetitions" in listed
    assert not (project.path / "runs").exists()
