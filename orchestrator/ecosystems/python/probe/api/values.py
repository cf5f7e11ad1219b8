"""The types that the API checker infers for a script's values. None stands for an unknown type."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any


class Known:
    pass


@dataclass(frozen=True, eq=False)
class Real(Known):
    """An object of an installed package: a module, a class, a function or a constant."""

    target: Any
    name: str
    receiver: Known | None = None
    """For a method, what it was looked up on."""


@dataclass(frozen=True)
class Instance(Known):
    kind: type
    arguments: tuple[Known | None, ...] = ()
    """Of a generic class, its type arguments."""
    exact: bool = False
    """Made by the constructor, so not of a subclass."""


@dataclass(frozen=True)
class Either(Known):
    options: tuple[Known, ...]


@dataclass(frozen=True)
class Pending(Known):
    """A coroutine, or a context manager made from a generator, and what it will give."""

    result: Known | None


@dataclass(frozen=True)
class OwnFunction(Known):
    result: Known | None


@dataclass(eq=False)
class OwnClass(Known):
    """A class of the script. It stands for its instances too."""

    bases: list[Known | None]
    fields: dict[str, Known | None] = field(default_factory=dict)
    plain: bool = False
    """It has no constructor, fields or decorator of its own."""


@dataclass(eq=False)
class OwnModule(Known):
    name: str
    names: dict[str, Known | None] = field(default_factory=dict)


NOTHING = Instance(type(None), exact=True)


def options(value: Known | None) -> tuple[Known, ...]:
    return () if value is None else value.options if isinstance(value, Either) else (value,)


def either(values: Iterable[Known | None]) -> Known | None:
    """Unknown as soon as one of them is. Python's None is dropped, since nothing is asked of it."""
    found: list[Known] = []
    for value in values:
        if value is None:
            return None
        found += [one for one in options(value) if not any(_same(one, other) for other in found)]
    found = [one for one in found if one != NOTHING] or found
    return found[0] if len(found) == 1 else Either(tuple(found)) if 1 < len(found) <= 16 else None


def _same(one: Known, other: Known) -> bool:
    if isinstance(one, Real) and isinstance(other, Real):
        return one.target is other.target and one.receiver == other.receiver
    return one == other


def is_a(target: object, kinds: type | tuple[type, ...]) -> bool:
    """Like isinstance, which would ask a proxy for its `__class__` and so run its code."""
    return issubclass(type(target), kinds)
