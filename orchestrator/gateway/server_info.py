"""Ask a local or company endpoint what it states about a model: its limits, its tools, and where it runs."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import httpx

from orchestrator.gateway.providers import Provider
from orchestrator.gateway.upstream import client_settings

_WINDOW_FIELDS = ("max_model_len", "max_input_tokens", "context_length", "context_window")
"""What vLLM, Anthropic, OpenRouter and others call the window in a list of models."""
_LOADING_SECONDS = 300

Fetch = Callable[..., Any]


@dataclass(frozen=True)
class ServerInfo:
    """None for what the server does not state."""

    window: int | None = None
    max_output: int | None = None
    takes_tools: bool | None = None
    local: bool | None = None
    """The user's own machine runs the model, so it costs nothing."""


def server_info(provider: Provider, model: str) -> ServerInfo:
    """Asks nothing that costs money. An endpoint that does not answer has stated nothing."""
    with httpx.Client(**client_settings(provider.base_url), headers=provider.credential()) as client:

        def fetch(path: str, body: dict[str, str] | None = None, seconds: float = 5) -> Any:
            url = provider.url(path, "") if path.startswith("/v1") else provider.root + path
            response = client.request("POST" if body else "GET", url, json=body, timeout=seconds)
            return response.raise_for_status().json()

        found = ServerInfo()
        for read in (_llama_cpp, _ollama, _model_list):
            with suppress(httpx.HTTPError, ValueError, LookupError, TypeError, AttributeError):
                found = read(fetch, model)
                break
    # On this machine, a server that needs a key is more likely a proxy to a paid service.
    return (
        replace(found, local=True)
        if provider.is_loopback and not provider.key and found.local is None
        else found
    )


def _llama_cpp(fetch: Fetch, model: str) -> ServerInfo:
    properties = fetch("/props")
    window = _count(properties["default_generation_settings"]["n_ctx"])
    tools = properties.get("chat_template_caps", {}).get("supports_tools")
    return ServerInfo(window, takes_tools=tools, local=True)


def _ollama(fetch: Fetch, model: str) -> ServerInfo:
    shown = fetch("/api/show", {"model": model})
    tools = "tools" in shown["capabilities"]
    if shown.get("remote_host"):
        return ServerInfo(takes_tools=tools, local=False)
    # The window depends on the server's settings and memory, so only a loaded model has one.
    fetch("/api/generate", {"model": model}, _LOADING_SECONDS)
    loaded = [entry for entry in fetch("/api/ps")["models"] if entry["name"] in (model, f"{model}:latest")]
    return ServerInfo(_count(loaded[0].get("context_length")) if loaded else None, None, tools, True)


def _model_list(fetch: Fetch, model: str) -> ServerInfo:
    [entry] = [entry for entry in fetch("/v1/models")["data"] if entry["id"] == model]
    window = next(filter(None, (_count(entry.get(name)) for name in _WINDOW_FIELDS)), None)
    return ServerInfo(window, _count(entry.get("max_output_tokens") or entry.get("max_tokens")))


def _count(value: object) -> int | None:
    return value if isinstance(value, int) and value > 0 else None
