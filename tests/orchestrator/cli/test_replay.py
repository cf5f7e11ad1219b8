import re
import shutil

import pytest

from assistants.transcript import Message, Tokens, Usage
from orchestrator.cli.app import dispatch
from tests.staged import outcome, stage_run

LONG, SHORT = "claude-code_llms-txt-optimized/evaluator-optimizer/1", "claude-code_none/router/1"
PROSE = " ".join(["wordy"] * 60)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    usage = Usage(at=2, model="real", tokens=Tokens(input=1000), cost_usd=0.25)
    events = [Message(role="user", text=f"{PROSE}\n\x1b]0;title\x07[red]"), usage, usage]
    trials = [
        outcome("llms-txt-optimized", "evaluator-optimizer", model="real", events=events),
        outcome("none", "router", model="real", passed=False),
    ]
    return stage_run(tmp_path_factory.mktemp("replay") / "run", trials).path


@pytest.fixture
def terminal(monkeypatch, capsys):
    """The lines that a command shows on a terminal of 80 columns."""
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "80")

    def shown(*words):
        assert dispatch(list(map(str, words))) == 0
        return re.sub(r"\x1b\[[\d;]*m", "", capsys.readouterr().out).splitlines()

    return shown


def test_a_pipe_gets_whole_lines_the_running_cost_and_no_control_character(run, capsys):
    assert dispatch(["replay", str(run), LONG]) == 0
    played = capsys.readouterr().out
    assert f"  {PROSE}\n  \\x1b]0;title\\x07[red]\n" in played
    assert "so far: 2,000 tokens, $0.5000" in played


@pytest.mark.parametrize("trials", [[LONG], [LONG, SHORT]], ids=["one", "two"])
def test_a_terminal_wraps_between_words_and_keeps_the_indent(run, terminal, trials):
    lines = [line for line in terminal("replay", run, *trials, "--speed", 0) if "wordy" in line]
    assert all(line.startswith("  wordy") and len(line) <= 80 for line in lines)
    assert "".join(lines).count("wordy") == 60


def test_a_terminal_is_paced_by_speed(run, terminal, monkeypatch):
    pauses = []
    monkeypatch.setattr("time.sleep", pauses.append)
    terminal("replay", run, LONG, "--speed", 4)
    assert pauses == [0.5]


def test_the_list_has_each_trial_whole_and_once(run, terminal):
    rows = [line.split() for line in terminal("replay", run) if "claude-code" in line]
    assert rows == [[LONG, "passed", "0", "0"], [SHORT, "failed", "0", "0"]]


def test_a_damaged_transcript_is_named_and_nothing_is_exported(run, tmp_path, capsys):
    copy = shutil.copytree(run, tmp_path / "copy")
    (damaged := copy / "trials" / SHORT / "transcript.jsonl").write_text("{\n")
    for words in (["replay", str(copy), SHORT], ["export", str(copy), "--out", str(tmp_path / "out")]):
        assert dispatch(words) == 2
        assert f"{damaged} is damaged" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
