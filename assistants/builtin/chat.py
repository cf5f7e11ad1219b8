"""What the built-in assistant's loop needs from a model, whichever protocol reaches it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from assistants.assistant import Ending
from assistants.stream import Json
from assistants.transcript import ToolResult

RETRIES = 3


@dataclass(frozen=True)
class Offer:
    """A tool that the model may call."""

    name: str
    description: str
    schema: Json


@dataclass(frozen=True)
class RequestedCall:
    id: str
    name: str
    arguments: Json | str
    """The model's own text, if that is not a JSON object."""


@dataclass(frozen=True)
class ChatReply:
    messages: list[Json]
    """The reply as the next request must repeat it."""
    thinking: str
    text: str
    calls: list[RequestedCall]
    cut: bool
    """It reached the limit on tokens, so its last part is unfinished."""
    refused: bool


class RequestFailed(Exception):
    def __init__(self, ending: Ending) -> None:
        super().__init__(ending.detail)
        self.ending = ending


class Chat(Protocol):
    """A connection to the model. Messages are in the protocol's own form."""

    async def ask(self, system: str, messages: Sequence[Json], tools: Sequence[Offer]) -> ChatReply:
        """Raises RequestFailed."""

    def result_messages(self, results: Sequence[ToolResult]) -> list[Json]: ...

    async def aclose(self) -> None: ...
