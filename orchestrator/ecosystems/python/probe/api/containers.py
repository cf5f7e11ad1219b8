"""Infer the type that results from awaiting, entering, iterating over or indexing a value."""

from __future__ import annotations

import ast
from collections import abc
from contextlib import AbstractAsyncContextManager, AbstractContextManager

from . import calls, members, modules
from .values import Instance, Known, OwnClass, Pending, Real, either, is_a, options


def special(value: Known | None, name: str) -> Known | None:
    """What a special method returns."""
    return either(_special(one, name) for one in options(value))


def _special(value: Known, name: str) -> Known | None:
    if isinstance(value, Real) and not is_a(value.target, type):
        value = Instance(type(value.target))
    if not isinstance(value, Instance) or not members.definers(value.kind, name):
        return None
    method = members.attribute(value, name)
    return method and calls.result(method, [])


def _argument(value: Known, kinds: type | tuple[type, ...], index: int) -> Known | None:
    """A type argument of one of the standard library's generic classes."""
    if (
        isinstance(value, Instance)
        and modules.standard(value.kind.__module__)
        and issubclass(value.kind, kinds)
    ):
        return value.arguments[index] if -len(value.arguments) <= index < len(value.arguments) else None
    return None


def awaited(value: Known | None) -> Known | None:
    return either(
        one.result if isinstance(one, Pending) else _argument(one, abc.Awaitable, -1)
        for one in options(value)
    )


def entered(value: Known | None, asynchronous: bool) -> Known | None:
    return either(_entered(one, asynchronous) for one in options(value))


def _entered(value: Known, asynchronous: bool) -> Known | None:
    if isinstance(value, Pending):
        return value.result
    if found := _argument(value, (AbstractContextManager, AbstractAsyncContextManager), 0):
        return found
    name = "__aenter__" if asynchronous else "__enter__"
    if isinstance(value, Instance) and calls.returns_self(value.kind, name):
        return value
    return awaited(special(value, name)) if asynchronous else special(value, name)


def element(value: Known | None, asynchronous: bool) -> Known | None:
    return either(_element(one, asynchronous) for one in options(value))


def _element(value: Known, asynchronous: bool) -> Known | None:
    if isinstance(value, Instance) and value.kind is tuple:
        return either(value.arguments)
    iterables = (abc.Iterable, abc.AsyncIterable)
    iterator = special(value, "__aiter__" if asynchronous else "__iter__") or value
    return _argument(iterator, iterables, 0)


def unpacked(value: Known | None, count: int) -> list[Known | None]:
    if isinstance(value, Instance) and value.kind is tuple and len(value.arguments) == count:
        return list(value.arguments)
    return [None] * count


def item(value: Known, index: ast.expr) -> Known | None:
    if isinstance(index, ast.Slice):
        return value if _argument(value, list, 0) else special(value, "__getitem__")
    if isinstance(value, Instance) and value.kind is tuple:
        position = index.value if isinstance(index, ast.Constant) else None
        return _argument(value, tuple, position) if isinstance(position, int) else None
    return (
        _argument(value, abc.Mapping, 1) or _argument(value, abc.Sequence, 0) or special(value, "__getitem__")
    )


def parent(own: OwnClass) -> Known | None:
    """What `super()` stands for, where there is only one base."""
    base = own.bases[0] if len(own.bases) == 1 else None
    return Instance(base.target) if isinstance(base, Real) and is_a(base.target, type) else None
