"""Whose doing the end of a trial was. Our failures and the provider's are never booked as the assistant's."""

from dataclasses import dataclass

from assistants.assistant import Ending
from orchestrator.gateway.ticket import Fault
from orchestrator.store.records import Status

_LONGEST_WAIT = 900


@dataclass(frozen=True)
class Evidence:
    ending: Ending
    timed_out: float | None
    """The time limit, if it ran out."""
    breach: str | None
    sandbox_failed: bool
    fault: Fault | None
    troubles: int
    context_problem: str | None


@dataclass(frozen=True)
class Verdict:
    status: Status
    detail: str = ""
    pause: bool = False
    wait: float | None = None


def decide(evidence: Evidence) -> Verdict:
    ending, fault = evidence.ending, evidence.fault
    if fault and fault.kind not in ("turn_limit", "playback"):
        return _provider_fault(fault)
    if evidence.breach:
        return Verdict("crashed", evidence.breach)
    if evidence.sandbox_failed and not evidence.timed_out:
        return Verdict("infra_error", f"the sandbox did not start: {ending.detail}")
    if evidence.context_problem:
        return Verdict("context_error", evidence.context_problem)
    if ending.status == "context_error":
        return Verdict("context_error", ending.detail)
    if fault and fault.kind == "turn_limit":
        return Verdict("turn_limit", fault.message)
    if evidence.troubles and (evidence.timed_out or ending.status == "crashed"):
        how = "ran out of time" if evidence.timed_out else "gave up"
        return Verdict("infra_error", f"{how} after {evidence.troubles} failures of the provider", wait=0)
    if evidence.timed_out:
        return Verdict("timeout", f"still working after {evidence.timed_out:g} s")
    return Verdict(ending.status, ending.detail, pause=ending.fatal)


def _provider_fault(fault: Fault) -> Verdict:
    passes_soon = fault.kind == "transient" or (fault.kind == "limit" and fault.retry_after is not None)
    if passes_soon and (fault.retry_after or 0) <= _LONGEST_WAIT:
        return Verdict("infra_error", fault.message, wait=fault.retry_after or 0)
    return Verdict("infra_error", fault.message, pause=True)
