"""List a library's public classes, functions and members, with their signatures."""

from __future__ import annotations

import functools
import inspect
import re
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

from . import calls, modules, rules
from .values import Real, is_a

_NOT_API = {
    "tests",
    "test",
    "testing_utils",
    "conftest",
    "setup",
    "vendor",
    "vendored",
    "examples",
    "scripts",
}


def public_api(packages: Sequence[str]) -> list[tuple[str, str, str, list[str]]]:
    """Name, kind, signature and aliases."""
    found: dict[Hashable, tuple[Any, list[str]]] = {}
    for package in packages:
        for path, module in _modules(package):
            for name, target in _exports(module, packages):
                key = rules.identity(Real(target, name), name)
                found.setdefault(key, (target, []))[1].append(f"{path}.{name}")
    rows = []
    listed = {id(target) for target, _ in found.values()}
    for target, names in found.values():
        own = getattr(target, "__name__", "") if is_a(target, (type, FunctionType)) else ""
        # Among names of the same depth, the defining module's goes before those of modules that import it.
        home = f"{target.__module__}.{own}" if own else ""
        name, *aliases = sorted(names, key=lambda n: (n.count("."), not n.endswith(f".{own}"), n != home, n))
        kind = "class" if is_a(target, type) else "function" if inspect.isroutine(target) else "value"
        rows.append((name, kind, "" if kind == "value" else _signature(target), aliases))
        if kind == "class":
            rows += _members(name, target, packages, listed)
    return sorted(rows)


def _modules(path: str) -> Iterator[tuple[str, ModuleType]]:
    if (module := modules.load(path)) is not None:
        yield path, module
        for child in modules.children(module):
            if child not in _NOT_API and path.count(".") < 6:
                yield from _modules(f"{path}.{child}")


def _ours(target: Any, packages: Sequence[str]) -> bool:
    described = target if is_a(target, type) or calls.layers(target) else type(target)
    return any(f"{described.__module__}.".startswith(f"{package}.") for package in packages)


def _exports(module: ModuleType, packages: Sequence[str]) -> Iterator[tuple[str, Any]]:
    declared = vars(module).get("__all__")
    for name in [name for name in declared or vars(module) if not str(name).startswith("_")]:
        with suppress(Exception):
            target = getattr(module, name)
            if not is_a(target, ModuleType) and (declared or _ours(target, packages)):
                yield name, target


def _members(
    path: str, kind: type, packages: Sequence[str], listed: set[int]
) -> Iterator[tuple[str, str, str, list[str]]]:
    """Inherited members are listed under their own class, unless that is private."""
    seen = set()
    for base in kind.__mro__:
        for name, member in list(vars(base).items()):
            if name.startswith("_") or name in seen:
                continue
            seen.add(name)
            if not _ours(base, packages) or (base is not kind and id(base) in listed):
                continue
            if is_a(member, (property, functools.cached_property)):
                yield f"{path}.{name}", "property", "", []
            elif is_a(member, (FunctionType, classmethod, staticmethod)):
                yield f"{path}.{name}", "method", _signature(getattr(member, "__func__", member)), []


def _signature(target: Any) -> str:
    try:
        declared = inspect.signature(target).parameters.values()
        bare = [one.replace(annotation=one.empty) for one in declared if one.name not in ("self", "cls")]
        return re.sub(r" at 0x[0-9a-f]+", "", str(inspect.Signature(bare)))
    except Exception:
        return "(...)"
