"""One trial's view of an MCP server: the app that its assistant talks to, and the calls that it made."""

from dataclasses import dataclass
from typing import Any

from anyio import to_thread
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.types import CallToolRequestParams, CallToolResult, ListToolsResult
from starlette.types import Receive, Scope, Send

from contexts.servers.toolbox import Answer, Outcome, Toolbox

# Without it Claude Code swaps a result of over 50,000 characters for a preview. This is the most it allows.
_UNCUT = {"anthropic/maxResultSizeChars": 500_000}


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: dict[str, Any]
    text: str
    is_error: bool
    """True also for an error or a notice that the server sent as a success."""
    pages: tuple[str, ...] = ()


class Served:
    def __init__(self, name: str, toolbox: Toolbox) -> None:
        self.name = name
        self.tools = tuple(tool.name for tool in toolbox.tools)
        self.calls: list[Call] = []
        self._toolbox = toolbox
        self._outcomes: list[Outcome] = []
        self.server: Server[Any] = Server(
            name, instructions=toolbox.instructions, on_list_tools=self._list, on_call_tool=self._call
        )

    async def app(self, scope: Scope, receive: Receive, send: Send) -> None:
        """MCP over streamable HTTP. Each request stands alone, so nothing has to be started or stopped."""
        manager = StreamableHTTPSessionManager(self.server, json_response=True, stateless=True)
        async with manager.run():
            await manager.handle_request(scope, receive, send)

    def undelivered(self) -> str | None:
        """Why the server gave no context although it was called."""
        if self._toolbox.broken:
            return f'the MCP server "{self.name}" {self._toolbox.broken}'
        if "docs" in self._outcomes:
            return None
        # Failures that a later lookup got past are not why the assistant went without docs.
        outcomes = [(o, call) for o, call in zip(self._outcomes, self.calls, strict=False) if o != "mistake"]
        failed = [call for outcome, call in outcomes if outcome == "failure"]
        working = {call.tool for outcome, call in outcomes if outcome == "lookup"}
        if failed := [call for call in failed if call.tool not in working]:
            said = " ".join(failed[-1].text.split())[:300]
            return f'the MCP server "{self.name}" answered only with errors or notices: {said}'
        return None

    async def _list(self, context: object, params: object) -> ListToolsResult:
        tools = self._toolbox.tools
        return ListToolsResult(tools=[t.model_copy(update={"meta": (t.meta or {}) | _UNCUT}) for t in tools])

    async def _call(self, context: object, params: CallToolRequestParams) -> CallToolResult:
        arguments = params.arguments or {}
        answer = await to_thread.run_sync(self._answer, params.name, arguments, abandon_on_cancel=True)
        is_error = answer.outcome in ("mistake", "failure")
        self.calls.append(Call(params.name, arguments, answer.text, is_error, answer.pages))
        self._outcomes.append(answer.outcome)
        return answer.result

    def _answer(self, tool: str, arguments: dict[str, Any]) -> Answer:
        if tool not in self.tools:
            return Answer.of(f"There is no tool {tool}. There are: {', '.join(self.tools)}.", "mistake")
        try:
            return self._toolbox.call(tool, arguments)
        except Exception as error:  # Whatever went wrong must count as the server's failure.
            return Answer.of(f"The server failed: {error or type(error).__name__}", "failure")
