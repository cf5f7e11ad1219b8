"""Find the expressions of a script that must be executed for a required symbol to count as used."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator

Span = tuple[int, int, int, int]
"""First line and column, last line and column."""

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
# Evaluating one of these evaluates all its parts.
_UNCONDITIONAL = (
    ast.Attribute,
    ast.Subscript,
    ast.Tuple,
    ast.List,
    ast.Set,
    ast.Dict,
    ast.Starred,
    ast.keyword,
)
_PASSING_ON = (*_UNCONDITIONAL, ast.BoolOp, ast.IfExp, ast.FormattedValue, ast.JoinedStr)
_ONLY_LOOKING = {"bool", "callable", "dir", "hasattr", "help", "id", "print", "repr", "str", "type"}


def span(node: ast.AST) -> Span:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset  # type: ignore[attr-defined]


class Places:
    def __init__(self, tree: ast.Module, words_elsewhere: Collection[str]) -> None:
        """`words_elsewhere` are those of the other files and the checks, which may read its variables."""
        self._parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
        self._elsewhere = words_elsewhere
        self.nodes = {span(node): node for node in self._parents if isinstance(node, ast.expr)}

    def using(
        self, node: ast.AST, to_call: bool, member: bool, followed: tuple[str, ...] = ()
    ) -> Iterator[list[ast.AST]]:
        """Lists of nodes. The symbol at `node` was used if all nodes of any one list were executed.

        `to_call`: it is a function, class or module, so printing or testing it is only a mention.
        `member`: it is a property or field, so reading it is a use.
        """
        if (instead := self._instead(node)) is not None:
            yield from ([one] for one in instead)
            return
        here, value = self._evaluated_with(node), node
        while isinstance(parent := self._parents[value], _PASSING_ON) and not _is_test(value, parent):
            to_call &= not isinstance(parent, ast.Attribute) or parent.attr.startswith("__")
            value = parent
        if member:
            yield [here]
        elif names := self._variables(value, parent):
            if any(name in self._elsewhere for name in names):
                yield [here]
            for read in (read for name in names if name not in followed for read in self._reads(name)):
                yield from ([here, *rest] for rest in self.using(read, to_call, False, (*followed, *names)))
        elif not isinstance(parent, ast.Expr) and not (to_call and _only_looks(value, parent)):
            yield [here]

    def handing_over(self, node: ast.AST) -> Iterator[ast.AST]:
        """The calls that get a function around `node` as an argument."""
        for outer in self._ancestors(node):
            mentions = self._reads(outer.name) if isinstance(outer, _FUNCTIONS) else []
            for one in [outer] if isinstance(outer, ast.Lambda) else mentions:
                call = self._evaluated_with(one)
                if isinstance(call, ast.Call) and getattr(self._parents[one], "func", None) is not one:
                    yield call

    def _instead(self, node: ast.AST) -> list[ast.AST] | None:
        """An annotation or an `except` clause may serve its purpose and never be evaluated."""
        for inner in (node, *self._ancestors(node)):
            parent = self._parents.get(inner)
            if isinstance(parent, ast.ExceptHandler) and inner is parent.type:
                return self._parents[parent].body[:1]  # type: ignore[attr-defined, no-any-return]
            if isinstance(parent, ast.AnnAssign) and inner is parent.annotation:
                owner = self._parents[parent]
                return [owner] if isinstance(owner, ast.ClassDef) else [parent] * bool(parent.value)
            if inner is getattr(parent, "annotation", None) or inner is getattr(parent, "returns", None):
                function = next(one for one in self._ancestors(inner) if isinstance(one, _FUNCTIONS))
                return [*function.body, *function.decorator_list, *self._reads(function.name)]
        return None

    def _variables(self, value: ast.AST, parent: ast.AST) -> list[str]:
        """The variables that the value is stored in. A class's attribute may be read by its base class."""
        if not isinstance(parent, (ast.Assign, ast.AnnAssign)) or value is not parent.value:
            return []
        targets = parent.targets if isinstance(parent, ast.Assign) else [parent.target]
        names = [target.id for target in targets if isinstance(target, ast.Name)]
        plain = len(names) == len(targets) and not isinstance(self._parents[parent], ast.ClassDef)
        return names if plain else []

    def _reads(self, name: str) -> list[ast.AST]:
        return [
            node
            for node in self._parents
            if isinstance(node, (ast.Name, ast.Attribute))
            and isinstance(node.ctx, ast.Load)
            and name == (node.id if isinstance(node, ast.Name) else node.attr)
        ]

    def _evaluated_with(self, node: ast.AST) -> ast.AST:
        """A lone name may have no instruction of its own, so the expression around it is watched."""
        while isinstance(parent := self._parents[node], (ast.Call, *_UNCONDITIONAL)):
            node = parent
        return node

    def _ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self._parents:
            node = self._parents[node]
            yield node


def _is_test(value: ast.AST, parent: ast.AST) -> bool:
    return value is getattr(parent, "test", None)


def _only_looks(value: ast.AST, parent: ast.AST) -> bool:
    if isinstance(parent, ast.Call):
        return value is not parent.func and getattr(parent.func, "id", None) in _ONLY_LOOKING
    if isinstance(parent, ast.Compare):
        return any(isinstance(one, ast.Constant) and one.value is None for one in parent.comparators)
    return _is_test(value, parent) or (isinstance(parent, ast.UnaryOp) and isinstance(parent.op, ast.Not))
