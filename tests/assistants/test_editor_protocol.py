"""An agent that we know nothing about. test_contract runs Gemini CLI and opencode over the protocol."""

import pytest

from assistants.assistant import Endpoint
from contexts.attachment import Attachment
from tests.fakes.launching import NO_GATEWAY, install, launch

AGENT = """
import json, sys

def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)

def update(kind, **fields):
    send(method="session/update", params={"sessionId": "s", "update": {"sessionUpdate": kind, **fields}})

for request in map(json.loads, sys.stdin):
    if request["method"] == "initialize":
        send(id=request["id"], result={"protocolVersion": 1})
    elif request["method"] == "session/new":
        send(id=request["id"], result={"sessionId": "s"})
    else:
        for block in request["params"]["prompt"]:
            for part in block["text"].partition("\\n"):
                update("agent_message_chunk", content={"type": "text", "text": part})
        kinds = ["reject_once", "allow_always", "allow_once"]
        call = {"toolCallId": "t", "title": "Run the kettle", "kind": "execute", "rawInput": {"heat": 9}}
        options = [{"optionId": kind, "name": kind, "kind": kind} for kind in kinds]
        params = {"sessionId": "s", "toolCall": call, "options": options}
        send(id="p", method="session/request_permission", params=params)
        chosen = json.loads(input())["result"]["outcome"]["optionId"]
        update("tool_call_update", toolCallId="t", status="completed", rawOutput=chosen)
        update("novel")
        send(id=request["id"], **json.loads(sys.argv[1]))
"""


@pytest.fixture
def agent(tmp_path):
    def agent(answer='{"result": {"stopReason": "end_turn"}}', **given):
        return launch("acp", {"run": [str(install(tmp_path, "agent", AGENT)), answer]}, **given)

    return agent


def test_pieces_are_joined_calls_are_allowed_and_new_updates_are_kept(agent):
    done = agent(attachment=Attachment(stuffed="Docs."))
    message, call, result, unknown = done.events
    assert (message.text, call.name, call.arguments) == ("Docs.\n\nBoil.", "execute", {"heat": 9})
    assert (result.text, unknown.raw, done.ending.status) == (
        "allow_once",
        {"sessionUpdate": "novel"},
        "completed",
    )


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ('{"result": {"stopReason": "max_turn_requests"}}', ("turn_limit", False)),
        ('{"error": {"code": -32000, "message": "Who are you?"}}', ("infra_error", True)),
        ('{"error": {"code": -32603, "message": "Internal error"}}', ("crashed", False)),
        ('{"result": {}}', ("crashed", False)),
        ("not json, so it exits", ("crashed", False)),
    ],
)
def test_each_way_to_end_has_its_status(agent, answer, expected):
    ending = agent(answer).ending
    assert (ending.status, ending.fatal) == expected


def test_an_agent_that_cannot_take_our_servers_is_not_scored(agent):
    assert agent(servers=(Endpoint("docs", NO_GATEWAY, ("ask",)),)).ending.status == "context_error"
