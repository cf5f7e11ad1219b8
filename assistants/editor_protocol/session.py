"""Drive a running ACP agent: open a session, send the prompt, and accept every tool call."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from typing import cast

from acp import PROTOCOL_VERSION, Client, connect_to_agent
from acp.schema import (
    AllowedOutcome,
    DeniedOutcome,
    HttpMcpServer,
    PermissionOption,
    RequestPermissionResponse,
    TextContentBlock,
)

from assistants.assistant import Ending, Launch
from assistants.dialogue import ProcessChannel, converse
from assistants.editor_protocol.events import AcpReader
from assistants.stream import Json


class AcpTransport:
    def __init__(self, channel: ProcessChannel) -> None:
        self._channel = channel

    async def send(self, message: Json) -> None:
        await self._channel.write(json.dumps(message) + "\n")

    async def receive(self) -> Json:
        return await self._channel.receive()

    async def close(self) -> None:
        """The process ends with the cell."""


class AcceptingClient:
    """It offers no files and no terminal: those would be ours, outside the sandbox."""

    async def request_permission(
        self, options: list[PermissionOption], **_: object
    ) -> RequestPermissionResponse:
        # Allowing for ever can switch an agent's mode, so once is preferred.
        for kind in ("allow_once", "allow_always"):
            for option in options:
                if option.kind == kind:
                    return RequestPermissionResponse(
                        outcome=AllowedOutcome(outcome="selected", option_id=option.option_id)
                    )
        return RequestPermissionResponse(outcome=DeniedOutcome(outcome="cancelled"))


def run_session(launch: Launch, argv: Sequence[str], env: Mapping[str, str], prompt: str) -> Ending:
    return converse(AcpReader(launch), argv, env, lambda event: "id" in event, partial(_talk, launch, prompt))


async def _talk(launch: Launch, prompt: str, channel: ProcessChannel) -> Ending:
    agent = connect_to_agent(cast(Client, AcceptingClient()), AcpTransport(channel))
    try:
        can = (await agent.initialize(PROTOCOL_VERSION)).agent_capabilities
        if launch.servers and not (can and can.mcp_capabilities and can.mcp_capabilities.http):
            return Ending(
                "context_error", "the agent cannot reach MCP servers over HTTP. Use another context."
            )
        session = await agent.new_session(
            launch.cell.inside(launch.cell.workspace),
            mcp_servers=[
                HttpMcpServer(type="http", name=s.name, url=s.url, headers=[]) for s in launch.servers
            ],
        )
        await agent.prompt(session.session_id, [TextContentBlock(type="text", text=prompt)])
        return Ending("crashed", "the agent answered the prompt with no stop reason.")
    except ValueError as error:
        return Ending("crashed", f"the agent does not follow the protocol: {error}")
    finally:
        await agent.close()
