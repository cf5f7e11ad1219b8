"""What differs by model: its names, its dates, its limits, and what its API turns down."""

from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Literal

from assistants.assistant import Api
from orchestrator.spend import STAND_IN

DEFAULT_MODELS: dict[Api, str] = {
    "anthropic": "claude-sonnet-5",
    "openai": "gpt-5.5",
    "gemini": "gemini-3.8-flash",
}
DEFAULT_JUDGE = "claude-sonnet-5"

STANDARD_WINDOW = 200_000
UNKNOWN_WINDOW = 128_000
LONG_WINDOW_SUFFIX = "[1m]"
PREFIXES: dict[Api, tuple[str, ...]] = {
    "anthropic": ("claude-",),
    "openai": ("gpt-", "chatgpt-", "codex-", "o1", "o3", "o4"),
    "gemini": ("gemini-",),
}

Feature = Literal[
    "sampling", "both-samplers", "forced-tool", "prefill", "schema", "tools", "max-tokens", "chat"
]
"""`sampling`: a temperature, top_p or top_k that is not the default. `both-samplers`: temperature with top_p.
`schema`: an output schema. `max-tokens`: the parameter's old name. `chat`: the Chat Completions endpoint."""


@dataclass(frozen=True)
class Model:
    released: date
    retires: date | None
    """The first day on which it is gone."""
    window: int
    max_output: int
    refuses: frozenset[Feature]


def _model(released: str, retires: str, window: int, max_output: int, *refuses: Feature) -> Model:
    last = date.fromisoformat(retires) if retires else None
    return Model(date.fromisoformat(released), last, window, max_output, frozenset(refuses))


CLAUDE_4_6: tuple[Feature, ...] = ("both-samplers", "prefill")
CLAUDE_4_7: tuple[Feature, ...] = ("sampling", "prefill")
CLAUDE_5_5: tuple[Feature, ...] = ("sampling", "prefill", "forced-tool")
REASONING: tuple[Feature, ...] = ("sampling", "max-tokens")

# Names, then: released, retired, window, longest output, what it refuses. Checked in December 2026.
# A release date marked "or later" is a lower bound, which errs on the side of the script.
# fmt: off
TABLE = {
    "claude-instant-1.2": _model("2023-08-09", "2024-11-06", 100_000, 4096, "schema", "tools"),
    "claude-2.0 claude-2": _model("2023-07-11", "2025-07-21", 100_000, 4096, "schema", "tools"),
    "claude-2.1": _model("2023-11-21", "2025-07-21", 200_000, 4096, "schema", "tools"),
    "claude-3-sonnet-20240229": _model("2024-03-04", "2025-07-21", 200_000, 4096, "schema"),
    "claude-3-opus-20240229 claude-3-opus-latest":
        _model("2024-03-04", "2026-01-05", 200_000, 4096, "schema"),
    "claude-3-haiku-20240307": _model("2024-03-13", "2026-04-20", 200_000, 4096, "schema"),
    "claude-3-5-sonnet-20240620": _model("2024-06-20", "2025-10-28", 200_000, 8192, "schema"),
    "claude-3-5-sonnet-20241022 claude-3-5-sonnet-latest":
        _model("2024-10-22", "2025-10-28", 200_000, 8192, "schema"),
    "claude-3-5-haiku-20241022 claude-3-5-haiku-latest":
        _model("2024-11-04", "2026-02-19", 200_000, 8192, "schema"),
    "claude-3-7-sonnet-20250219 claude-3-7-sonnet-latest":
        _model("2025-02-24", "2026-02-19", 200_000, 128_000, "schema"),
    "claude-sonnet-4-20250514 claude-sonnet-4-0 claude-4-sonnet-20250514":
        _model("2025-05-22", "2026-06-15", 200_000, 64_000, "schema"),
    "claude-opus-4-20250514 claude-opus-4-0 claude-4-opus-20250514":
        _model("2025-05-22", "2026-06-15", 200_000, 32_000, "schema"),
    "claude-opus-4-1-20250805 claude-opus-4-1":
        _model("2025-08-05", "2026-08-05", 200_000, 32_000, "both-samplers"),
    "claude-sonnet-4-5-20250929 claude-sonnet-4-5":
        _model("2025-09-29", "2026-11-30", 200_000, 64_000, "both-samplers"),
    "claude-haiku-4-5-20251001 claude-haiku-4-5": _model("2025-10-15", "", 200_000, 64_000, "both-samplers"),
    "claude-opus-4-5-20251101 claude-opus-4-5":
        _model("2025-11-24", "2027-01-22", 200_000, 64_000, "both-samplers"),
    "claude-opus-4-6": _model("2026-02-05", "", 1_000_000, 128_000, *CLAUDE_4_6),
    "claude-sonnet-4-6": _model("2026-02-17", "", 1_000_000, 128_000, *CLAUDE_4_6),
    "claude-opus-4-7": _model("2026-04-16", "", 1_000_000, 128_000, *CLAUDE_4_7),
    "claude-opus-4-8": _model("2026-05-28", "", 1_000_000, 128_000, *CLAUDE_4_7),
    "claude-fable-5 claude-mythos-5": _model("2026-06-09", "", 1_000_000, 128_000, *CLAUDE_4_7),
    "claude-sonnet-5": _model("2026-06-30", "", 1_000_000, 128_000, *CLAUDE_4_7),
    "claude-opus-5 claude-haiku-5-5": _model("2026-07-01", "", 1_000_000, 128_000, *CLAUDE_4_7),  # or later
    "claude-sonnet-5-5 claude-opus-5-5 claude-sonnet-5-6 claude-opus-5-6 "
    "claude-fable-5-1 claude-fable-5-2 claude-mythos-5-1 claude-mythos-5-2":
        _model("2026-07-01", "", 1_000_000, 128_000, *CLAUDE_5_5),  # or later

    "gpt-3.5-turbo gpt-3.5-turbo-0125 gpt-3.5-turbo-16k":
        _model("2023-03-01", "2026-10-23", 16_385, 4096, "schema"),
    "gpt-3.5-turbo-0613": _model("2023-06-13", "2024-09-13", 4096, 4096, "schema"),
    "gpt-3.5-turbo-1106": _model("2023-11-06", "2026-09-28", 16_385, 4096, "schema"),
    "gpt-4 gpt-4-0613": _model("2023-03-14", "2026-10-23", 8192, 8192, "schema"),
    "gpt-4-32k": _model("2023-03-14", "2025-06-06", 32_768, 32_768, "schema"),
    "gpt-4-1106-preview": _model("2023-11-06", "2026-10-23", 128_000, 4096, "schema"),
    "gpt-4-0125-preview gpt-4-turbo-preview": _model("2024-01-25", "2026-03-26", 128_000, 4096, "schema"),
    "gpt-4-turbo gpt-4-turbo-2024-04-09": _model("2024-04-09", "2026-10-23", 128_000, 4096, "schema"),
    "gpt-4o-2024-05-13": _model("2024-05-13", "2026-10-23", 128_000, 4096, "schema"),
    "gpt-4o gpt-4o-2024-08-06 gpt-4o-2024-11-20": _model("2024-05-13", "2027-01-14", 128_000, 16_384),
    "gpt-4o-mini gpt-4o-mini-2024-07-18": _model("2024-07-18", "2027-01-14", 128_000, 16_384),
    "chatgpt-4o-latest": _model("2024-08-14", "2026-02-17", 128_000, 16_384, "schema", "tools"),
    "gpt-4.5-preview gpt-4.5-preview-2025-02-27": _model("2025-02-27", "2025-07-14", 128_000, 16_384),
    "gpt-4.1 gpt-4.1-2025-04-14 gpt-4.1-mini gpt-4.1-mini-2025-04-14":
        _model("2025-04-14", "2027-01-14", 1_047_576, 32_768),
    "gpt-4.1-nano gpt-4.1-nano-2025-04-14": _model("2025-04-14", "2026-10-23", 1_047_576, 32_768),
    "o1-preview o1-preview-2024-09-12":
        _model("2024-09-12", "2025-07-28", 128_000, 32_768, *REASONING, "schema", "tools"),
    "o1-mini o1-mini-2024-09-12":
        _model("2024-09-12", "2025-10-27", 128_000, 65_536, *REASONING, "schema", "tools"),
    "o1 o1-2024-12-17": _model("2024-12-17", "2026-10-23", 200_000, 100_000, *REASONING),
    "o1-pro o1-pro-2025-03-19": _model("2025-03-19", "2026-10-23", 200_000, 100_000, *REASONING, "chat"),
    "o3-mini o3-mini-2025-01-31": _model("2025-01-31", "2026-10-23", 200_000, 100_000, *REASONING),
    "o3 o3-2025-04-16": _model("2025-04-16", "2026-12-11", 200_000, 100_000, *REASONING),
    "o3-pro o3-pro-2025-06-10": _model("2025-06-10", "2026-12-11", 200_000, 100_000, *REASONING, "chat"),
    "o4-mini o4-mini-2025-04-16": _model("2025-04-16", "2026-10-23", 200_000, 100_000, *REASONING),
    "gpt-5 gpt-5-2025-08-07 gpt-5-mini gpt-5-mini-2025-08-07 gpt-5-nano gpt-5-nano-2025-08-07":
        _model("2025-08-07", "2026-12-11", 272_000, 128_000, *REASONING),
    "gpt-5-chat-latest": _model("2025-08-07", "2026-07-23", 128_000, 16_384),
    "gpt-5-codex": _model("2025-09-23", "2026-07-23", 272_000, 128_000, *REASONING, "chat"),
    "gpt-5-pro gpt-5-pro-2025-10-06":
        _model("2025-10-06", "2026-12-11", 400_000, 272_000, *REASONING, "chat"),
    "gpt-5.1 gpt-5.1-2025-11-13": _model("2025-11-13", "2027-04-01", 272_000, 128_000, "max-tokens"),
    "gpt-5.1-chat-latest": _model("2025-11-13", "2026-07-23", 128_000, 16_384, "max-tokens"),
    "gpt-5.1-codex gpt-5.1-codex-mini gpt-5.1-codex-max gpt-5.2-codex":
        _model("2025-11-13", "2026-07-23", 272_000, 128_000, *REASONING, "chat"),  # or later
    "gpt-5.2 gpt-5.2-2025-12-11": _model("2025-12-11", "", 272_000, 128_000, "max-tokens"),
    "gpt-5.2-pro gpt-5.2-pro-2025-12-11": _model("2025-12-11", "", 272_000, 128_000, *REASONING, "chat"),
    "gpt-5.2-chat-latest gpt-5.3-chat-latest":
        _model("2025-12-11", "2026-08-10", 128_000, 16_384, "max-tokens"),  # or later
    "gpt-5.3-codex": _model("2026-02-05", "2027-04-01", 272_000, 128_000, *REASONING, "chat"),  # or later
    "gpt-5.4 gpt-5.4-2026-03-05": _model("2026-03-05", "", 922_000, 128_000, "max-tokens"),
    "gpt-5.4-pro gpt-5.4-pro-2026-03-05": _model("2026-03-05", "", 922_000, 128_000, *REASONING, "chat"),
    "gpt-5.4-mini gpt-5.4-mini-2026-03-17": _model("2026-03-17", "", 272_000, 128_000, "max-tokens"),
    "gpt-5.4-nano gpt-5.4-nano-2026-03-17":
        _model("2026-03-17", "2027-04-01", 272_000, 128_000, "max-tokens"),
    "gpt-5.5 gpt-5.5-2026-04-23": _model("2026-04-23", "", 922_000, 128_000, "max-tokens"),
    "gpt-5.5-pro gpt-5.5-pro-2026-04-23": _model("2026-04-23", "", 922_000, 128_000, *REASONING, "chat"),
    "gpt-5.6 gpt-5.6-sol gpt-5.6-terra gpt-5.6-luna gpt-6-astra gpt-6-sol gpt-6-luna "
    "gpt-6.1-sol gpt-6.1-terra gpt-6.2-astra gpt-6.2-sol gpt-6.3-astra":
        _model("2026-04-23", "", 922_000, 128_000, "max-tokens"),  # or later
}
# fmt: on


@cache
def _by_name() -> dict[str, Model]:
    return {name: model for names, model in TABLE.items() for name in names.split()}


def find_model(model: str) -> Model | None:
    """The model that its provider knows by exactly this name."""
    return _by_name().get(model)


def api_of(model: str) -> Api | None:
    """The provider that the name belongs to, also for a model newer than the table."""
    return next((api for api, prefixes in PREFIXES.items() if model.startswith(prefixes)), None)


def window(model: str) -> int:
    """How many tokens of input an assistant will give this model."""
    if model.endswith(LONG_WINDOW_SUFFIX) or api_of(model) == "gemini":
        return 1_000_000
    # Behind a gateway, Claude Code uses a longer window only for a model named with the suffix.
    if model == STAND_IN or api_of(model) == "anthropic":
        return STANDARD_WINDOW
    known = find_model(model)
    return known.window if known else UNKNOWN_WINDOW


def retired(model: str, on: date) -> date | None:
    """The day on which the model was retired, if it is gone by `on`."""
    known = find_model(model.removesuffix(LONG_WINDOW_SUFFIX))
    return known.retires if known and known.retires and known.retires <= on else None
