"""List a task's required symbols that a script lacks, and the code that must run to use the others."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from types import ModuleType
from typing import Any

from . import modules, rules
from .places import Places, span
from .script import Script, Use
from .values import is_a

_NATIVE_THREADS = -1  # as in watch.py
_MOST_PROOFS = 200


def of_requirements(
    required: Sequence[Sequence[str]],
    script: Script,
    texts: Mapping[str, str],
    lines: Mapping[str, Sequence[int]],
) -> dict[str, Any]:
    """Return the `missing` symbols and the `proofs` of each: lists of `places` that must all be executed."""
    places: list[dict[str, Any]] = []

    @cache
    def places_in(file: str) -> Places:
        others = " ".join(text for name, text in texts.items() if name != file)
        return Places(script.trees[file], set(re.findall(r"\w+", others)))

    def number(**place: object) -> int:
        if place not in places:
            places.append(place)
        return places.index(place)

    def at(file: str, node: ast.AST, **more: object) -> int:
        return number(file=file, span=span(node), **more)

    def proofs(rule: rules.Rule, use: Use, guessed: bool) -> Iterator[list[int]]:
        file, feature = places_in(use.file), rules.feature(rule)
        root = node = file.nodes[span(use.node)]
        while isinstance(root, ast.Attribute):
            root = root.value
        # What a name stands for is looked at when its place is reached.
        condition: dict[str, object] = {}
        entered: list[int] = []
        if guessed and isinstance(root, ast.Name) and getattr(node, "value", None) is root:
            condition = {"receiver": root.id, "of": feature}
        elif guessed:
            entered = [number(entered=feature)] if feature["code"] else []
        elif not use.certain and not modules.standard(rule.name) and isinstance(root, ast.Name):
            condition = {"imported": root.id, "holder": root is not node}
        target = use.target if rule.is_module else rule.target
        to_call = callable(target) or is_a(target, ModuleType)
        for first, *rest in islice(file.using(node, to_call, bool(rule.owner) and not to_call), _MOST_PROOFS):
            here = condition if any(one is node for one in ast.walk(first)) else {}
            yield [at(use.file, first, **here), *(at(use.file, one) for one in rest), *entered]
        yield from ([at(use.file, call), _NATIVE_THREADS] for call in file.handing_over(node))

    missing, found = [], {}
    for group in required:
        symbol, choices = " or ".join(group), [rules.resolve(one) for one in group]
        uses = [(rule, use, guessed) for rule in choices for use, guessed in rules.meeting(rule, script)]
        # Unless it is run, a member of a value of unknown type counts in a script that imports the package.
        if not any(
            not guessed or (rule.owner and rule.name.partition(".")[0] in script.imported)
            for rule, _, guessed in uses
        ):
            missing.append(symbol)
        ways = [proof for rule, use, guessed in uses for proof in proofs(rule, use, guessed)]
        # However the script came by a function, such as with `getattr`, a call from its own lines is a use.
        callers = {file: lines.get(file) for file in script.trees}
        features = [rules.feature(rule) for rule in choices if not rule.keyword]
        ways += [[number(entered=feature, callers=callers)] for feature in features if feature["code"]]
        if uses or ways:
            found[symbol] = ways
    return {"missing": missing, "proofs": found, "places": places}
