"""Record a trial's model requests and replies as JSON lines, for `replay --rerun`.

`{"block": N, "text": ...}` stores a piece of text once. Any other line is one turn of one conversation:
what the request added, with each text as a list of blocks, and the reply in a form of no provider's.
"""

import hashlib
import json
import re
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict
from typing import Any

from assistants.transcript import Tokens
from contexts.json_values import with_texts
from orchestrator.cache import json_digest
from orchestrator.gateway.turn_position import TurnPosition, new_turns
from orchestrator.gateway.wire.conversation import (
    Conversation,
    Part,
    Rejected,
    Reply,
    Text,
    Thought,
    ToolOutput,
    ToolUse,
)

Json = dict[str, Any]
_KINDS: dict[type, str] = {Text: "text", Thought: "thought", ToolUse: "call", ToolOutput: "result"}
_LINES_PER_BLOCK = 64


class Placeholders:
    """Swaps what differs between two runs of a trial, such as its paths, for names."""

    def __init__(self, values: Mapping[str, str]) -> None:
        self._values = {f"${{orchestrate:{name}}}": value for name, value in values.items() if value}
        self._names = {value: name for name, value in self._values.items()}
        longest_first = sorted(self._names, key=len, reverse=True)
        self._any_value = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")

    def hide(self, text: str) -> str:
        return self._any_value.sub(lambda match: self._names[match[0]], text)

    def fill(self, text: str) -> str:
        return re.sub(r"\$\{orchestrate:[^}]*\}", lambda match: self._values.get(match[0], match[0]), text)


class Recording:
    def __init__(self, write: Callable[[bytes], None], placeholders: Placeholders) -> None:
        self._write, self._placeholders = write, placeholders
        self._blocks: dict[bytes, int] = {}
        self._conversations: dict[object, int] = {}
        self._lines: list[Json] = []

    def add(self, conversation: Conversation, position: TurnPosition, outcome: Reply | Rejected) -> None:
        answer = with_texts(_answer(outcome), self._placeholders.hide)
        tools = "\n".join(json.dumps(asdict(tool)) for tool in conversation.tools)
        added = [self._part(turn.role, part) for turn in new_turns(conversation) for part in turn.parts]
        entry = {
            "conversation": self._conversations.setdefault(
                position.conversation, len(self._conversations) + 1
            ),
            "turn": position.turn,
            "model": position.model,
            "tools": sorted(position.tools),
            "opening": position.opening,
            "request": {
                "system": self._store(conversation.system),
                "tools": self._store(tools),
                "added": added,
            },
            "reply": answer,
            "digest": digest_of(answer),
        }
        lines, self._lines = [*self._lines, entry], []
        self._write("".join(json.dumps(line) + "\n" for line in lines).encode())

    def _part(self, role: str, part: Part) -> Json:
        text = call_text(part, self._placeholders) if isinstance(part, ToolUse) else part.text
        return {"role": role, "type": _KINDS[type(part)], "text": self._store(text)}

    def _store(self, text: str) -> list[int]:
        numbers = []
        for block in _blocks(self._placeholders.hide(text)):
            key = hashlib.sha256(block.encode(errors="surrogatepass")).digest()
            if key not in self._blocks:
                self._blocks[key] = len(self._blocks)
                self._lines.append({"block": self._blocks[key], "text": block})
            numbers.append(self._blocks[key])
        return numbers


def call_text(call: ToolUse, placeholders: Placeholders) -> str:
    return f"{call.name} {json.dumps(with_texts(call.arguments, placeholders.hide), sort_keys=True)}"


def digest_of(answer: Json) -> str:
    return json_digest(answer)[:16]


def outcome_of(answer: Json) -> Reply | Rejected:
    if "status" in answer:
        return Rejected(answer["status"], answer["message"])
    classes = {kind: cls for cls, kind in _KINDS.items()}
    parts = [classes[p["type"]](**{k: v for k, v in p.items() if k != "type"}) for p in answer["parts"]]
    tokens = Tokens.model_validate(answer["tokens"]) if answer["tokens"] else None
    return Reply(tuple(parts), answer["stop"], answer["model"], tokens)


def _answer(outcome: Reply | Rejected) -> Json:
    if isinstance(outcome, Rejected):
        return {"status": outcome.status, "message": outcome.message}
    return {
        "parts": [{"type": _KINDS[type(part)], **asdict(part)} for part in outcome.parts],
        "stop": outcome.stop,
        "model": outcome.model,
        "tokens": outcome.tokens.model_dump() if outcome.tokens else None,
    }


def _blocks(text: str) -> Iterator[str]:
    """Cut where the content says, so that a changed line leaves the other blocks as they were."""
    lines, start, size = text.splitlines(keepends=True), 0, 0
    for end, line in enumerate(lines, 1):
        size += len(line)
        if size > 16_000 or zlib.crc32(line.encode(errors="replace")) % _LINES_PER_BLOCK == 0:
            yield "".join(lines[start:end])
            start, size = end, 0
    if start < len(lines):
        yield "".join(lines[start:])
