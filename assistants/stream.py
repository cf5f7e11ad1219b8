"""Read a program's stream of JSON events into the transcript."""

import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal

from assistants.assistant import Ending, Launch
from assistants.process import RAW_CAP, Process
from assistants.transcript import Event, Message, Notice, Thinking, Unknown

Json = dict[str, Any]
GRACE = 2.0
"""Seconds that a program gets to exit after its last event."""


class Reader:
    """Knows one program's events."""

    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        self.ending: Ending | None = None
        """Set by the event that ends the work."""
        self.heard = False
        self._kind = "message"
        self._pieces = io.StringIO()

    def translate(self, event: Json) -> Iterable[Event]:
        """What the event adds to the transcript. If its shape makes this raise, it is kept as Unknown."""
        raise NotImplementedError

    def piece(self, kind: Literal["message", "thinking"], text: str) -> None:
        """Part of a text that is streamed. The whole goes into the transcript before the next event."""
        if kind != self._kind:
            self._flush()
        self._kind = kind
        self._pieces.write(text)

    def exited(self, process: Process) -> Ending:
        """How it ended when no event said so."""
        crash = process.crash()
        # A program that never got as far as its first event has not tried the task.
        return crash if self.heard else Ending("infra_error", f"it did not start: {crash.detail}")

    def take(self, event: Json) -> None:
        self.heard = True
        try:
            translated = list(self.translate(event))
        except (LookupError, TypeError, ValueError, AttributeError):
            translated = [Unknown(raw=event)]
        for each in translated:
            self._flush()
            self.launch.emit(each)

    def conclude(self, process: Process) -> Ending:
        self._flush()
        return self.ending or self.exited(process)

    def _flush(self) -> None:
        if text := self._pieces.getvalue():
            self._pieces = io.StringIO()
            self.launch.emit(
                Thinking(text=text) if self._kind == "thinking" else Message(role="assistant", text=text)
            )


def json_events(process: Process, launch: Launch) -> Iterator[Json]:
    """Each line that is a JSON object. Any other line becomes a notice."""
    for line in process.lines():
        text = line.decode(errors="replace").strip()
        try:
            event = json.loads(text)
        except (ValueError, RecursionError):
            event = None
        if isinstance(event, dict):
            yield event
        elif len(line) >= RAW_CAP:
            launch.emit(Notice(text=f"An event of over {RAW_CAP >> 20} MB was cut: {text[:2000]}"))
        elif text:
            launch.emit(Notice(text=text))


def follow(reader: Reader, argv: Sequence[str], env: Mapping[str, str], prompt: str) -> Ending:
    """Run a program that takes its prompt on standard input and prints its events."""
    with Process(reader.launch, argv, env) as process:
        process.feed(prompt)
        for event in json_events(process, reader.launch):
            reader.take(event)
            if reader.ending:
                process.end_within(GRACE)
        return reader.conclude(process)


def text_of(content: object) -> str:
    """The text of a tool's result, which is a string or content blocks."""
    match content:
        case None:
            return ""
        case str(text):
            return text
        case list():
            return "\n".join(map(text_of, content))
        case {"content": inner} | {"text": inner}:
            return text_of(inner)
        case {"type": "image" | "audio" as kind}:
            return f"[{kind}]"
    return json.dumps(content, ensure_ascii=False)
