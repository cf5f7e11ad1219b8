"""Endings and sign-ins that the real program cannot be brought to here. test_contract runs the real one."""

import json

import pytest

from assistants.claude_code import program
from assistants.registry import build_assistant
from assistants.transcript import Tokens
from contexts.attachment import Attachment
from tests.fakes.launching import install, launch

PLAYER = """
import json, os, sys, time
json.dump(dict(os.environ), open("env.json", "w"))
for message in map(json.loads, sys.stdin):
    if message["type"] == "user":
        print(message["message"]["content"], flush=True)
        time.sleep(600)
    response = {"subtype": "success", "request_id": message["request_id"], "response": {}}
    print(json.dumps({"type": "control_response", "response": response}), flush=True)
"""
INIT = {"type": "system", "subtype": "init", "tools": ["Read"], "mcp_servers": []}
RESULT = {"type": "result", "subtype": "success", "is_error": False, "result": "Done."}


@pytest.fixture
def play(tmp_path, monkeypatch):
    """Runs a program that prints the given events, and then never exits."""

    def play(*events, source=PLAYER, **options):
        monkeypatch.setattr(program, "installed", lambda: (str(install(tmp_path, "claude", source)), "1"))
        return launch("claude-code", options, prompt="\n".join(map(json.dumps, events)))

    return play


def said(block, **more):
    return {"type": "assistant", "message": {"id": "m", "content": [block], **more}}


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ({"is_error": True, "result": "You've hit your usage limit."}, ("infra_error", True)),
        ({"is_error": True, "result": "Forbidden", "api_error_status": 403}, ("infra_error", True)),
        ({"result": "On a 429 rate limit or usage limit, wait and retry."}, ("completed", False)),
        ({"subtype": "error_max_turns", "is_error": True}, ("turn_limit", False)),
        ({"api_error": "max_output_tokens", "is_error": True}, ("turn_limit", False)),
    ],
)
def test_a_limit_dressed_as_success_is_the_providers_fault_and_talk_of_limits_is_not(play, result, expected):
    turn = said({"type": "text", "text": "A good turn."})
    ending = play(INIT, turn, RESULT | result, sign_in="subscription").ending
    assert (ending.status, ending.fatal) == expected


@pytest.mark.parametrize(("plan", "expected"), [("rejected", (True, None)), ("allowed", (False, 60))])
def test_a_used_up_plan_pauses_the_run_and_a_rate_limit_is_waited_for(play, plan, expected):
    limit = {"type": "rate_limit_event", "rate_limit_info": {"status": plan, "rateLimitType": "five_hour"}}
    error = said({"type": "text", "text": "In new words."}) | {"error": "rate_limit"}
    result = RESULT | {"is_error": True, "result": "In new words."}
    ending = play(INIT, limit, error, result, sign_in="subscription").ending
    assert (ending.status, ending.fatal, ending.wait) == ("infra_error", *expected)


def test_a_direct_request_that_is_refused_before_any_answer_is_not_scored(play):
    result = RESULT | {"is_error": True, "result": "Data retention is off.", "api_error_status": 400}
    ending = play(INIT, result, sign_in="subscription").ending
    assert (ending.status, ending.detail) == (
        "infra_error",
        "the model never answered: Data retention is off.",
    )


def test_it_is_given_a_temporary_folder_that_it_can_write_to(play):
    source = 'import os\nos.mkdir(os.environ["CLAUDE_CODE_TMPDIR"] + "/claude-0")\n' + PLAYER
    assert play(INIT, RESULT, source=source).ending.status == "completed"


def test_usage_that_is_repeated_on_each_block_is_counted_once(play):
    blocks = [
        {"type": "thinking", "thinking": "Hm."},
        {"type": "text", "text": "So."},
        {"type": "tool_use", "id": "t", "name": "Read", "input": {}},
    ]
    replies = [said(block, usage={"input_tokens": 100, "output_tokens": 20}) for block in blocks]
    totals = {"modelUsage": {"m": {"inputTokens": 100, "outputTokens": 20}}, "total_cost_usd": 0.5}
    done = play(INIT, *replies, RESULT | totals)
    assert (done.ending.tokens, done.ending.cost_usd) == (Tokens(input=100, output=20), 0.5)
    assert [event.type for event in done.events] == ["thinking", "message", "tool_call"]


def test_a_prompt_that_it_finds_too_long_from_the_start_is_a_context_error(play):
    ending = play(INIT, RESULT | {"is_error": True, "terminal_reason": "blocking_limit"}).ending
    assert ending.status == "context_error"


def test_it_does_not_give_up_on_a_silent_server(play):
    env = json.loads(play(INIT, RESULT).files["env.json"])
    timers = ("API_FORCE_IDLE_TIMEOUT", "CLAUDE_ENABLE_BYTE_WATCHDOG", "CLAUDE_ENABLE_STREAM_WATCHDOG")
    assert [env[name] for name in timers] == ["0"] * 3
    assert int(env["API_TIMEOUT_MS"]) > 24 * 3600 * 1000


def test_missing_usage_is_unknown(play):
    ending = play(INIT, RESULT).ending
    assert (ending.tokens, ending.cost_usd, ending.context_reported) == (None, None, True)


def test_a_huge_event_and_an_unknown_one_are_kept(play):
    block = {"type": "tool_result", "tool_use_id": "t", "content": "x" * 5_000_000}
    done = play(INIT, {"type": "user", "message": {"content": [block]}}, {"type": "novel"}, RESULT)
    assert (len(done.events[0].text), done.events[1].raw) == (5_000_000, {"type": "novel"})
    assert done.ending.status == "completed"


def test_a_server_that_we_did_not_attach_spoils_the_trial(play):
    ending = play(INIT | {"mcp_servers": [{"name": "their-own"}]}, RESULT).ending
    assert (ending.status, ending.detail) == ("context_error", "Claude Code also loaded their-own.")


def test_a_program_that_cannot_start_is_not_scored(play):
    ending = play(source="raise SystemExit('bad build')").ending
    assert ending.status == "infra_error"
    assert "bad build" in ending.detail


@pytest.mark.parametrize(
    ("service", "variables", "host"),
    [
        ("subscription", ["CLAUDE_CODE_OAUTH_TOKEN"], "api.anthropic.com"),
        ("bedrock", ["AWS_REGION", "AWS_BEARER_TOKEN_BEDROCK"], "bedrock-runtime.made-up.amazonaws.com"),
        (
            "vertex",
            ["CLOUD_ML_REGION", "ANTHROPIC_VERTEX_PROJECT_ID", "GOOGLE_APPLICATION_CREDENTIALS"],
            "made-up-aiplatform.googleapis.com",
        ),
    ],
)
def test_a_direct_sign_in_passes_its_own_variables_and_no_others(
    play, monkeypatch, tmp_path, service, variables, host
):
    for name in (
        "AWS_REGION",
        "AWS_ACCESS_KEY_ID",
        "AWS_SECRET_ACCESS_KEY",
        "AWS_SESSION_TOKEN",
        "CLOUD_ML_REGION",
    ):
        monkeypatch.delenv(name, raising=False)
    assistant = build_assistant("claude-code", {"sign_in": service}, tmp_path)
    assert variables[-1] in assistant.refusal(Attachment())
    monkeypatch.chdir(tmp_path)
    key = "-----BEGIN PRIVATE KEY-----\nmade-up\n-----END PRIVATE KEY-----\n"
    (tmp_path / "made-up").write_text(json.dumps({"project_id": "tea", "private_key": key}))
    for name in (*variables, "ANTHROPIC_API_KEY", "ANTHROPIC_MODEL"):
        monkeypatch.setenv(name, "made-up")
    assert (assistant.refusal(Attachment()), assistant.profile().apis) == (None, ())
    assert host in assistant.profile().hosts
    assert assistant.profile().secrets == ("made-up",)
    env = json.loads(play(INIT, RESULT, sign_in=service).files["env.json"])
    assert {name for name, value in env.items() if value.endswith("made-up")} == set(variables)
    assert not {"ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"} & set(env)
