"""Match the symbols that a script uses against a task's `require` and `forbid`, and find deprecated ones."""

from __future__ import annotations

import inspect
import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from types import FunctionType, MethodType, ModuleType
from typing import Any

from . import calls, members, modules
from .script import Script, Use
from .values import Instance, Known, Real, is_a, options

_SYMBOL = re.compile(r"(\w+(?:\.\w+)*)(?:\((?:(\w+)=)?\))?")
_DESCRIPTORS = (property, classmethod, staticmethod, MethodType)
_SHARED = (type(None), bool, int, float, str, bytes, tuple, frozenset)


@dataclass
class Rule:
    name: str
    keyword: str | None = None
    identity: Hashable = None
    owner: type | None = None
    """For a member, its class."""
    is_module: bool = False
    target: object = None
    positional: Sequence[str] = ()
    """The names of its parameters that can be given by position."""


def identities(holder: Known, name: str, value: Known | None) -> list[Hashable]:
    kind = members.class_of(holder)
    if kind is None:
        return [identity(value, name)] if isinstance(value, Real) else []
    found: list[Hashable] = []
    for owner in members.definers(kind, name):
        member = vars(owner).get(name)
        member = member.__func__ if is_a(member, (classmethod, staticmethod)) else member  # type: ignore[union-attr]
        found.append(id(member) if is_a(member, (FunctionType, property, type)) else (id(owner), name))
    return found or [(id(owner), name) for owner in kind.__mro__[::-1] if name in members.stored_names(owner)]


def definition(holder: Known, name: str, value: Known | None) -> object:
    if isinstance(value, Real):
        return value.target
    kind = members.class_of(holder)
    return next((vars(owner).get(name) for owner in members.definers(kind, name)), None) if kind else None


def identity(value: Real, name: str) -> Hashable:
    """Equal numbers and strings may be one object by chance, so their name counts too."""
    target = value.target.__func__ if is_a(value.target, MethodType) else value.target
    return (id(target), name) if type(target) in _SHARED else id(target)


def resolve(symbol: str) -> Rule:
    if not (parts := _SYMBOL.fullmatch(symbol.strip())):
        return Rule(symbol)
    rule = Rule(parts[1], parts[2])
    first, *rest = rule.name.split(".")
    value: Known | None = modules.find(first)
    if value is None:
        # The standard library is not looked into, so its symbols go by name.
        return rule
    rule.identity = id(value.target)  # type: ignore[attr-defined]
    for name in rest:
        if not options(value):
            return Rule(rule.name, rule.keyword)
        holder = options(value)[0]
        if isinstance(holder, Real) and is_a(holder.target, type):
            holder = Instance(holder.target, exact=True)
        try:
            value = members.attribute(holder, name)
        except modules.Absent:
            return Rule(rule.name, rule.keyword)
        rule.identity, rule.owner = (
            next(iter(identities(holder, name, value)), None),
            members.class_of(holder),
        )
        rule.target = definition(holder, name, value)
    rule.positional = [name for one in options(value)[:1] for name in calls.positional(one)]
    rule.is_module = isinstance(value, Real) and is_a(value.target, ModuleType)
    return rule


def _names(rule: Rule, use: Use) -> bool:
    if rule.identity is None:
        return use.name == rule.name
    return rule.is_module and f"{use.name}.".startswith(f"{rule.name}.")


def forbidden(symbols: Sequence[str], uses: Sequence[Use]) -> Iterator[dict[str, Any]]:
    for symbol in symbols:
        rule = resolve(symbol)
        for use in uses:
            same = _names(rule, use) or use.identities[:1] == [rule.identity]
            if same and use.certain and (not rule.keyword or rule.keyword in use.keywords):
                yield {"symbol": symbol, "kind": "forbidden", "line": use.line, "file": use.file}


def deprecated(script: Script) -> Iterator[dict[str, Any]]:
    """The uses of what carries the mark of `@deprecated`. A class does not inherit it."""
    for use in script.uses:
        target = use.target.fget if is_a(use.target, property) else use.target  # type: ignore[attr-defined]
        message = is_a(target, (type, FunctionType)) and vars(target).get("__deprecated__")
        if isinstance(message, str) and use.certain and script.in_library(use.name):
            yield {"symbol": use.name, "message": message[:500], "file": use.file, "line": use.line}


def meeting(rule: Rule, script: Script) -> Iterator[tuple[Use, bool]]:
    """Yield the uses that may be of the rule's symbol, and whether each is on a value of unknown type."""
    last = rule.name.rpartition(".")[2]
    inherited = identities(Instance(rule.owner), last, None) if rule.owner else []
    any_position = not rule.positional and _may_go_by_position(rule)
    for use in script.uses:
        by_position = ["*"] * use.unnamed if any_position else rule.positional[: use.unnamed]
        if not rule.keyword or {rule.keyword, "*"} & {*use.keywords, *use.filled, *by_position}:
            same = _names(rule, use) or rule.identity in use.identities
            if same or any(one in inherited for one in use.identities[:1]):
                yield use, False
            elif use.name == f"?.{last}" and rule.identity is not None and not rule.is_module:
                yield use, True


def _may_go_by_position(rule: Rule) -> bool:
    """False if the signature shows that the rule's keyword must be given by name."""
    function: Any = getattr(rule.target, "__func__", rule.target)
    try:
        kinds = {name: one.kind for name, one in inspect.signature(function).parameters.items()}
    except (TypeError, ValueError):  # compiled code may have no signature
        return True
    if rule.keyword in kinds:
        return kinds[rule.keyword] is not inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter.VAR_POSITIONAL in kinds.values()


def feature(rule: Rule) -> dict[str, Any]:
    """Describe the rule's symbol, so that `watch.py` can recognise it while the script runs."""
    name, target = rule.name.rpartition(".")[2], rule.target
    for wrapped in ("fget", "__func__"):
        target = getattr(target, wrapped, target) if is_a(target, _DESCRIPTORS) else target
    code = target.__code__ if is_a(target, FunctionType) else None  # type: ignore[attr-defined]
    owners = members.definers(rule.owner, name) or [rule.owner] if rule.owner else []
    return {
        "name": name,
        "package": rule.name.partition(".")[0],
        "module": target.__module__ if code else None,
        "owners": [f"{owner.__module__}.{owner.__qualname__}" for owner in owners],
        "code": code and [code.co_filename, code.co_firstlineno],
    }
