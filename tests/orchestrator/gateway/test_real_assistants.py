"""The real programs, through a provider that fails, and then again from the recording."""

from dataclasses import replace
from pathlib import Path

import pytest

from assistants.assistant import Launch
from assistants.registry import build_assistant, describe
from assistants.transcript import Tokens
from contexts.attachment import Attachment
from orchestrator.gateway.access_terms import AccessTerms
from orchestrator.gateway.context_check import check_context
from orchestrator.gateway.models import api_of, window
from orchestrator.gateway.standin.agent import AgentStandIn
from orchestrator.sandbox.cell import PortBridge
from orchestrator.sandbox.confinement import Sandbox
from tests.fakes.model_requests import gateway_to
from tests.fakes.provider import fake_provider

DOCS = Attachment(stuffed="# Boil a kettle\n\nBoil the kettle:\n\n```python\nprint('kettle boils')\n```\n")
MODELS = {"claude-code": "claude-sonnet-4-6", "codex": "gpt-5.4", "gemini": "gemini-2.5-pro"}


def trial(gateway, kind, model=None, **terms):
    model = model or MODELS[kind]
    with Sandbox.detect().cell(PortBridge(gateway.port, gateway.socket)) as cell:
        paths = {"WORKSPACE": cell.inside(cell.workspace), "HOME": cell.inside(cell.home)}
        with gateway.access(AccessTerms("assistant", model=model, placeholders=paths, **terms)) as access:
            launch = Launch(
                task="kettle",
                prompt="Boil the kettle. Write the code to `kettle.py`.",
                attachment=DOCS,
                servers=(),
                model=model,
                gateway_url=access.url,
                token=access.token,
                max_turns=9,
                api=api_of(model),
                window=window(model),
                cell=cell,
                emit=lambda event: None,
                raw=lambda name, data: None,
                stopped=lambda: False,
            )
            ending = build_assistant(kind, {}, Path()).run(launch)
        assert ending.status == "completed", ending.detail
        return access, (cell.workspace / "kettle.py").read_text()


@pytest.mark.parametrize("kind", MODELS)
def test_a_trial_gets_past_provider_trouble_and_plays_back(kind):
    if describe(kind).version is None:
        pytest.skip(f"{kind} is not installed")
    lines = []
    # Gemini CLI does not get past a cut stream by itself. The engine then tries its trial again.
    failures = ["500" if kind == "gemini" else "cut", None, "529"]
    with (
        fake_provider(AgentStandIn(), failures=failures) as provider,
        gateway_to(provider) as live,
    ):
        access, written = trial(live, kind, record=lines.append)
    assert "kettle boils" in written
    assert (access.usage.fault, access.usage.provider_failures) == (None, 2)
    assert check_context(access, DOCS, [], True).check == "verified"
    assert access.usage.meter.tokens.output >= sum(provider.served, Tokens()).output > 0
    with gateway_to() as offline:
        again, rewritten = trial(offline, kind, playback=b"".join(lines))
    assert (rewritten, again.usage.playback.divergence, again.usage.meter.cost_usd) == (written, None, None)


@pytest.mark.parametrize(
    ("model", "path"), [("gpt-5.5", "/v1/chat/completions"), ("gpt-5.6", "/v1/responses")]
)
def test_builtin_uses_the_endpoint_at_which_the_model_takes_tools(model, path):
    with fake_provider(AgentStandIn()) as provider, gateway_to(provider) as gateway:
        access, written = trial(gateway, "builtin", model)
    assert "kettle boils" in written
    assert [request.path for request in provider.requests] == [path] * 2
    assert check_context(access, DOCS, [], True).check == "verified"


def test_codex_compacts_past_its_usable_window_and_that_is_counted():
    if describe("codex").version is None:
        pytest.skip("codex is not installed")
    codex, stand_in = build_assistant("codex", {}, Path()), AgentStandIn()
    assert [codex.usable_window(model, 922_000) for model in ("gpt-5.5", "gpt-5.6-sol")] == [244_800, 784_800]

    def full_at_first(conversation):
        reply = stand_in(conversation)
        return reply if provider.served else replace(reply, tokens=Tokens(input=250_000, output=20))

    with fake_provider(full_at_first) as provider, gateway_to(provider) as gateway:
        access, _ = trial(gateway, "codex", "gpt-5.5")
    assert access.usage.compactions == 1
