import json

import pytest

from orchestrator.errors import BadInput
from orchestrator.gateway.client import TRIES, ModelClient, ModelError
from orchestrator.gateway.wire.conversation import Reply, Text
from tests.fakes.ledger import MemoryLedger
from tests.fakes.model_requests import gateway_to
from tests.fakes.provider import KEY, fake_provider

BOTH = pytest.mark.parametrize("model", ["claude-sonnet-5", "openai:gpt-5.5"])
SCHEMA = {"type": "object", "properties": {"score": {"type": "number"}}}


@BOTH
def test_a_question_gets_past_trouble_and_is_booked(model):
    ledger = MemoryLedger()
    with fake_provider(failures=["429", "cut"]) as provider, gateway_to(provider, ledger) as gateway:
        assert ModelClient(gateway, model, "judge", "a/b/1").ask("Hi", system="S", schema=SCHEMA) == "Hello."
    body = json.loads(provider.requests[-1].body)
    assert json.dumps(SCHEMA) in json.dumps(body.get("output_config") or body["response_format"])
    assert not {"temperature", "tool_choice"} & set(body)
    assert (ledger.spends[-1].purpose, ledger.spends[-1].tokens.total) == ("judge", 120)


@pytest.mark.parametrize(("model", "project"), [("claude-sonnet-5", None), ("openai:gpt-5.5", "proj_1")])
def test_a_question_to_openai_is_billed_to_the_chosen_project(model, project, monkeypatch):
    monkeypatch.setenv("OPENAI_PROJECT_ID", "proj_1")
    with fake_provider() as provider, gateway_to(provider) as gateway:
        ModelClient(gateway, model, "judge").ask("Hi")
    assert provider.requests[-1].headers.get("openai-project") == project


@BOTH
@pytest.mark.parametrize("stop", ["refusal", "length"])
def test_a_refusal_or_a_cut_off_reply_is_an_error(model, stop):
    with (
        fake_provider(lambda _: Reply((Text("So"),), stop)) as provider,
        gateway_to(provider) as gateway,
        pytest.raises(ModelError) as raised,
    ):
        ModelClient(gateway, model, "judge").ask("Hi")
    assert (raised.value.raw, raised.value.fault) == ("So", None)


@pytest.mark.parametrize(("way", "kind", "tries"), [("429", "transient", TRIES), ("credit", "limit", 1)])
def test_retries_are_bounded(way, kind, tries):
    with (
        fake_provider(share=1, ways=[way]) as provider,
        gateway_to(provider) as gateway,
        pytest.raises(ModelError) as raised,
    ):
        ModelClient(gateway, "openai:gpt-5.5", "judge").ask("Hi")
    assert (raised.value.fault.kind, len(provider.requests)) == (kind, tries)


def test_a_model_and_a_key_are_checked_for_free():
    ledger = MemoryLedger()
    with fake_provider() as provider, gateway_to(provider, ledger) as gateway:
        client = ModelClient(gateway, "claude-sonnet-5", "assistant")
        client.check()
        assert client.count_tokens("word " * 400) >= 500
        with pytest.raises(BadInput, match="retired or misspelled"):
            ModelClient(gateway, "claude-3-opus-20240229", "assistant").check()
        provider.key = "another"
        with pytest.raises(BadInput, match="ANTHROPIC_API_KEY") as raised:
            client.check()
    assert KEY not in str(raised.value)
    assert ledger.spends == []
