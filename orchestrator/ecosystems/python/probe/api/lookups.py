"""Check one name, attribute or call in a script against the library, and record it as a use or misuse."""

from __future__ import annotations

import ast
import difflib
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress

from . import calls, members, modules, nearest, rules
from .modules import Absent
from .scope import EVERY_KIND
from .script import Script, Use
from .values import Instance, Known, OwnClass, OwnFunction, OwnModule, Real, either, is_a, options


class Lookups:
    def __init__(self, script: Script, file: str) -> None:
        self._script, self._file = script, file
        self._recording = True
        self._uses: dict[ast.AST, list[Use]] = {}
        self.excused: frozenset[str] = frozenset()
        self.misses = 0
        """How many lookups have failed so far, the excused ones too."""
        self.stars: list[Real] = []
        self.origins: dict[str, str] = {}
        """The dotted names behind imports that could not be followed."""
        self.unloaded: dict[str, str] = {}
        """The same for the library's, which may be missing or need an extra."""

    @contextmanager
    def excusing(self, kinds: frozenset[str]) -> Iterator[None]:
        before, self.excused = self.excused, self.excused | kinds
        try:
            yield
        finally:
            self.excused = before

    @contextmanager
    def unrecorded(self) -> Iterator[None]:
        before, self._recording = self._recording, False
        try:
            yield
        finally:
            self._recording = before

    def misuse(self, kind: str, symbol: str, line: int, near: Callable[[], str | None]) -> None:
        self.misses += 1
        if self._recording and kind not in self.excused and not modules.standard(symbol):
            found = {"symbol": symbol, "kind": kind, "line": line, "file": self._file, "nearest": near()}
            self._script.misuses.append(found)

    def _use(
        self,
        node: ast.expr,
        name: str,
        identities: list[Hashable],
        certain: bool = True,
        target: object = None,
    ) -> None:
        if self._recording:
            use = Use(name, identities, self._file, node, certain and self.excused != EVERY_KIND, target)
            self._script.uses.append(use)
            self._uses.setdefault(node, []).append(use)

    def starred(self, name: str) -> Known | None:
        for module in reversed(self.stars):
            if name in (vars(module.target).get("__all__") or vars(module.target)):
                with suppress(Absent):
                    return modules.attribute(module, name)
        return None

    def named(self, node: ast.Name, value: Known | None) -> None:
        if value is None and node.id in self.origins:
            self._use(node, self.origins[node.id], [])
        elif value is None and node.id in self.unloaded:
            self._script.unresolved.append((self._file, node.lineno, self.unloaded[node.id]))
        for one in options(value):
            if isinstance(one, Real):
                identity = rules.identity(one, one.name.rpartition(".")[2])
                self._use(node, one.name, [identity], one is value, one.target)

    def attribute(self, holder: Known | None, node: ast.Attribute) -> Known | None:
        name, facts = node.attr, self._script.facts
        if holder is None:
            for use in self._uses.get(node.value, []):
                if not use.identities and not use.name.startswith("?"):
                    self._use(node, f"{use.name}.{name}", [], use.certain)
            self._use(node, f"?.{name}", [], certain=False)
            return None
        found, lacking = [], []
        for one in options(holder):
            try:
                found.append(self._member(one, node, certain=one is holder))
            except Absent as absent:
                lacking.append((one, str(absent)))
        # Of a union, only the library's classes are judged, but `str` must not excuse every name.
        kinds = [members.class_of(one) for one in options(holder)]
        plain = [kind for kind in kinds if kind and kind.__module__ == "builtins" and not hasattr(kind, name)]
        if lacking and len(found) == len(plain) and name not in facts.stored and name not in facts.tested:
            one, symbol = lacking[0]
            if not (isinstance(one, Instance) and not one.exact and name in facts.defined):
                line = node.end_lineno or node.lineno
                self.misuse(
                    "attribute", symbol, line, lambda: nearest.attribute(one, name, self._script.library)
                )
        elif lacking and not found[len(plain) :]:
            self._script.unresolved.append((self._file, node.end_lineno or node.lineno, name))
        return either(found)

    def _member(self, holder: Known, node: ast.Attribute, certain: bool) -> Known | None:
        name = node.attr
        if isinstance(holder, OwnModule):
            value = holder.names.get(name)
            self.named(ast.copy_location(ast.Name(""), node), value)
            return value
        if isinstance(holder, OwnClass):
            return self._inherited(holder, node)
        value = members.attribute(holder, name)
        if label := members.label(holder):
            identities = rules.identities(holder, name, value)
            self._use(node, f"{label}.{name}", identities, certain, rules.definition(holder, name, value))
            if not identities:
                self._use(node, f"?.{name}", [], certain=False)
        # Once a script assigns an attribute of this name, it may be that value that is read.
        return None if name in self._script.facts.stored and not isinstance(value, Real) else value

    def _inherited(self, own: OwnClass, node: ast.Attribute) -> Known | None:
        if node.attr in own.fields:
            return own.fields[node.attr]
        refusals = []
        for base in own.bases:
            if isinstance(base, Real) and is_a(base.target, type):
                base = Instance(base.target, exact=True)
                if modules.standard(base.kind.__module__) and not hasattr(base.kind, node.attr):
                    continue
            if base is None:
                self._use(node, f"?.{node.attr}", [], certain=False)
                return None
            try:
                value = self._member(base, node, certain=True)
            except Absent as absent:
                refusals.append(absent)
            else:
                return (
                    Real(value.target, value.name, own)
                    if isinstance(value, Real) and value.receiver
                    else value
                )
        # A pydantic model of the script's is the script's own API, and may allow any field.
        open_ended = "__getattr__" in own.fields or "model_config" in own.fields or "Config" in own.fields
        ours = [absent for absent in refusals if self._script.in_library(str(absent))]
        if ours and not open_ended and node.attr not in self._script.facts.defined:
            raise ours[0]
        return None

    def store(self, holder: Known | None, node: ast.Attribute, value: Known | None) -> None:
        if isinstance(holder, OwnClass) and self._script.facts.stored[node.attr] == 1:
            holder.fields[node.attr] = value
        else:
            self.attribute(holder, node)

    def call(self, callee: Known | None, node: ast.Call, arguments: Sequence[Known | None]) -> Known | None:
        spread = any(isinstance(one, ast.Starred) for one in node.args) or any(
            not k.arg for k in node.keywords
        )
        filled = [name for one in options(callee) for name in calls.positional(one)[: len(node.args)]]
        for use in self._uses.get(node.func, []):
            use.keywords = tuple(keyword.arg for keyword in node.keywords if keyword.arg)
            use.filled = ("*",) if spread else tuple(filled)
            use.unnamed = len(node.args) if callee is None else 0
        targets = [_constructor(one) for one in options(callee)]
        for keyword in node.keywords:
            if keyword.arg and targets and all(self._refuses(one, keyword.arg) for one in targets):
                self._wrong_keyword(targets[0], keyword.arg, keyword.lineno)
            elif keyword.arg and any(_swallows(one, keyword.arg) for one in targets):
                self._script.unresolved.append((self._file, keyword.lineno, f"{keyword.arg}="))
        if spread:
            return applied(callee, ())
        return applied(callee, arguments, [str(keyword.arg) for keyword in node.keywords])

    def _wrong_keyword(self, callee: Known, keyword: str, line: int) -> None:
        name = members.label(callee).removesuffix(".__init__")
        near = nearest.closest(keyword, set(calls.parameters(calls.entry(callee))) - {"self", "cls"})
        self.misuse("keyword", f"{name}({keyword}=)", line, lambda: near and f"{name}({near}=)")

    def _refuses(self, callee: Known, keyword: str) -> bool:
        if calls.accepts(calls.entry(callee), keyword):
            return False
        receiver, name = callee, "__call__"
        if isinstance(callee, Real):
            receiver, name = callee.receiver or callee, callee.name.rpartition(".")[2]
        if name in self._script.facts.stored:
            return False
        if not isinstance(receiver, Instance) or receiver.exact or name == "__init__":
            return True
        if name in self._script.facts.defined or vars(receiver.kind).get("_is_protocol"):
            return False
        overrides = [vars(kind)[name] for kind in members.subclasses(receiver.kind) if name in vars(kind)]
        return not any(calls.accepts(getattr(one, "__func__", one), keyword) for one in overrides)


def _swallows(callee: Known, keyword: str) -> bool:
    """Whether only `**kwargs` takes a keyword that is spelt much like one of the callee's parameters."""
    declared = list(calls.parameters(calls.entry(callee)))
    return keyword not in declared and bool(difflib.get_close_matches(keyword, declared, 1, 0.8))


def applied(
    callee: Known | None, arguments: Sequence[Known | None], keywords: Sequence[str] | None = None
) -> Known | None:
    return either(_result(one, arguments, keywords) for one in options(callee))


def _result(callee: Known, arguments: Sequence[Known | None], keywords: Sequence[str] | None) -> Known | None:
    if isinstance(callee, OwnFunction):
        return callee.result
    if isinstance(callee, OwnClass):
        return None if _may_be_called(callee) else callee
    return calls.result(callee, arguments, keywords)


def _may_be_called(own: OwnClass) -> bool:
    """A class stands for its instances too, so a call is its constructor's only if they take none."""
    return (
        "__call__" in own.fields
        or "__new__" in own.fields
        or any(
            _may_be_called(base) if isinstance(base, OwnClass) else not isinstance(base, Real) or _calls(base)
            for base in own.bases
        )
    )


def _calls(base: Real) -> bool:
    kind = base.target
    if not is_a(kind, type) or calls.is_unreadable(kind, "__new__") or calls.made_by_metaclass(kind):
        return True
    return hasattr(kind, "__total__") or bool(members.definers(kind, "__call__"))


def _constructor(callee: Known) -> Known:
    """A class of the script that adds only methods is made by its base's constructor."""
    if (
        not isinstance(callee, OwnClass)
        or len(callee.bases) != 1
        or not callee.plain
        or _may_be_called(callee)
    ):
        return callee
    base = callee.bases[0]
    has_fields = not all(isinstance(one, OwnFunction) for one in callee.fields.values())
    if has_fields and isinstance(base, Real) and calls.rewrites_subclasses(base.target):
        return callee
    return _constructor(base or OwnFunction(None))
