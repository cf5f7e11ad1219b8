"""A trial is scored only if the model had its chance."""

import time

import pytest

from tests.fakes import scripted_server as said
from tests.fakes.scripted_server import anthropic_error, message, scripted_server

NO_TOOLS = {"kind": "none", "tools": "none"}
STUFFED = {"kind": "llms-full", "tools": "none"}
ASKS = """
    import json, os, time, urllib.request
    def ask():
        body = {"model": "smol", "max_tokens": 50, "messages": [{"role": "user", "content": "Hi"}]}
        url = os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages"
        headers = {"x-api-key": os.environ["ANTHROPIC_API_KEY"]}
        try:
            urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode(), headers)).read()
        except OSError:
            ask()
    ask()
"""


def run(project, server, *, status, script=None, **settings):
    """The one trial's result, and all that was printed."""
    given = {"models": ["smol"], "tasks": ["count"], "base_url": server.url, "score": False, **settings}
    project.study(script, **({} if script else {"assistants": ["builtin"]}) | given)
    output = project.run(status=status)
    [result] = project.results().values()
    return result, output.stdout + output.stderr


def long_docs(project):
    project.write("docs/long.md", "# Long\n\n" + "Some more words of the docs.\n" * 200)


@pytest.mark.parametrize("event", [{"type": "ping"}, said.text_delta("a")], ids=["hangs", "trickles"])
def test_a_provider_that_stalls_until_the_time_limit_is_in_error(project, event):
    with scripted_server(lambda body: said.slowly(body, event)) as server:
        result, output = run(project, server, status=3, timeout=2, contexts=[NO_TOOLS])
    assert (result["status"], result["attempt"]) == ("infra_error", 2)
    assert "paused, because the provider was silent or too slow" in output


def test_time_spent_waiting_on_a_stalled_provider_is_not_the_assistants(project):
    with scripted_server(lambda body: time.sleep(4) or message(body, wrote=1)) as server:
        result, _ = run(project, server, status=0, timeout=5, script=ASKS + "    time.sleep(2)")
    assert (result["status"], result["attempt"]) == ("completed", 1)
    assert result["seconds"] > 6


@pytest.mark.parametrize(
    ("then", "status"), [("raise SystemExit(1)", "crashed"), ("time.sleep(60)", "timeout")]
)
def test_an_overload_that_was_got_past_earns_no_second_try(project, then, status):
    with scripted_server(lambda body: message(body) if server.asked[1:] else said.OVERLOADED) as server:
        result, _ = run(project, server, status=0, timeout=3, script=f"{ASKS}    {then}")
    assert (result["status"], result["attempt"], len(server.asked)) == (status, 1, 2)


@pytest.mark.parametrize(
    ("assistant", "words"), [*zip(["claude-code", "builtin"] * 2, said.ABOUT_THE_SET_UP, strict=True)]
)
def test_an_error_about_the_set_up_pauses_the_run_in_the_providers_words(project, assistant, words):
    with scripted_server(lambda _: (400, anthropic_error("invalid_request_error", words))) as server:
        result, output = run(project, server, status=3, assistants=[assistant], reps=3, jobs=1)
    assert result["status"] == "infra_error"
    assert f"paused, because the provider answered 400: {words.rstrip('.')}" in output


@pytest.mark.parametrize(
    ("reply", "share"), [(lambda _: said.LLAMA_TOO_LONG, 1), (lambda body: message(body, read=512), 0.3)]
)
def test_docs_that_exceed_the_window_are_a_context_error(project, reply, share):
    long_docs(project)
    with scripted_server(reply) as server:
        result, output = run(project, server, status=3, contexts=[STUFFED])
    assert (result["status"], result["context_check"], result["attempt"]) == ("context_error", "failed", 1)
    assert result["context_share"] == pytest.approx(share, abs=0.05)
    assert "larger window" in output


def test_a_stated_window_limits_the_docs_and_the_reply_with_a_warning_before_the_run(project):
    long_docs(project)
    with scripted_server(pages={"/props": said.llama_props(1024, tools=False)}) as server:
        result, output = run(project, server, status=0, contexts=[STUFFED])
    assert output.index("too long for the model's window") < output.index("Run:")
    assert "Window of smol: 1,024 tokens" in output
    assert (result["context_check"], result["cost_usd"], server.asked[0]["max_tokens"]) == (
        "verified",
        0,
        256,
    )
    assert result["context_share"] < 0.2


def test_a_server_that_drops_tools_is_refused_before_the_run(project):
    with scripted_server(lambda body: message(body, read=said.words_of(body, tools=False))) as server:
        project.study(assistants=["builtin"], models=["smol"], base_url=server.url, score=False)
        refused = project.run(status=2).stderr
        doctor = project.cli("doctor", "--live", "--model", "smol", "--base-url", server.url).stdout
    assert not (project.path / "runs/r").exists()
    for output in (refused, doctor):
        assert "smol cannot call tools: the server does not pass them on" in output


def test_claude_code_works_in_a_small_window_and_no_control_request_is_sent_in_its_trial(project):
    with scripted_server(pages={"/props": said.llama_props(16_384, tools=True)}) as server:
        result, _ = run(project, server, status=0, assistants=["claude-code"])
    assert (result["status"], result["context_check"]) == ("completed", "verified")
    assert [body["max_tokens"] for body in server.asked] == [48, 16, 4096]


def test_claude_code_tells_another_makers_model_the_full_name_of_the_docs_tool(project):
    with scripted_server() as server:
        run(project, server, status=0, assistants=["claude-code"], contexts=["llms-txt"])
    offered = [tool["name"] for tool in server.asked[-1]["tools"] if tool["name"].startswith("mcp__")]
    assert offered and all(name in str(server.asked[-1]["messages"][0]) for name in offered)


def test_a_window_that_is_too_small_is_refused_with_the_size_that_is_needed(project):
    with scripted_server(pages={"/props": said.llama_props(4096, tools=True)}) as server:
        project.study(models=["smol"], base_url=server.url, score=False)
        assert "at least 5,334 tokens, and that of smol is 4,096" in project.run(status=2).stderr
    assert not server.asked


def test_a_refusal_is_the_models_own_and_is_not_billed(project):
    def refuse(body):
        start, *_, end, stop = message(body, wrote=0)[1]
        return 200, [start, end | {"delta": {"stop_reason": "refusal"}}, stop]

    with scripted_server(refuse, lambda _: (200, {})) as server:
        project.study(models=["claude-opus-5"], tasks=["count"], base_url=server.url, score=False)
        project.run("--yes", env={"ANTHROPIC_API_KEY": "made-up-key-123"})
    [result] = project.results().values()
    assert {body["model"] for body in server.asked} == {"claude-opus-5"}
    assert (result["status"], result["cost_usd"]) == ("completed", 0)


def test_a_key_that_needs_a_workspace_is_refused_for_free_until_the_header_is_set(project):
    words = "anthropic-workspace-id is required when authenticating with an identity-linked API key"

    def pages(_):
        named = "anthropic-workspace-id" in server.headers[-1]
        return (200, {}) if named else (400, anthropic_error("invalid_request_error", words))

    def echo(body):
        quoted = anthropic_error("api_error", "No workspace wrkspc_01Secret.")
        return message(body) if server.asked[1:] else (500, quoted)

    project.study(assistants=["builtin"], models=["claude-haiku-4-5"], tasks=["count"], score=False)
    with scripted_server(echo, pages) as server:
        env = {"ANTHROPIC_BASE_URL": server.url, "ANTHROPIC_AUTH_TOKEN": "company-token-123"}
        refused = project.run("--yes", env=env, status=2).stderr
        assert words in refused and "ANTHROPIC_CUSTOM_HEADERS" in refused and not server.asked
        project.run(
            "--yes", env=env | {"ANTHROPIC_CUSTOM_HEADERS": "anthropic-workspace-id: wrkspc_01Secret"}
        )
    sent = server.headers[-1]
    assert (sent["authorization"], sent["x-api-key"]) == ("Bearer company-token-123", None)
    assert sent["anthropic-workspace-id"] == "wrkspc_01Secret"
    stored = b"".join(path.read_bytes() for path in (project.path / "runs").rglob("*") if path.is_file())
    assert b"wrkspc_01Secret" not in stored and b"company-token-123" not in stored


def test_resume_refuses_a_server_whose_window_has_shrunk(project):
    pages = {"/props": said.llama_props(4096, tools=True)}
    with scripted_server(lambda _: (400, anthropic_error("invalid_request_error", "No.")), pages) as server:
        run(project, server, status=3)
        pages["/props"] = said.llama_props(512, tools=True)
        assert "went from 4096 to 512" in project.cli("resume", "r", status=2).stderr
