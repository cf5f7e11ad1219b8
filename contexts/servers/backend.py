"""`ToolBackend`: the interface of whatever answers an MCP server's tool calls."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from mcp.types import CallToolResult, TextContent, Tool, ToolAnnotations

AnswerKind = Literal["docs", "lookup", "mistake", "failure"]
"""A `lookup` only says where docs are. A `mistake` is the caller's, and a `failure` is the server's."""


@dataclass(frozen=True)
class Answer:
    result: CallToolResult
    kind: AnswerKind
    pages: tuple[str, ...] = ()

    @classmethod
    def of(cls, text: str, kind: AnswerKind, pages: Sequence[str] = ()) -> "Answer":
        result = CallToolResult(content=[TextContent(text=text)], is_error=kind in ("mistake", "failure"))
        return cls(result, kind, tuple(dict.fromkeys(pages)))

    @property
    def text(self) -> str:
        return "\n".join(block.text for block in self.result.content if isinstance(block, TextContent))


class ToolBackend(Protocol):
    tools: Sequence[Tool]
    instructions: str | None

    @property
    def broken(self) -> str | None:
        """Why the server has stopped answering, if it has."""

    def call(self, tool: str, arguments: Mapping[str, Any]) -> Answer:
        """Answer a call to one of `tools`. It may block, and is called from several threads."""


def read_only_tool(name: str, description: str, properties: dict[str, dict[str, Any]]) -> Tool:
    required = [name for name, schema in properties.items() if "default" not in schema]
    return Tool(
        name=name,
        description=description,
        input_schema={"type": "object", "properties": properties, "required": required},
        annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False),
    )
