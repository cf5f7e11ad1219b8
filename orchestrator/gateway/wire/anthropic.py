"""Parse and write requests and replies of Anthropic's Messages API."""

import json
from collections.abc import Iterator

from assistants.transcript import Tokens
from orchestrator.gateway.wire.conversation import (
    Conversation,
    Part,
    Reply,
    Text,
    Thought,
    ToolOffer,
    ToolOutput,
    ToolUse,
    Turn,
)
from orchestrator.gateway.wire.json_codec import (
    Codec,
    Json,
    ReplySoFar,
    Stop,
    StreamedPart,
    mapping,
    reply_id,
    string,
    text_of,
)

STOP_REASONS: dict[Stop, str] = {
    "end": "end_turn",
    "tool_use": "tool_use",
    "length": "max_tokens",
    "refusal": "refusal",
}
STOPS: dict[str, Stop] = {reason: stop for stop, reason in STOP_REASONS.items()} | {
    "model_context_window_exceeded": "length"
}
ERROR_TYPES = {
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    529: "overloaded_error",
}


def _request(path: str, body: Json) -> Conversation:
    choice = mapping(body.get("tool_choice"))
    kind = choice.get("type")
    output = mapping(mapping(body.get("output_config")).get("format") or body.get("output_format"))
    return Conversation(
        api="anthropic",
        model=string(body["model"]),
        system=text_of(body.get("system")),
        turns=tuple(map(_turn, body["messages"])),
        tools=tuple(map(_tool, body.get("tools") or ())),
        tool_choice="any" if kind in ("any", "tool") else "none" if kind == "none" else "auto",
        forced_tool=string(choice["name"]) if kind == "tool" else None,
        output_schema=mapping(output["schema"]) if output else None,
        stream=bool(body.get("stream")),
        body=body,
    )


def _turn(message: Json) -> Turn:
    role, content = message["role"], message["content"]
    if role not in ("user", "assistant", "system"):
        raise ValueError(f'messages: Unexpected role "{role}". Allowed roles are "user" or "assistant"')
    if isinstance(content, str):
        return Turn(role, (Text(content),))
    return Turn(role, tuple(part for part in map(_part, content) if part))


def _part(block: Json) -> Part | None:
    match block["type"]:
        case "text":
            return Text(string(block["text"]))
        case "thinking":
            return Thought(string(block["thinking"]))
        case "tool_use":
            return ToolUse(string(block["id"]), string(block["name"]), mapping(block["input"]))
        case "tool_result":
            failed = bool(block.get("is_error"))
            return ToolOutput(string(block["tool_use_id"]), text_of(block.get("content")), failed)
    return None


def _tool(tool: Json) -> ToolOffer:
    kind = string(tool.get("type") or "custom")
    return ToolOffer(
        name=string(tool["name"] if kind == "custom" else tool.get("name", kind)),
        description=text_of(tool.get("description")),
        schema=mapping(tool["input_schema"] if kind == "custom" else None),
        hosted=not kind.startswith(("custom", "bash_", "text_editor_", "computer_", "memory_")),
    )


def _block(part: Text | Thought | ToolUse) -> Json:
    if isinstance(part, ToolUse):
        return {"type": "tool_use", "id": part.id, "name": part.name, "input": part.arguments}
    if isinstance(part, Thought):
        return {"type": "thinking", "thinking": part.text, "signature": ""}
    return {"type": "text", "text": part.text}


def _message(conversation: Conversation, reply: Reply) -> Json:
    tokens = reply.tokens or Tokens()
    return {
        "id": f"msg_{reply_id(conversation, reply)}",
        "type": "message",
        "role": "assistant",
        "model": reply.model or conversation.model,
        "content": [_block(part) for part in reply.parts],
        "stop_reason": STOP_REASONS[reply.stop],
        "stop_sequence": None,
        "usage": {
            "input_tokens": tokens.input,
            "output_tokens": tokens.output,
            "cache_read_input_tokens": tokens.cache_read,
            "cache_creation_input_tokens": tokens.cache_write,
        },
    }


def _events(conversation: Conversation, reply: Reply) -> Iterator[Json]:
    message = _message(conversation, reply)
    opening = {"content": [], "stop_reason": None, "usage": message["usage"] | {"output_tokens": 0}}
    yield {"type": "message_start", "message": message | opening}
    for index, block in enumerate(message["content"]):
        kind = block["type"]
        if kind == "tool_use":
            empty = block | {"input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        else:
            empty, delta = block | {kind: ""}, {"type": f"{kind}_delta", kind: block[kind]}
        yield {"type": "content_block_start", "index": index, "content_block": empty}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": ending, "usage": message["usage"]}
    yield {"type": "message_stop"}


def _absorb(reading: ReplySoFar, event: Json) -> None:
    match event.get("type", "message" if "content" in event else None):
        case "message":
            _open_message(reading, event)
            reading.whole = True
        case "message_start":
            _open_message(reading, event["message"])
        case "content_block_start":
            _open_block(reading, event["index"], event["content_block"])
        case "content_block_delta" if event["index"] in reading.blocks:
            delta = event["delta"]
            piece = delta.get("text") or delta.get("thinking") or delta.get("partial_json") or ""
            reading.blocks[event["index"]].pieces.append(piece)
            reading.hidden_tokens += int(delta.get("estimated_tokens") or 0)
        case "message_delta":
            reading.count(event.get("usage"))
            reading.stop = STOPS.get(event["delta"].get("stop_reason"), "end")
        case "message_stop":
            reading.whole = True
        case "error" | None if "error" in event:
            reading.fail(event["error"])


def _open_message(reading: ReplySoFar, message: Json) -> None:
    reading.count(message.get("usage"))
    reading.model = message.get("model") or ""
    reading.stop = STOPS.get(message.get("stop_reason") or "", "end")
    for index, block in enumerate(message.get("content") or ()):
        _open_block(reading, index, block)


def _open_block(reading: ReplySoFar, index: int, block: Json) -> None:
    match block["type"]:
        case "text":
            reading.blocks[index] = StreamedPart("text", [block.get("text", "")])
        case "thinking":
            reading.blocks[index] = StreamedPart("thought", [block.get("thinking", "")])
        case "tool_use":
            pieces = [json.dumps(block["input"])] if block.get("input") else []
            reading.blocks[index] = StreamedPart("call", pieces, block["id"], block["name"])


def _tokens(usage: Json) -> Tokens:
    return Tokens(
        input=usage.get("input_tokens", 0),
        output=usage.get("output_tokens", 0),
        cache_read=usage.get("cache_read_input_tokens", 0),
        cache_write=usage.get("cache_creation_input_tokens", 0),
    )


def _error(status: int, message: str) -> Json:
    kind = ERROR_TYPES.get(status, "api_error" if status >= 500 else "invalid_request_error")
    return {"type": "error", "error": {"type": kind, "message": message}}


MESSAGES = Codec("anthropic", _request, _message, _events, _absorb, _tokens, _error)
