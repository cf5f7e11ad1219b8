"""Decide from a trial's evidence whether it can be scored, or whether we or the provider failed.

A trial is scored only if the model had its chance: it was reached, answered in good time, and read all
that was sent.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from assistants.assistant import Ending
from orchestrator.engine.spec import Retry
from orchestrator.gateway.faults import Fault
from orchestrator.gateway.models import api_of, find_model, same_model
from orchestrator.gateway.requests import ModelRequest, stalled_seconds
from orchestrator.store.records import Status

TRIES_IN_TROUBLE = 8
_LONGEST_WAIT = 900
_TOO_LONG_CODES = ("context_length_exceeded", "exceed_context_size_error", "request_too_large")
_GIVING_UP_SECONDS = 10
"""An assistant that crashes after waiting this long on a stalled request has given up on the provider."""
_LARGER_WINDOW = "Give the model a larger window, or use a context that holds less."


@dataclass(frozen=True)
class Evidence:
    ending: Ending
    time_limit: float
    timed_out: bool = False
    """The assistant's own time ran out."""
    stalled_out: bool = False
    """It waited on a stalled provider for as long as the time limit."""
    breach: str | None = None
    """The limit of the sandbox that it went over."""
    sandbox_failed: bool = False
    fault: Fault | None = None
    requests: Sequence[ModelRequest] = ()
    """The assistant's own, without side calls."""
    needs_model: bool = False
    """The assistant is known to work only through the gateway."""
    context_problem: str | None = None
    docs_tokens: int = 0
    """Our count of the docs that every request holds."""
    window: int | None = None
    """If the study or the server states it."""
    model: str | None = None
    """The pair's, unless that is the stand-in."""


@dataclass(frozen=True)
class TrialStatus:
    status: Status
    detail: str = ""
    retry: Retry = field(default_factory=Retry)


def decide(evidence: Evidence) -> TrialStatus:
    ending, fault = evidence.ending, evidence.fault
    if fault and fault.kind == "too_large":
        return TrialStatus("context_error", fault.message, Retry(tries=1))
    if fault and fault.kind not in ("turn_limit", "playback"):
        passes_soon = fault.kind == "transient" or (fault.kind == "limit" and fault.retry_after is not None)
        return _provider_error(fault.message, (fault.retry_after or 0) if passes_soon else None)
    if evidence.breach:
        return TrialStatus("crashed", evidence.breach)
    if evidence.sandbox_failed and not evidence.timed_out:
        return TrialStatus("infra_error", f"the sandbox did not start: {ending.detail}")
    if verdict := _stalled(evidence) or _rejected(evidence) or _other_model(evidence) or _not_read(evidence):
        return verdict
    if evidence.context_problem or ending.status == "context_error":
        return TrialStatus("context_error", evidence.context_problem or ending.detail)
    if fault and fault.kind == "turn_limit":
        return TrialStatus("turn_limit", fault.message)
    if evidence.needs_model and not evidence.requests and ending.status == "crashed":
        said = f"{evidence.time_limit:g} s passed" if evidence.timed_out else ending.detail
        return TrialStatus("infra_error", f"the assistant never asked its model: {said}")
    if evidence.timed_out:
        return TrialStatus("timeout", f"still working after {evidence.time_limit:g} s")
    if ending.status == "infra_error" and (ending.fatal or ending.wait is not None):
        return _provider_error(ending.detail, None if ending.fatal else ending.wait)
    return TrialStatus(ending.status, ending.detail)


def _provider_error(detail: str, wait: float | None) -> TrialStatus:
    """`wait` is None where waiting cannot help."""
    if wait is not None and wait <= _LONGEST_WAIT:
        return TrialStatus("infra_error", detail, Retry(TRIES_IN_TROUBLE, pause=True, wait=wait))
    return TrialStatus("infra_error", detail, Retry(tries=1, pause=True))


def _stalled(evidence: Evidence) -> TrialStatus | None:
    requests, fix = evidence.requests, "If it is just slow, raise --timeout or lower --jobs."
    if evidence.stalled_out:
        said = f"the provider was silent or too slow for {evidence.time_limit:g} s. {fix}"
        return TrialStatus("infra_error", said, Retry(tries=2, pause=True, wait=0))
    last = requests[-1] if requests else None
    if last is None or last.answered or last.rejection or last.failed or evidence.timed_out:
        return None
    if last.queued and evidence.ending.status != "completed":
        return TrialStatus("infra_error", "the assistant gave up while its request waited for the budget")
    waited = stalled_seconds([last], last.started)
    went_on = any(request.answered and (request.ended or 0) > last.started for request in requests)
    gave_up = evidence.ending.status != "turn_limit" and waited >= _GIVING_UP_SECONDS and not went_on
    if gave_up or (evidence.fault is None and not any(request.answered for request in requests)):
        said = f"the assistant gave up after {waited:.0f} s without a reply from the provider"
        return TrialStatus("infra_error", said, Retry(pause=True, wait=0))
    return None


def _rejected(evidence: Evidence) -> TrialStatus | None:
    """The assistant's last request was turned down, with a status that could be anyone's fault."""
    last = evidence.requests[-1] if evidence.requests else None
    if last is None or last.rejection is None:
        return None
    said = f"the provider answered {last.rejection.status}: {last.rejection.message}"
    ever_answered = any(request.answered for request in evidence.requests)
    if not _too_long(last):
        # A trial that got some replies is tried again. If the account is the cause, it then gets none.
        return TrialStatus("infra_error", said) if ever_answered else _provider_error(said, None)
    if ever_answered and 2 * evidence.docs_tokens < last.estimated_tokens:
        return None  # the assistant filled the window with its own work
    return TrialStatus(
        "context_error", f"the prompt does not fit the window ({said}). {_LARGER_WINDOW}", Retry(tries=1)
    )


def _too_long(request: ModelRequest) -> bool:
    """The error has a code for it, or states a size near ours and a smaller limit."""
    error = request.rejection
    assert error is not None
    numbers = [
        int(number.replace(",", ""))
        for number in re.findall(r"(?<![\w.-])\d[\d,]{2,12}(?![\w-])", error.message)
    ]
    sizes = [n for n in numbers if 0.5 <= n / request.estimated_tokens <= 2.5 and n != request.max_output]
    stated = any(limit < size for size in sizes for limit in numbers)
    return error.status == 413 or error.code in _TOO_LONG_CODES or stated


def _other_model(evidence: Evidence) -> TrialStatus | None:
    """The assistant or the provider put another model to the task, as after a refusal."""
    named, answered = evidence.model, [request for request in evidence.requests if request.answered]
    others = [(request, other) for request in answered if named and (other := _other_name(request, named))]
    # Without tools, a side call looks like the work itself. A user's own program may use a second model too.
    took_over = evidence.needs_model and any(request.position.tools for request, _ in others)
    if took_over or (others and len(others) == len(answered)):
        return TrialStatus("infra_error", f"{others[0][1]} answered in place of {named}", Retry(tries=1))
    return None


def _other_name(request: ModelRequest, named: str) -> str | None:
    asked, served = request.position.model, request.served_by
    if not same_model(asked, named):
        return asked
    # A server may answer under a name of its own, such as that of its model's file.
    return served if find_model(served) and find_model(asked) and not same_model(served, asked) else None


def _not_read(evidence: Evidence) -> TrialStatus | None:
    """The server answered, but its count of the input shows that the model got less than was sent."""
    tools_work = any(request.called_tool for request in evidence.requests)
    for request in () if tools_work else evidence.requests:
        text, whole = request.least_text_tokens, request.least_text_tokens + request.least_tool_tokens
        lacks_tools = request.read_less_than(whole) and not request.read_less_than(text)
        if lacks_tools and request.stated_tokens != evidence.window:
            fix = "Use a model that can call tools, or set `tools: none` on the context."
            said = f"the server did not give the model its tools. {fix}"
            return TrialStatus("context_error", said, Retry(tries=1))
    if cut := cut_request(evidence.requests, evidence.window):
        read, sent = cut.stated_tokens, cut.estimated_tokens
        said = f"the server cut the prompt: it read {read:,} tokens of about {sent:,}"
        return TrialStatus("context_error", f"{said}. {_LARGER_WINDOW}", Retry(tries=1))
    return None


def cut_request(requests: Sequence[ModelRequest], window: int | None) -> ModelRequest | None:
    """The first request of which the server read only a part."""
    counted = [request for request in requests if request.stated_tokens]
    for before, request in pairwise([None, *counted]):
        assert request
        full = request.stated_tokens == window
        if (
            full
            or request.read_less_than(request.least_text_tokens)
            or (before and _lost_history(before, request))
        ):
            return request
    return None


def _lost_history(before: ModelRequest, request: ModelRequest) -> bool:
    """Local servers drop old messages to make room, so their count stops growing with the conversation."""
    then, now = before.position, request.position
    continued = then.conversation == now.conversation and then.turn < now.turn
    added = request.least_text_tokens - before.least_text_tokens
    if api_of(now.model) or not continued or added <= 0 or before.has_thinking:
        return False
    return request.read_less_than(min((before.stated_tokens or 0) + added, request.estimated_tokens))
