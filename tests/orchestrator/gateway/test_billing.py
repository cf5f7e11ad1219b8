import pytest

from assistants.transcript import Tokens
from contexts.attachment import Attachment
from orchestrator.errors import BadInput
from orchestrator.gateway.access_terms import AccessTerms
from orchestrator.gateway.client import ModelClient, ModelError
from orchestrator.gateway.prices import Prices
from orchestrator.gateway.providers import Provider, Providers
from orchestrator.gateway.server import Gateway
from orchestrator.gateway.server_info import ServerInfo, server_info
from orchestrator.planning.consent import estimate, trial_requests
from orchestrator.planning.endpoints import price_warnings
from orchestrator.spend import Price
from orchestrator.store.spend_log import SpendLog
from orchestrator.study import Study
from tests.fakes import scripted_server as said
from tests.fakes.ledger import MemoryLedger
from tests.fakes.model_requests import ask
from tests.fakes.scripted_server import anthropic_error, message, scripted_server

HAIKU = "claude-haiku-4-5"


def asked_once(reply, ledger=None, purpose="assistant", **request):
    with scripted_server(reply) as server:
        providers = Providers({}, {"anthropic": server.url})
        with (
            Gateway(providers, ledger or MemoryLedger(), Prices({})) as gateway,
            gateway.access(AccessTerms(purpose)) as access,
        ):
            ask(access, model=HAIKU, **request)
    return access, server


@pytest.mark.parametrize(
    ("usage", "cost"),
    [
        ({"cache_creation": {"ephemeral_5m_input_tokens": 100_000, "ephemeral_1h_input_tokens": 0}}, 0.125),
        ({"cache_creation": {"ephemeral_5m_input_tokens": 0, "ephemeral_1h_input_tokens": 100_000}}, 0.2),
        ({"inference_geo": "us"}, 0.1375),
    ],
)
def test_cache_writes_are_priced_by_their_lifetime_and_region(usage, cost):
    access, _ = asked_once(
        lambda body: message(body, read=0, wrote=0, cache_creation_input_tokens=100_000, **usage)
    )
    assert access.usage.meter.cost_usd == pytest.approx(cost)


def test_a_reply_that_breaks_off_counts_its_text_and_is_marked_as_an_estimate():
    access, _ = asked_once(lambda body: (200, message(body, "word" * 500)[1][:3]))
    assert (access.usage.meter.tokens.output, access.usage.meter.estimated) == (500, True)


def test_a_price_without_cache_rates_gets_claudes_and_a_warning():
    prices = {"claude-sonnet-5-6": Price(input=3, output=15)}
    assert Prices(prices).cost("claude-sonnet-5-6", Tokens(cache_read=1_000_000)) == pytest.approx(0.3)
    [warning] = price_warnings(Study(prices=prices))
    assert "$0.3 a million is assumed" in warning


def test_the_estimate_prices_each_request_apart():
    # This model costs twice as much above 200,000 tokens a request. Each of these holds 120,000.
    uses = [("claude-sonnet-4-5", tokens) for tokens in trial_requests(Attachment(stuffed="word" * 100_000))]
    assert estimate(Prices({}), uses).startswith("about $0.68")  # 0.12 * 3.75 + 0.6 * 0.3 + 0.003 * 15


@pytest.mark.parametrize("words", said.ABOUT_THE_SET_UP)
def test_a_scripts_error_is_the_set_ups_if_a_control_request_gets_it_too(words):
    error = 400, anthropic_error("invalid_request_error", words)
    access, _ = asked_once(lambda _: error, purpose="script", temperature=2)
    assert (access.usage.fault.kind, words in access.usage.fault.message) == ("setup", True)
    access, _ = asked_once(
        lambda body: error if "temperature" in body else message(body), purpose="script", temperature=2
    )
    assert access.usage.fault is None


@pytest.mark.parametrize(("step", "sent"), [("announce", 0), ("add", 1)])
def test_a_full_disk_loses_no_payment(tmp_path, step, sent):
    def full(_):
        raise OSError(28, "No space left on device")

    log = SpendLog(tmp_path)
    setattr(log, step, full)
    access, server = asked_once(message, MemoryLedger().keep_in(log))
    assert "No space left" in access.usage.fault.message
    assert len(SpendLog(tmp_path).read()) == len(server.asked) == sent


OLLAMA = {
    "/api/show": {"capabilities": ["completion"]},
    "/api/generate": {"done": True, "done_reason": "load"},
    "/api/ps": {"models": [{"name": "smol:latest", "context_length": 4096}]},
}
VLLM = {"/v1/models": {"object": "list", "data": [{"id": "smol", "max_model_len": 32768}]}}


@pytest.mark.parametrize(
    ("pages", "key", "info"),
    [
        ({"/props": said.llama_props(512, tools=False)}, "k", ServerInfo(512, None, False, True)),
        (OLLAMA, None, ServerInfo(4096, None, False, True)),
        (
            {"/api/show": {"capabilities": ["tools"], "remote_host": "x"}},
            None,
            ServerInfo(None, None, True, False),
        ),
        (VLLM, None, ServerInfo(32768, local=True)),
        (VLLM, "k", ServerInfo(32768)),
        ({"/props": {"default_generation_settings": 1}, "/v1/models": {"data": "?"}}, "k", ServerInfo()),
    ],
)
def test_a_server_states_its_limits_and_whether_it_is_local(pages, key, info):
    with scripted_server(pages=pages) as server:
        assert server_info(Provider("openai", f"{server.url}/v1", key), "smol") == info


def test_a_tool_call_that_breaks_off_is_counted():
    call = {"type": "tool_use", "id": "toolu_01", "name": "Write", "input": {}}
    arguments = {"type": "input_json_delta", "partial_json": '{"content": "' + "x" * 3987}
    events = [
        {"type": "content_block_start", "index": 0, "content_block": call},
        {"type": "content_block_delta", "index": 0, "delta": arguments},
    ]
    access, _ = asked_once(lambda body: (200, [message(body)[1][0], *events]))
    assert access.usage.meter.tokens.output == 1000


def test_our_own_questions_notice_a_refused_key_and_a_cut_prompt():
    def pages(_):
        return 401, anthropic_error("authentication_error", "invalid x-api-key")

    with (
        scripted_server(lambda body: message(body, read=512), pages) as server,
        Gateway(Providers({}, {"anthropic": server.url}), MemoryLedger(), Prices({})) as gateway,
    ):
        with pytest.raises(BadInput, match="invalid x-api-key"):
            ModelClient(gateway, HAIKU, "rewrite").count_tokens("Docs.")
        with pytest.raises(ModelError, match="read only 512 tokens"):
            ModelClient(gateway, "smol", "judge").ask("word " * 2000)


def test_hidden_thinking_counts_as_output_of_a_reply_that_breaks_off():
    opening = {
        "type": "content_block_start",
        "index": 0,
        "content_block": {"type": "thinking", "thinking": ""},
    }
    delta = {"type": "thinking_delta", "thinking": "", "estimated_tokens": 150}
    events = [opening, *[{"type": "content_block_delta", "index": 0, "delta": delta}] * 4]
    access, _ = asked_once(lambda body: (200, [message(body)[1][0], *events]))
    assert access.usage.meter.tokens.output == access.usage.requests[0].output_so_far() == 600
