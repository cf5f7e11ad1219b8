"""The docs in what a tool returned, without the wrapping that tools and assistants add."""

import json
import re
from collections.abc import Iterator
from inspect import cleandoc
from typing import Any

from contexts.corpus.examples.javascript import SUFFIXES, imports

ENVELOPE = re.compile(
    r"\A(?:(?:Chunk ID|Wall time|Process exited|Exit code|Original token|Total output).*\n)+Output:\n|"
    r"\A<untrusted_context>\n|\n</untrusted_context>\s*\Z"
)
LINE_NUMBER = re.compile(r"^ *\d+(?:\t|→|[:|] |[:|]$)", re.M)
DOCSTRING = re.compile(r'"""(.*?)"""', re.S)
JSDOC = re.compile(r"/\*\*(.*?)\*/", re.S)
SESSION = re.compile(r"(?:^[ \t]*>>> .*\n(?:[ \t]*\S.*\n)*)+", re.M)


def unwrapped(output: str) -> str:
    """Plain text. JSON becomes a `key: value` line for each of its strings."""
    text = ENVELOPE.sub("", output).strip("\n")
    if text.startswith(("{", "[")):
        try:
            value, end = json.JSONDecoder().raw_decode(text)
        except (ValueError, RecursionError):
            return text
        if isinstance(value, dict) or not text[end:].strip():
            return "\n".join(_lines(value, "")) + text[end:]
    return text


def _lines(value: Any, key: str) -> Iterator[str]:
    if isinstance(value, dict):
        yield ""
        for name, inner in value.items():
            yield from _lines(inner, name)
    elif isinstance(value, list):
        for inner in value:
            yield from _lines(inner, key)
    elif not isinstance(value, str):
        return
    elif key == "text":
        yield unwrapped(value)
    elif key in ("code", "example", "examples") and "```" not in value and re.search(r"[(=]|import ", value):
        yield f"```{'ts' if imports(value) else 'python'}\n{value}\n```"
    else:
        yield f"{key}:\n{_fence_sessions(value)}" if "\n" in value else f"{key}: {value}"


def file_text(output: str, path: str, from_start: bool) -> str:
    """Part of a file as Markdown: without line numbers, and for source code only its docstrings."""
    text = ENVELOPE.sub("", output)
    if 2 * len(LINE_NUMBER.findall(text)) > text.count("\n") - 8:
        text = LINE_NUMBER.sub("", text)
    if path.endswith((".py", ".pyi")):
        return "\n\n".join(_fence_sessions(cleandoc(found)) for found in DOCSTRING.findall(f'{text}"""'))
    if path.endswith(SUFFIXES):
        return "\n\n".join(re.sub(r"(?m)^[ \t]*\* ?", "", found) for found in JSDOC.findall(text))
    first = re.search(r"^[ \t]*```(\w?)", text, re.M)
    # A part that starts within a code block would otherwise read as code where it is prose.
    return text[first.end() :] if first and not first[1] and not from_start else text


def _fence_sessions(text: str) -> str:
    if "```" in text:
        return text
    return SESSION.sub(lambda session: f"```pycon\n{session[0]}```\n", f"{text}\n")
