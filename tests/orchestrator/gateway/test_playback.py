import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orchestrator.gateway.recording import Placeholders
from orchestrator.gateway.ticket import Terms
from orchestrator.gateway.wire.codecs import codec_for
from orchestrator.gateway.wire.conversation import Reply, Text, ToolUse
from tests.fakes.model_requests import PROTOCOLS, ask, converse, gateway_to
from tests.fakes.provider import KEY, fake_provider

CALL = ("Bash", {"command": "ls -l"}, "-rw-r--r-- 1 me 12 Dec 24 09:15 a.py\nWall time: 0.02 seconds")


@pytest.fixture(scope="module")
def gateway():
    with gateway_to() as gateway:
        yield gateway


def count_turns(conversation):
    return Reply((Text(f"Reply {len(conversation.turns)} to {conversation.turns[0].text}"),))


def recorded(gateway, act, **terms):
    lines = []
    with gateway.ticket(Terms("assistant", record=lines.append, **terms)) as ticket:
        act(ticket)
    return b"".join(lines)


def two_turns(ticket, call=CALL):
    return [converse(ticket), converse(ticket, call)]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_providers_reply_plays_back_in_another_workspace_with_no_key(gateway, protocol):
    def write(conversation):
        return Reply((ToolUse("c1", "Write", {"text": "x" * 500, "path": "/old/place/a.py"}),), "tool_use")

    with fake_provider(write, failures=["cut"]) as provider, gateway_to(provider) as live:
        recording = recorded(
            live,
            lambda ticket: [ask(ticket, protocol, f"{ticket.token} {KEY}") for _ in range(2)],
            placeholders={"WORKSPACE": "/old/place"},
        )
    assert not any(text in recording for text in (b"/old/place", KEY.encode(), b"orchestrate-"))
    with gateway.ticket(Terms("assistant", playback=recording, placeholders={"WORKSPACE": "/new"})) as ticket:
        response = ask(ticket, protocol)
    reply = codec_for(response.url.path).read_reply(response.headers["content-type"], response.content)
    assert reply.parts[0].arguments["path"] == "/new/a.py"
    assert (ticket.parted_at, ticket.fault, ticket.cost_usd) == (None, None, None)


@pytest.mark.parametrize(
    ("call", "turn"),
    [
        ((*CALL[:2], "-rw-r--r-- 1 me 12 Jan  3 17:40 a.py\nWall time: 1.5 seconds"), None),
        ((*CALL[:2], CALL[2].replace("a.py", "b.py")), 2),
        (("Bash", {"command": "ls"}, CALL[2]), 2),
    ],
)
def test_playback_parts_where_more_than_a_date_differs(gateway, call, turn):
    recording = recorded(gateway, two_turns, responder=count_turns)
    with gateway.ticket(Terms("assistant", playback=recording)) as ticket:
        assert "Reply 3" in two_turns(ticket, call)[1].text
    assert ticket.parted_at == turn


def test_an_edited_reply_is_noticed(gateway):
    first, *rest = recorded(gateway, two_turns, responder=count_turns).rsplit(b"Reply 3", 1)
    with gateway.ticket(Terms("assistant", playback=b"Reply 4".join([first, *rest]))) as ticket:
        two_turns(ticket)
    assert (ticket.parted_at, ticket.parted_why) == (2, "the recorded reply was edited")


def test_a_turn_too_few_or_too_many_parts(gateway):
    recording = recorded(gateway, two_turns, responder=count_turns)
    with gateway.ticket(Terms("assistant", playback=recording)) as ticket:
        converse(ticket)
    assert ticket.parted_at == 2
    with gateway.ticket(Terms("assistant", playback=recording)) as ticket:
        two_turns(ticket)
        assert converse(ticket, CALL, CALL).status_code == 400
    assert (ticket.parted_at, ticket.fault.kind) == (3, "playback")
    with gateway.ticket(Terms("assistant", playback=recording[:-20])) as ticket:
        two_turns(ticket)
    assert ticket.parted_at == 2


def test_conversations_may_come_in_another_order_and_side_calls_may_not_come(gateway):
    def act(ticket):
        return [ask(ticket, prompt="Title?"), converse(ticket, prompt="A"), converse(ticket, prompt="B")]

    with gateway.ticket(Terms("assistant", playback=recorded(gateway, act, responder=count_turns))) as ticket:
        assert "to B" in converse(ticket, prompt="B").text
        assert "to A" in converse(ticket, prompt="A").text
    assert ticket.parted_at is None


def test_a_stuffed_prompt_is_stored_once_although_its_first_line_changes(gateway):
    stuffed = "".join(f"Line {number} of the documentation.\n" for number in range(22_000))

    def act(ticket):
        for turn in range(5):
            converse(ticket, *[CALL] * turn, system=f"request {turn}\n{stuffed}")

    recording = recorded(gateway, act, responder=count_turns)
    assert len(recording) < 1.15 * len(stuffed)
    lines = [json.loads(line) for line in recording.splitlines()]
    blocks = {line["block"]: line["text"] for line in lines if "block" in line}
    assert "".join(blocks[number] for number in lines[-1]["request"]["system"]) == f"request 4\n{stuffed}"


@given(st.lists(st.sampled_from(["/w", "/w/home", "${W}", "a", "/", "}", "$"])).map("".join))
def test_hiding_paths_loses_nothing(text):
    names = Placeholders({"W": "/w", "HOME": "/w/home"})
    assert "/w" not in names.hide(text)
    assert names.fill(names.hide(text)) == text
