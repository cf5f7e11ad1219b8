"""Which coding assistant, given a library's docs in which way, writes working code.

Only what `__all__` names is public. Each name is imported when it is first used, so that `--help` is quick.
"""

import importlib
import importlib.util
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from assistants.assistant import Assistant as AssistantOptions
    from assistants.assistant import Ending, Launch, Profile
    from assistants.transcript import Message, Thinking, ToolCall, ToolResult
    from contexts.attachment import Attachment
    from contexts.context import Context as ContextOptions
    from contexts.context import Services
    from contexts.errors import ContextError
    from contexts.library import Library
    from orchestrator.api import Run, open_run, run
    from orchestrator.errors import BadInput, Incomplete
    from orchestrator.study import Study

__all__ = [
    "AssistantOptions",
    "Attachment",
    "BadInput",
    "ContextError",
    "ContextOptions",
    "Ending",
    "Incomplete",
    "Launch",
    "Library",
    "Message",
    "Profile",
    "Run",
    "Services",
    "Study",
    "Thinking",
    "ToolCall",
    "ToolResult",
    "open_run",
    "run",
]

_HOMES = {
    "assistants.assistant": ("AssistantOptions", "Ending", "Launch", "Profile"),
    "assistants.transcript": ("Message", "Thinking", "ToolCall", "ToolResult"),
    "contexts.attachment": ("Attachment",),
    "contexts.context": ("ContextOptions", "Services"),
    "contexts.errors": ("ContextError",),
    "contexts.library": ("Library",),
    "orchestrator.api": ("Run", "open_run", "run"),
    "orchestrator.errors": ("BadInput", "Incomplete"),
    "orchestrator.study": ("Study",),
}


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            _check_not_shadowed()
            return getattr(importlib.import_module(module), name.removesuffix("Options"))
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def _check_not_shadowed() -> None:
    for package in ("assistants", "branches", "contexts", "prompts"):
        spec = importlib.util.find_spec(package)
        if spec and spec.origin and Path(spec.origin).parents[1] != Path(__file__).parents[1]:
            raise ImportError(f"{spec.origin} hides orchestrate's own `{package}`. Start Python with -P.")
