"""The MCP search tool of the `vectorstore` and `hybrid` contexts."""

from collections.abc import Mapping, Sequence
from typing import Any

from mcp.types import Tool

from contexts.search.index import SearchIndex
from contexts.search.settings import SearchSettings
from contexts.servers.backend import Answer, read_only_tool


class QueryTool:
    instructions: str | None = None
    broken: str | None = None

    def __init__(self, index: SearchIndex, settings: SearchSettings) -> None:
        self._index = index
        self.tools: Sequence[Tool] = [
            read_only_tool(
                settings.tool,
                f"Search the documentation of {settings.title}. Returns the passages that fit best.",
                {"query": {"type": "string", "description": "A question, or what you need to do."}},
            )
        ]

    def call(self, tool: str, arguments: Mapping[str, Any]) -> Answer:
        query = arguments.get("query")
        if not isinstance(query, str) or not query.strip():
            return Answer.of("Give `query` as a string that says what to look for.", "mistake")
        hits = self._index.search(query)
        text = "\n\n".join(hit.shown for hit in hits)
        return Answer.of(text, "docs", [hit.page for hit in hits])
