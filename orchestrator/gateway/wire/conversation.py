"""A request to a model and its reply, in a form that belongs to no provider."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, Literal

from assistants.assistant import Api
from assistants.transcript import Tokens


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Thought:
    text: str


@dataclass(frozen=True)
class ToolUse:
    id: str
    name: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class ToolOutput:
    id: str
    text: str
    is_error: bool = False


Part = Text | Thought | ToolUse | ToolOutput


@dataclass(frozen=True)
class Turn:
    role: Literal["user", "assistant", "system"]
    """Tool outputs are in `user` turns. A `system` turn is one that came after the conversation began."""
    parts: tuple[Part, ...]

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.parts if isinstance(part, Text))


def split_system(turns: list[Turn]) -> tuple[str, tuple[Turn, ...]]:
    """The text of the opening system turns, and the rest, for protocols that send both in one list."""
    opening = list(takewhile(lambda turn: turn.role == "system", turns))
    return "\n".join(turn.text for turn in opening), tuple(turns[len(opening) :])


@dataclass(frozen=True)
class ToolOffer:
    name: str
    description: str
    schema: dict[str, Any]
    hosted: bool = False
    """The provider runs it, as with web search."""


@dataclass(frozen=True)
class Conversation:
    api: Api
    model: str
    system: str
    turns: tuple[Turn, ...]
    tools: tuple[ToolOffer, ...] = ()
    tool_choice: Literal["auto", "any", "none"] = "auto"
    forced_tool: str | None = None
    output_schema: dict[str, Any] | None = None
    stream: bool = False
    body: dict[str, Any] = field(default_factory=dict, repr=False)
    """The request as it came, for what is particular to one protocol."""

    @property
    def max_output(self) -> int | None:
        """The most tokens that the request asks for."""
        config = self.body.get("generationConfig")
        fields = {**self.body, **(config if isinstance(config, dict) else {})}
        names = ("max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens")
        return next(
            (limit for name in names if isinstance(limit := fields.get(name), int) and limit > 0), None
        )


@dataclass(frozen=True)
class Reply:
    parts: tuple[Text | Thought | ToolUse, ...]
    stop: Literal["end", "tool_use", "length", "refusal"] = "end"
    model: str = ""
    tokens: Tokens | None = None
    """None when the reply did not say."""
    error: str | None = None
    """A reply that was read: why it is not whole, as when the stream was cut or ended in an error event."""
    streamed: int = 0
    """Characters of output that arrived, also of a tool call that is not yet whole."""
    hidden_tokens: int = 0
    """In a reply that is not whole, the provider's estimate of the thinking whose text it withheld."""
    hour_cache_write: int = 0
    """The part of `tokens.cache_write` that is kept for an hour, at a higher price."""
    us_only: bool = False
    """It was computed in the US only, at a higher price."""

    @property
    def input_tokens(self) -> int | None:
        """As stated, cache included."""
        return self.tokens.total - self.tokens.output if self.tokens else None


class Rejected(Exception):
    """A request that the API turns down."""

    def __init__(self, status: int, message: str, code: str = "") -> None:
        super().__init__(message)
        self.status = status
        self.message = message
        self.code = code
        """The provider's own name for the error."""


Responder = Callable[[Conversation], Reply]
"""Answers in place of a provider, or raises Rejected."""
