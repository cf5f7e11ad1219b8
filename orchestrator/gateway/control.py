"""Control requests: minimal valid requests, sent to tell a fault of the server from one of the client."""

import json
from typing import Any

from orchestrator.gateway.wire.conversation import Conversation

_OUTPUT = 16
"""The fewest tokens that every API lets a request ask for."""


def control_body(conversation: Conversation, *, with_tool: bool, own_provider: bool) -> bytes:
    """For the conversation's model and endpoint. `with_tool` adds the first of its tools."""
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
    if with_tool:
        body["tools"] = conversation.body["tools"][:1]
    return json.dumps(body).encode()
