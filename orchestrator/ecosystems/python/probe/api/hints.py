"""Convert type annotations into the checker's inferred types, without evaluating string annotations."""

from __future__ import annotations

import ast
import importlib.util
import re
import sys
import textwrap
import types
import typing
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from . import modules
from .values import NOTHING, Instance, Known, OwnClass, Real, either, is_a

_TRANSPARENT = {"Annotated", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly"}
_TYPE_CHECKING_BLOCK = re.compile(r"^if [\w.]*TYPE_CHECKING\b.*\n((?:[ \t].*\n|#.*\n|\n)+)", re.M)
_DEPTH = 12


@dataclass(frozen=True)
class Hints:
    lookup: Callable[[ast.expr], Known | None]
    """Resolves a dotted name where the annotation was written."""
    receiver: Known | None = None
    variables: Mapping[str, Known | None] = field(default_factory=dict)
    """What type variables stand for, by name."""
    depth: int = 0

    def value(self, hint: Any) -> Known | None:
        """`hint` is an annotation as an object, as text or as syntax."""
        if self.depth > _DEPTH:
            return None
        inner = replace(self, depth=self.depth + 1)
        if is_a(hint, typing.ForwardRef):
            hint = hint.__forward_arg__
        if is_a(hint, str):
            try:
                hint = ast.parse(hint.strip(), mode="eval").body
            except (SyntaxError, ValueError):
                return None
        return inner._syntax(hint) if is_a(hint, ast.AST) else inner._object(hint)

    def _syntax(self, node: ast.expr) -> Known | None:
        if isinstance(node, ast.Constant):
            return self.value(node.value)
        if isinstance(node, ast.BinOp):
            return either([self.value(node.left), self.value(node.right)])
        if isinstance(node, ast.Name) and node.id == "Self":
            return self.receiver
        if isinstance(node, ast.Name) and node.id in self.variables:
            return self.variables[node.id]
        head = self.lookup(node.value if isinstance(node, ast.Subscript) else node)
        if not isinstance(head, Real):
            return head if isinstance(head, OwnClass) else None
        if not isinstance(node, ast.Subscript):
            return self.value(head.target)
        given = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        return (
            self._generic(typing.get_origin(head.target) or head.target, given)
            if _bare(head.target)
            else None
        )

    def _object(self, hint: Any) -> Known | None:
        if hint is None or hint is type(None):
            return NOTHING
        if is_a(hint, typing.TypeVar):
            return self.variables.get(hint.__name__)
        if _special(hint) == "Self":
            return self.receiver
        if (origin := typing.get_origin(hint)) is not None:
            return self._generic(origin, typing.get_args(hint))
        return self._generic(hint, ())

    def _generic(self, origin: Any, given: typing.Sequence[Any]) -> Known | None:
        special = _special(origin)
        if special in ("Union", "Optional") or origin is getattr(types, "UnionType", ...):
            return either(map(self.value, given))
        if special in _TRANSPARENT:
            return self.value(given[0]) if given else None
        if special or not is_a(origin, type) or origin in (object, type) or hasattr(origin, "__total__"):
            return None
        return Instance(origin, tuple(map(self.value, given)))


def _bare(generic: Any) -> bool:
    """An alias with arguments of its own may take the new ones in any order."""
    return not typing.get_args(generic)


def _special(hint: Any) -> str:
    """The name of a construct of the typing module, such as Union or Self."""
    form = hint if is_a(hint, type) else type(hint)
    if form.__module__ not in ("typing", "typing_extensions") or typing.get_origin(hint) not in (
        None,
        typing.Generic,
    ):
        return ""
    return str(getattr(hint, "_name", None) or getattr(hint, "__name__", "") or form.__name__)


def written_in(module: str, receiver: Known | None = None) -> Hints:
    """For annotations in an installed module, on a member of `receiver`."""
    return Hints(lambda node: _resolve(module, node), receiver, type_variables(receiver))


def type_variables(value: Known | None) -> dict[str, Known | None]:
    if not isinstance(value, Instance):
        return {}
    found = dict(zip(_parameters(value.kind), value.arguments))  # noqa: B905
    for kind in value.kind.__mro__:
        for base in vars(kind).get("__orig_bases__", ()):
            hints = Hints(lambda node, module=kind.__module__: _resolve(module, node), None, dict(found))  # type: ignore[misc]
            for name, given in zip(_parameters(typing.get_origin(base)), typing.get_args(base)):  # noqa: B905
                meant = hints.value(given)
                # Two classes of one family may give the same variable different meanings.
                found[name] = meant if found.get(name, meant) == meant else None
    return found


def _parameters(kind: Any) -> list[str]:
    declared = vars(kind).get("__parameters__") if is_a(kind, type) else None
    return [variable.__name__ for variable in declared] if isinstance(declared, tuple) else []


def declared(target: Any) -> dict[str, Any]:
    """The annotations of a function, or those of a class without its bases'."""
    if sys.version_info >= (3, 14):
        import annotationlib

        with suppress(Exception):
            return annotationlib.get_annotations(target, format=annotationlib.Format.FORWARDREF)
    found = (
        vars(target).get("__annotations__") if is_a(target, type) else getattr(target, "__annotations__", {})
    )
    return found if isinstance(found, dict) else {}


def _resolve(module: str, node: ast.expr) -> Known | None:
    if isinstance(node, ast.Attribute):
        holder = _resolve(module, node.value)
        if isinstance(holder, Real) and is_a(holder.target, types.ModuleType):
            with suppress(modules.Absent):
                return modules.attribute(holder, node.attr)
    return _global(module, node.id) if isinstance(node, ast.Name) else None


def _global(module: str, name: str, depth: int = 0) -> Known | None:
    names = vars(sys.modules[module]) if module in sys.modules else {}
    if name in names:
        return Real(names[name], name)
    if name not in _typing_imports(module):
        return (
            Real(vars(sys.modules["builtins"])[name], name)
            if hasattr(sys.modules["builtins"], name)
            else None
        )
    source, member = _typing_imports(module)[name]
    if (loaded := modules.load(source)) is None or depth > _DEPTH:
        return None
    try:
        return modules.attribute(Real(loaded, source), member) if member else Real(loaded, source)
    except modules.Absent:
        return _global(source, member, depth + 1)


@cache
def _typing_imports(module: str) -> dict[str, tuple[str, str]]:
    """What a module imports only for type checkers: name -> (module, member)."""
    names = vars(sys.modules[module]) if module in sys.modules else {}
    found: dict[str, tuple[str, str]] = {}
    if not str(names.get("__file__")).endswith(".py"):
        return found
    for block in _TYPE_CHECKING_BLOCK.findall(Path(names["__file__"]).read_text("utf-8", "replace")):
        with suppress(SyntaxError, ImportError):
            for node in ast.walk(ast.parse(textwrap.dedent(re.sub(r"(?m)^#.*", "", block)))):
                if isinstance(node, ast.ImportFrom):
                    relative = "." * node.level + (node.module or "")
                    source = importlib.util.resolve_name(relative, names.get("__package__"))
                    found.update({alias.asname or alias.name: (source, alias.name) for alias in node.names})
                elif isinstance(node, ast.Import):
                    found.update({alias.asname or alias.name: (alias.name, "") for alias in node.names})
    return found
