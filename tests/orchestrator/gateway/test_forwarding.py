import gzip
import json
import signal
import threading

import httpx
import pytest
import zstandard

from assistants.transcript import Tokens
from orchestrator.gateway.access_terms import AccessTerms
from orchestrator.gateway.wire.conversation import Reply, Text
from orchestrator.spend import Price
from tests.fakes.ledger import MemoryLedger
from tests.fakes.model_requests import MODELS, PROTOCOLS, ask, converse, gateway_to, http, request_for
from tests.fakes.provider import KEY, PING, TRANSIENT, fake_provider, say_hello

ASSISTANT, SCRIPT = AccessTerms("assistant", "a/b/1"), AccessTerms("script")
HELLO_COST = (100 * 3 + 20 * 15) / 1e6


@pytest.fixture
def provider():
    with fake_provider() as provider:
        yield provider


@pytest.fixture
def ledger():
    return MemoryLedger()


@pytest.fixture
def gateway(provider, ledger):
    with gateway_to(provider, ledger) as gateway:
        yield gateway


@pytest.fixture
def access(gateway):
    with gateway.access(ASSISTANT) as access:
        yield access


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("stream", [True, False])
def test_bytes_pass_unchanged_and_are_metered(provider, access, ledger, protocol, stream):
    request = request_for(access, protocol, stream=stream)
    response = http().send(request)
    [logged] = provider.requests
    assert (logged.body, logged.path) == (request.content, request.url.raw_path.decode())
    assert response.content == logged.answer
    assert access.token not in str(logged.headers)
    assert (access.usage.meter.tokens, access.usage.models_served) == (
        Tokens(input=100, output=20),
        (MODELS[protocol],),
    )
    assert [(s.trial, s.cost_usd, s.estimated) for s in ledger.spends] == [
        ("a/b/1", access.usage.meter.cost_usd, False)
    ]
    assert access.usage.meter.cost_usd > 0 and access.usage.fault is None


def test_a_stream_arrives_as_it_comes_with_its_pings_and_headers(provider, access):
    first_seen = threading.Event()
    in_time = []
    provider.midway = lambda: in_time.append(first_seen.wait(30))
    request = request_for(access)
    request.headers["anthropic-beta"] = "one,two"
    response, body = http().send(request, stream=True), b""
    for chunk in response.iter_bytes():
        first_seen.set()
        body += chunk
    assert in_time == [True] and PING in body
    assert provider.requests[0].headers["anthropic-beta"] == "one,two"
    assert response.headers["anthropic-ratelimit-requests-remaining"] == "99"


@pytest.mark.parametrize(("encoding", "pack"), [("gzip", gzip.compress), ("zstd", zstandard.compress)])
def test_a_compressed_request_is_read_and_passed_on_as_it_came(provider, access, encoding, pack):
    plain = request_for(access, "responses")
    headers = {"authorization": plain.headers["authorization"], "content-encoding": encoding}
    packed = pack(plain.content)
    assert http().post(plain.url, headers=headers, content=packed).status_code == 200
    assert provider.requests[0].body == packed
    assert http().post(plain.url, headers=headers, content=b"not packed").status_code == 400


def test_only_model_endpoints_get_the_real_key(provider, access):
    headers = {"x-api-key": access.token}
    for path in ("/v1/files", "/v1/messages/batches", "/v1/organizations/me", "/v1/models/%2e%2e/files"):
        for method in ("GET", "POST"):
            assert http().request(method, access.url + path, headers=headers, json={}).status_code == 404
    assert http().head(f"{access.url}/api/hello").status_code == 200
    assert not provider.requests
    body = {"model": "claude-sonnet-4-6", "messages": [{"role": "user", "content": "Hi"}]}
    assert http().post(f"{access.url}/v1/messages/count_tokens", headers=headers, json=body).is_success
    assert http().get(f"{access.url}/v1/models", headers=headers).is_success
    assert (len(provider.requests), len(access.usage.requests), access.usage.fault) == (2, 0, None)


def test_a_token_ends_with_its_ticket(gateway, provider):
    with gateway.access(ASSISTANT) as access:
        pass
    assert ask(access).status_code == 401
    assert not provider.requests


def test_a_token_may_be_in_the_query_or_the_address(provider, access):
    body = {"contents": [{"parts": [{"text": "Hi"}]}]}
    path = "/v1beta/models/gemini-2.5-pro:generateContent"
    assert http().post(f"{access.url}{path}?key={access.token}", json=body).is_success
    root = access.environment(any_key=True)["GOOGLE_GEMINI_BASE_URL"]
    assert http().post(root + path, headers={"x-goog-api-key": "your-key"}, json=body).is_success
    assert [logged.path for logged in provider.requests] == [path, path]


def test_the_socket_serves_too_and_signals_are_left_alone(provider):
    before = signal.getsignal(signal.SIGINT)
    with gateway_to(provider) as gateway, gateway.access(ASSISTANT) as access:
        with httpx.Client(transport=httpx.HTTPTransport(uds=str(gateway.socket))) as client:
            assert client.send(request_for(access)).is_success
        assert signal.getsignal(signal.SIGINT) is before
    assert not gateway.socket.parent.exists()


def test_a_client_that_hangs_up_is_still_charged(gateway, provider, ledger):
    gone = threading.Event()
    provider.midway = lambda: gone.wait(30)
    with gateway.access(ASSISTANT) as access:
        http().send(request_for(access), stream=True).close()
        gone.set()
    assert ledger.spent == pytest.approx(HELLO_COST) == access.usage.meter.cost_usd


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_trouble_is_a_fault_until_a_retry_gets_past_it(gateway, provider, protocol):
    for way in TRANSIENT:
        provider.failures = [way]
        with gateway.access(ASSISTANT) as access:
            ask(access, protocol)
            assert access.usage.fault and access.usage.fault.kind == "transient", way
            assert ask(access, protocol).is_success
            assert (access.usage.fault, access.usage.provider_failures) == (None, 1)


def test_an_error_keeps_its_body_and_its_retry_after(provider, access):
    provider.failures, provider.retry_after = ["429"], "17"
    response = ask(access)
    assert (response.status_code, response.headers["retry-after"]) == (429, "17")
    assert response.content == provider.requests[0].answer
    assert access.usage.fault.retry_after == 17


@pytest.mark.parametrize(("way", "kind"), [("credit", "limit"), ("revoked", "setup"), ("gone", "setup")])
def test_a_lasting_failure_has_its_kind_and_shows_no_key(provider, access, way, kind):
    provider.failures = [way]
    response = ask(access)
    assert access.usage.fault.kind == kind
    assert KEY not in response.text + access.usage.fault.message


@pytest.mark.parametrize("way", ["too_long", "gone"])
def test_an_error_that_a_script_earned_is_no_fault(gateway, provider, way):
    provider.failures = [way]
    with gateway.access(SCRIPT) as access:
        assert ask(access, model="claude-3-opus-20240229").is_client_error
    assert (access.usage.fault, access.usage.provider_failures) == (None, 0)


def test_another_call_that_works_does_not_make_good_a_scripts_failed_one(gateway, provider):
    provider.failures = ["529"]
    with gateway.access(SCRIPT) as access:
        ask(access, prompt="One")
        ask(access, prompt="Two")
    assert access.usage.fault.kind == "transient"


def test_a_failed_side_call_that_the_work_went_on_without_is_no_fault(provider, access):
    provider.failures = ["529"]
    ask(access, prompt="Give this a title.")
    converse(access)
    assert access.usage.fault is None


@pytest.mark.parametrize("model", ["claude-3-opus-20240229", "made-up"])
def test_a_wrong_model_in_code_that_an_assistant_tries_out_is_no_fault(provider, model):
    provider.failures = [None, "gone"]
    with gateway_to(provider, MemoryLedger(5)) as gateway, gateway.access(ASSISTANT) as access:
        converse(access)
        assert converse(access, tools=["multiply"], model=model).is_client_error
    assert (access.usage.fault, access.usage.provider_failures) == (None, 0)


def test_code_that_an_assistant_tries_out_uses_none_of_its_turns_and_leaves_no_fault(gateway, provider):
    provider.failures = [None, None, "529"]
    with gateway.access(AccessTerms("assistant", max_turns=2)) as access:
        converse(access)
        converse(access, tools=["multiply"])
        converse(access, tools=["divide"])
        assert converse(access, ("Write", {}, "done")).status_code == 200
    assert access.usage.fault is None


def test_a_spent_budget_refuses_for_good(provider):
    with gateway_to(provider, MemoryLedger(HELLO_COST * 1.5)) as gateway, gateway.access(ASSISTANT) as access:
        responses = [ask(access) for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 400]
    assert responses[-1].headers["x-should-retry"] == "false"
    assert (access.usage.fault.kind, len(provider.requests)) == ("budget", 2)


def test_an_unpriced_model_spends_nothing_under_a_budget(provider):
    with gateway_to(provider, MemoryLedger(5), {"mine": Price(input=1, output=2)}) as gateway:
        with gateway.access(SCRIPT) as access:
            assert "no known price" in ask(access, model="theirs").text
        assert (access.usage.fault.kind, provider.requests) == ("setup", [])
        with gateway.access(SCRIPT) as access:
            ask(access, model="mine")
        assert access.usage.meter.cost_usd == pytest.approx(140 / 1e6)


def test_an_unknown_price_stays_unknown(access, ledger):
    ask(access)
    ask(access, model="theirs")
    assert (access.usage.meter.cost_usd, access.usage.meter.tokens.input, ledger.spends[1].cost_usd) == (
        None,
        200,
        None,
    )


def test_a_reply_without_usage_is_unknown_and_still_counts_against_the_budget(provider, access, ledger):
    provider.usage = False
    ask(access, "chat")
    assert (access.usage.meter.tokens, access.usage.meter.cost_usd) == (None, None)
    assert ledger.spent > 0 and ledger.spends[0].estimated


@pytest.mark.parametrize("protocol", ["messages", "responses"])
def test_cold_cost_does_not_depend_on_what_ran_before(gateway, provider, protocol):
    provider.responder = lambda _: Reply((Text("Hi"),), tokens=Tokens(input=10_000, output=10))
    system = {"system" if protocol == "messages" else "instructions": "word " * 6000}
    accesses = []
    for _ in range(2):
        with gateway.access(ASSISTANT) as access:
            ask(access, protocol, **system)
            ask(access, protocol, **system)
            accesses.append(access)
    first, second = accesses
    assert (
        second.usage.meter.cost_usd
        < first.usage.meter.cost_usd
        == pytest.approx(first.usage.meter.cold_cost_usd)
    )
    assert second.usage.meter.cold_cost_usd == pytest.approx(first.usage.meter.cost_usd)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_substitute_replaces_the_model(gateway, protocol):
    with gateway.access(AccessTerms("script", substitute="other")) as access:
        ask(access, protocol)
    assert access.usage.models_served == ("other",)


def test_a_full_disk_is_our_fault(gateway, ledger):
    def full(_):
        raise OSError(28, "No space left on device")

    for terms in (
        AccessTerms("assistant", responder=full),
        AccessTerms("assistant", responder=say_hello, record=full),
    ):
        with gateway.access(terms) as access:
            ask(access)
        assert "No space left" in access.usage.fault.message
    ledger.book = full
    with gateway.access(ASSISTANT) as access:
        assert ask(access).is_success
    assert "No space left" in access.usage.fault.message


def test_a_responder_costs_nothing(gateway, provider, ledger):
    usage = []
    with gateway.access(AccessTerms("assistant", responder=say_hello, on_usage=usage.append)) as access:
        assert json.loads(ask(access, stream=False).content)["content"][0]["text"] == "Hello."
    assert (
        access.usage.meter.tokens.total,
        access.usage.meter.cost_usd,
        ledger.spends,
        provider.requests,
    ) == (120, None, [], [])
    assert [event.tokens.total for event in usage] == [120]


def test_the_fallback_answers_for_a_provider_with_no_key():
    with gateway_to() as gateway:
        with gateway.access(AccessTerms("script", fallback=say_hello)) as access:
            assert ask(access, "chat").is_success
        with gateway.access(SCRIPT) as access:
            assert "OPENAI_API_KEY" in ask(access, "chat").text
        assert access.usage.fault.kind == "setup"


def test_the_turn_limit_counts_neither_retries_nor_side_calls(gateway, provider):
    provider.failures = ["529"]
    call = ("Write", {}, "done")
    with gateway.access(AccessTerms("assistant", max_turns=2)) as access:
        responses = [converse(access), converse(access), ask(access), converse(access, call)]
        assert [response.status_code for response in responses] == [529, 200, 200, 200]
        assert access.usage.fault is None
        assert converse(access, call, call).status_code == 400
    assert access.usage.fault.kind == "turn_limit"


def test_a_history_that_starts_again_is_a_compaction(access):
    converse(access)
    converse(access, ("Write", {}, "done"))
    assert access.usage.compactions == 0
    converse(access, prompt="A summary of the work so far.")
    assert access.usage.compactions == 1
