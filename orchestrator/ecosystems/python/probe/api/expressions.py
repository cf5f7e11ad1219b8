"""Infer the types of a script's expressions, and record the uses and misuses of API in them."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterator
from contextlib import contextmanager

from . import containers, hints, modules
from .lookups import Lookups
from .scope import EVERY_KIND, Scope, last_name, probed_attributes, tests_a_feature
from .script import Script
from .values import NOTHING, Instance, Known, Real, either, is_a, options

_OPERATORS = {
    "Add": "add", "Sub": "sub", "Mult": "mul", "Div": "truediv", "FloorDiv": "floordiv", "Mod": "mod",
    "Pow": "pow", "BitAnd": "and", "BitOr": "or", "BitXor": "xor", "MatMult": "matmul", "Eq": "eq",
    "NotEq": "ne", "Lt": "lt", "LtE": "le", "Gt": "gt", "GtE": "ge", "USub": "neg", "Invert": "invert",
}  # fmt: skip


class Expressions:
    def __init__(self, script: Script, file: str) -> None:
        self.script, self.file = script, file
        self.lookups = Lookups(script, file)
        self.scope = Scope()

    def value(self, node: ast.AST) -> Known | None:
        if reader := getattr(self, f"_{type(node).__name__.lower()}", None):
            return reader(node)  # type: ignore[no-any-return]
        for child in ast.iter_child_nodes(node):
            self.value(child)
        return None

    def annotated(self, node: ast.expr | None) -> Known | None:
        """The value that an annotation describes."""
        if node is None:
            return None
        unevaluated = self.script.facts.postpones_annotations and self._is_for_type_checkers(node)
        with self.lookups.excusing(frozenset({"attribute"} if unevaluated else ())):
            self.value(node)
        with self.lookups.unrecorded():
            return hints.Hints(self.value).value(node)

    def _is_for_type_checkers(self, annotation: ast.expr) -> bool:
        """Whether the library declares each of its dotted names, if only in a stub or for TYPE_CHECKING."""
        names = (node.attr for node in ast.walk(annotation) if isinstance(node, ast.Attribute))
        return all(any(name in modules.declared_types(top) for top in self.script.library) for name in names)

    def assign(self, target: ast.expr, value: Known | None) -> None:
        if isinstance(target, ast.Name):
            self.scope.bind(target.id, value)
            self.lookups.origins.pop(target.id, None)
        elif isinstance(target, (ast.Tuple, ast.List)):
            for element, part in zip(target.elts, containers.unpacked(value, len(target.elts))):  # noqa: B905
                self.assign(element, part)
        elif isinstance(target, ast.Starred):
            self.assign(target.value, None)
        elif isinstance(target, ast.Attribute):
            self.lookups.store(self.value(target.value), target, value)
        else:
            self.value(target)

    @contextmanager
    def inside(self, scope: Scope) -> Iterator[None]:
        outer, self.scope = self.scope, scope
        try:
            yield
        finally:
            self.scope = outer

    def excuses(self, test: ast.expr) -> frozenset[str]:
        """Code that is chosen by what the installed version has may be meant for another version."""
        with self.lookups.unrecorded():
            holders = [self.value(call.args[0]) for call in probed_attributes(test)]
        return EVERY_KIND if tests_a_feature(test) or any(holders) else frozenset()

    def _constant(self, node: ast.Constant) -> Known | None:
        return NOTHING if node.value is None else Instance(type(node.value), exact=True)

    def _name(self, node: ast.Name) -> Known | None:
        try:
            value = self.scope.lookup(node.id)
        except KeyError:
            value = self.lookups.starred(node.id)
            if value is None and node.id in ("list", "dict", "tuple", "set", "str", "int", "float", "bool"):
                return Real(getattr(builtins, node.id), f"builtins.{node.id}")
        self.lookups.named(node, value)
        return None if node.id in self.script.facts.shared else value

    def _attribute(self, node: ast.Attribute) -> Known | None:
        return self.lookups.attribute(self.value(node.value), node)

    def _call(self, node: ast.Call) -> Known | None:
        name = last_name(node.func)
        if name == "super" and self.scope.owner and isinstance(node.func, ast.Name):
            return containers.parent(self.scope.owner)
        callee = self.value(node.func)
        arguments = [self.value(one) for one in node.args]
        for keyword in node.keywords:
            self.value(keyword.value)
        if name == "getattr" and len(node.args) > 1 and isinstance(text := node.args[1], ast.Constant):
            with self.lookups.excusing(EVERY_KIND):
                return self.lookups.attribute(
                    arguments[0], ast.copy_location(ast.Attribute(node, str(text.value)), node)
                )
        if name == "isinstance" and node.args and isinstance(node.args[0], ast.Name):
            self.narrow(node.args[0].id, arguments[-1])
        result = self.lookups.call(callee, node, arguments)
        if isinstance(callee, Real) and callee.name == "asyncio.run" and arguments:
            return containers.awaited(arguments[0])
        return result

    def narrow(self, name: str, kind: Known | None) -> None:
        """After a test of its class, a value may be of that class too."""
        try:
            before = self.scope.lookup(name)
        except KeyError:
            return
        tested = Instance(kind.target) if isinstance(kind, Real) and is_a(kind.target, type) else None
        self.scope.names[name] = either([before, tested])

    def _await(self, node: ast.Await) -> Known | None:
        return containers.awaited(self.value(node.value))

    def _namedexpr(self, node: ast.NamedExpr) -> Known | None:
        value = self.value(node.value)
        self.assign(node.target, value)
        return value

    def _ifexp(self, node: ast.IfExp) -> Known | None:
        self.value(node.test)
        with self.lookups.excusing(self.excuses(node.test)):
            return either([self.value(node.body), self.value(node.orelse)])

    def _boolop(self, node: ast.BoolOp) -> Known | None:
        return either([self.value(one) for one in node.values])

    def _binop(self, node: ast.BinOp) -> Known | None:
        return self._operator(node.op, self.value(node.left), self.value(node.right))

    def _compare(self, node: ast.Compare) -> Known | None:
        left, *others = [self.value(one) for one in (node.left, *node.comparators)]
        return self._operator(node.ops[0], left, others[0]) if len(others) == 1 else None

    def _unaryop(self, node: ast.UnaryOp) -> Known | None:
        return self._operator(node.op, self.value(node.operand), NOTHING)

    def _operator(self, operator: ast.AST, left: Known | None, right: Known | None) -> Known | None:
        name = _OPERATORS.get(type(operator).__name__)
        if name is None:
            return None
        if isinstance(left, Instance) and left.kind in (int, float):
            return containers.special(right, f"__r{name}__")
        return containers.special(left, f"__{name}__")

    def _subscript(self, node: ast.Subscript) -> Known | None:
        holder = self.value(node.value)
        self.value(node.slice)
        if (
            isinstance(holder, Real)
            and is_a(holder.target, type)
            and hasattr(holder.target, "__class_getitem__")
        ):
            return holder
        return either(containers.item(one, node.slice) for one in options(holder))

    def _list(self, node: ast.List) -> Known | None:
        # Anything may be added later, so what is in it now says nothing about its elements.
        for element in node.elts:
            self.value(element)
        return Instance(list, exact=True)

    def _tuple(self, node: ast.Tuple) -> Known | None:
        parts = tuple(self.value(one) for one in node.elts)
        return Instance(
            tuple, () if any(isinstance(one, ast.Starred) for one in node.elts) else parts, exact=True
        )

    def _lambda(self, node: ast.Lambda) -> Known | None:
        self.value(node.args)
        names = dict.fromkeys(one.arg for one in ast.walk(node.args) if isinstance(one, ast.arg))
        with self.inside(Scope(self.scope, self.scope.owner, True, names)):
            self.value(node.body)
        return None

    def _listcomp(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp) -> Known | None:
        with self.inside(Scope(self.scope, self.scope.owner, inline=True)):
            for loop in node.generators:
                self.assign(loop.target, containers.element(self.value(loop.iter), bool(loop.is_async)))
                for condition in loop.ifs:
                    self.value(condition)
            for part in (node.key, node.value) if isinstance(node, ast.DictComp) else (node.elt,):
                self.value(part)
        return None

    _setcomp = _generatorexp = _dictcomp = _listcomp
