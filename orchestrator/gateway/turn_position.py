"""Identify a request by its conversation and turn, ignoring dates and ids that differ between runs."""

import hashlib
import re
from dataclasses import dataclass
from itertools import groupby, takewhile

from orchestrator.gateway.wire.conversation import Conversation, Turn

_VOLATILE = re.compile(
    r"""
      \d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[ ]?[-+]\d\d:?\d\d)?)?
    | \b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)(?:day|sday|nesday|rsday|urday)?\b
    | \b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*[ ]+\d\d?(?:,?[ ]+\d{4})?
    | \b\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?
    | \b\d+(?:\.\d+)?[ ]?(?:ms|s|seconds?)\b
    | \b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b
    | \b(?:0x)?[0-9a-f]{12,}\b
    | \b(?:P?G?ID|PID|pid|agentId)\b[:= ]+\w+
    | \btmp\w{8}\b
    """,
    re.VERBOSE,
)
_END = 2000
"""An opening is known by this many characters at each end, since a stuffed text may lie between."""


@dataclass(frozen=True)
class TurnPosition:
    model: str
    tools: frozenset[str]
    opening: str
    """A digest of the first user turn, which tells apart subagents, side calls and compacted histories."""
    turn: int
    """From 1. A retry has the same turn."""

    @property
    def conversation(self) -> tuple[str, frozenset[str], str]:
        return self.model, self.tools, self.opening


def without_volatile(text: str) -> str:
    """The text without the dates, durations and ids that differ between two equal runs."""
    return _VOLATILE.sub("", text)


def opening_of(conversation: Conversation) -> str:
    turns = takewhile(lambda turn: turn.role != "assistant", conversation.turns)
    return "\n".join(turn.text for turn in turns if turn.role == "user")


def position_of(conversation: Conversation, opening: str) -> TurnPosition:
    ends = opening if len(opening) <= 2 * _END else opening[:_END] + opening[-_END:]
    digest = hashlib.sha256(without_volatile(ends).encode(errors="replace")).hexdigest()[:16]
    replies = sum(role == "assistant" for role, _ in groupby(turn.role for turn in conversation.turns))
    return TurnPosition(
        conversation.model, frozenset(tool.name for tool in conversation.tools), digest, replies + 1
    )


def new_turns(conversation: Conversation) -> tuple[Turn, ...]:
    """The model's last reply and what was added after it. Earlier requests held the rest."""
    turns = conversation.turns
    start = max((n for n, turn in enumerate(turns) if turn.role == "assistant"), default=0)
    while start and turns[start - 1].role == "assistant":
        start -= 1
    return turns[start:]
