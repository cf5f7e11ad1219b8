"""Scripts that call a live provider."""

import json
import time

import pytest

from tests.fakes.provider import KEY, fake_provider
from tests.orchestrator.scoring.rig import ASK, rig, task, values

SWALLOWS = ASK + "try: ask('Hi')\nexcept OSError: print('sorry')"


def score(source, given=None, *, failures=(), **settings):
    with (
        fake_provider(failures=failures) as provider,
        rig(provider.providers(), live=True, **settings) as made,
    ):
        return made.score(source, given), provider


def test_a_scripts_call_reaches_the_provider_and_the_script_never_holds_the_key():
    found, provider = score(ASK + "print(ask('Hi', key='placeholder'), os.environ)")

    assert found.measures["run"].evidence.startswith("Hello.")
    assert KEY not in found.model_dump_json() and "[redacted]" not in found.model_dump_json()
    assert (found.script_model, len(provider.requests)) == (None, 1)


def test_a_live_model_can_stand_in_for_a_retired_one_and_is_recorded():
    found, provider = score(
        ASK + "ask('Hi', model='claude-3-5-sonnet-latest')", script_model="claude-haiku-4-5"
    )

    assert json.loads(provider.requests[0].body)["model"] == found.script_model == "claude-haiku-4-5"


@pytest.mark.parametrize("source", [ASK + "ask('Hi')", SWALLOWS], ids=["raised", "swallowed"])
@pytest.mark.parametrize(("failure", "kind"), [("529", "transient"), ("revoked", "lasting")])
def test_a_providers_failure_is_an_error_and_no_score(source, failure, kind):
    found, _ = score(source, failures=[failure])

    assert (found.measures["run"].value, found.measures["run"].provider) == (None, kind)
    assert found.passed is None
    assert KEY not in found.model_dump_json()


def test_a_failure_that_a_retry_got_past_is_forgotten():
    assert score(SWALLOWS + "\nask('Hi')", failures=["529"])[0].passed


def test_a_request_that_the_provider_turns_down_is_the_scripts_doing():
    assert values(score(ASK + "ask('Hi')", failures=["too_long"])[0]) == {"import": 1, "run": 0}


def test_a_time_out_while_the_provider_was_failing_is_an_error(monkeypatch):
    monkeypatch.setattr("orchestrator.scoring.submission.SECONDS_PER_LIVE_REQUEST", 0)
    found, _ = score(SWALLOWS + "\nask('Hi'); import time; time.sleep(99)", task(timeout=5), failures=["529"])

    assert "provider was failing" in found.errors["run"]


def test_a_time_out_while_the_provider_hangs_is_an_error(monkeypatch):
    monkeypatch.setattr("orchestrator.scoring.submission.SECONDS_PER_LIVE_REQUEST", 0)
    monkeypatch.setattr("orchestrator.gateway.app.GRACE_SECONDS", 0.5)
    with fake_provider() as provider, rig(provider.providers(), live=True) as made:
        provider.responder = lambda _: time.sleep(20)
        found = made.score(ASK + "ask('Hi')", task(timeout=5))

    assert (found.passed, found.measures["run"].provider) == (None, "transient")


def test_checks_cost_nothing_and_accept_a_local_models_name():
    checks = {"test_it.py": "def test_it(solution): assert solution.ask('Hi', model='my-local-model')"}
    found, provider = score(ASK, task("behaviour", checks=checks))

    assert found.passed
    assert not provider.requests
