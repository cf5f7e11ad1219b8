"""Take every use of one feature out of Python code, in the ways that may leave the code running."""

import ast
from collections.abc import Iterator
from typing import Any

from contexts.corpus.examples.names import parse_python


def without_feature(text: str, name: str, keyword: str) -> Iterator[str]:
    """Yield versions of the file without `name`, or with a `keyword`, without that argument of it."""
    if (tree := parse_python(text)) is None:
        return
    aliases = (node for node in ast.walk(tree) if isinstance(node, ast.alias) and node.name == name)
    names, original = {name, *(alias.asname for alias in aliases if alias.asname)}, ast.unparse(tree)
    ways = [_Keyword(names, keyword)] if keyword else [_Argument(names), _Receiver(names), _Whole(names)]
    for way in ways:
        if (changed := ast.unparse(way.visit(ast.parse(original)))) != original:
            yield changed + "\n"


class _Removal(ast.NodeTransformer):
    def __init__(self, names: set[str], keyword: str = "") -> None:
        self.names, self.keyword = names, keyword

    def is_use(self, node: ast.AST) -> bool:
        match node:
            case ast.Call(func=inner) | ast.Await(value=inner) | ast.keyword(value=inner):
                return self.is_use(inner)
            case ast.Name(id=name) | ast.Attribute(attr=name):
                return name in self.names
        return False


class _Keyword(_Removal):
    """`f(a, key=b)` becomes `f(a)`."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if self.is_use(node):
            node.keywords = [one for one in node.keywords if one.arg != self.keyword]
        return self.generic_visit(node)


class _Argument(_Removal):
    """`f(a)` becomes `a`."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        return node.args[0] if self.is_use(node) and node.args else node


class _Receiver(_Removal):
    """`a.f(b)` becomes `a`."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        return node.func.value if isinstance(node.func, ast.Attribute) and self.is_use(node) else node


class _Whole(_Removal):
    """The statement, decorator, `with` item, argument or list entry is dropped."""

    def generic_visit(self, node: Any) -> Any:
        if isinstance(node, ast.Expr | ast.Assign) and self.is_use(node.value):
            return ast.Pass()
        for field in ("decorator_list", "bases", "args", "keywords", "elts"):
            if isinstance(parts := getattr(node, field, None), list):
                setattr(node, field, [part for part in parts if not self.is_use(part)])
        super().generic_visit(node)
        if isinstance(node, ast.With | ast.AsyncWith):
            node.items = [item for item in node.items if not self.is_use(item.context_expr)]
            return node if node.items else node.body
        return node
