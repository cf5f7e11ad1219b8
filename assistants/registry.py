"""The kinds of assistant: ours, and those that other packages add."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from assistants.assistant import Assistant, AssistantError, Profile

_GROUP = "orchestrate.assistants"
_OURS = {
    "claude-code": "assistants.claude_code.program:ClaudeCode",
    "codex": "assistants.codex:Codex",
    "gemini": "assistants.gemini:Gemini",
    "opencode": "assistants.opencode:OpenCode",
    "cursor": "assistants.cursor:Cursor",
    "builtin": "assistants.builtin.agent:Builtin",
    "acp": "assistants.editor_protocol.agent:AcpAgent",
    "manual": "assistants.manual:Manual",
    "command": "assistants.command:Command",
}


def assistant_kinds() -> list[str]:
    return [*_OURS, *sorted(_plug_ins().keys() - _OURS.keys())]


def build_assistant(kind: str, options: Mapping[str, object], folder: Path) -> Assistant:
    """Raises KeyError for an unknown kind and ValidationError for bad options."""
    return _load(kind).model_validate(options, context={"folder": folder})


def option_names(kind: str) -> list[str]:
    return [field.alias or name for name, field in _load(kind).model_fields.items()]


def describe(kind: str) -> Profile:
    """The kind's profile with no option given. A broken plug-in is described as not installed."""
    try:
        return _load(kind).model_construct().profile()
    except AssistantError as error:
        return Profile(summary=str(error), version=None, apis=())
    except AttributeError:
        return Profile(summary="A plug-in that needs options in a study file", version="", apis=())


@cache
def _plug_ins() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=_GROUP)}


def _load(kind: str) -> type[Assistant]:
    point = EntryPoint(kind, _OURS[kind], _GROUP) if kind in _OURS else _plug_ins()[kind]
    try:
        loaded = point.load()
    except Exception as error:
        raise AssistantError(
            f'the assistant "{kind}" cannot be loaded from {point.value}: {error}. '
            "Repair or uninstall its package."
        ) from error
    if not (isinstance(loaded, type) and issubclass(loaded, Assistant)):
        raise AssistantError(
            f'the assistant "{kind}" ({point.value}) is no assistant. Derive it from AssistantOptions.'
        )
    return loaded
