import pytest

from assistants.assistant import Ending
from orchestrator.engine.verdict import Evidence, decide
from orchestrator.gateway.ticket import Fault

KILLED = Ending("crashed", "status 137")


def verdict(ending=None, **evidence):
    calm = {"timed_out": None, "breach": None, "sandbox_failed": False, "fault": None, "troubles": 0}
    return decide(Evidence(ending or Ending("completed"), **{**calm, "context_problem": None, **evidence}))


@pytest.mark.parametrize(
    ("found", "status"),
    [
        (verdict(troubles=3), "completed"),
        (verdict(KILLED), "crashed"),
        (verdict(KILLED, timed_out=5), "timeout"),
        (verdict(KILLED, breach="went over the limit on memory"), "crashed"),
        (verdict(KILLED, fault=Fault("turn_limit", "too many")), "turn_limit"),
        (verdict(KILLED, timed_out=5, troubles=1), "infra_error"),
        (verdict(KILLED, troubles=1), "infra_error"),
        (verdict(KILLED, sandbox_failed=True), "infra_error"),
        (verdict(fault=Fault("transient", "overloaded")), "infra_error"),
        (verdict(context_problem="a result was cut"), "context_error"),
        (verdict(Ending("context_error", "never connected"), timed_out=5), "context_error"),
    ],
)
def test_only_the_assistants_own_doing_is_scored(found, status):
    assert found.status == status


@pytest.mark.parametrize(
    ("fault", "wait", "pause"),
    [
        (Fault("transient", ""), 0, False),
        (Fault("limit", "", 30), 30, False),
        (Fault("limit", "", 7200), None, True),
        (Fault("limit", ""), None, True),
        (Fault("auth", ""), None, True),
        (Fault("budget", ""), None, True),
    ],
)
def test_short_trouble_is_waited_out_and_lasting_trouble_pauses(fault, wait, pause):
    found = verdict(fault=fault)
    assert (found.wait, found.pause) == (wait, pause)
