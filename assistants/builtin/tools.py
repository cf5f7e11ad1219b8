"""Offer tools to the `builtin` assistant's model, and run its calls in the sandbox or on a docs server."""

import asyncio
import json
import re
from contextlib import AsyncExitStack
from pathlib import Path

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from assistants.assistant import Api, Endpoint, Launch
from assistants.builtin.chat import Offer, RequestedCall
from assistants.delivery import put
from assistants.process import Process
from assistants.stream import Json, text_of
from assistants.transcript import ToolCall, ToolResult
from contexts.attachment import Tool


def _tool(name: str, description: str, required: list[str], **optional: str) -> Offer:
    types = dict.fromkeys(required, "string") | optional
    properties = {key: {"type": kind} for key, kind in types.items()}
    schema: Json = {"type": "object", "properties": properties, "required": required}
    return Offer(name, description, schema)


_OWN: dict[Tool, Offer] = {
    "read": _tool(
        "read_file",
        "Read a file: `limit` lines from line `offset`.",
        ["path"],
        offset="integer",
        limit="integer",
    ),
    "write": _tool("write_file", "Create or replace a file.", ["path", "content"]),
    "edit": _tool(
        "edit_file", "Replace the one occurrence of `old` in a file with `new`.", ["path", "old", "new"]
    ),
    "glob": _tool(
        "glob",
        "List the files below `path` that match a pattern such as **/*.py.",
        ["pattern"],
        path="string",
    ),
    "grep": _tool(
        "grep",
        "Find the lines in or below `path` that match a regular expression.",
        ["pattern"],
        path="string",
    ),
    "shell": _tool("shell", "Run a bash command in the workspace.", ["command"]),
}


class Tools:
    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._script = put(launch, "tools.py", Path(__file__).with_name("inside.py").read_text())
        self._remote: dict[str, tuple[Client, str, str]] = {}
        self.offers = [_OWN[tool] for tool in dict.fromkeys(launch.attachment.tools)]

    async def connect(self, server: Endpoint, stack: AsyncExitStack) -> None:
        http = await stack.enter_async_context(httpx2.AsyncClient(trust_env=False, timeout=300))
        client = await stack.enter_async_context(Client(streamable_http_client(server.url, http_client=http)))
        for tool in (await client.list_tools()).tools:
            name = _offered_name(server.name, tool.name, self._launch.api)
            self._remote[name] = client, server.name, tool.name
            self.offers.append(Offer(name, tool.description or "", tool.input_schema))

    async def use(self, call: RequestedCall) -> ToolResult:
        name = call.name
        arguments = call.arguments if isinstance(call.arguments, dict) else {"input": call.arguments}
        client, server, tool = self._remote.get(name, (None, None, name))
        self._launch.emit(ToolCall(id=call.id, name=tool, arguments=arguments, server=server))
        if isinstance(call.arguments, str):
            text, failed = "The arguments are not a JSON object.", True
        elif client:
            text, failed = await _ask_server(client, tool, arguments)
        elif any(offer.name == name for offer in self.offers):
            text, failed = await asyncio.to_thread(self._run_inside, name, arguments)
        else:
            text, failed = f"There is no tool named {name}.", True
        result = ToolResult(id=call.id, text=text or "(no output)", is_error=failed)
        self._launch.emit(result)
        return result

    def _run_inside(self, name: str, arguments: Json) -> tuple[str, bool]:
        with Process(self._launch, ["python3", "-I", "-S", self._script], {}, "tools.txt") as process:
            process.feed(json.dumps([name, arguments]))
            text = b"".join(process.chunks()).decode(errors="replace")
            failed = process.wait() != 0
            return text or process.stderr_tail, failed


async def _ask_server(client: Client, tool: str, arguments: Json) -> tuple[str, bool]:
    try:
        result = await client.call_tool(tool, arguments)
    except Exception as error:  # the engine judges the server; the model only needs to hear of it
        return str(error), True
    return text_of([block.model_dump(mode="json") for block in result.content]), result.is_error


def _offered_name(server: str, tool: str, api: Api) -> str:
    """A name may have letters, digits, hyphens and underscores: 64 for OpenAI, and 128 for Anthropic."""
    longest = 64 if api == "openai" else 128
    return re.sub(r"[^a-zA-Z0-9_-]", "_", f"mcp__{server}__{tool}")[-longest:]
