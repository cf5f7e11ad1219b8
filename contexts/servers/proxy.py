"""Forward tool calls to a third-party MCP server and record them, or replay such a recording."""

import json
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from mcp.types import CallToolResult, TextContent, Tool
from pydantic import BaseModel, JsonValue, TypeAdapter, ValidationError

from contexts.attachment import OutsideServer
from contexts.errors import ContextError
from contexts.json_values import with_texts
from contexts.redaction import redact_variables
from contexts.servers.backend import Answer, AnswerKind
from contexts.servers.connection import Connection

# Many servers send their errors as successes.
_ERROR_OBJECT = re.compile(r'\s*\{\s*"error"\s*:\s*(?:\{|"[^"])')
_SHORT_NOTICE = re.compile(
    r"\A\W*(?:error|failed)\b|rate.limited|(?:limit|quota) (?:is |was |has been )?(?:exceeded|reached)|"
    r"(?:invalid|missing) api.key|unauthori[sz]ed|try again later",
    re.I,
)
_WRONG_ARGUMENTS = re.compile(r"validation errors?\b|invalid (?:arguments|params)", re.I)


class Listing(BaseModel):
    """A server's first line in a recording."""

    server: str
    version: str
    instructions: str | None = None
    tools: list[Tool]


class Exchange(BaseModel):
    server: str
    tool: str
    arguments: dict[str, Any]
    result: CallToolResult


class Proxy:
    def __init__(
        self,
        server: OutsideServer,
        connection: Connection,
        secrets: dict[str, str],
        record: Callable[[bytes], None],
    ) -> None:
        self._server, self._connection, self._secrets, self._record = server, connection, secrets, record
        self._lock = threading.Lock()
        self._ended = False
        self.broken: str | None = None
        if not connection.tools:
            raise ContextError(
                f'the MCP server "{server.name}" offers no tools. Only tools reach the assistant.'
            )
        tools = [tool.model_copy(update={"output_schema": None}) for tool in connection.tools]
        listing = Listing(
            server=server.name, version=connection.version, instructions=connection.instructions, tools=tools
        )
        listing = Listing.model_validate(self._write(listing))
        self.tools: Sequence[Tool] = listing.tools
        self.instructions = listing.instructions

    def call(self, tool: str, arguments: Mapping[str, Any]) -> Answer:
        result = _as_text(self._connection.call(tool, arguments))
        exchange = Exchange(server=self._server.name, tool=tool, arguments=dict(arguments), result=result)
        answer = _classified(self._server, Exchange.model_validate(self._write(exchange)))
        if self._connection.closed and not self._ended:
            self.broken = "stopped during the trial"
        return replace(answer, kind="mistake") if self._ended else answer

    def close(self) -> None:
        """A call that the end of the trial cuts off is not recorded, and is not the server's failure."""
        with self._lock:
            self._ended = True

    def _write(self, line: Listing | Exchange) -> JsonValue:
        """Record the line with its secrets redacted, and return it in that form for the assistant."""
        fields = line.model_dump(mode="json", by_alias=True, exclude_none=True)
        cleared: JsonValue = with_texts(fields, lambda text: redact_variables(text, self._secrets))
        with self._lock:
            if not self._ended:
                self._record(json.dumps(cleared).encode() + b"\n")
        return cleared


class RecordedServer:
    def __init__(self, server: OutsideServer, recording: bytes) -> None:
        self._server = server
        self._lock = threading.Lock()
        self.broken: str | None = None
        reader: TypeAdapter[Listing | Exchange] = TypeAdapter(Listing | Exchange)
        try:
            lines = [reader.validate_json(line) for line in recording.splitlines() if line.strip()]
        except ValidationError:
            lines = []
        lines = [line for line in lines if line.server == server.name]
        if not lines or not isinstance(lines[0], Listing):
            raise ContextError(
                f'the recording of the MCP server "{server.name}" is missing or damaged. Restore it from a '
                "copy."
            )
        self.tools: Sequence[Tool] = lines[0].tools
        self.instructions = lines[0].instructions
        self._unused = [line for line in lines if isinstance(line, Exchange)]

    def call(self, tool: str, arguments: Mapping[str, Any]) -> Answer:
        with self._lock:
            for at, exchange in enumerate(self._unused):
                if (exchange.tool, exchange.arguments) == (tool, arguments):
                    return _classified(self._server, self._unused.pop(at))
        self.broken = f"got a call to {tool} that is not in its recording"
        return Answer.of("This call is not in the recording.", "failure")


def _as_text(result: CallToolResult) -> CallToolResult:
    """Put a result's `structuredContent` into its text, unless the text already says all of it.

    Assistants differ in which they show when a result is both text and data, so all get the same text.
    """
    data, content = result.structured_content, list(result.content)
    texts = [block.text for block in content if isinstance(block, TextContent)]
    said, values = "\n".join(texts), _values(data)
    for text in texts:
        with suppress(ValueError):
            said += "\n".join(_values(json.loads(text)))
    if data is not None and not (content and all(value in said for value in values)):
        others = [block for block in content if not (isinstance(block, TextContent) and block.text in values)]
        content = [*others, TextContent(text=json.dumps(data, ensure_ascii=False))]
    return CallToolResult(content=content, is_error=result.is_error)


def _values(data: object) -> list[str]:
    """Return the strings and numbers in JSON data, at any depth."""
    if isinstance(data, dict | list):
        return [one for part in (data.values() if isinstance(data, dict) else data) for one in _values(part)]
    return [] if data is None else [data if isinstance(data, str) else json.dumps(data)]


def _classified(server: OutsideServer, exchange: Exchange) -> Answer:
    result = exchange.result
    text = Answer(result, "docs").text
    only_text = all(isinstance(block, TextContent) for block in result.content)
    kind: AnswerKind = "lookup" if exchange.tool in server.lookups else "docs"
    if any(re.search(pattern, text) for pattern in server.mistakes):
        kind = "mistake"
    elif result.is_error:
        kind = "mistake" if _WRONG_ARGUMENTS.search(text[:200]) else "failure"
    elif only_text and _is_notice(text, server.notices):
        kind = "failure"
    return Answer(result, kind)


def _is_notice(text: str, patterns: Sequence[str]) -> bool:
    if not text.strip() or _ERROR_OBJECT.match(text) or any(re.search(pattern, text) for pattern in patterns):
        return True
    return len(text) <= 300 and "```" not in text and _SHORT_NOTICE.search(text) is not None
