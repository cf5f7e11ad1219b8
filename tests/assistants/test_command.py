import json
import sys

import pytest
from pydantic import ValidationError

from assistants import command, process
from assistants.assistant import Endpoint
from assistants.registry import build_assistant
from contexts.attachment import Attachment, Skill
from tests.fakes.launching import NO_GATEWAY, install, launch


def python(source, **given):
    return launch("command", {"run": ["python3", "-c", source]}, **given)


def test_the_prompt_arrives_on_standard_input_after_the_whole_attachment():
    skill = Skill(name="tea", description="Brewing.", files={"SKILL.md": "Steep it."})
    attachment = Attachment(stuffed="docs é\n" * 60_000 + "LAST", memory="Remember.", skills=(skill,))
    done = python(
        "import re, sys; text = sys.stdin.read(); open('in', 'w').write(text);"
        "print(open(re.search(r'/\\S+SKILL.md', text)[0]).read())",
        attachment=attachment,
    )
    text = done.files["in"].decode()
    assert text.startswith(attachment.stuffed + "\n\nRemember.\n\nSkill tea: Brewing.")
    assert text.endswith("\n\nBoil.")
    assert done.said == "Steep it."


def test_it_gets_the_task_the_servers_and_the_gateway_and_none_of_our_variables(monkeypatch):
    monkeypatch.setenv("USERS_OWN", "private")
    source = "import json, os; print(json.dumps([dict(os.environ), json.load(open(os.environ['CONFIG']))]))"
    options = {"run": ["python3", "-c", source], "env": {"CONFIG": "${ORCHESTRATE_MCP_CONFIG}"}}
    done = launch("command", options, servers=(Endpoint("docs", f"{NO_GATEWAY}/mcp", ("ask",)),))
    env, config = json.loads(done.said)
    assert config == {"mcpServers": {"docs": {"type": "http", "url": f"{NO_GATEWAY}/mcp"}}}
    assert (env["ORCHESTRATE_TASK"], env["OPENAI_BASE_URL"]) == ("kettle", f"{NO_GATEWAY}/v1")
    assert {env[f"{maker}_API_KEY"] for maker in ("ANTHROPIC", "OPENAI", "GEMINI")} == {"token"}
    assert "USERS_OWN" not in env


def test_a_secret_is_named_and_never_written_into_the_study(monkeypatch, tmp_path):
    with pytest.raises(ValidationError, match=r"secrets: \[TEA_TOKEN\]"):
        build_assistant("command", {"run": "true", "env": {"TEA_TOKEN": "made-up"}}, tmp_path)
    options = {
        "run": ["sh", "-c", "echo $TEA_TOKEN $OPENAI_API_KEY"],
        "secrets": ["TEA_TOKEN", "OPENAI_API_KEY"],
    }
    assistant = build_assistant("command", options, tmp_path)
    assert "TEA_TOKEN is not set" in assistant.refusal(Attachment())
    monkeypatch.setenv("TEA_TOKEN", "made-up")
    monkeypatch.setenv("OPENAI_API_KEY", "the-real-one")
    assert "made-up" in assistant.profile().secrets
    assert launch("command", options).said == "made-up token"


def test_a_script_that_has_gone_since_planning_is_no_crash(tmp_path):
    ending = launch("command", {"run": ["python3", str(tmp_path / "gone.py")]}).ending
    assert (ending.status, ending.fatal) == ("infra_error", True)


def test_named_files_are_found_beside_the_study_and_are_readable(tmp_path):
    (tmp_path / "my agent.py").write_text("import sys, part; print(part.WORD, open(sys.argv[1][7:]).read())")
    (tmp_path / "part.py").write_text("WORD = 'hot'")
    (tmp_path / "data").write_text("tea")
    options = {"run": "python3 'my agent.py' --file=data", "files": ["part.py"]}
    assert launch("command", options, folder=tmp_path).said == "hot tea"
    named = build_assistant("command", options, tmp_path).profile().files
    assert {path.name for path in named} == {"my agent.py", "part.py", "data"}


def test_an_executable_beside_the_study_starts(tmp_path):
    install(tmp_path, "agent", "print('here')")
    assert launch("command", {"run": ["./agent"]}, folder=tmp_path).said == "here"


def test_a_bare_python_has_none_of_our_packages_and_a_named_one_has_its_own():
    probe = "import importlib.util as u; print(bool(u.find_spec('langgraph')))"
    assert launch("command", {"run": [sys.executable, "-c", probe]}).said == "True"
    assert launch("command", {"run": ["python", "-c", probe]}).said == "False"


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        (["no-such-agent"], '"no-such-agent" was not found'),
        (["python3", "agnet.py"], '"agnet.py" was not found'),
        (["./agent.py"], "chmod +x"),
    ],
)
def test_what_cannot_start_is_refused_at_planning(tmp_path, run, cause):
    (tmp_path / "agent.py").touch()
    assert cause in build_assistant("command", {"run": run}, tmp_path).refusal(Attachment())


@pytest.mark.parametrize("run", [["tee", "new.py"], ["sh", "-c", "echo " + "x" * 5000 + ".py"]])
def test_arguments_that_name_no_file_are_left_alone(tmp_path, run):
    built = build_assistant("command", {"run": run}, tmp_path)
    assert (list(built.argv), built.refusal(Attachment())) == (run, None)


@pytest.mark.parametrize("options", [{}, {"run": []}, {"run": ""}])
def test_a_command_with_nothing_to_run_says_how_to_name_it(tmp_path, options):
    with pytest.raises(ValidationError, match="my_agent"):
        build_assistant("command", options, tmp_path)


def test_odd_bytes_are_marked_in_the_transcript_and_exact_in_the_raw_output():
    done = python("import os; os.write(1, b'caf\\xc3'); os.write(1, b'\\xa9 \\xff\\n')")
    assert (done.said, done.raw["stdout.txt"]) == ("café \ufffd", b"caf\xc3\xa9 \xff\n")


def test_a_crash_keeps_its_files_and_its_last_words():
    done = python("open('a.py', 'w').write('1'); raise SystemExit('out of tea')")
    assert (done.ending.status, done.ending.detail) == ("crashed", "exited with status 1. out of tea")
    assert done.files == {"a.py": b"1"}


def test_a_program_that_never_reads_a_long_prompt_still_completes():
    assert (
        python("print('x' * 300_000)", attachment=Attachment(stuffed="y" * 10**6)).ending.status
        == "completed"
    )


def test_output_is_in_the_transcript_while_the_program_runs():
    done = python("import time; print('so far', flush=True); time.sleep(600)", stop_at=lambda event: True)
    assert (done.said, done.ending.status) == ("so far", "crashed")


def test_with_no_tools_the_whole_reply_is_one_message():
    done = python("for n in range(50_000): print(n)", attachment=Attachment(tools=()))
    assert [len(message.text.splitlines()) for message in done.of("message")] == [50_000]


def test_a_flood_of_output_is_cut_and_the_cut_is_marked(monkeypatch):
    for module in (process, command):
        monkeypatch.setattr(module, "RAW_CAP", 2**20)
    done = python("print('x' * 3 * 2**20)")
    assert len(done.raw["stdout.txt"]) == len(done.said) == 2**20
    assert [notice.text for notice in done.of("notice")] == ["stdout.txt was cut here, at 1 MB."]


def test_a_skills_script_can_be_run_and_its_binary_files_read():
    files = {"SKILL.md": "Run go.sh.", "go.sh": '#!/bin/sh\nwc -c < "$(dirname "$0")/a.bin"\n'}
    skill = Skill(name="tea", description="", files=files, binary={"a.bin": "if8A"}, executable=("go.sh",))
    source = "import os, re, sys; os.system(re.search(r'(/\\S+)SKILL.md', sys.stdin.read())[1] + 'go.sh')"
    assert python(source, attachment=Attachment(skills=(skill,))).said == "3"
