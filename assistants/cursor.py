"""The `cursor` assistant: launch Cursor's CLI and translate its events. It bypasses the gateway."""

import json
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from assistants.assistant import OWN_DEFAULT, Assistant, Ending, Launch, Profile
from assistants.delivery import (
    AGENTS_FILE,
    add_to_agents_file,
    fixed_tools,
    paragraphs,
    put,
    put_skills,
    tool_call,
    write,
)
from assistants.failures import direct_failure
from assistants.installed import command_in_sandbox, find, version_of
from assistants.process import Process
from assistants.stream import Json, Reader, follow, text_of
from assistants.transcript import Event, Message, Tokens, ToolCall, ToolResult, Unknown
from contexts.attachment import Attachment

_MCP_FILE = ".cursor/mcp.json"
_SETTINGS = {
    "version": 1,
    "editor": {"vimMode": False},
    "permissions": {"allow": [], "deny": ["WebFetch(*)"]},
    # Its HTTP/2 streams do not pass through a proxy, which is the sandbox's only way out.
    "network": {"useHttp1ForAgent": True},
}


class Cursor(Assistant):
    def profile(self) -> Profile:
        return Profile(
            summary="Cursor's CLI",
            version=version_of(_program()),
            apis=(),
            install="curl https://cursor.com/install -fsS | bash",
            credential="CURSOR_API_KEY",
            hosts=("*.cursor.sh", "*.cursorapi.com"),
            secrets=(_key(),) if _key() else (),
            caveat="It has not been run against the real service.",
        )

    def refusal(self, attachment: Attachment) -> str | None:
        if not _key():
            return (
                "CURSOR_API_KEY is not set. Make a key in Cursor's dashboard; the stand-in cannot serve it."
            )
        return fixed_tools("Cursor", attachment)

    def own_files(self, attachment: Attachment) -> tuple[str, ...]:
        return (_MCP_FILE,) * bool(attachment.servers) + (AGENTS_FILE,) * bool(attachment.memory)

    def run(self, launch: Launch) -> Ending:
        put(launch, ".cursor/cli-config.json", _SETTINGS)
        put_skills(launch, ".cursor/skills")
        add_to_agents_file(launch)
        if launch.servers:
            servers = {server.name: {"url": server.url} for server in launch.servers}
            write(launch.cell.workspace / _MCP_FILE, {"mcpServers": servers})
        program = command_in_sandbox(launch.cell, _program())
        # Its launcher starts a Node and a bundle that lie beside it.
        if ((folder := Path(program[-1]).resolve().parent) / "index.js").is_file():
            launch.cell.allow(folder)
        argv = [*program, "-p", "--output-format", "stream-json", "--force", "--trust", "--approve-mcps"]
        argv += ["--model", launch.model] if launch.model != OWN_DEFAULT else []
        prompt = paragraphs(launch.attachment.stuffed, launch.prompt)
        return follow(CursorReader(launch), argv, {"CURSOR_API_KEY": _key()}, prompt)


def _program() -> str:
    """Its newer name, `agent`, is one that other programs have too."""
    agent = find("agent")
    return (
        "agent" if agent and "cursor" in str(agent.resolve()) and not find("cursor-agent") else "cursor-agent"
    )


def _key() -> str:
    return os.environ.get("CURSOR_API_KEY", "").strip()


class CursorReader(Reader):
    def __init__(self, launch: Launch) -> None:
        super().__init__(launch)
        self._calls: dict[str, ToolCall] = {}
        self._outcomes: list[tuple[ToolCall, str]] = []
        self._answered = False

    def translate(self, event: Json) -> Iterator[Event]:
        self._answered = self._answered or event.get("type") in ("assistant", "thinking", "tool_call")
        match event:
            case (
                {"type": "system", "subtype": "init"}
                | {"type": "user"}
                | {"type": "thinking", "subtype": "completed"}
            ):
                pass
            case {"type": "thinking", "text": text}:
                self.piece("thinking", text)
            case {"type": "assistant", "message": message}:
                yield Message(role="assistant", text=text_of(message))
            case {"type": "tool_call", "subtype": "started" | "completed", "tool_call": body}:
                yield from self._tool(event.get("call_id") or body["toolCallId"], body, event["subtype"])
            case {"type": "result"}:
                failed = event.get("is_error") or event.get("subtype") != "success"
                ending = self._failure(text_of(event.get("result") or event)) if failed else self._finished()
                self.ending = replace(ending, tokens=_tokens(event.get("usage")))
            case _:
                yield Unknown(raw=event)

    def exited(self, process: Process) -> Ending:
        # It tells of a refused key or a limit only on standard error.
        return self._failure(process.crash().detail)

    def _failure(self, message: str) -> Ending:
        return direct_failure(message, answered=self._answered)

    def _tool(self, key: str, body: Json, stage: str) -> Iterator[Event]:
        [kind] = [name for name in body if name.endswith("ToolCall") or name == "function"]
        if key not in self._calls:
            self._calls[key] = self._call(key, kind, body[kind])
            yield self._calls[key]
        if stage == "completed":
            outcome, result = next(iter(body[kind].get("result", {}).items()), ("success", None))
            self._outcomes.append((self._calls[key], outcome))
            flagged = isinstance(result, dict) and bool(result.get("isError"))
            yield ToolResult(id=key, text=text_of(result), is_error=outcome != "success" or flagged)

    def _call(self, key: str, kind: str, call: Json) -> ToolCall:
        given = call.get("args", {})
        if kind == "function":
            return tool_call(self.launch, key, call["name"], json.loads(call.get("arguments") or "{}"))
        if kind != "mcpToolCall":
            return tool_call(self.launch, key, kind.removesuffix("ToolCall"), given)
        if server := given.get("providerIdentifier"):
            return ToolCall(id=key, name=given["toolName"], arguments=given.get("args", {}), server=server)
        return tool_call(self.launch, key, given["name"], given.get("args"))

    def _finished(self) -> Ending:
        """Its events name no tools until they are called, so the calls are all the proof there is."""
        ours = {server.name for server in self.launch.servers}
        for call, outcome in self._outcomes:
            foreign = call.server not in ours if call.server else call.name.startswith("web")
            if foreign and outcome == "success":
                return Ending("context_error", f"Cursor used {call.name}, which is no part of the context.")
        docs = [outcome for call, outcome in self._outcomes if call.server in ours]
        if docs and set(docs) <= {"rejected", "permissionDenied"}:
            return Ending("context_error", "Cursor refused every call to the docs server.")
        return Ending("completed", context_reported=not ours or "success" in docs)


def _tokens(usage: object) -> Tokens | None:
    match usage:
        case {"inputTokens": int(read), "outputTokens": int(written), **cached}:
            counts = {
                "cache_read": cached.get("cacheReadTokens", 0),
                "cache_write": cached.get("cacheWriteTokens", 0),
            }
            return Tokens.model_validate({"input": read, "output": written, **counts})
    return None
