"""The part of parsing and writing that all model APIs share: JSON, event streams and bad bodies."""

import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from assistants.assistant import Api
from assistants.transcript import Tokens
from orchestrator.gateway.wire.conversation import Conversation, Rejected, Reply, Text, Thought, ToolUse

Json = dict[str, Any]
Stop = Literal["end", "tool_use", "length", "refusal"]

EVENT_STREAM = "text/event-stream"
DONE = "[DONE]"
WRONG_SHAPE = (LookupError, TypeError, AttributeError, ValueError, RecursionError)


@dataclass
class StreamedPart:
    """A part of a reply while it is still arriving. A call's pieces are those of its arguments."""

    kind: Literal["text", "thought", "call"]
    pieces: list[str] = field(default_factory=list)
    id: str = ""
    name: str = ""

    def part(self) -> Text | Thought | ToolUse:
        text = "".join(self.pieces)
        if self.kind == "call":
            return ToolUse(self.id, self.name, arguments_of(text))
        return Text(text) if self.kind == "text" else Thought(text)


@dataclass
class ReplySoFar:
    """What is known of a reply so far."""

    blocks: dict[object, StreamedPart] = field(default_factory=dict)
    model: str = ""
    usage: Json = field(default_factory=dict)
    stop: Stop = "end"
    whole: bool = False
    deltas: int = 0
    """Characters in plain `delta` fields, which the Responses API repeats when an item is done."""
    hidden_tokens: int = 0
    error: str | None = None

    def block(self, key: object, kind: Literal["text", "thought", "call"]) -> StreamedPart:
        return self.blocks.setdefault(key, StreamedPart(kind))

    def count(self, usage: Json | None) -> None:
        """Counts are totals so far, and a later event may leave out those that have not changed."""
        self.usage.update({name: value for name, value in (usage or {}).items() if value is not None})

    def fail(self, error: object) -> None:
        if isinstance(error, dict):
            kind = error.get("status") or error.get("code") or error.get("type")
            error = ": ".join(str(piece) for piece in (kind, error.get("message")) if piece)
        self.error = self.error or str(error or "the provider sent an error with no message")


@dataclass(frozen=True)
class Codec:
    """One endpoint of one provider, made of the functions that are particular to its protocol."""

    api: Api
    parse_request: Callable[[str, Json], Conversation]
    whole_reply: Callable[[Conversation, Reply], Json]
    streamed_reply: Callable[[Conversation, Reply], Iterable[Json | str]]
    absorb: Callable[[ReplySoFar, Json], None]
    """Takes in a whole reply, or one event of a stream."""
    tokens: Callable[[Json], Tokens]
    error: Callable[[int, str], Json]

    def read_request(self, path: str, body: Json) -> Conversation:
        """Raises Rejected if the body is not of the protocol's shape."""
        try:
            return self.parse_request(path, body)
        except KeyError as missing:
            raise Rejected(400, f"{missing.args[0]}: Field required") from None
        except WRONG_SHAPE as problem:
            raise Rejected(400, f"The request is not of this API's shape: {problem}") from None

    def write_reply(self, conversation: Conversation, reply: Reply) -> tuple[str, bytes]:
        """The content type and the whole body: an event stream if the request asked for one."""
        if conversation.stream:
            return EVENT_STREAM, "".join(map(_event, self.streamed_reply(conversation, reply))).encode()
        return "application/json", json.dumps(self.whole_reply(conversation, reply)).encode()

    def read_reply(self, content_type: str, body: bytes) -> Reply:
        """Never raises: what cannot be read is the reply's `error`, beside the usage seen so far."""
        reading = ReplySoFar()
        for document in _documents(content_type, body.decode("utf-8-sig", "replace")):
            try:
                value = json.loads(document)
                # Gemini streams a JSON list unless it is asked for events.
                for event in value if isinstance(value, list) else [value]:
                    self.absorb(reading, event)
                    reading.deltas += len(delta) if isinstance(delta := event.get("delta"), str) else 0
            except WRONG_SHAPE:
                reading.fail(f"the reply was cut or cannot be read: {document[:200]!r}")
        if not reading.whole:
            reading.fail("the reply was cut before its end")
        return self._reply(reading)

    def write_error(self, status: int, message: str) -> bytes:
        return json.dumps(self.error(status, message)).encode()

    def _reply(self, reading: ReplySoFar) -> Reply:
        parts, tokens, hour = [], None, 0
        try:
            tokens = self.tokens(reading.usage) if reading.usage else None
            hour = int(mapping(reading.usage.get("cache_creation")).get("ephemeral_1h_input_tokens") or 0)
            parts = [block.part() for block in reading.blocks.values()]
        except WRONG_SHAPE:
            reading.fail("the reply's usage or content cannot be read")
        pieces = sum(len(str(piece)) for part in reading.blocks.values() for piece in part.pieces)
        # Gemini, Responses and some compatible servers name no other reason for stopping at a call.
        called = reading.stop == "end" and any(isinstance(part, ToolUse) for part in parts)
        return Reply(
            parts=tuple(part for part in parts if isinstance(part, ToolUse) or part.text),
            stop="tool_use" if called else reading.stop,
            model=str(reading.model),
            tokens=tokens,
            error=reading.error,
            streamed=max(reading.deltas, pieces) if reading.error else 0,
            hidden_tokens=reading.hidden_tokens if reading.error else 0,
            hour_cache_write=hour,
            us_only=reading.usage.get("inference_geo") == "us",
        )


def arguments_of(text: str) -> Json:
    """A call's arguments. Models do send broken JSON, and a reply can be cut in the middle of it."""
    try:
        value = json.loads(text)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def string(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"expected a string, but got {json.dumps(value)[:80]}")
    return value


def mapping(value: object) -> Json:
    if not isinstance(value, dict | None):
        raise TypeError(f"expected an object, but got {json.dumps(value)[:80]}")
    return value or {}


def text_of(content: object) -> str:
    """The text of content that is a string or a list of blocks, without its images and the like."""
    if isinstance(content, list):
        return "\n".join(string(block["text"]) for block in content if "text" in mapping(block))
    return "" if content is None else string(content)


def reply_id(conversation: Conversation, reply: Reply) -> str:
    """The same for the same reply, and different in each turn, since clients merge replies by id."""
    return f"{len(conversation.turns):04d}{zlib.crc32(ascii(reply.parts).encode()):08x}"


def _event(data: Json | str) -> str:
    if isinstance(data, str):
        return f"data: {data}\n\n"
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data)}\n\n"


def _documents(content_type: str, text: str) -> Iterator[str]:
    if EVENT_STREAM not in content_type.lower() and not text.lstrip().startswith(("data:", "event:")):
        yield text
        return
    # Not `splitlines`, which also breaks at characters that JSON may hold unescaped.
    for event in re.sub("\r\n?", "\n", text).split("\n\n"):
        data = "\n".join(line[5:] for line in event.split("\n") if line.startswith("data:")).strip()
        if data and data != DONE:
            yield data
