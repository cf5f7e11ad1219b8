"""Convert a script's model requests to plain dictionaries for the hidden checks, and their replies back."""

import json
import uuid
from dataclasses import dataclass, replace
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from orchestrator.gateway.wire.codecs import codec_for
from orchestrator.gateway.wire.conversation import (
    Conversation,
    Rejected,
    Reply,
    Responder,
    Text,
    ToolOffer,
    ToolOutput,
    ToolUse,
)


@dataclass(frozen=True)
class Translator:
    """An ASGI app. It is asked twice for a request: for its plain form, then to write the check's reply."""

    stand_in: Responder

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._answer(**await Request(scope, receive).json())
        await Response(json.dumps(answer), media_type="application/json")(scope, receive, send)

    def _answer(self, path: str, body: str, reply: list[Any] | None = None, refusal: str = "") -> object:
        codec = codec_for(path.partition("?")[0])
        if codec is None:
            return _http(404, "application/json", b'{"error": {"message": "No such endpoint."}}')
        try:
            if refusal:
                raise Rejected(400, refusal)
            conversation = codec.read_request(path, _object(body))
            default = self.stand_in(conversation)
        except Rejected as rejection:
            return _http(
                rejection.status, "application/json", codec.write_error(rejection.status, str(rejection))
            )
        if reply is None:
            written = codec.write_reply(conversation, default)
            return {**_http(200, *written), "request": _plain(conversation, default)}
        parts = tuple(_part(conversation, part) for part in reply)
        calls = any(isinstance(part, ToolUse) for part in parts)
        scripted = replace(default, parts=parts, stop="tool_use" if calls else "end")
        return _http(200, *codec.write_reply(conversation, scripted))


def _object(body: str) -> dict[str, Any]:
    try:
        return dict(json.loads(body))
    except (ValueError, TypeError):
        raise Rejected(400, "The request's body is not a JSON object.") from None


def _http(status: int, kind: str, body: bytes) -> dict[str, object]:
    return {"status": status, "type": kind, "body": body.decode()}


def _output_tool(conversation: Conversation) -> ToolOffer | None:
    """The tool that the model is made to call, which is one way to ask for structured output."""
    only = conversation.tool_choice == "any" and len(conversation.tools) == 1
    own = (tool for tool in conversation.tools if not tool.hosted)
    return next((tool for tool in own if only or tool.name == conversation.forced_tool), None)


def _plain(conversation: Conversation, default: Reply) -> dict[str, object]:
    tool = _output_tool(conversation)
    schema = tool.schema if tool else conversation.output_schema
    reply: list[object] = []
    for part in default.parts:
        if isinstance(part, ToolUse):
            reply.append(
                {"data": part.arguments} if tool else {"tool": part.name, "arguments": part.arguments}
            )
        else:
            reply.append(part.text if schema is None else {"data": json.loads(part.text)})
    parts = [part for turn in conversation.turns for part in turn.parts]
    return {
        "model": conversation.model,
        "system": conversation.system,
        "messages": [{"role": turn.role, "text": turn.text} for turn in conversation.turns],
        "tools": {offer.name: offer.schema for offer in conversation.tools},
        "tool_results": [part.text for part in parts if isinstance(part, ToolOutput)],
        "schema": schema,
        "must_call": conversation.tool_choice == "any",
        "default": reply,
    }


def _part(conversation: Conversation, part: str | dict[str, Any]) -> Text | ToolUse:
    call_id = f"toolu_{uuid.uuid4().hex[:24]}"
    if isinstance(part, str):
        return Text(part)
    if "tool" in part:
        return ToolUse(call_id, part["tool"], part.get("arguments", {}))
    tool = _output_tool(conversation)
    return ToolUse(call_id, tool.name, part["data"]) if tool else Text(json.dumps(part["data"]))
