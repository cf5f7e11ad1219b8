"""One conversation with Claude Code, held by the SDK's client."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any

from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient, PermissionResultAllow, Transport

from assistants.assistant import Ending, Launch
from assistants.claude_code.events import ClaudeReader
from assistants.process import Process
from assistants.stream import Json, json_events


class CellTransport(Transport):
    """The SDK's own transport passes our environment on, and gives up at a long line or an odd byte."""

    def __init__(self, process: Process, reader: ClaudeReader) -> None:
        self._process, self._reader = process, reader
        self._loop = asyncio.get_running_loop()
        self._control: asyncio.Queue[Json | None] = asyncio.Queue()
        self.over = asyncio.ensure_future(asyncio.to_thread(self._read))
        """Done when Claude Code has given its result or has exited."""

    def _read(self) -> None:
        for event in json_events(self._process, self._reader.launch):
            if str(event.get("type")).startswith("control_"):
                self._loop.call_soon_threadsafe(self._control.put_nowait, event)
            else:
                self._reader.take(event)
            if self._reader.ending:
                return

    async def read_messages(self) -> AsyncIterator[Json]:
        while event := await self._control.get():
            yield event

    async def write(self, data: str) -> None:
        await asyncio.to_thread(self._process.write, data.encode())

    async def connect(self) -> None:
        """The process is already running."""

    async def end_input(self) -> None:
        """Its input stays open until the cell is ended."""

    async def close(self) -> None:
        self._control.put_nowait(None)

    def is_ready(self) -> bool:
        return not self.over.done()


def converse(launch: Launch, argv: Sequence[str], env: Mapping[str, str]) -> Ending:
    reader = ClaudeReader(launch)
    with Process(launch, argv, env) as process:
        asyncio.run(_converse(process, reader))
        return reader.conclude(process)


async def _converse(process: Process, reader: ClaudeReader) -> None:
    transport = CellTransport(process, reader)
    client = ClaudeSDKClient(ClaudeAgentOptions(can_use_tool=_accept, verbatim_prompts=True), transport)
    asking = asyncio.ensure_future(_ask(client, reader.launch))
    try:
        await asyncio.wait([asking, transport.over], return_when=asyncio.FIRST_COMPLETED)
        if asking.done() and (ending := asking.result()):
            reader.ending = ending
        else:
            await transport.over
    finally:
        asking.cancel()
        reader.launch.cell.kill()
        await asyncio.wait([asking, transport.over])
        await client.disconnect()


async def _ask(client: ClaudeSDKClient, launch: Launch) -> Ending | None:
    """Send the prompt, or say why it cannot be sent."""
    try:
        await client.connect()
        missing = await _await_servers(client) if launch.servers else []
    except Exception as error:  # the SDK raises plain Exception for a control request that fails
        return Ending("infra_error", f"Claude Code did not start: {error}")
    if missing:
        return Ending("context_error", f"Claude Code could not connect to {', '.join(missing)}.")
    await client.query(launch.prompt)
    return None


async def _await_servers(client: ClaudeSDKClient) -> list[str]:
    """The servers that failed. With a dead or slow one the turn would still end as a success."""
    pause = 0.02
    while True:
        servers = (await client.get_mcp_status())["mcpServers"]
        if all(server["status"] != "pending" for server in servers):
            return [server["name"] for server in servers if server["status"] != "connected"]
        await asyncio.sleep(pause)
        pause = min(pause * 1.5, 0.5)


async def _accept(tool: str, arguments: dict[str, Any], context: object) -> PermissionResultAllow:
    return PermissionResultAllow()
