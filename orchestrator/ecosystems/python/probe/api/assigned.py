"""Infer the type of an unannotated attribute from what the class's methods assign to it."""

from __future__ import annotations

import ast
import functools
import inspect
import sys
import textwrap


@functools.cache
def classes(kind: type, name: str) -> tuple[type | None, ...]:
    """One for each assignment: the class whose constructor it calls, or None for anything else."""
    try:
        nodes = list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(kind)))))
    except (OSError, TypeError, SyntaxError):
        return (None,)
    stores = [
        n for n in nodes if isinstance(n, ast.Attribute) and n.attr == name and isinstance(n.ctx, ast.Store)
    ]
    values = {target: n.value for n in nodes if isinstance(n, ast.Assign) for target in n.targets}
    local = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    local |= {n.arg for n in nodes if isinstance(n, ast.arg)}
    known = {key: found for key, found in vars(sys.modules[kind.__module__]).items() if key not in local}
    return tuple(_constructor(values.get(store), known) for store in stores) or (None,)


def _constructor(value: ast.expr | None, known: dict[str, object]) -> type | None:
    if not isinstance(value, ast.Call) or not isinstance(value.func, ast.Name):
        return None
    found = known.get(value.func.id)
    if not isinstance(found, type):
        return None
    # Otherwise a call may give something else.
    plain = type(found).__call__ is type.__call__ and all(
        "__new__" not in vars(b) for b in found.__mro__[:-1]
    )
    return found if plain else None
