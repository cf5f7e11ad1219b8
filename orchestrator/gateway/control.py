"""Control requests: minimal valid requests, sent to tell a fault of the server from one of the client."""

import json
from contextlib import ExitStack, suppress
from typing import Any

import httpx

from orchestrator.gateway.billing import Bill
from orchestrator.gateway.faults import rejection_of
from orchestrator.gateway.forwarder import Forwarder
from orchestrator.gateway.incoming import Incoming
from orchestrator.gateway.providers import Provider
from orchestrator.gateway.wire.conversation import Conversation, Rejected
from orchestrator.spend import Purpose

_HEADERS = [(b"content-type", b"application/json"), (b"anthropic-version", b"2023-06-01")]
_OUTPUT = 16
"""The fewest tokens that every API lets a request ask for."""


async def send_control(
    shared: Forwarder, provider: Provider, request: Incoming, purpose: Purpose, conversation: Conversation
) -> Rejected | None:
    """Send one to where `request` went, and return its error. It is paid for, and belongs to no trial."""
    path, codec, body = request.path, request.route.codec, _body(conversation, own_provider=provider.is_own)
    bill = Bill(shared.ledger, shared.prices, purpose, None, codec.read_request(path, json.loads(body)))
    if not await bill.reserve(shared.budget_queue):
        return None
    with suppress(httpx.HTTPError), ExitStack() as ending:
        ending.callback(bill.release)
        response = await shared.upstream.send(provider, "POST", path, "", _HEADERS, body)
        content = shared.providers.redact(await response.aread())
        if not response.is_success:
            return rejection_of(response.status_code, content)
        shared.ledger.book(
            bill.spend_for(codec.read_reply(response.headers.get("content-type", ""), content))
        )
    return None


def _body(conversation: Conversation, *, own_provider: bool) -> bytes:
    """For the conversation's model and endpoint."""
    greeting = [{"role": "user", "content": "Hi"}]
    body: dict[str, Any] = {"model": conversation.model}
    if conversation.api == "gemini":
        body = {"contents": [{"parts": [{"text": "Hi"}]}], "generationConfig": {"maxOutputTokens": _OUTPUT}}
    elif "messages" not in conversation.body:
        body |= {"input": greeting, "max_output_tokens": _OUTPUT}
    else:
        # OpenAI has renamed the limit, and not every compatible server knows the new name.
        renamed = own_provider and conversation.api == "openai"
        body |= {"messages": greeting, "max_completion_tokens" if renamed else "max_tokens": _OUTPUT}
    return json.dumps(body).encode()
