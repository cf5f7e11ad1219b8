"""Record the library's deprecation warnings that a script causes, whatever the warning filters."""

from __future__ import annotations

import contextlib
import functools
import sys
import warnings
from collections.abc import Callable, Sequence
from types import FrameType, FunctionType
from typing import Any

MAX_WARNINGS = 100
_CATEGORIES = (DeprecationWarning, PendingDeprecationWarning, FutureWarning)
_listeners: list[Callable[[Any, Any, FrameType, int], None]] = []


@functools.cache
def intercept() -> None:
    """Call it before the library is imported, which may keep `warnings.warn` under a name of its own."""
    warn, show = warnings.warn, warnings._showwarnmsg  # type: ignore[attr-defined]

    def tell(message: Any, category: Any, frame: FrameType, level: int) -> None:
        for listener in _listeners:
            with contextlib.suppress(Exception):
                listener(message, category, frame, level)

    @functools.wraps(warn)
    def warning(message: Any, category: Any = None, stacklevel: int = 1, *more: Any, **options: Any) -> None:
        caller, skipped = sys._getframe(1), options.get("skip_file_prefixes") or ()
        level = max(stacklevel, 2 if skipped else 1)
        blamed, depth = caller, 1
        while blamed.f_back and blamed.f_code.co_filename.startswith(skipped):
            blamed, depth = blamed.f_back, depth + 1
        tell(message, category, caller, max(level, depth))
        # One more for this function's own frame, unless the caller's is skipped anyway.
        warn(message, category, level + (depth == 1), *more, **options)

    def showing(shown: warnings.WarningMessage) -> None:
        """Compiled code does not call `warnings.warn`, so a filter can hide its warnings."""
        if (caller := sys._getframe(1)).f_globals is not globals():
            tell(shown.message, shown.category, caller, 0)
        show(shown)

    warnings.warn, warnings._showwarnmsg = warning, showing  # type: ignore[attr-defined]


def listen(workspace: str, modules: Sequence[str], record: Callable[..., None]) -> None:
    seen: set[tuple[str, int, str]] = set()

    def in_library(module: object) -> bool:
        return any(f"{module}.".startswith(f"{name}.") for name in modules)

    def listener(message: Any, category: Any, issuer: FrameType, level: int) -> None:
        kind = type(message) if isinstance(message, Warning) else category or UserWarning
        if not (issubclass(kind, _CATEGORIES) or "deprecat" in kind.__name__.lower()):
            return
        frame: FrameType | None = issuer
        between = []
        while frame and not frame.f_code.co_filename.startswith(f"{workspace}/"):
            if not frame.f_code.co_filename.startswith("<frozen importlib"):
                between.append(frame)
            frame = frame.f_back
        # A warning that blames other code of the library is about the library's own use of its old API.
        # One that blames nobody is about its caller, or about the class that a metaclass is making.
        making_a_class = level == 1 and between and between[-1].f_code.co_name == "__new__"
        if frame is None or not (len(between) < max(level, 2) or making_a_class):
            return
        origins = [kind.__module__, *(one.f_globals.get("__name__") for one in between)]
        if between:  # a decorator such as `@deprecated` belongs to another package, and holds the function
            held = between[0].f_locals.values()
            origins += [one.__module__ for one in held if issubclass(type(one), (type, FunctionType))]
        text = str(message)[:500]
        named = level == 0 and any(name.lower() in text.lower() for name in modules)
        key = (frame.f_code.co_filename[len(workspace) + 1 :], frame.f_lineno, text)
        if (named or any(map(in_library, origins))) and key not in seen and len(seen) < MAX_WARNINGS:
            seen.add(key)
            record(deprecated={"file": key[0], "line": key[1], "message": text})

    intercept()
    _listeners.append(listener)
