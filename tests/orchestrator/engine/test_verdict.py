from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistants.assistant import Ending
from orchestrator.engine.spec import Retry
from orchestrator.engine.verdict import Evidence, decide
from orchestrator.gateway.faults import Fault
from orchestrator.gateway.requests import ModelRequest, queued_seconds, stalled_seconds
from orchestrator.gateway.turn_position import TurnPosition
from orchestrator.gateway.wire.conversation import Conversation, Rejected

KILLED = Ending("crashed", "status 137")
TOO_LONG = "prompt is too long: 210000 tokens > 200000 maximum"


def verdict(ending=None, *requests, **evidence):
    return decide(Evidence(ending or Ending("completed"), 5, requests=requests, **evidence))


def request(size=1000, turn=1, *, error=None, read=None, seconds=(1, 2), wrote=100, **more):
    fields = {
        "answered": not error,
        "rejection": error and Rejected(400, error),
        "stated_tokens": read,
        **more,
    }
    timing = {"started": seconds[0], "ended": seconds[1], "output_so_far": lambda: wrote}
    return ModelRequest(TurnPosition("smol", frozenset(), "", turn), size, size // 2, 0, **timing, **fields)


@pytest.mark.parametrize(
    ("found", "status"),
    [
        (verdict(KILLED), "crashed"),
        (verdict(KILLED, timed_out=True), "timeout"),
        (verdict(KILLED, breach="went over the limit on memory"), "crashed"),
        (verdict(KILLED, fault=Fault("turn_limit", "too many")), "turn_limit"),
        (verdict(KILLED, request(answered=False, failed=True), request()), "crashed"),
        (verdict(KILLED, request(), request(answered=False), timed_out=True), "timeout"),
        (verdict(KILLED, request(), request(answered=False, seconds=(3, 63), wrote=0)), "infra_error"),
        (verdict(None, request(answered=False)), "infra_error"),
        (verdict(KILLED, needs_model=True), "infra_error"),
        (verdict(KILLED, request(), needs_model=True), "crashed"),
        (verdict(KILLED, stalled_out=True), "infra_error"),
        (verdict(KILLED, sandbox_failed=True), "infra_error"),
        (verdict(fault=Fault("transient", "overloaded")), "infra_error"),
        (verdict(context_problem="a result was cut"), "context_error"),
        (verdict(Ending("context_error", "never connected"), timed_out=True), "context_error"),
        (verdict(None, request(error="unknown beta"), request()), "completed"),
        (verdict(None, request(), request(error="Your credit balance is too low.")), "infra_error"),
        (verdict(KILLED, request(180_000, error=TOO_LONG)), "context_error"),
        (verdict(KILLED, request(), request(180_000, error=TOO_LONG)), "crashed"),
        (verdict(KILLED, request(), request(180_000, error=TOO_LONG), docs_tokens=150_000), "context_error"),
        (
            verdict(KILLED, request(20_000, error="max_tokens: 32000 > 8192", max_output=32_000)),
            "infra_error",
        ),
        (verdict(None, request(read=800)), "completed"),
        (verdict(None, request(read=0)), "completed"),
        (verdict(None, request(14_742, read=512)), "context_error"),
        (verdict(None, request(5000, read=4096), window=4096), "context_error"),
        (verdict(None, request(3000, read=3500), request(6000, 2, read=7000)), "completed"),
        (verdict(None, request(3000, read=3500), request(6000, 2, read=4000)), "context_error"),
        (verdict(None, request(6000, read=7000), request(450, 2, read=450)), "completed"),
        (verdict(None, request(6000, 5, read=7000), request(1000, read=800)), "completed"),
        (
            verdict(None, request(3000, read=5000, has_thinking=True), request(3200, 2, read=2500)),
            "completed",
        ),
        (verdict(KILLED, request(), request(answered=False, queued=True)), "infra_error"),
        (
            verdict(None, request(seconds=(1, 9)), request(answered=False, seconds=(2, 30), wrote=0)),
            "completed",
        ),
    ],
)
def test_only_the_assistants_own_doing_is_scored(found, status):
    assert found.status == status


@pytest.mark.parametrize(
    ("found", "wait"),
    [
        (verdict(fault=Fault("transient", "")), 0),
        (verdict(fault=Fault("limit", "", 30)), 30),
        (verdict(Ending("infra_error", wait=30)), 30),
        (verdict(fault=Fault("limit", "", 7200)), None),
        (verdict(fault=Fault("limit", "")), None),
        (verdict(fault=Fault("setup", "")), None),
        (verdict(Ending("infra_error", "You've hit your session limit", fatal=True)), None),
    ],
)
def test_short_trouble_is_waited_out_and_lasting_trouble_pauses_at_once(found, wait):
    assert found.retry == Retry(1 if wait is None else 8, pause=True, wait=wait)


def test_a_stall_is_the_time_beyond_a_slow_pace_and_the_wait_after_a_failure():
    healthy, slow = request(seconds=(1, 6)), request(seconds=(10, 40))
    failed, retry = request(seconds=(50, 51), failed=True), request(seconds=(58, 59))
    assert stalled_seconds([healthy, slow, failed, retry], 100) == 20 + 8


@given(st.lists(st.tuples(st.integers(1, 50), st.integers(0, 30), st.integers(0, 20)), max_size=8))
def test_stalls_that_overlap_count_once(timings):
    requests = [request(seconds=(at, at + took), wrote=10 * earned) for at, took, earned in sorted(timings)]
    seconds = {second for at, took, earned in timings for second in range(at + earned, at + took)}
    assert stalled_seconds(requests, 100) == len(seconds)


def test_a_cut_of_text_without_spaces_is_noticed():
    conversation = Conversation(
        "anthropic", "smol", "这是一个很长的句子里面没有任何空格也没有标点符号。" * 2000, ()
    )
    logged = ModelRequest.of(conversation, request().position)
    logged.answered, logged.stated_tokens = True, 4096
    assert verdict(None, logged).status == "context_error"


def test_a_wait_for_the_budget_is_no_stall():
    failed = request(seconds=(1, 2), failed=True)
    retry = request(seconds=(30, 31), queued_seconds=25)
    waiting = request(seconds=(40, None), queued=True, wrote=0)
    requests = [failed, retry, waiting]
    assert (stalled_seconds(requests, 100), queued_seconds(requests, 100)) == (4, 25 + 60)


def by(asked, served="", tools=("Write",)):
    return replace(request(served_by=served), position=TurnPosition(asked, frozenset(tools), "", 1))


@pytest.mark.parametrize(
    ("named", "requests", "ours", "other"),
    [
        ("claude-opus-5", [by("claude-opus-5"), by("claude-opus-4-8")], True, "claude-opus-4-8"),
        ("claude-opus-5", [by("claude-opus-5", "claude-opus-4-8")], True, "claude-opus-4-8"),
        ("claude-opus-5", [by("claude-haiku-4-5")], False, "claude-haiku-4-5"),
        ("claude-opus-5", [by("claude-opus-5"), by("claude-haiku-4-5")], False, None),
        ("claude-opus-5", [by("claude-opus-5", tools=()), by("claude-haiku-4-5", tools=())], True, None),
        ("claude-sonnet-4-6[1m]", [by("claude-sonnet-4-6", "claude-sonnet-4-6")], True, None),
        ("claude-haiku-4-5", [by("claude-haiku-4-5", "claude-haiku-4-5-20251001")], True, None),
        ("gpt-4o", [by("gpt-4o", "gpt-4o-2024-08-06")], True, None),
        ("our-alias", [by("our-alias", "claude-opus-5")], True, None),
        ("smol", [by("smol", "/models/smol.gguf")], True, None),
    ],
)
def test_a_trial_that_another_model_did_is_not_the_named_models(named, requests, ours, other):
    found = verdict(None, *requests, model=named, needs_model=ours)
    expected = ("infra_error", f"{other} answered in place of {named}") if other else ("completed", "")
    assert (found.status, found.detail) == expected
