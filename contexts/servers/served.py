"""Serve a backend's tools to one trial over MCP, and log the calls that the assistant makes."""

from dataclasses import dataclass
from typing import Any

from anyio import to_thread
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.types import CallToolRequestParams, CallToolResult, ListToolsResult
from starlette.types import Receive, Scope, Send

from contexts.servers.backend import Answer, AnswerKind, ToolBackend

# Without it Claude Code swaps a result of over 50,000 characters for a preview. This is the most it allows.
_NO_TRUNCATION = {"anthropic/maxResultSizeChars": 500_000}


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: dict[str, Any]
    text: str
    kind: AnswerKind
    pages: tuple[str, ...] = ()

    @property
    def is_error(self) -> bool:
        """True also for an error or a notice that the server sent as a success."""
        return self.kind in ("mistake", "failure")


class Served:
    def __init__(self, name: str, backend: ToolBackend) -> None:
        self.name = name
        self.tools = tuple(tool.name for tool in backend.tools)
        self.calls: list[Call] = []
        self.reached = False
        """Whether the assistant listed its tools or called one."""
        self._backend = backend
        self.server: Server[Any] = Server(
            name, instructions=backend.instructions, on_list_tools=self._list, on_call_tool=self._call
        )

    async def app(self, scope: Scope, receive: Receive, send: Send) -> None:
        """MCP over streamable HTTP. Each request stands alone, so nothing has to be started or stopped."""
        manager = StreamableHTTPSessionManager(self.server, json_response=True, stateless=True)
        async with manager.run():
            await manager.handle_request(scope, receive, send)

    def undelivered(self) -> str | None:
        """The reason, if the server was called but returned no docs because of its own failure."""
        if self._backend.broken:
            return f'the MCP server "{self.name}" {self._backend.broken}'
        if any(call.kind == "docs" for call in self.calls):
            return None
        # Failures that a later lookup got past are not why the assistant went without docs.
        working = {call.tool for call in self.calls if call.kind == "lookup"}
        if failed := [call for call in self.calls if call.kind == "failure" and call.tool not in working]:
            said = " ".join(failed[-1].text.split())[:300]
            return f'the MCP server "{self.name}" answered only with errors or notices: {said}'
        return None

    async def _list(self, context: object, params: object) -> ListToolsResult:
        self.reached = True
        tools = self._backend.tools
        return ListToolsResult(
            tools=[t.model_copy(update={"meta": (t.meta or {}) | _NO_TRUNCATION}) for t in tools]
        )

    async def _call(self, context: object, params: CallToolRequestParams) -> CallToolResult:
        self.reached = True
        arguments = params.arguments or {}
        answer = await to_thread.run_sync(self._answer, params.name, arguments, abandon_on_cancel=True)
        self.calls.append(Call(params.name, arguments, answer.text, answer.kind, answer.pages))
        return answer.result

    def _answer(self, tool: str, arguments: dict[str, Any]) -> Answer:
        if tool not in self.tools:
            return Answer.of(f"There is no tool {tool}. There are: {', '.join(self.tools)}.", "mistake")
        try:
            return self._backend.call(tool, arguments)
        except Exception as error:  # Whatever went wrong must count as the server's failure.
            return Answer.of(f"The server failed: {str(error) or type(error).__name__}", "failure")
