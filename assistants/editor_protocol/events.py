"""Translate an ACP agent's messages into transcript events and the trial's ending."""

import json
from collections.abc import Iterator

from assistants.assistant import Ending, Launch
from assistants.delivery import tool_call
from assistants.failures import failure
from assistants.stream import Json, Reader, text_of
from assistants.transcript import Event, ToolCall, ToolResult, Unknown

_AUTH_REQUIRED = -32000
_QUIET = ("available_commands_update", "current_mode_update", "usage_update", "user_message_chunk")


class AcpReader(Reader):
    def __init__(self, launch: Launch) -> None:
        super().__init__(launch)
        self._calls: dict[str, Json] = {}
        self._announced: set[str] = set()

    def translate(self, event: Json) -> Iterator[Event]:
        match event:
            case {"method": "session/update", "params": {"update": update}}:
                yield from self._update(update)
            case {"method": "session/request_permission", "params": {"toolCall": call}}:
                yield from self._tool(call)
            case {"result": {"stopReason": "max_turn_requests"}}:
                self.ending = Ending("turn_limit")
            case {"result": {"stopReason": "max_tokens"}}:
                self.ending = Ending("turn_limit", "its last reply was cut at the limit on tokens")
            case {"result": {"stopReason": "end_turn" | "refusal"}}:
                self.ending = Ending("completed")
            case {"result": {"stopReason": reason}}:
                self.ending = Ending("crashed", f"the agent stopped: {reason}")
            case {"error": {"code": code, "message": message} as error}:
                detail = f"{message} {json.dumps(error['data'])}" if error.get("data") else message
                status = 401 if code == _AUTH_REQUIRED else code if 400 <= code < 600 else None
                self.ending = failure(detail, status)
            case _ if "result" not in event:
                yield Unknown(raw=event)

    def _update(self, update: Json) -> Iterator[Event]:
        match update["sessionUpdate"]:
            case "agent_message_chunk":
                self.piece("message", text_of(update["content"]))
            case "agent_thought_chunk":
                self.piece("thinking", text_of(update["content"]))
            case "tool_call" | "tool_call_update":
                yield from self._tool(update)
            case kind if kind not in _QUIET:
                yield Unknown(raw=update)

    def _tool(self, update: Json) -> Iterator[Event]:
        """A call is told in parts. Its first title is nearest to its name; its input may come later."""
        key = update["toolCallId"]
        before = self._calls.get(key, {"label": update.get("name") or update.get("title") or "tool"})
        call = self._calls[key] = before | {name: value for name, value in update.items() if value}
        finished = call.get("status") in ("completed", "failed")
        if key not in self._announced and (
            finished or call.get("rawInput") or call.get("status") == "in_progress"
        ):
            self._announced.add(key)
            yield self._call(key, call)
        if finished:
            text = text_of(call.get("content") or call.get("rawOutput"))
            yield ToolResult(id=key, text=text, is_error=call["status"] == "failed")

    def _call(self, key: str, call: Json) -> ToolCall:
        """The protocol names no tool. A title is a tool's name, that name with its input, or a sentence."""
        label: str = call["label"]
        paths = [place["path"] for place in call.get("locations", [])]
        arguments = call.get("rawInput") or {
            "title": call.get("title"),
            **({"path": paths[0]} if paths else {}),
        }
        for server in self.launch.servers:
            for tool in server.tools:
                if label.partition("(")[0].strip() == tool:
                    return tool_call(self.launch, key, f"{server.name}_{tool}", arguments)
        return tool_call(self.launch, key, (call.get("kind") or label) if " " in label else label, arguments)
