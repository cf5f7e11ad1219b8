"""Token counts without a tokenizer: four bytes of UTF-8 to the token."""

import json
from collections.abc import Iterable

from assistants.transcript import Tokens
from contexts.splitting import count_tokens
from orchestrator.gateway.wire.conversation import Conversation, Part, Rejected, Reply, Text, ToolUse

# Assistants recognise a full window by these words, and then compact or give up.
TOO_LONG = {
    "anthropic": "prompt is too long: {count} tokens > {window} maximum",
    "openai": "This model's maximum context length is {window} tokens. "
    "However, your messages resulted in {count} tokens.",
    "gemini": "The input token count ({count}) exceeds the maximum number of tokens allowed ({window}).",
}


def count_request(conversation: Conversation) -> int:
    tools = sum(
        count_tokens(tool.name + tool.description + json.dumps(tool.schema)) for tool in conversation.tools
    )
    turns = sum(1 + _count_parts(turn.parts) for turn in conversation.turns)
    return count_tokens(conversation.system) + tools + turns


def check_window(conversation: Conversation, window: int) -> None:
    count = count_request(conversation)
    if count > window:
        raise Rejected(400, TOO_LONG[conversation.api].format(count=count, window=window))


def counted_reply(conversation: Conversation, model: str, *parts: Text | ToolUse) -> Reply:
    tokens = Tokens(input=count_request(conversation), output=_count_parts(parts))
    called = any(isinstance(part, ToolUse) for part in parts)
    return Reply(parts, "tool_use" if called else "end", model, tokens)


def _count_parts(parts: Iterable[Part]) -> int:
    return sum(
        count_tokens(part.name + json.dumps(part.arguments) if isinstance(part, ToolUse) else part.text)
        for part in parts
    )
