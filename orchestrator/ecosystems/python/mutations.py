"""Put small faults into Python code, one at a time."""

import ast
import builtins
import copy
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from contexts.corpus.examples.names import parse_python
from orchestrator.ecosystems.ecosystem import DROPPED_ARGUMENT, Mutation


def mutations(code: str) -> Iterator[Mutation]:
    tree = parse_python(code)
    if tree is None:
        return
    nodes = list(ast.walk(tree))
    numbers = {id(node): number for number, node in enumerate(nodes)}

    def rewritten(edits: Sequence[tuple[ast.AST, ast.AST | None]]) -> str:
        clone = copy.deepcopy(tree)
        cloned = list(ast.walk(clone))
        return (
            ast.unparse(_Replace({id(cloned[numbers[id(old)]]): new for old, new in edits}).visit(clone))
            + "\n"
        )

    labels = {id(key) for node in nodes if isinstance(node, ast.Dict) for key in node.keys}
    labels |= {id(node.value) for node in nodes if isinstance(node, ast.Expr)}  # docstrings
    callees = [node.func for node in nodes if isinstance(node, ast.Call) and not _is_builtin(node.func)]
    for node in nodes:
        for kind, edits in _edits(node, callees, labels):
            subject = edits[0][0]
            yield Mutation(
                getattr(subject, "lineno", 0), kind, ast.unparse(subject), partial(rewritten, edits)
            )


def _edits(
    node: ast.AST, callees: Sequence[ast.expr], labels: Collection[int]
) -> Iterator[tuple[str, list[tuple[ast.AST, ast.AST | None]]]]:
    if isinstance(node, ast.Call) and not _is_builtin(node.func):
        for argument in (*node.keywords, *node.args[-1:]):
            yield DROPPED_ARGUMENT, [(argument, None)]
        if len(node.args) > 1 and ast.dump(node.args[0]) != ast.dump(node.args[1]):
            yield "moved the argument", [(node.args[0], node.args[1]), (node.args[1], node.args[0])]
        inner = node.args[0] if node.args else getattr(node.func, "value", None)
        if inner and not isinstance(inner, ast.Starred):
            yield "skipped the call", [(node, inner)]
        if other := next((one for one in callees if ast.dump(one) != ast.dump(node.func)), None):
            yield "swapped the call", [(node.func, other)]
    elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        for decorator in node.decorator_list:
            yield "dropped the decorator", [(decorator, None)]
    elif isinstance(node, ast.Raise) or (
        isinstance(node, ast.Expr) and not isinstance(node.value, ast.Constant)
    ):
        yield "dropped the statement", [(node, ast.Pass())]
    elif isinstance(node, ast.If | ast.IfExp) and "__name__" not in ast.unparse(node.test):
        yield "negated the condition", [(node.test, ast.UnaryOp(ast.Not(), node.test))]
    elif isinstance(node, ast.Constant) and id(node) not in labels and node.value != "__main__":
        if isinstance(node.value, bool):
            yield "changed the value", [(node, ast.Constant(not node.value))]
        elif isinstance(node.value, int | float):
            yield "changed the value", [(node, ast.Constant(node.value * 2 + 7))]
        elif isinstance(node.value, str):
            yield "changed the value", [(node, ast.Constant(node.value[::-1] + "x"))]


def _is_builtin(callee: ast.expr) -> bool:
    return isinstance(callee, ast.Name) and hasattr(builtins, callee.id)


class _Replace(ast.NodeTransformer):
    def __init__(self, replacements: dict[int, ast.AST | None]) -> None:
        self._replacements = replacements

    def visit(self, node: ast.AST) -> ast.AST:
        return self._replacements[id(node)] if id(node) in self._replacements else self.generic_visit(node)  # type: ignore[return-value]
