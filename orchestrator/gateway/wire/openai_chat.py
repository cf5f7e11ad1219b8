"""Parse and write requests and replies of OpenAI's Chat Completions API."""

import json
from collections.abc import Iterator
from typing import Literal

from assistants.transcript import Tokens
from orchestrator.gateway.wire.conversation import (
    Conversation,
    Reply,
    Text,
    ToolOffer,
    ToolOutput,
    ToolUse,
    Turn,
    split_system,
)
from orchestrator.gateway.wire.json_codec import (
    DONE,
    Codec,
    Json,
    ReplySoFar,
    Stop,
    arguments_of,
    mapping,
    reply_id,
    string,
    text_of,
)

FINISH_REASONS: dict[Stop, str] = {
    "end": "stop",
    "tool_use": "tool_calls",
    "length": "length",
    "refusal": "content_filter",
}
STOPS: dict[str, Stop] = {reason: stop for stop, reason in FINISH_REASONS.items()}
ROLES: dict[str, Literal["user", "assistant", "system"]] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "function": "user",
    "assistant": "assistant",
}
ERROR_CODES = {401: "invalid_api_key", 404: "model_not_found", 429: "rate_limit_exceeded"}


def role_of(message: Json) -> Literal["user", "assistant", "system"]:
    if message["role"] not in ROLES:
        raise ValueError(f"Invalid value for 'role': {message['role']!r}")
    return ROLES[message["role"]]


def tool_choice(choice: str | Json | None) -> Literal["auto", "any", "none"]:
    if isinstance(choice, dict):
        return "auto" if choice.get("allowed_tools", choice).get("mode") == "auto" else "any"
    return "any" if choice == "required" else "none" if choice == "none" else "auto"


def output_schema(wanted: Json) -> Json | None:
    if wanted.get("type") == "json_schema":
        return mapping(wanted.get("json_schema", wanted).get("schema"))
    return {"type": "object"} if wanted.get("type") == "json_object" else None


def error(status: int, message: str) -> Json:
    code = "context_length_exceeded" if "maximum context length" in message else ERROR_CODES.get(status)
    kind = "server_error" if status >= 500 else "invalid_request_error"
    return {"error": {"message": message, "type": kind, "param": None, "code": code}}


def split_cached(prompt: int, output: int, details: Json | None) -> Tokens:
    """OpenAI counts cached tokens within the prompt's, and reasoning within the output."""
    read = mapping(details).get("cached_tokens") or 0
    written = mapping(details).get("cache_write_tokens") or 0
    return Tokens(input=max(prompt - read - written, 0), output=output, cache_read=read, cache_write=written)


def usage(tokens: Tokens, prompt: str, output: str) -> Json:
    """The two OpenAI protocols differ only in what they call the prompt and the output."""
    return {
        f"{prompt}_tokens": tokens.total - tokens.output,
        f"{output}_tokens": tokens.output,
        "total_tokens": tokens.total,
        f"{prompt}_tokens_details": {
            "cached_tokens": tokens.cache_read,
            "cache_write_tokens": tokens.cache_write,
        },
        f"{output}_tokens_details": {"reasoning_tokens": 0},
    }


def _request(path: str, body: Json) -> Conversation:
    system, turns = split_system([_turn(message) for message in body["messages"]])
    choice = body.get("tool_choice")
    forced = mapping(choice.get("function")).get("name") if isinstance(choice, dict) else None
    searches = [ToolOffer("web_search", "", {}, hosted=True)] if "web_search_options" in body else []
    return Conversation(
        api="openai",
        model=string(body["model"]),
        system=system,
        turns=turns,
        tools=(*map(_tool, body.get("tools") or ()), *searches),
        tool_choice=tool_choice(choice),
        forced_tool=forced,
        output_schema=output_schema(mapping(body.get("response_format"))),
        stream=bool(body.get("stream")),
        body=body,
    )


def _turn(message: Json) -> Turn:
    text = text_of(message.get("content"))
    if message["role"] == "tool":
        return Turn("user", (ToolOutput(string(message["tool_call_id"]), text),))
    calls = [_call(call) for call in message.get("tool_calls") or ()]
    return Turn(role_of(message), (Text(text), *calls) if text else tuple(calls))


def _call(call: Json) -> ToolUse:
    if "custom" in call:
        return ToolUse(string(call["id"]), string(call["custom"]["name"]), {"input": call["custom"]["input"]})
    function = call["function"]
    return ToolUse(string(call["id"]), string(function["name"]), arguments_of(function["arguments"]))


def _tool(tool: Json) -> ToolOffer:
    inner = tool[tool["type"]]
    return ToolOffer(
        string(inner["name"]), text_of(inner.get("description")), mapping(inner.get("parameters"))
    )


def _completion(conversation: Conversation, reply: Reply) -> Json:
    text = "".join(part.text for part in reply.parts if isinstance(part, Text))
    calls = [
        {
            "id": part.id,
            "type": "function",
            "function": {"name": part.name, "arguments": json.dumps(part.arguments)},
        }
        for part in reply.parts
        if isinstance(part, ToolUse)
    ]
    message: Json = {"role": "assistant", "content": text or None, "refusal": None}
    if calls:
        message["tool_calls"] = calls
    return {
        "id": f"chatcmpl-{reply_id(conversation, reply)}",
        "object": "chat.completion",
        "created": 0,
        "model": reply.model or conversation.model,
        "choices": [{"index": 0, "message": message, "finish_reason": FINISH_REASONS[reply.stop]}],
        "usage": usage(reply.tokens or Tokens(), "prompt", "completion"),
    }


def _chunks(conversation: Conversation, reply: Reply) -> Iterator[Json | str]:
    completion = _completion(conversation, reply)
    [choice] = completion["choices"]
    for index, call in enumerate(choice["message"].get("tool_calls", ())):
        call["index"] = index
    chunk = completion | {"object": "chat.completion.chunk", "usage": None}
    yield chunk | {"choices": [{"index": 0, "delta": choice["message"], "finish_reason": None}]}
    yield chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}
    # OpenAI sends this only when asked. It is always sent here, so that the client's count is the gateway's.
    yield chunk | {"choices": [], "usage": completion["usage"]}
    yield DONE


def _absorb(reading: ReplySoFar, event: Json) -> None:
    reading.count(event.get("usage"))
    reading.model = event.get("model") or reading.model
    if event.get("error"):
        reading.fail(event["error"])
    for choice in event.get("choices") or ():
        if choice.get("index"):
            continue
        _absorb_message(reading, choice.get("message") or choice.get("delta") or {})
        if choice.get("finish_reason") == "error":
            reading.fail(choice.get("error"))
        if choice.get("finish_reason") or "message" in choice:
            reading.whole = True
            if reading.stop != "refusal":
                reading.stop = STOPS.get(choice.get("finish_reason"), "end")


def _absorb_message(reading: ReplySoFar, message: Json) -> None:
    if thought := message.get("reasoning_content") or message.get("reasoning"):
        reading.block("thought", "thought").pieces.append(thought)
    if text := message.get("content") or message.get("refusal"):
        reading.block("text", "text").pieces.append(text_of(text))
    if message.get("refusal"):
        reading.stop = "refusal"
    for position, call in enumerate(message.get("tool_calls") or ()):
        block = reading.block(call.get("index", call.get("id") or position), "call")
        function = call.get("function") or {}
        block.id, block.name = call.get("id") or block.id, function.get("name") or block.name
        block.pieces.append(function.get("arguments") or "")


def _tokens(counts: Json) -> Tokens:
    prompt, output = counts.get("prompt_tokens", 0), counts.get("completion_tokens", 0)
    # Some compatible servers leave reasoning out of the completion's count, but not out of the total.
    output = max(output, counts.get("total_tokens", 0) - prompt)
    return split_cached(prompt, output, counts.get("prompt_tokens_details"))


CHAT = Codec("openai", _request, _completion, _chunks, _absorb, _tokens, error)
