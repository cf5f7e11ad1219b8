"""Look up what is known about a model by its name: provider, dates and limits. The data is `models.toml`."""

import re
import tomllib
from datetime import date
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from assistants.assistant import Api
from orchestrator.spend import STAND_IN
from orchestrator.study import ModelLimits

DEFAULT_MODELS: dict[Api, str] = {
    "anthropic": "claude-sonnet-5",
    "openai": "gpt-5.5",
    "gemini": "gemini-3.8-flash",
}
DEFAULT_JUDGE = "claude-sonnet-5"
LONG_WINDOW_SUFFIX = "[1m]"

PREFIXES: dict[Api, tuple[str, ...]] = {
    "anthropic": ("claude-",),
    "openai": ("gpt-", "chatgpt-", "codex-", "o1", "o3", "o4"),
    "gemini": ("gemini-",),
}
_VARIANT = re.compile(r"^models/|(-\d{8}|-\d{4}-\d\d-\d\d|-latest|-customtools)?(\[1m\])?$")
_REPLY_TOKENS = 32_000
"""Enough for a model that thinks before it answers."""

Feature = Literal[
    "sampling", "both-samplers", "forced-tool", "prefill", "schema", "tools", "max-tokens", "chat"
]


class ModelFacts(BaseModel):
    """An entry of `models.toml`, which explains the fields."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    names: tuple[str, ...]
    released: date
    retires: date | None = None
    window: int
    usual_window: int | None = None
    max_output: int
    refuses: frozenset[Feature] = frozenset()


@cache
def known_models() -> tuple[ModelFacts, ...]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return tuple(map(ModelFacts.model_validate, table["models"]))


@cache
def find_model(model: str) -> ModelFacts | None:
    """The model that its provider knows by exactly this name."""
    return next((known for known in known_models() if model in known.names), None)


def same_model(one: str, other: str) -> bool:
    """Whether two names differ only as an alias does from a dated name, or in what they add to it."""
    first, second = (_VARIANT.sub("", name) for name in (one, other))
    known = find_model(one.removesuffix(LONG_WINDOW_SUFFIX))
    return first == second or (known is not None and other.removesuffix(LONG_WINDOW_SUFFIX) in known.names)


def api_of(model: str) -> Api | None:
    """The provider that the name belongs to, also for a model newer than the table."""
    if model.startswith("gpt-oss"):  # open weights, which OpenAI's own API does not serve
        return None
    return next((api for api, prefixes in PREFIXES.items() if model.startswith(prefixes)), None)


def window(model: str, limits: ModelLimits | None = None) -> int:
    """How many tokens of input an assistant will give this model."""
    if limits and limits.window:
        return limits.window
    if model.endswith(LONG_WINDOW_SUFFIX) or api_of(model) == "gemini":
        return 1_000_000
    if known := find_model(model):
        return known.usual_window or known.window
    return 200_000 if model == STAND_IN or api_of(model) == "anthropic" else 128_000


def max_output(model: str, limits: ModelLimits | None = None) -> int:
    """How many tokens to ask for in one reply."""
    if limits and limits.max_output:
        return limits.max_output
    known = find_model(model.removesuffix(LONG_WINDOW_SUFFIX))
    return min(_REPLY_TOKENS, known.max_output if known else _REPLY_TOKENS, window(model, limits) // 4)


def retired(model: str, on: date) -> date | None:
    """The day on which the model was retired, if it is gone by `on`."""
    known = find_model(model.removesuffix(LONG_WINDOW_SUFFIX))
    return known.retires if known and known.retires and known.retires <= on else None
