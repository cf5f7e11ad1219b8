"""Answer model requests from a trial's recording, and find the first turn that differs from it."""

import json
from dataclasses import dataclass

from contexts.json_values import with_texts
from orchestrator.gateway.recording import Json, Placeholders, call_text, digest_of, outcome_of
from orchestrator.gateway.turn_position import TurnPosition, new_turns, without_volatile
from orchestrator.gateway.wire.conversation import Conversation, Rejected, Reply, ToolOutput, ToolUse


@dataclass(frozen=True)
class Divergence:
    turn: int
    why: str


@dataclass
class _Recorded:
    position: TurnPosition
    calls: list[str]
    results: list[str]
    outcome: Reply | Rejected
    edited: bool
    played: bool = False


class Playback:
    def __init__(self, recording: bytes, placeholders: Placeholders) -> None:
        self._placeholders = placeholders
        self._divergence: Divergence | None = None
        self._turns: list[_Recorded] = []
        self._matched: dict[object, object] = {}
        blocks: dict[int, str] = {}
        for number, line in enumerate(recording.splitlines(), 1):
            try:
                entry = json.loads(line) if line.strip() else {}
                if "block" in entry:
                    blocks[entry["block"]] = entry["text"]
                elif entry:
                    self._turns.append(self._read(entry, blocks))
            except (ValueError, LookupError, TypeError, AttributeError):
                self._part(len(self._turns) + 1, f"line {number} of the recording cannot be read")

    @property
    def divergence(self) -> Divergence | None:
        """Read this after the assistant has ended, since a recorded turn that it never reached counts too."""
        left = (
            turn.position for turn in self._turns if not turn.played and not self.is_side_call(turn.position)
        )
        unplayed = (Divergence(position.turn, "the assistant stopped before this turn") for position in left)
        return self._divergence or next(unplayed, None)

    def is_side_call(self, position: TurnPosition) -> bool:
        """Whether a title or a summary is asked for can depend on timing."""
        return not position.tools and any(turn.position.tools for turn in self._turns)

    def answer(self, conversation: Conversation, position: TurnPosition) -> Reply | Rejected | None:
        """None if the recording has no such turn."""
        match = self._match(position)
        turns = [
            t for t in self._turns if t.position.conversation == match and t.position.turn == position.turn
        ]
        if not turns:
            if not self.is_side_call(position):
                self._part(position.turn, "the recording has no such turn")
            return None
        recorded = next((turn for turn in turns if not turn.played), turns[-1])
        recorded.played = True
        if why := self._difference(conversation, recorded):
            self._part(position.turn, why)
        return recorded.outcome

    def _match(self, position: TurnPosition) -> object:
        """The conversation that opened the same way, or else the next with as many tools in common."""
        if position.conversation not in self._matched:
            taken = set(self._matched.values())
            free = [turn.position for turn in self._turns if turn.position.conversation not in taken]
            alike = [other for other in free if bool(other.tools) == bool(position.tools)]
            best = max(
                alike,
                key=lambda other: (other.opening == position.opening, -len(other.tools ^ position.tools)),
                default=None,
            )
            self._matched[position.conversation] = best and best.conversation
        return self._matched[position.conversation]

    def _difference(self, conversation: Conversation, recorded: _Recorded) -> str | None:
        parts = [part for turn in new_turns(conversation) for part in turn.parts]
        calls = [call_text(part, self._placeholders) for part in parts if isinstance(part, ToolUse)]
        results = [self._placeholders.hide(part.text) for part in parts if isinstance(part, ToolOutput)]
        if _comparable(calls) != _comparable(recorded.calls):
            return "the assistant's tool calls differ"
        if _comparable(results) != _comparable(recorded.results):
            return "a tool's result differs"
        return "the recorded reply was edited" if recorded.edited else None

    def _read(self, entry: Json, blocks: dict[int, str]) -> _Recorded:
        def texts(kind: str) -> list[str]:
            parts = (part for part in entry["request"]["added"] if part["type"] == kind)
            return ["".join(blocks[number] for number in part["text"]) for part in parts]

        return _Recorded(
            TurnPosition(entry["model"], frozenset(entry["tools"]), entry["opening"], entry["turn"]),
            texts("call"),
            texts("result"),
            outcome_of(with_texts(entry["reply"], self._placeholders.fill)),
            edited=digest_of(entry["reply"]) != entry["digest"],
        )

    def _part(self, turn: int, why: str) -> None:
        self._divergence = self._divergence or Divergence(turn, why)


def _comparable(texts: list[str]) -> list[list[str]]:
    """Parallel tools finish in any order, and a search lists its files in any order."""
    return sorted(
        sorted(" ".join(line.split()) for line in without_volatile(text).splitlines()) for text in texts
    )
