"""Attach a context, serve it, and call its tools as an assistant's MCP client does."""

from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass

import anyio
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from contexts.registry import build_context
from contexts.servers.hosting import DocsServers
from contexts.servers.served import Served
from orchestrator.engine.host import server_program
from orchestrator.sandbox.confinement import Sandbox
from tests.fakes.services import LIBRARY


def attach(kind, services, *, library=LIBRARY, **options):
    return build_context(kind, options, services.cache, {}).attach(library, services)


def hosting(services):
    def cell(server):
        return Sandbox.detect("auto" if server.is_self_contained else "none").cell()

    return DocsServers(services.cache, services.progress, cell, server_program)


@contextmanager
def session(attachment, services, replay=None):
    recording = []
    servers = hosting(services)
    servers.warm(attachment, services.docs, replay=replay is not None)
    with servers.open(attachment, services.docs, record=recording.append, replay=replay) as (served,):
        yield Session(served, recording)


@dataclass
class Session:
    served: Served
    recording: list
    mode: str = "legacy"

    @asynccontextmanager
    async def client(self):
        async with httpx2.AsyncClient(transport=httpx2.ASGITransport(self.served.app)) as http:
            transport = streamable_http_client("http://127.0.0.1/any/path", http_client=http)
            async with Client(transport, mode=self.mode) as client:
                yield client

    def result(self, tool, **arguments):
        async def call():
            async with self.client() as client:
                return await client.call_tool(tool, arguments)

        return anyio.run(call)

    def text(self, tool, **arguments):
        return "\n".join(block.text for block in self.result(tool, **arguments).content)

    def offer(self):
        """The server's instructions and tools."""

        async def ask():
            async with self.client() as client:
                return client.instructions, (await client.list_tools()).tools

        return anyio.run(ask)
