"""A blocking MCP client that starts or connects to a third-party server."""

import os
import re
import tempfile
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import (
    AbstractAsyncContextManager,
    AbstractContextManager,
    asynccontextmanager,
    contextmanager,
)
from pathlib import Path
from typing import Any, Protocol

import anyio
import httpx2
from anyio.abc import TaskStatus
from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, MCPError, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import CONNECTION_CLOSED, CallToolResult, TextContent, Tool

from contexts.attachment import HttpServer, StdioServer
from contexts.certificates import certificate_files, ssl_context
from contexts.errors import ContextError
from contexts.redaction import redact_variables
from contexts.servers.secrets import expand

START_SECONDS = 120
_CALL_SECONDS = 360
_PASSED_ON = re.compile(r"PATH|SSL_CERT_DIR|(HTTPS?|ALL|NO)_PROXY", re.I)
# To a proxy, loopback is the proxy's own machine, and it would get the server's secret headers.
_NO_PROXY = dict.fromkeys(f"all://{host}" for host in ("localhost", "127.0.0.1", "[::1]"))

Transport = AbstractAsyncContextManager[Any]


class ServerCell(Protocol):
    def command(self, argv: Sequence[str], env: Mapping[str, str] | None = None) -> list[str]:
        """A command line whose processes have a new home and only that environment, and end with the cell."""

    def allow_program(self, program: Path) -> None: ...


Confine = Callable[[StdioServer], AbstractContextManager[ServerCell]]


class Connection:
    def __init__(self, portal: BlockingPortal) -> None:
        self._portal = portal
        self._client: Client
        self.tools: list[Tool] = []
        self.instructions: str | None = None
        self.version = ""
        self.closed = False

    async def hold(self, transport: Transport, *, task_status: TaskStatus[None]) -> None:
        """Stay connected until cancelled."""
        # Every server knows the handshake, and some exit when they are asked for anything newer first.
        client = Client(
            transport, mode="legacy", read_timeout_seconds=_CALL_SECONDS, validate_tool_results=False
        )
        try:
            with anyio.fail_after(START_SECONDS) as starting:
                async with client as self._client:
                    await self._describe(client)
                    starting.deadline = float("inf")
                    task_status.started()
                    await anyio.sleep_forever()
        finally:
            self.closed = True

    async def _describe(self, client: Client) -> None:
        self.instructions = client.instructions
        self.version = client.server_info.version if client.server_info else ""
        listed = await client.list_tools()
        self.tools += listed.tools
        while listed.next_cursor:
            listed = await client.list_tools(cursor=listed.next_cursor)
            self.tools += listed.tools

    def call(self, tool: str, arguments: Mapping[str, Any]) -> CallToolResult:
        try:
            result: CallToolResult = self._portal.call(self._client.call_tool, tool, dict(arguments))
        except Exception as error:
            self.closed = self.closed or (isinstance(error, MCPError) and error.code == CONNECTION_CLOSED)
            return CallToolResult(content=[TextContent(text=_reason(error))], is_error=True)
        return result


@contextmanager
def connect_stdio(server: StdioServer, secrets: dict[str, str], confine: Confine) -> Iterator[Connection]:
    env = {name: value for name, value in os.environ.items() if _PASSED_ON.fullmatch(name)}
    env |= {name: str(file) for name, file in certificate_files().items()}
    env = {} if server.is_self_contained else env
    env |= {name: secrets[name] for name in server.secrets}
    env |= {name: expand(value, secrets) for name, value in server.env.items()}
    enter = ("/bin/sh", "-c", 'cd -- "$0" && exec "$@"', server.cwd) if server.cwd else ()
    # The cell ends first, so that nobody waits for a server that ignores the end of its input.
    with tempfile.TemporaryFile("a+", errors="replace") as log, _portal() as portal, confine(server) as cell:
        for word in server.command if server.is_self_contained else ():
            if word.startswith("/"):
                cell.allow_program(Path(word))
        program, *arguments = cell.command([*enter, *server.command], env)
        try:
            connection = _connect(
                portal, stdio_client(StdioServerParameters(command=program, args=arguments), log)
            )
        except Exception as error:
            log.seek(0)
            said = " ".join(redact_variables(log.read(), secrets).split())[-400:]
            said = said or redact_variables(_reason(error), secrets)
            raise ContextError(
                f'the MCP server "{server.name}" did not start: {said}. '
                "Check that its command runs, and speaks MCP on standard input and output."
            ) from None
        yield connection


@contextmanager
def connect_http(server: HttpServer, secrets: dict[str, str]) -> Iterator[Connection]:
    @asynccontextmanager
    async def transport() -> AsyncIterator[Any]:
        headers = {name: expand(value, secrets) for name, value in server.headers.items()}
        timeout = httpx2.Timeout(30, read=_CALL_SECONDS)
        async with (
            httpx2.AsyncClient(
                headers=headers, timeout=timeout, mounts=_NO_PROXY, verify=ssl_context()
            ) as http,
            streamable_http_client(
                expand(server.url, secrets), http_client=http, max_sse_event_size=None
            ) as streams,
        ):
            yield streams

    with _portal() as portal:
        try:
            connection = _connect(portal, transport())
        except Exception as error:
            raise ContextError(
                f'the MCP server "{server.name}" did not answer at {server.url}: '
                f"{redact_variables(_reason(error), secrets)}. Check its address and headers, "
                "and that it speaks streamable HTTP."
            ) from None
        yield connection


@contextmanager
def _portal() -> Iterator[BlockingPortal]:
    with start_blocking_portal() as portal:
        try:
            yield portal
        finally:
            portal.call(portal.stop, True)


def _connect(portal: BlockingPortal, transport: Transport) -> Connection:
    connection = Connection(portal)
    portal.start_task(connection.hold, transport)
    return connection


def _reason(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, TimeoutError):
        return f"it listed no tools within {START_SECONDS} s"
    return str(error).rstrip(".") or type(error).__name__
