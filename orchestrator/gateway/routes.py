"""The API endpoints that the gateway serves. Files, batches and account endpoints are refused."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from orchestrator.gateway.wire.anthropic import MESSAGES
from orchestrator.gateway.wire.codecs import codec_for
from orchestrator.gateway.wire.gemini import GENERATE_CONTENT
from orchestrator.gateway.wire.json_codec import Codec
from orchestrator.gateway.wire.openai_chat import CHAT

Action = Literal["reply", "count", "models"]

_MODEL = r"\w[\w.@\[\]-]*"
_GEMINI_MODELS = r"/v1(?:beta|alpha)?/models"
_ROUTES: tuple[tuple[str, str, Action], ...] = (
    ("POST", r"/v1/(?:messages|chat/completions|responses)", "reply"),
    ("POST", rf"{_GEMINI_MODELS}/{_MODEL}:(?:generateContent|streamGenerateContent)", "reply"),
    ("POST", r"/v1/messages/count_tokens|/v1/responses/input_tokens", "count"),
    ("POST", rf"{_GEMINI_MODELS}/{_MODEL}:countTokens", "count"),
    ("GET", rf"{_GEMINI_MODELS}(?:/\w[\w.:@\[\]-]*)?", "models"),
)


@dataclass(frozen=True)
class Route:
    action: Action | None
    """None for an endpoint that is not served."""
    codec: Codec
    """Reads the request, and writes errors as its sender expects them."""


def route_of(method: str, path: str, headers: Mapping[str, str]) -> Route:
    actions = (action for verb, pattern, action in _ROUTES if verb == method and re.fullmatch(pattern, path))
    replying = re.sub(r"/(count|input)_tokens$", "", path).replace(":countTokens", ":generateContent")
    return Route(next(actions, None), codec_for(replying) or _codec_of_sender(path, headers))


def _codec_of_sender(path: str, headers: Mapping[str, str]) -> Codec:
    if "anthropic-version" in headers or "x-api-key" in headers:
        return MESSAGES
    is_gemini = "x-goog-api-key" in headers or path.startswith(("/v1beta", "/v1alpha"))
    return GENERATE_CONTENT if is_gemini else CHAT
