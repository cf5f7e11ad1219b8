"""Describe a transcript's event for a reader: in the terminal, in report.html and on a published site."""

import json
from collections.abc import Callable
from typing import NamedTuple

from pydantic import JsonValue

from assistants.transcript import Event, FileChange, Message, Notice, Thinking, ToolCall, ToolResult, Unknown


class Described(NamedTuple):
    kind: str
    """Decides how it is styled."""
    label: str
    text: str


def described(event: Event, shortened: Callable[[str], str] = str) -> Described | None:
    """`shortened` is applied to what tools are given and return. None for a count of tokens."""

    def plain(value: JsonValue) -> str:
        return shortened(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))

    match event:
        case Message():
            return Described(event.role, "prompt" if event.role == "user" else "assistant", event.text)
        case Thinking():
            return Described("thinking", "thinking", event.text)
        case ToolCall():
            label = f"call {event.name}" + (f" ({event.server})" if event.server else "")
            return Described("call", label, "\n".join(f"{k}: {plain(v)}" for k, v in event.arguments.items()))
        case ToolResult(is_error=True):
            return Described("error", "result: error", plain(event.text))
        case ToolResult():
            return Described("result", "result", plain(event.text))
        case FileChange():
            return Described("diff", f"diff {event.path}", event.diff)
        case Notice():
            return Described("note", "notice", event.text)
        case Unknown():
            return Described("result", "other event", plain(event.raw))
    return None
