"""Suggest the existing name that is spelt most like one that the library does not have."""

from __future__ import annotations

import difflib
import re
import sys
from collections.abc import Iterable
from types import ModuleType

from . import hints, members, modules
from .values import Known, OwnClass, Real, is_a


def closest(
    wrong: str,
    names: Iterable[str],
) -> str | None:
    by_spelling = {name.lower().replace("_", ""): name for name in sorted(names) if not name.startswith("_")}
    spelt = wrong.lower().replace("_", "")
    best = difflib.get_close_matches(spelt, by_spelling, 1, 0.8)
    best = best or sorted(
        (name for name in by_spelling if len(spelt) > 2 and name.startswith(spelt)), key=len
    )
    best = best or difflib.get_close_matches(spelt, by_spelling, 1, 0.55)
    return by_spelling[best[0]] if best else None


def attribute(holder: Known, name: str, packages: Iterable[str]) -> str | None:
    if isinstance(holder, OwnClass):
        return next(filter(None, (attribute(base, name, packages) for base in holder.bases if base)), None)
    if isinstance(holder, Real) and is_a(holder.target, ModuleType):
        names = [
            *vars(holder.target),
            *vars(holder.target).get("__all__", ()),
            *modules.children(holder.target),
        ]
        if home := moved(name, [holder.name.partition(".")[0], *packages]):
            return home
    else:
        bases = (members.class_of(holder) or object).__mro__
        names = [
            one for base in bases for one in (*vars(base), *hints.declared(base), *members.stored_names(base))
        ]
    found = closest(name, [one for one in names if one != name])
    return found and f"{members.label(holder)}.{found}"


def module(path: str, wanted: Iterable[str], packages: Iterable[str]) -> str | None:
    """For a module that is gone: where a name that was wanted from it now is, or else a module like it."""
    parent, _, last = path.rpartition(".")
    for name in wanted:
        if home := moved(name, [path.partition(".")[0], *packages]):
            return home
    found = closest(last, modules.children(sys.modules[parent]))
    return found and f"{parent}.{found}"


def moved(name: str, packages: Iterable[str]) -> str | None:
    """The shortest public path to a name that a package defines somewhere."""
    if not name.isidentifier():
        return None
    definition = re.compile(rf"^(class |def |async def ){name}\b|^{name}\s*[:=]", re.M)
    for package in dict.fromkeys(one.partition(".")[0] for one in packages):
        homes = [
            home
            for home, text in modules.sources(package).items()
            if name in text and definition.search(text)
        ]
        paths = {home.rsplit(".", cut)[0] for home in homes for cut in range(home.count(".") + 1)}
        for path in sorted(paths, key=lambda path: (path.count("."), path)):
            if "._" not in path and name in vars(modules.load(path) or object):
                return f"{path}.{name}"
    return None
