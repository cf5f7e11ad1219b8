"""The providers' 429s, in the forms that their docs and their users' reports show."""

import json

import pytest

from assistants.assistant import Ending
from orchestrator.engine.spec import Retry
from orchestrator.engine.verdict import Evidence, decide
from orchestrator.gateway.faults import fault_of_status, outcome_of_stream

TOO_LARGE = "Request too large for gpt-5.5 on tokens per min (TPM): Limit 30000, Requested 45120."
MUST_WAIT = "Rate limit reached for gpt-5.5 on tokens per min (TPM): Limit 30000, Used 29000, Requested 4000."


def after(**error):
    body = json.dumps({"error": {"message": "No.", **error}}).encode()
    return decide(Evidence(Ending("crashed"), 5, fault=fault_of_status(429, {}, body, "the key")))


def gemini_quota(name):
    details = [{"violations": [{"quotaId": name}]}, {"retryDelay": "34s"}]
    return {"code": 429, "status": "RESOURCE_EXHAUSTED", "details": details}


@pytest.mark.parametrize(
    "error",
    [
        {"type": "insufficient_quota", "code": "credit_balance_exhausted"},
        {"type": "insufficient_quota", "code": "project_spend_limit_exceeded"},
        {"type": "insufficient_quota", "code": "organization_usage_limit_exceeded"},
        {"type": "rate_limit_error", "details": {"error_code": "enforced_spend_limit_reached"}},
        gemini_quota("GenerateRequestsPerDayPerProjectPerModel-FreeTier"),
    ],
)
def test_a_limit_that_lasts_pauses_at_once_and_says_what_to_raise(error):
    found = after(**error)
    assert found.retry == Retry(tries=1, pause=True)
    assert found.detail.endswith("Raise the limit or add credit for the key.")


def test_a_limit_by_the_minute_is_waited_out():
    assert after(**gemini_quota("GenerateRequestsPerMinutePerProjectPerModel")).retry.wait == 34
    assert after(type="tokens", code="rate_limit_exceeded", message=MUST_WAIT).retry.wait == 0


def test_a_request_larger_than_the_rate_limit_fails_its_own_trial_and_the_run_goes_on():
    found = after(type="tokens", code="rate_limit_exceeded", message=TOO_LARGE)
    assert (found.status, found.retry) == ("context_error", Retry(tries=1, pause=False))
    assert outcome_of_stream(f"rate_limit_exceeded: {TOO_LARGE}").kind == "too_large"
