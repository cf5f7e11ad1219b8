"""Walk a script's statements in order, tracking types through branches, loops and definitions."""

from __future__ import annotations

import ast
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from types import ModuleType

from . import containers, modules, nearest
from .expressions import Expressions
from .lookups import applied
from .modules import Absent
from .scope import EVERY_KIND, Names, Scope, assigned, class_members, excused_by, gives_up, last_name, merged
from .values import Known, OwnClass, OwnFunction, OwnModule, Pending, Real, is_a, options

_LEAVES = (ast.Return, ast.Raise, ast.Continue, ast.Break)


class Statements(Expressions):
    def module(self, tree: ast.Module, own: OwnModule) -> None:
        self._later: deque[Callable[[], None]] = deque()
        self.block(tree.body)
        own.names = {
            name: value for name, value in self.scope.names.items() if name not in self.script.facts.shared
        }
        while self._later:
            self._later.popleft()()

    def block(self, body: Sequence[ast.stmt]) -> None:
        with ExitStack() as rest:
            for statement in body:
                self.value(statement)
                if isinstance(statement, ast.If) and isinstance(statement.body[-1], ast.Return):
                    rest.enter_context(self.lookups.excusing(self.excuses(statement.test)))

    def _branch(self, start: Names, body: Sequence[ast.stmt]) -> Names:
        self.scope.names = dict(start)
        self.block(body)
        return self.scope.names

    def _import(self, node: ast.Import) -> None:
        for alias in node.names:
            name = alias.name if alias.asname else alias.name.partition(".")[0]
            module = self._module(alias.name, node, ())
            if name != alias.name:
                module = self._module(name, node, ())
            self._bind_import(alias.asname or name, module, name)

    def _importfrom(self, node: ast.ImportFrom) -> None:
        path = node.module or ""
        module = self._module(path, node, [alias.name for alias in node.names], node.level)
        for alias in node.names:
            if alias.name == "*":
                self._import_all(module)
                continue
            value = None
            if isinstance(module, OwnModule):
                inner = f"{path}.{alias.name}".lstrip(".")
                known = alias.name in module.names
                value = (
                    module.names[alias.name] if known else self.script.module(inner, self.file, node.level)
                )
            elif module is not None and is_a(module.target, ModuleType):
                try:
                    value = modules.attribute(module, alias.name)
                except Absent as absent:
                    near = partial(nearest.attribute, module, alias.name, self.script.library)
                    self.lookups.misuse("name", str(absent), getattr(alias, "lineno", node.lineno), near)
            self._bind_import(alias.asname or alias.name, value, f"{path}.{alias.name}")

    def _module(
        self, name: str, node: ast.stmt, wanted: Sequence[str], level: int = 0
    ) -> Real | OwnModule | None:
        try:
            return self.script.module(name, self.file, level)
        except Absent as absent:
            near = partial(nearest.module, str(absent), wanted, self.script.library)
            self.lookups.misuse("module", name, node.lineno, near)
            return None

    def _bind_import(self, name: str, value: Known | None, origin: str) -> None:
        self.scope.bind(name, value)
        if value is None and modules.standard(origin):
            self.lookups.origins[name] = origin
        elif value is None and self.script.in_library(origin):
            self.lookups.unloaded[name] = origin

    def _import_all(self, module: Real | OwnModule | None) -> None:
        if isinstance(module, OwnModule):
            for name, value in module.names.items():
                self.scope.bind(name, value)
        elif module is not None:
            self.lookups.stars.append(module)
            for name in list(self.scope.names):
                if found := self.lookups.starred(name):
                    self.scope.bind(name, found)

    def _assign(self, node: ast.Assign) -> None:
        value = self.value(node.value)
        for target in node.targets:
            self.assign(target, value)

    def _annassign(self, node: ast.AnnAssign) -> None:
        promised = self.annotated(node.annotation)
        value = self.value(node.value) if node.value else None
        literal = isinstance(node.value, (ast.Constant, ast.List))
        self.assign(node.target, promised if value is None or literal else value)

    def _augassign(self, node: ast.AugAssign) -> None:
        self.value(node.value)
        self.assign(node.target, None)

    def _if(self, node: ast.If) -> None:
        self.value(node.test)
        start = self.scope.names
        with self.lookups.excusing(self.excuses(node.test)):
            ends = [(self._branch(start, body), body) for body in (node.body, node.orelse)]
        # What `break` and `continue` carry out of a branch is covered by the loop.
        going_on = [names for names, body in ends if not (body and isinstance(body[-1], _LEAVES))]
        self.scope.names = merged(going_on or [start])

    def _for(self, node: ast.For | ast.AsyncFor | ast.While) -> None:
        """A name that the body rebinds keeps its value only if a trial pass leaves it the same."""
        iterated = None if isinstance(node, ast.While) else self.value(node.iter)
        element = containers.element(iterated, isinstance(node, ast.AsyncFor))
        start, changed = dict(self.scope.names), assigned(node.body)
        jumps = any(isinstance(one, (ast.Break, ast.Continue)) for one in ast.walk(node))
        steady = {name for name in changed if _read_in_a_flat_loop(name, node.body)}
        if steady and not jumps:
            with self.lookups.unrecorded():
                waiting = len(self._later)
                after = self._one_round(node, {**start, **dict.fromkeys(changed - steady)}, element)
                while len(self._later) > waiting:
                    self._later.pop()
            changed -= {name for name in steady if name in start and after.get(name) == start[name]}
        start.update(dict.fromkeys(changed))
        self.scope.names = merged([start, self._one_round(node, start, element)])
        self.block(node.orelse)

    def _one_round(
        self, node: ast.For | ast.AsyncFor | ast.While, start: Names, element: Known | None
    ) -> Names:
        self.scope.names = dict(start)
        if isinstance(node, ast.While):
            self.value(node.test)
        else:
            self.assign(node.target, element)
        self.block(node.body)
        return self.scope.names

    _asyncfor = _while = _for

    def _with(self, node: ast.With | ast.AsyncWith) -> None:
        excused: frozenset[str] = frozenset()
        for item in node.items:
            manager = item.context_expr
            value = containers.entered(self.value(manager), isinstance(node, ast.AsyncWith))
            if item.optional_vars:
                self.assign(item.optional_vars, value)
            if isinstance(manager, ast.Call) and last_name(manager.func) in (
                "suppress",
                "raises",
                "assertRaises",
            ):
                excused |= excused_by(manager)
        with self.lookups.excusing(excused):
            self.block(node.body)

    _asyncwith = _with

    def _try(self, node: ast.Try) -> None:
        start, misses = dict(self.scope.names), self.lookups.misses
        recovering = [handler for handler in node.handlers if not gives_up(handler.body)]
        with self.lookups.excusing(frozenset().union(*(excused_by(one.type) for one in recovering))):
            self.block(node.body)
        failed = self.lookups.misses > misses
        imports = all(isinstance(one, (ast.Import, ast.ImportFrom)) for one in node.body)
        midway = start if imports else merged([start, self.scope.names])
        self.block(node.orelse)
        ends = [] if failed and imports and recovering else [self.scope.names]
        for handler in node.handlers:
            if handler.type:
                self.value(handler.type)
            # A fallback for another version is not reached when the first choice exists.
            fallback = not failed and bool(excused_by(handler.type)) and (imports or _names_a_lack(handler))
            with self.lookups.excusing(EVERY_KIND if fallback else frozenset()):
                caught = {handler.name: None} if handler.name else {}
                end = self._branch({**midway, **caught}, handler.body)
            ends += [end] if handler in recovering else []
        self.scope.names = merged(ends or [start])
        self.block(node.finalbody)

    _trystar = _try

    def _match(self, node: ast.Match) -> None:
        self.value(node.subject)
        start = {**self.scope.names, last_name(node.subject): None}
        ends = [start]
        for case in node.cases:
            captured = (
                getattr(one, "name", None) or getattr(one, "rest", None) for one in ast.walk(case.pattern)
            )
            self.scope.names = {**start, **dict.fromkeys(filter(None, captured))}
            for part in filter(None, (case.pattern, case.guard)):
                self.value(part)
            ends.append(self._branch(self.scope.names, case.body))
        self.scope.names = merged(ends)

    def _functiondef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        for default in filter(None, (*node.args.defaults, *node.args.kw_defaults)):
            self.value(default)
        declared = [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]
        names = {one.arg: self.annotated(one.annotation) for one in declared}
        names.update({one.arg: None for one in (node.args.vararg, node.args.kwarg) if one})
        if self.scope.inline and self.scope.owner and declared and _is_receiver(declared[0], node):
            names[declared[0].arg] = self.scope.owner
        result = self.annotated(node.returns)
        generator = any(isinstance(one, (ast.Yield, ast.YieldFrom)) for one in ast.walk(node))
        waits = isinstance(node, ast.AsyncFunctionDef) and not generator
        self.scope.bind(node.name, self._decorated(node, OwnFunction(Pending(result) if waits else result)))
        scope = Scope(self.scope, self.scope.owner, names={**dict.fromkeys(assigned(node.body)), **names})
        scope.ever.update(names)
        self._later.append(partial(self._body, node, scope, self.lookups.excused))

    _asyncfunctiondef = _functiondef

    def _body(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef, scope: Scope, excused: frozenset[str]
    ) -> None:
        with self.inside(scope), self.lookups.excusing(excused):
            self.block(node.body)

    def _decorated(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, value: Known | None
    ) -> Known | None:
        for decorator in reversed(node.decorator_list):
            made = self.value(decorator)
            name = last_name(decorator.func if isinstance(decorator, ast.Call) else decorator)
            if name not in ("dataclass", "staticmethod", "classmethod"):
                value = applied(made, [value])
        return value

    def _classdef(self, node: ast.ClassDef) -> None:
        bases = [self.value(base) for base in node.bases]
        for keyword in node.keywords:
            self.value(keyword.value)
        own = OwnClass(
            [None if len(options(base)) > 1 else base for base in bases] + [None] * len(node.keywords)
        )
        own.fields = dict.fromkeys(class_members(node))
        own.plain = not (
            node.decorator_list
            or any(isinstance(one, ast.AnnAssign) for one in node.body)
            or "__init__" in own.fields
        )
        with self.inside(Scope(self.scope, own, inline=True)):
            self.block(node.body)
            own.fields.update(
                {name: one for name, one in self.scope.names.items() if isinstance(one, OwnFunction)}
            )
        self.scope.bind(node.name, self._decorated(node, own))


def _is_receiver(first: ast.arg, method: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """Whether a method's first parameter is its object or class. One of another name may get other data."""
    decorators = set(map(last_name, method.decorator_list))
    is_usual = first.arg.lstrip("_") in ("self", "cls")
    return "staticmethod" not in decorators and (is_usual or "classmethod" in decorators)


def _read_in_a_flat_loop(name: str, body: Sequence[ast.stmt]) -> bool:
    """As in `frame = frame.filter(...)`. Trial passes over nested loops would take exponential time."""
    nodes = [node for statement in body for node in ast.walk(statement)]
    if any(isinstance(node, (ast.For, ast.AsyncFor, ast.While)) for node in nodes):
        return False
    return any(
        isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load) for node in nodes
    )


def _names_a_lack(handler: ast.ExceptHandler) -> bool:
    caught = {last_name(one) for one in ast.walk(handler.type)} if handler.type else set()
    return bool(caught & {"ImportError", "ModuleNotFoundError", "AttributeError", "TypeError"})
