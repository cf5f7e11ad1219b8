"""Parse and write requests and replies of Gemini's generateContent API."""

import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote, urlsplit

from pydantic.alias_generators import to_snake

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

FINISH_REASONS: dict[Stop, str] = {
    "end": "STOP",
    "tool_use": "STOP",
    "length": "MAX_TOKENS",
    "refusal": "SAFETY",
}
REFUSALS = ("SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII")
STATUSES = {
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    503: "UNAVAILABLE",
    504: "DEADLINE_EXCEEDED",
}


def _request(path: str, body: Json) -> Conversation:
    model, _, method = unquote(urlsplit(path).path).partition("/models/")[2].rpartition(":")
    calling = mapping(_field(mapping(_field(body, "toolConfig")), "functionCallingConfig"))
    mode, allowed = (
        string(calling.get("mode") or "AUTO").upper(),
        _field(calling, "allowedFunctionNames") or [],
    )
    system = _field(body, "systemInstruction")
    unanswered: list[ToolUse] = []
    return Conversation(
        api="gemini",
        model=model,
        system=text_of(system.get("parts") if isinstance(system, dict) else system),
        turns=tuple(_turn(content, number, unanswered) for number, content in enumerate(body["contents"])),
        tools=tuple(offer for tool in body.get("tools") or () for offer in _offers(tool)),
        tool_choice="any" if mode == "ANY" else "none" if mode == "NONE" else "auto",
        forced_tool=string(allowed[0]) if mode == "ANY" and len(allowed) == 1 else None,
        output_schema=_output_schema(mapping(_field(body, "generationConfig"))),
        stream=method == "streamGenerateContent",
        body=body,
    )


def _field(message: Json, name: str) -> Any:
    """The API takes each field in camel case or in snake case."""
    return message.get(name, message.get(to_snake(name)))


def _output_schema(config: Json) -> Json | None:
    schema = _field(config, "responseJsonSchema") or _field(config, "responseSchema")
    if schema is None and _field(config, "responseMimeType") == "application/json":
        return {"type": "object"}
    return None if schema is None else mapping(schema)


def _turn(content: Json, number: int, unanswered: list[ToolUse]) -> Turn:
    """Ids are optional here, so a result without one belongs to the first open call of its name."""
    parts: list[Part] = []
    for index, part in enumerate(content.get("parts") or ()):
        if call := _field(part, "functionCall"):
            name = string(call["name"])
            unanswered.append(
                ToolUse(string(call.get("id") or f"{number}.{index}"), name, mapping(call.get("args")))
            )
            parts.append(unanswered[-1])
        elif result := _field(part, "functionResponse"):
            parts.append(_output(result, unanswered))
        elif "text" in part:
            parts.append(Thought(string(part["text"])) if part.get("thought") else Text(string(part["text"])))
    return Turn("assistant" if content.get("role") == "model" else "user", tuple(parts))


def _output(result: Json, unanswered: list[ToolUse]) -> ToolOutput:
    calls = [call for call in unanswered if call.id == result.get("id")]
    calls += [call for call in unanswered if call.name == result["name"]]
    if calls:
        unanswered.remove(calls[0])
    response = mapping(result.get("response"))
    value = next(iter(response.values())) if len(response) == 1 else response.get("output", response)
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return ToolOutput(
        calls[0].id if calls else string(result.get("id", "")), text, bool(response.get("error"))
    )


def _offers(tool: Json) -> Iterator[ToolOffer]:
    for name, value in tool.items():
        if to_snake(name) != "function_declarations":
            yield ToolOffer(name, "", {}, hosted=True)
            continue
        for function in value:
            schema = mapping(_field(function, "parametersJsonSchema") or function.get("parameters"))
            yield ToolOffer(string(function["name"]), text_of(function.get("description")), schema)


def _part(part: Text | Thought | ToolUse) -> Json:
    if isinstance(part, ToolUse):
        return {"functionCall": {"id": part.id, "name": part.name, "args": part.arguments}}
    return {"text": part.text, "thought": True} if isinstance(part, Thought) else {"text": part.text}


def _response(conversation: Conversation, reply: Reply) -> Json:
    tokens = reply.tokens or Tokens()
    content = {"role": "model", "parts": [_part(part) for part in reply.parts]}
    return {
        "responseId": reply_id(conversation, reply),
        "modelVersion": reply.model or conversation.model,
        "candidates": [{"index": 0, "content": content, "finishReason": FINISH_REASONS[reply.stop]}],
        "usageMetadata": {
            "promptTokenCount": tokens.total - tokens.output,
            "cachedContentTokenCount": tokens.cache_read,
            "candidatesTokenCount": tokens.output,
            "totalTokenCount": tokens.total,
        },
    }


def _events(conversation: Conversation, reply: Reply) -> list[Json]:
    return [_response(conversation, reply)]


def _absorb(reading: ReplySoFar, event: Json) -> None:
    reading.count(event.get("usageMetadata"))
    reading.model = event.get("modelVersion") or reading.model
    if "error" in event:
        reading.fail(event["error"])
    if mapping(event.get("promptFeedback")).get("blockReason"):
        reading.stop, reading.whole = "refusal", True
    for candidate in event.get("candidates") or ():
        if candidate.get("index"):
            continue
        for part in mapping(candidate.get("content")).get("parts") or ():
            _absorb_part(reading, part)
        if reason := candidate.get("finishReason"):
            reading.whole = True
            reading.stop = "length" if reason == "MAX_TOKENS" else "refusal" if reason in REFUSALS else "end"


def _absorb_part(reading: ReplySoFar, part: Json) -> None:
    count = len(reading.blocks)
    if call := part.get("functionCall"):
        arguments = [json.dumps(call.get("args") or {})]
        reading.blocks[count] = StreamedPart(
            "call", arguments, call.get("id") or f"call_{count}", call["name"]
        )
    elif part.get("text"):
        block = StreamedPart("thought" if part.get("thought") else "text", [part["text"]])
        if count and reading.blocks[count - 1].kind == block.kind:
            reading.blocks[count - 1].pieces += block.pieces
        else:
            reading.blocks[count] = block


def _tokens(usage: Json) -> Tokens:
    """Cached tokens are counted within the prompt's, but thoughts and hosted tools' prompts apart."""
    cached = usage.get("cachedContentTokenCount", 0)
    return Tokens(
        input=max(usage.get("promptTokenCount", 0) - cached, 0) + usage.get("toolUsePromptTokenCount", 0),
        output=usage.get("candidatesTokenCount", 0) + usage.get("thoughtsTokenCount", 0),
        cache_read=cached,
    )


def _error(status: int, message: str) -> Json:
    name = STATUSES.get(status, "INTERNAL" if status >= 500 else "INVALID_ARGUMENT")
    return {"error": {"code": status, "message": message, "status": name}}


GENERATE_CONTENT = Codec("gemini", _request, _response, _events, _absorb, _tokens, _error)
