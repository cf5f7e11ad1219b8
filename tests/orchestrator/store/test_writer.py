import json

import pytest

from orchestrator.errors import BadInput
from orchestrator.store.integrity import disagreements, missing_trials
from orchestrator.store.run_folder import TRANSCRIPT, RunFolder, find_run
from orchestrator.store.writer import writing
from tests.staged import outcome, stage_run

LATER = "claude-code_none/router/1"


@pytest.fixture
def run(tmp_path):
    """One trial finished, and one that errored."""
    outcomes = [outcome("none", "agent"), outcome("none", "router", status="infra_error")]
    return stage_run(tmp_path / "runs" / "r", outcomes)


def test_an_errored_try_is_kept_and_a_later_one_takes_its_place(run):
    assert (run.record(LATER).status, missing_trials(run)) == ("infra_error", [LATER])
    with writing(run) as writer:
        assert writer.begin(LATER) == 2
        writer.finish(outcome("none", "router")[0], {"a": b"1"})
        writer.merge()

    assert run.files(run.record(LATER)) == {"a": b"1"}
    assert json.loads((run.attempts(LATER)[0] / "trial.json").read_text())["status"] == "infra_error"
    assert missing_trials(run) == disagreements(run, thorough=True) == []


def test_a_trial_whose_commit_failed_is_saved_by_the_next_writer(run):
    with writing(run) as writer:
        writer.begin(LATER)
        (run.repository.path / ".git/refs/heads/claude-code_none.lock").touch()
        with pytest.raises(OSError, match="fast-import"):
            writer.finish(outcome("none", "router")[0], {"a": b"paid for"})

    with writing(run) as writer:
        writer.merge()
    assert run.files(run.record(LATER)) == {"a": b"paid for"}
    assert disagreements(run) == []


def test_half_written_lines_are_passed_over(run):
    with (run.trial_path("claude-code_none/agent/1") / TRANSCRIPT).open("a") as file:
        file.write('{"type": "notice", "text": "whole"}\n{"type": "noti')
    (run.path / "spend.jsonl").write_text('{"time": "20')

    assert [event.text for event in run.transcript("claude-code_none/agent/1")] == ["whole"]
    with writing(run):
        assert (run.path / "spend.jsonl").read_text() == ""


def test_two_writers_cannot_hold_one_run(run):
    with writing(run), pytest.raises(BadInput, match="another orchestrate"), writing(RunFolder(run.path)):
        pass


def test_a_record_that_git_does_not_back_is_found(run):
    path = run.trial_path("claude-code_none/agent/1") / "trial.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), "commit": "0" * 40}))
    assert disagreements(run) == ["claude-code_none/agent/1 is not on its branch as recorded"]


def test_a_run_of_a_newer_format_is_refused_and_not_misread(run):
    (run.path / "meta.json").write_text('{"format_version": 99}')
    with pytest.raises(BadInput, match="Upgrade orchestrate"):
        RunFolder(run.path)


def test_a_run_is_found_by_name_by_path_and_as_the_latest(run):
    newer = stage_run(run.path.with_name("a-newer"), [outcome("none", "agent")])
    runs = run.path.parent
    assert [find_run(name, runs).path for name in ("r", run.path, "latest")] == [
        run.path,
        run.path,
        newer.path,
    ]
    with pytest.raises(BadInput, match='Did you mean "a-newer"'):
        find_run("a-newr", runs)


@pytest.mark.parametrize("stated", [True, False], ids=["stated", "stored by a release"])
def test_latest_is_the_latest_study_and_never_a_check(run, stated):
    check = stage_run(run.path.with_name("c"), [outcome("none", "agent")], purpose="check", baseline="r")
    if not stated:
        (check.path / "meta.json").write_text(check.meta.model_dump_json(exclude={"purpose"}))
    assert find_run("latest", run.path.parent).path == run.path
    assert find_run("latest", run.path.parent, ("study", "check")).path == check.path
