import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest

from assistants.registry import build_assistant
from contexts.attachment import Attachment
from orchestrator import open_run
from tests.fakes.cursor_agent import ask
from tests.fakes.kettle_study import EXAMPLE, TASK, server, write_study

SETTINGS = {
    "cursor": (".cursor/mcp.json", "mcpServers", "url"),
    "vscode": (".vscode/mcp.json", "servers", "url"),
    "windsurf": (".windsurf/mcp_config.json", "mcpServers", "serverUrl"),
}


def read_until(terminal, words):
    shown = b""
    while words.encode() not in shown:
        try:
            shown += os.read(terminal, 4096)
        except OSError:
            pytest.fail(shown.decode())
    return shown.decode()


@pytest.fixture
def start(tmp_path):
    terminal, theirs = pty.openpty()
    started = []

    def start(*editors):
        assistants = [{"name": editor, "kind": "manual", "editor": editor} for editor in editors]
        study = write_study(tmp_path, assistants=assistants, contexts=[server("docs")], score=True)
        argv = [Path(sys.executable).with_name("orchestrate"), "run", "--study", study, "--yes"]
        started.append(
            subprocess.Popen(argv, stdin=theirs, stderr=theirs, stdout=subprocess.DEVNULL, cwd=tmp_path)
        )
        os.close(theirs)
        return terminal, started[0]

    yield start
    os.close(terminal)
    for process in started:
        process.kill()
        process.wait()


def finish(terminal, process):
    try:
        while os.read(terminal, 4096):
            pass
    except OSError:
        pass
    return process.wait()


def test_a_person_is_guided_through_each_editor_and_the_work_is_scored_apart(start, tmp_path):
    terminal, process = start(*SETTINGS)
    for _ in SETTINGS:
        shown = read_until(terminal, "press Enter")
        editor, workspace = re.search(r"window of ([\w ]+): (\S+)", shown).groups()
        assert TASK["prompt"] in shown
        file, section, key = SETTINGS[editor.lower().replace(" ", "")]
        url = json.loads(Path(workspace, file).read_text())[section]["docs"][key]
        assert (
            EXAMPLE in ask(url, "tools/call", name="ask", arguments={"query": "kettle"})["content"][0]["text"]
        )
        Path(workspace, "kettle.py").write_text(EXAMPLE)
        os.write(terminal, b"\n")
    assert finish(terminal, process) == 0
    done = open_run("latest", runs_dir=tmp_path / "runs")
    facts = [
        (r.status, r.manual, r.passed, r.context_calls, r.tokens, *done.files(r.trial))
        for r in done.results()
    ]
    assert facts == [("completed", True, True, 1, None, "kettle.py")] * 3


def test_the_end_of_input_leaves_the_trial_to_be_resumed(start):
    terminal, process = start("cursor")
    read_until(terminal, "press Enter")
    os.write(terminal, b"\x04")
    assert finish(terminal, process) == 3


def test_it_is_refused_without_a_terminal(tmp_path):
    assert "no terminal" in build_assistant("manual", {}, tmp_path).refusal(Attachment())
