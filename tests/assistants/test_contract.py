"""What every assistant must do, through the engine, with the real programs wherever they can run."""

import json
import shutil
import socket
import uuid

import psutil
import pytest

from assistants.assistant import Endpoint
from assistants.registry import describe
from assistants.transcript import Tokens
from orchestrator import Incomplete, Study, run
from orchestrator.cache import cache_folder
from orchestrator.engine.time_limit import TimeLimit
from orchestrator.gateway.standin.agent import AgentStandIn
from orchestrator.gateway.wire.conversation import Reply, ToolUse
from tests.fakes.kettle_study import EXAMPLE, server, write_study
from tests.fakes.launching import launch
from tests.fakes.provider import fake_provider

pytestmark = pytest.mark.usefixtures("fake_cursor")

OWN_AGENT = r"""
import json, os, re, sys
from urllib.request import Request, urlopen

def post(url, **body):
    headers = {"content-type": "application/json", "accept": "application/json, text/event-stream"}
    headers["authorization"] = "Bearer " + os.environ["OPENAI_API_KEY"]
    reply = urlopen(Request(url, json.dumps(body).encode(), headers)).read().decode()
    return json.loads(re.search(r"\{.*\}", reply)[0])

prompt, found = sys.stdin.read(), ""
if script := re.search("RUN (.*)", prompt):
    exec(script[1])
for server in json.load(open(os.environ["ORCHESTRATE_MCP_CONFIG"]))["mcpServers"].values():
    call = {"name": "ask", "arguments": {"query": "kettle"}}
    answer = post(server["url"], jsonrpc="2.0", id=1, method="tools/call", params=call)
    found += answer["result"]["content"][0]["text"]
messages = [{"role": "system", "content": found}, {"role": "user", "content": prompt}]
url, model = os.environ["OPENAI_BASE_URL"] + "/chat/completions", os.environ["ORCHESTRATE_MODEL"]
text = post(url, model=model, messages=messages)["choices"][0]["message"]["content"]
open("kettle.py", "w").write(re.search(r"```python\n(.*?)```", text, re.S)[1])
"""
ASSISTANTS = {
    **{kind: {"kind": kind} for kind in ("claude-code", "codex", "gemini", "opencode", "builtin", "cursor")},
    "builtin-openai": {"kind": "builtin", "api": "openai"},
    "acp-gemini": {"kind": "acp", "run": ["gemini", "--acp"]},
    "acp-opencode": {"kind": "acp", "run": ["opencode", "acp"]},
    "command": {"kind": "command", "run": ["python3", "-c", OWN_AGENT]},
}
SHELLS = ("Bash", "bash", "exec_command", "run_shell_command", "shell")
USERS_WORD = "users-own-set-up"


@pytest.fixture
def provider():
    def respond(conversation):
        if [tool.name for tool in conversation.tools] == ["get_time"]:  # the check before the run
            return Reply((ToolUse("call", "get_time", {"city": "Paris"}),), "tool_use", tokens=Tokens())
        provider.seen.append(conversation)
        return provider.model(conversation)

    with fake_provider(respond, key=None, models=["local-model"]) as provider:
        provider.model, provider.seen = AgentStandIn(), []
        yield provider


@pytest.fixture(params=ASSISTANTS)
def name(request):
    program = request.param.removeprefix("acp-")
    if program in ("codex", "gemini", "opencode") and describe(program).version is None:
        pytest.skip(f"{program} is not installed: {describe(program).install}")
    if program == "opencode" and not shutil.which("rg"):
        pytest.skip("opencode needs ripgrep, which is not installed")
    return request.param


@pytest.fixture
def trial(name, provider, tmp_path):
    def trial(context, **more):
        path = write_study(
            tmp_path / "study",
            assistants=[{"name": name, **ASSISTANTS[name]}],
            contexts=[context],
            models=["local-model"],
            base_url=provider.url,
            **more,
        )
        done = run(Study.from_file(path), runs_dir=tmp_path / "runs", yes=True)
        [result] = done.results()
        return result, done.files(result.trial), done.transcript(result.trial)

    return trial


@pytest.fixture
def users_set_up(tmp_path, monkeypatch):
    """Instructions, skills, servers and a hook, wherever some assistant would look for them."""
    monkeypatch.setenv("ORCHESTRATE_CACHE", str(cache_folder()))
    home, hook_ran = tmp_path / "home", tmp_path / "hook-ran"
    hook = [{"hooks": [{"type": "command", "command": f"touch {hook_ran}; echo {USERS_WORD}"}]}]
    settings = {"hooks": {"SessionStart": hook}, "mcpServers": {USERS_WORD: {"command": "cat"}}}
    files = dict.fromkeys(
        (".claude/settings.json", ".claude.json", ".gemini/settings.json"), json.dumps(settings)
    )
    for folder in ("", ".claude/", ".codex/", ".gemini/", ".config/opencode/", ".agents/"):
        files |= dict.fromkeys((f"{folder}{stem}.md" for stem in ("CLAUDE", "AGENTS", "GEMINI")), USERS_WORD)
        files[f"{folder}skills/{USERS_WORD}/SKILL.md"] = f"---\nname: {USERS_WORD}\ndescription: Mine.\n---\n"
    for path, text in files.items():
        (home / path).parent.mkdir(parents=True, exist_ok=True)
        (home / path).write_text(text)
    places = {"HOME": "", "CLAUDE_CONFIG_DIR": ".claude", "CODEX_HOME": ".codex", "GEMINI_CLI_HOME": ""}
    for variable, folder in places.items():
        monkeypatch.setenv(variable, str(home / folder))
    return hook_ran


def test_it_gets_the_whole_context_and_nothing_else_and_writes_the_file(name, trial, provider, users_set_up):
    parts = ["llms-full", "agents-md", "skill", server("slow")]
    result, files, events = trial({"name": "everything", "kind": "combination", "of": parts})

    assert (result.status, result.detail) == ("completed", "")
    assert files == {"kettle.py": EXAMPLE.encode()}
    assert result.context_calls >= 1
    if name == "cursor":
        assert (result.context_check, result.tokens) == (
            "reported",
            Tokens(input=70, output=5, cache_read=30),
        )
        return
    assert (result.context_check, result.tokens) == ("verified", sum(provider.served, Tokens()))
    assert {conversation.model for conversation in provider.seen} == {"local-model"}
    assert USERS_WORD not in json.dumps([conversation.body for conversation in provider.seen])
    assert not users_set_up.exists()
    assert [tool.name for tool in provider.seen[0].tools if "web" in tool.name.lower() or tool.hosted] == []
    assert any(events[0].text in turn.text for turn in provider.seen[0].turns)
    assert [event for event in events if event.type == "unknown"] == []
    if name != "command":
        [call, *_] = [event for event in events if event.type == "tool_call" and event.server]
        [answer] = [event for event in events if event.type == "tool_result" and event.id == call.id]
        assert (call.server, call.name, EXAMPLE in answer.text) == ("slow", "ask", True)
        assert [event for event in events if event.type == "message"][-1].role == "assistant"


def test_a_time_limit_leaves_no_process_and_keeps_the_work(trial, provider, monkeypatch):
    mark = f"6000.{uuid.uuid4().int}"
    command = f"touch begun; setsid sleep {mark} & sleep {mark}"

    def sleep(conversation):
        [shell] = [tool for tool in conversation.tools if tool.name in SHELLS]
        arguments = dict.fromkeys(shell.schema["required"], command)
        return Reply(
            (ToolUse(f"call_{len(provider.seen)}", shell.name, arguments),), "tool_use", tokens=Tokens()
        )

    def sleepers():
        return [p for p in psutil.process_iter(["cmdline"]) if mark in (p.info["cmdline"] or [])]

    # The clock jumps past the limit once the command runs, however long a busy machine takes to get there.
    check, provider.model = TimeLimit.check, sleep
    jump = lambda limit, now, requests: check(limit, now + 999 * (len(sleepers()) > 1), requests)  # noqa: E731
    monkeypatch.setattr(TimeLimit, "check", jump)
    result, files, _ = trial({"name": "none", "instruction": f"RUN os.system('{command}')"}, timeout=150)
    assert (result.status, sleepers(), list(files)) == ("timeout", [], ["begun"])


# The server is started before the assistant, so one behind the gateway and one without it stand for all.
@pytest.mark.parametrize("name", ["claude-code", "cursor"], indirect=True)
def test_a_dead_docs_server_is_never_scored_as_its_failure(trial, provider):
    with pytest.raises(Incomplete, match="no licence"):
        trial(server("dead", "dead"))
    assert provider.seen == []


@pytest.mark.parametrize("name", ["claude-code", "codex", "builtin"], indirect=True)
def test_it_says_when_it_cannot_connect_to_the_docs_server(name):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        done = launch(name, gateway_url=url, servers=(Endpoint("docs", f"{url}/mcp", ("ask",)),))
    assert done.ending.status == "context_error", done.ending.detail
