"""What is known about each request to a model: its size, its timing and its result."""

import re
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from contexts.splitting import count_tokens
from orchestrator.gateway.standin.counting import count_request
from orchestrator.gateway.turn_position import TurnPosition
from orchestrator.gateway.wire.conversation import Conversation, Rejected, Text, Thought, ToolOutput

SLOWEST_PACE = 10
"""Tokens a second. The time that a reply takes beyond this pace counts as a stall of the provider."""
_MARGIN = 0.9
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(f"[{_UNSPACED}]{{1,3}}|[^\\W_{_UNSPACED}]+")
"""In Thai, Japanese and Chinese, which have no spaces, three characters count as a word."""


@dataclass
class ModelRequest:
    position: TurnPosition
    estimated_tokens: int
    """The size of the request by our own count."""
    least_text_tokens: int
    """A lower bound for its texts that holds for any tokenizer."""
    least_tool_tokens: int
    """The same for its tool definitions."""
    max_output: int | None = None
    has_thinking: bool = False
    """It holds earlier thinking, which a server may drop from one request to the next."""
    started: float = field(default_factory=time.monotonic)
    """When it came, or after a wait for the budget, when it was sent on."""
    queued: bool = False
    """It has not yet got past the wait for the budget."""
    queued_seconds: float = 0
    ended: float | None = None
    """When its sender stopped waiting."""
    output_so_far: Callable[[], int] = lambda: 0
    answered: bool = False
    """The sender got a whole reply from the model."""
    rejection: Rejected | None = None
    """The error that it got instead, where the status does not tell whose fault that is."""
    failed: bool = False
    """The provider failed, as with an overload."""
    stated_tokens: int | None = None
    """The input that the provider says it read, cache included."""
    called_tool: bool = False
    served_by: str = ""
    """The model that the reply names."""

    @classmethod
    def of(cls, conversation: Conversation, position: TurnPosition) -> "ModelRequest":
        # Providers drop earlier thinking, and clear old tool results if the request asks for that.
        clears = "clear_tool_uses" in str(conversation.body.get("context_management"))
        kinds = (Text,) if clears else (Text, ToolOutput)
        texts = [part.text for turn in conversation.turns for part in turn.parts if isinstance(part, kinds)]
        tools = [f"{tool.name} {tool.description}" for tool in conversation.tools]
        least = _least_tokens([conversation.system, *texts]), _least_tokens(tools)
        thinking = any(isinstance(part, Thought) for turn in conversation.turns for part in turn.parts)
        return cls(position, count_request(conversation), *least, conversation.max_output, thinking)

    def read_less_than(self, least: int) -> bool:
        """Whether the provider states an input that is clearly below a lower bound."""
        return bool(self.stated_tokens and self.stated_tokens < _MARGIN * least)

    def leave_queue(self) -> None:
        now = time.monotonic()
        self.queued_seconds, self.started, self.queued = now - self.started, now, False

    def end(self) -> None:
        self.ended = self.ended or time.monotonic()


def stalled_seconds(requests: Sequence[ModelRequest], now: float) -> float:
    """For how long the sender waited on a provider that was silent, too slow, or failing."""
    stalls = []
    for request, following in zip(requests, [*requests[1:], None], strict=False):
        end = request.ended or now
        if request.failed:  # the pause before the retry is part of the failure
            retried = following.started - following.queued_seconds if following else end
            stalls.append((request.started, max(end, retried)))
        elif not request.queued:
            stalls.append((request.started + request.output_so_far() / SLOWEST_PACE, end))
    return _covered_seconds(stalls)


def queued_seconds(requests: Sequence[ModelRequest], now: float) -> float:
    """For how long the sender waited until the budget had room for a request."""
    return _covered_seconds(
        (each.started - each.queued_seconds, (each.ended or now) if each.queued else each.started)
        for each in requests
    )


def _covered_seconds(spans: Iterable[tuple[float, float]]) -> float:
    """The length of the spans, with overlaps counted once."""
    total, counted_until = 0.0, 0.0
    for start, end in sorted(spans):
        total += max(0.0, end - max(start, counted_until))
        counted_until = max(counted_until, end if end > start else 0.0)
    return total


def _least_tokens(texts: Iterable[str]) -> int:
    """Tokenizers do not merge words, so each word is at least one token."""
    return sum(min(len(_WORD.findall(text)), count_tokens(text)) for text in texts)
