"""Paginate long MCP tool results, for assistants that would truncate them."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from mcp.types import Tool

from contexts.servers.backend import Answer, ToolBackend
from contexts.splitting import split

PART_BYTES = 60_000
"""About 15,000 tokens. Assistants have refused results of 25,000, and Gemini CLI cuts one at 64 KiB."""
_PARAMETER = {"type": "integer", "default": 1, "description": "Which part of a long result."}


def part_of(text: str, wanted: object, tool: str, pages: Sequence[str]) -> Answer:
    parts = split(text, PART_BYTES) or [""]
    numbers = {str(number): number for number in range(1, len(parts) + 1)}
    number = 1 if wanted is None else numbers.get(str(wanted).removesuffix(".0"))
    if number is None:
        return Answer.of(f"Give `part` as a number from 1 to {len(parts)}.", "mistake")
    more = f" Call {tool} again with part={number + 1} for more." if number < len(parts) else ""
    ending = f"\n\n[Part {number} of {len(parts)}.{more}]" if len(parts) > 1 else ""
    return Answer.of(parts[number - 1] + ending, "docs", pages)


class InParts:
    """The same tools, each with a `part` argument. The server is asked once for all parts of a result."""

    def __init__(self, whole: ToolBackend) -> None:
        self._whole, self.instructions = whole, whole.instructions
        self._ours = {tool.name for tool in whole.tools if "part" not in _properties(tool)}
        self.tools: Sequence[Tool] = [_with_part(t) if t.name in self._ours else t for t in whole.tools]
        self._long: dict[str, Answer] = {}

    @property
    def broken(self) -> str | None:
        return self._whole.broken

    def call(self, tool: str, arguments: Mapping[str, Any]) -> Answer:
        if tool not in self._ours:
            return self._whole.call(tool, arguments)
        own = {name: value for name, value in arguments.items() if name != "part"}
        key = json.dumps([tool, own], sort_keys=True)
        answer = self._long.get(key) or self._whole.call(tool, own)
        if answer.kind != "docs" or len(answer.text.encode(errors="replace")) <= PART_BYTES:
            return answer
        self._long[key] = answer
        part = part_of(answer.text, arguments.get("part"), tool, ())
        return Answer(part.result, part.kind, tuple(page for page in answer.pages if page in part.text))


def _properties(tool: Tool) -> dict[str, Any]:
    return dict(tool.input_schema.get("properties") or {})


def _with_part(tool: Tool) -> Tool:
    schema = {**tool.input_schema, "properties": _properties(tool) | {"part": _PARAMETER}}
    return tool.model_copy(update={"input_schema": schema})
