import pytest

from assistants.transcript import Tokens
from orchestrator.errors import BadInput
from orchestrator.gateway.prices import Prices
from orchestrator.gateway.providers import Provider, Providers
from orchestrator.gateway.wire.conversation import Reply
from orchestrator.spend import Price

KEYS = {"anthropic": "anthropic-key", "openai": "openai-key"}


@pytest.mark.parametrize(
    ("api", "base", "path", "url"),
    [
        ("anthropic", "http://h", "/v1/messages", "http://h/v1/messages"),
        ("anthropic", "http://h/api/v1/", "/v1/messages", "http://h/api/v1/messages"),
        ("openai", "http://h", "/v1/responses", "http://h/v1/responses"),
        ("openai", "http://h/v1?version=2", "/v1/responses", "http://h/v1/responses?version=2"),
        ("openai", "http://h/v1beta/openai/", "/v1/responses", "http://h/v1beta/openai/responses"),
        ("gemini", "http://h/v1beta", "/v1beta/models", "http://h/v1beta/models"),
    ],
)
def test_a_base_url_may_have_its_version_or_not(api, base, path, url):
    assert Provider(api, base).url(path, "") == url


def test_a_key_goes_only_where_it_was_meant_to():
    providers = Providers(KEYS, {}, "http://proxy", ["gpt-5.5"])
    assert providers.billed("openai") == "OPENAI_API_KEY at http://proxy"
    assert providers.billed("anthropic") == "ANTHROPIC_API_KEY at https://api.anthropic.com"
    assert providers.billed("gemini") == "no key at http://proxy"
    assert Providers(KEYS, {}, "https://api.openai.com/v1").route("anthropic").is_own


def test_a_local_endpoint_needs_no_key(monkeypatch):
    assert not Providers.from_environment(None).has("anthropic")
    assert Providers.from_environment("http://localhost:1").api_for("qwen", ["openai"]) == "openai"
    monkeypatch.setenv("OPENAI_BASE_URL", "http://me:long-password@localhost:1/v1")
    providers = Providers.from_environment(None)
    assert providers.billed("openai") == "no key at http://localhost:1/v1"
    assert providers.secrets == ["long-password"]


def test_a_model_of_another_provider_cannot_be_reached():
    assert Providers(KEYS, {}).api_for("gpt-5.5", ["anthropic"]) is None
    assert Providers(KEYS, {}).api_for("gpt-5.5", ["anthropic", "openai"]) == "openai"


def test_a_bad_address_or_key_is_named_and_not_shown(monkeypatch):
    with pytest.raises(BadInput, match="--base-url"):
        Providers.from_environment("localhost:11434")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "“secret”")
    with pytest.raises(BadInput, match="ANTHROPIC_API_KEY") as raised:
        Providers.from_environment(None)
    assert "secret" not in str(raised.value)


def test_cached_tokens_have_their_own_price():
    tokens = Tokens(input=1000, output=100, cache_read=20_000, cache_write=4000)
    expected = (1000 * 3 + 100 * 15 + 20_000 * 0.3 + 4000 * 3.75) / 1e6
    assert Prices({}).cost("claude-sonnet-4-6[1m]", tokens) == pytest.approx(expected)
    own = Prices({"claude-haiku-4-5": Price(input=1, output=2, cache_read=0)})
    assert (
        own.cost_of_reply("claude-haiku-4-5", Reply((), model="claude-haiku-4-5-20251001"), tokens)
        == 6200 / 1e6
    )
    assert not own.known("stand-in") and not own.known("no-such-model")
