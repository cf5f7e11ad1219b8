"""Find methods in a script that cannot take the arguments of the library's method that they override."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType
from typing import Any

from . import modules
from .values import is_a


def mismatches(source: str) -> Iterator[tuple[int, str, str, str]]:
    """The line, the base's method, its parameters, and those of the override."""
    names: dict[str, str] = {}
    nodes = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt))
    for node in sorted(nodes, key=lambda node: node.lineno):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                names[alias.asname or top] = alias.name if alias.asname else top
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names.update({alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names})
        elif isinstance(node, ast.ClassDef):
            bases = [kind for base in node.bases if (kind := _class(base, names))]
            names.pop(node.name, None)
            for method in node.body:
                if isinstance(method, (ast.FunctionDef, ast.AsyncFunctionDef)) and not method.decorator_list:
                    yield from _mismatch(method, bases)


def _class(base: ast.expr, names: dict[str, str]) -> type | None:
    first, *rest = ast.unparse(base.value if isinstance(base, ast.Subscript) else base).split(".")
    if first in names:
        top, *parts = [*names[first].split("."), *rest]
        with suppress(Exception):
            found: Any = None if modules.standard(top) else modules.find(top)
            for part in parts:
                found = modules.attribute(found, part)
            return found.target if is_a(found.target, type) else None
    return None


def _mismatch(
    method: ast.FunctionDef | ast.AsyncFunctionDef, bases: list[type]
) -> Iterator[tuple[int, str, str, str]]:
    owner = next((base for base in bases if hasattr(base, method.name)), None)
    inherited = inspect.getattr_static(owner, method.name, None) if owner else None
    # A constructor is called by whoever makes the subclass, and may take what it likes.
    if not owner or not is_a(inherited, FunctionType) or method.name in ("__init__", "__new__"):
        return
    theirs, own = list(inspect.signature(inherited).parameters.values()), method.args  # type: ignore[arg-type]
    positional = [one for one in theirs if one.kind in (one.POSITIONAL_ONLY, one.POSITIONAL_OR_KEYWORD)]
    takes = [argument.arg for argument in (*own.posonlyargs, *own.args)]
    required = takes[: len(takes) - len(own.defaults)]
    open_ended = any(one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD) for one in theirs)
    never_given = set(required[len(positional) :]) - {one.name for one in theirs}
    no_room = len(takes) < sum(one.default is one.empty for one in positional) and not (
        own.vararg or own.kwarg
    )
    if (never_given and not open_ended) or no_room:
        name = f"{modules.public_name(owner)}.{method.name}"
        yield method.lineno, name, ", ".join(one.name for one in theirs[1:]), ", ".join(takes[1:])
