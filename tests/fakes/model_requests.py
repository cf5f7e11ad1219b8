"""Requests to a gateway in each protocol, as an assistant or a script would send them."""

from contextlib import contextmanager
from functools import cache

import httpx

from orchestrator.gateway.prices import Prices
from orchestrator.gateway.providers import Providers
from orchestrator.gateway.server import Gateway
from tests.fakes.ledger import MemoryLedger

PROTOCOLS = ("messages", "chat", "responses", "gemini")
MODELS = {
    "messages": "claude-sonnet-4-6",
    "chat": "gpt-5.4",
    "responses": "gpt-5.4",
    "gemini": "gemini-2.5-pro",
}


@cache
def http():
    return httpx.Client(trust_env=False, verify=False, timeout=60, headers={"connection": "close"})


@contextmanager
def gateway_to(provider=None, ledger=None, prices=None):
    providers = provider.providers() if provider else Providers.none()
    with Gateway(providers, ledger or MemoryLedger(), Prices(prices or {})) as gateway:
        yield gateway


def request_for(access, protocol="messages", prompt="Hi", *, stream=True, model=None, **more):
    model, turns = model or MODELS[protocol], [{"role": "user", "content": prompt}]
    headers, body = {"authorization": f"Bearer {access.token}"}, {"model": model, "stream": stream}
    if protocol == "messages":
        headers = {"x-api-key": access.token, "anthropic-version": "2023-06-01"}
        path, body = "/v1/messages?beta=true", body | {"max_tokens": 100, "messages": turns}
    elif protocol == "chat":
        path = "/v1/chat/completions"
        body |= {"messages": turns, "stream_options": {"include_usage": True}}
    elif protocol == "responses":
        path, body = "/v1/responses", body | {"input": turns}
    else:
        headers = {"x-goog-api-key": access.token}
        path = f"/v1beta/models/{model}:{'streamGenerateContent?alt=sse' if stream else 'generateContent'}"
        body = {"contents": [{"role": "user", "parts": [{"text": prompt}]}]}
    return http().build_request("POST", access.url + path, headers=headers, json=body | more)


def ask(access, *arguments, **options):
    """The response, or None if the connection broke."""
    try:
        return http().send(request_for(access, *arguments, **options))
    except httpx.TransportError:
        return None


def converse(access, *exchanges, prompt="Write it.", tools=("Write",), **more):
    """An agent's request after some calls, each given as the tool's name, its arguments and its result."""
    messages = [{"role": "user", "content": prompt}]
    for number, (name, arguments, result) in enumerate(exchanges):
        call = {"type": "tool_use", "id": f"call{number}", "name": name, "input": arguments}
        output = {"type": "tool_result", "tool_use_id": f"call{number}", "content": result}
        messages += [{"role": "assistant", "content": [call]}, {"role": "user", "content": [output]}]
    offers = [{"name": tool, "input_schema": {}} if isinstance(tool, str) else tool for tool in tools]
    return ask(access, messages=messages, tools=offers, **more)
