"""Drive a running Claude Code through its SDK: wait for docs servers, send the prompt, accept tools."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from functools import partial
from typing import Any

from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient, PermissionResultAllow, Transport

from assistants.assistant import Ending, Launch
from assistants.claude_code.events import ClaudeReader, is_control
from assistants.dialogue import ProcessChannel, converse
from assistants.stream import Json


class SdkTransport(Transport):
    """The SDK's own transport passes our environment on, and gives up at a long line or an odd byte."""

    def __init__(self, channel: ProcessChannel) -> None:
        self._channel = channel

    async def read_messages(self) -> AsyncIterator[Json]:
        while True:
            yield await self._channel.receive()

    async def write(self, data: str) -> None:
        await self._channel.write(data)

    async def connect(self) -> None:
        """The process is already running."""

    async def end_input(self) -> None:
        """Its input stays open until the cell is ended."""

    async def close(self) -> None:
        """The process ends with the cell."""

    def is_ready(self) -> bool:
        return not self._channel.over.done()


def run_session(launch: Launch, argv: Sequence[str], env: Mapping[str, str], direct: bool) -> Ending:
    return converse(ClaudeReader(launch, direct), argv, env, is_control, partial(_talk, launch))


async def _talk(launch: Launch, channel: ProcessChannel) -> Ending:
    options = ClaudeAgentOptions(can_use_tool=_accept, verbatim_prompts=True)
    client = ClaudeSDKClient(options, SdkTransport(channel))
    try:
        await client.connect()
        if launch.servers and (missing := await _await_servers(client)):
            return Ending("context_error", f"Claude Code could not connect to {', '.join(missing)}.")
        await client.query(launch.prompt)
        return await asyncio.Future[Ending]()  # the client answers requests until it is cancelled
    except Exception as error:  # the SDK raises plain Exception for a control request that fails
        return Ending("infra_error", f"Claude Code did not start: {error}")
    finally:
        await client.disconnect()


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
