from datetime import date

import pytest

from orchestrator.gateway.models import (
    DEFAULT_JUDGE,
    DEFAULT_MODELS,
    api_of,
    find_model,
    known_models,
    retired,
    window,
)


def test_a_model_is_retired_from_its_day_on_under_each_of_its_names():
    for name in ("claude-3-7-sonnet-latest", "claude-3-7-sonnet-20250219"):
        assert retired(name, date(2026, 2, 18)) is None
        assert retired(name, date(2026, 2, 19)) == date(2026, 2, 19)


def test_an_unknown_model_is_not_called_retired():
    assert retired("my-local-model", date(2030, 1, 1)) is None


@pytest.mark.parametrize(
    ("model", "api", "tokens"),
    [
        ("stand-in", None, 200_000),
        ("claude-sonnet-5", "anthropic", 1_000_000),
        ("claude-sonnet-4-6", "anthropic", 200_000),
        ("gpt-oss:20b", None, 128_000),
        ("claude-sonnet-4-6[1m]", "anthropic", 1_000_000),
        ("claude-newer-than-the-table", "anthropic", 200_000),
        ("gpt-4o", "openai", 128_000),
        ("o3-mini", "openai", 200_000),
        ("gemini-3.8-flash", "gemini", 1_000_000),
        ("qwen3:8b", None, 128_000),
    ],
)
def test_a_name_gives_the_provider_and_the_usable_window(model, api, tokens):
    assert (api_of(model), window(model)) == (api, tokens)


def test_no_default_has_a_retirement_date():
    assert {api_of(model): model for model in DEFAULT_MODELS.values()} == DEFAULT_MODELS
    assert not any(retired(model, date.max) for model in (*DEFAULT_MODELS.values(), DEFAULT_JUDGE))


def test_each_name_is_listed_once_and_released_before_it_retires():
    names = [name for model in known_models() for name in model.names]
    assert len(names) == len(set(names))
    assert all(api_of(name) for name in names)
    assert all(model.released < (model.retires or date.max) for model in map(find_model, names))
