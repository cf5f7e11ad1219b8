import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orchestrator.gateway.access_terms import AccessTerms
from orchestrator.gateway.recording import Placeholders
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
    with gateway.access(AccessTerms("assistant", record=lines.append, **terms)) as access:
        act(access)
    return b"".join(lines)


def two_turns(access, call=CALL):
    return [converse(access), converse(access, call)]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_providers_reply_plays_back_in_another_workspace_with_no_key(gateway, protocol):
    def write(conversation):
        return Reply((ToolUse("c1", "Write", {"text": "x" * 500, "path": "/old/place/a.py"}),), "tool_use")

    with fake_provider(write, failures=["cut"]) as provider, gateway_to(provider) as live:
        recording = recorded(
            live,
            lambda access: [ask(access, protocol, f"{access.token} {KEY}") for _ in range(2)],
            placeholders={"WORKSPACE": "/old/place"},
        )
    assert not any(text in recording for text in (b"/old/place", KEY.encode(), b"orchestrate-"))
    with gateway.access(
        AccessTerms("assistant", playback=recording, placeholders={"WORKSPACE": "/new"})
    ) as access:
        response = ask(access, protocol)
    reply = codec_for(response.url.path).read_reply(response.headers["content-type"], response.content)
    assert reply.parts[0].arguments["path"] == "/new/a.py"
    assert (access.usage.playback.divergence, access.usage.fault, access.usage.meter.cost_usd) == (
        None,
        None,
        None,
    )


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
    with gateway.access(AccessTerms("assistant", playback=recording)) as access:
        assert "Reply 3" in two_turns(access, call)[1].text
    assert getattr(access.usage.playback.divergence, "turn", None) == turn


def test_an_edited_reply_is_noticed(gateway):
    first, *rest = recorded(gateway, two_turns, responder=count_turns).rsplit(b"Reply 3", 1)
    with gateway.access(AccessTerms("assistant", playback=b"Reply 4".join([first, *rest]))) as access:
        two_turns(access)
    assert (access.usage.playback.divergence.turn, access.usage.playback.divergence.why) == (
        2,
        "the recorded reply was edited",
    )


def test_a_turn_too_few_or_too_many_parts(gateway):
    recording = recorded(gateway, two_turns, responder=count_turns)
    with gateway.access(AccessTerms("assistant", playback=recording)) as access:
        converse(access)
    assert access.usage.playback.divergence.turn == 2
    with gateway.access(AccessTerms("assistant", playback=recording)) as access:
        two_turns(access)
        assert converse(access, CALL, CALL).status_code == 400
    assert (access.usage.playback.divergence.turn, access.usage.fault.kind) == (3, "playback")
    with gateway.access(AccessTerms("assistant", playback=recording[:-20])) as access:
        two_turns(access)
    assert access.usage.playback.divergence.turn == 2


def test_conversations_may_come_in_another_order_and_side_calls_may_not_come(gateway):
    def act(access):
        return [ask(access, prompt="Title?"), converse(access, prompt="A"), converse(access, prompt="B")]

    with gateway.access(
        AccessTerms("assistant", playback=recorded(gateway, act, responder=count_turns))
    ) as access:
        assert "to B" in converse(access, prompt="B").text
        assert "to A" in converse(access, prompt="A").text
    assert access.usage.playback.divergence is None


def test_a_stuffed_prompt_is_stored_once_although_its_first_line_changes(gateway):
    stuffed = "".join(f"Line {number} of the documentation.\n" for number in range(22_000))

    def act(access):
        for turn in range(5):
            converse(access, *[CALL] * turn, system=f"request {turn}\n{stuffed}")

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
