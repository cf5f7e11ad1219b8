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

_NATIVE_THREADS = -1  # as in scoring/probe/watch.py
_MOST_PROOFS = 200


def of_requirements(
    required: Sequence[Sequence[str]], script: Script, texts: Mapping[str, str]
) -> dict[str, Any]:
    """A proof is a list of numbers of `places`, all of which must be executed."""
    numbers: dict[tuple[Any, ...], int] = {}

    @cache
    def places_in(file: str) -> Places:
        others = " ".join(text for name, text in texts.items() if name != file)
        return Places(script.trees[file], set(re.findall(r"\w+", others)))

    def number(file: str, node: ast.AST, name: str = "", holder: bool = False) -> int:
        return numbers.setdefault((file, span(node), name, holder), len(numbers))

    def proofs(rule: rules.Rule, use: Use) -> Iterator[list[int]]:
        places = places_in(use.file)
        root = node = places.nodes[span(use.node)]
        while isinstance(root, ast.Attribute):
            root = root.value
        # A name that an import with a fallback has bound is looked at when its place is reached.
        name = "" if use.certain or modules.standard(rule.name) else getattr(root, "id", "")
        target = use.target if rule.is_module else rule.target
        to_call = callable(target) or is_a(target, ModuleType)
        for first, *rest in islice(
            places.using(node, to_call, bool(rule.owner) and not to_call), _MOST_PROOFS
        ):
            looked_at = name if any(one is node for one in ast.walk(first)) else ""
            yield [
                number(use.file, first, looked_at, root is not node),
                *(number(use.file, one) for one in rest),
            ]
        yield from ([number(use.file, call), _NATIVE_THREADS] for call in places.handing_over(node))

    missing, found = [], {}
    for group in required:
        uses = [(rule, use) for rule in map(rules.resolve, group) for use in rules.meeting(rule, script)]
        if uses:
            found[" or ".join(group)] = [proof for rule, use in uses for proof in proofs(rule, use)]
        else:
            missing.append(" or ".join(group))
    places = [
        {"file": file, "span": at, "name": name, "holder": holder} for file, at, name, holder in numbers
    ]
    return {"missing": missing, "proofs": found, "places": places}
