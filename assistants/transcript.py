"""The events of a transcript, the same for every assistant."""

import re
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, TypeAdapter, model_validator

_DEEPEST = 100


def storable(text: str) -> str:
    """The text with a replacement mark for each lone surrogate, which JSON can spell and UTF-8 cannot."""
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)


def _storable(value: object, depth: int = 0) -> object:
    if isinstance(value, str):
        return storable(value)
    if depth > _DEEPEST:
        return "[nested too deeply to keep]"
    if isinstance(value, dict):
        return {storable(str(key)): _storable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_storable(item, depth + 1) for item in value]
    return value


class Tokens(BaseModel):
    """Four counts that do not overlap: `input` holds no cached token, whatever the provider's habit."""

    model_config = ConfigDict(frozen=True)

    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(
            input=self.input + other.input,
            output=self.output + other.output,
            cache_read=self.cache_read + other.cache_read,
            cache_write=self.cache_write + other.cache_write,
        )

    @property
    def total(self) -> int:
        return self.input + self.output + self.cache_read + self.cache_write


class Timed(BaseModel):
    model_config = ConfigDict(frozen=True)

    at: float = 0.0
    """Seconds since the trial began. The engine sets it."""

    @model_validator(mode="before")
    @classmethod
    def _can_be_stored(cls, fields: object) -> object:
        return _storable(fields)


class Message(Timed):
    type: Literal["message"] = "message"
    role: Literal["user", "assistant"]
    text: str


class Thinking(Timed):
    type: Literal["thinking"] = "thinking"
    text: str


class ToolCall(Timed):
    type: Literal["tool_call"] = "tool_call"
    id: str
    name: str
    """For an MCP tool, the server's own name for it, without the assistant's prefix."""
    arguments: dict[str, JsonValue] = {}
    server: str | None = None
    """The MCP server, or None for one of the assistant's own tools."""


class ToolResult(Timed):
    type: Literal["tool_result"] = "tool_result"
    id: str
    text: str
    is_error: bool = False


class FileChange(Timed):
    """What the trial did to one file. The engine adds these at the end."""

    type: Literal["file_change"] = "file_change"
    path: str
    diff: str


class Usage(Timed):
    """One request to the model. The engine adds these from the gateway's count."""

    type: Literal["usage"] = "usage"
    model: str
    tokens: Tokens
    cost_usd: float | None = None


class Notice(Timed):
    """Something that the assistant's program or ours had to say, such as a retry or a compaction."""

    type: Literal["notice"] = "notice"
    text: str


class Unknown(Timed):
    """An event of the assistant's that this version does not understand, kept whole."""

    type: Literal["unknown"] = "unknown"
    raw: JsonValue


Event = Message | Thinking | ToolCall | ToolResult | FileChange | Usage | Notice | Unknown
EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="type")])
