"""Make mutants of a solution: copies with one small fault each, which good checks reject."""

import ast
import builtins
import copy
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest

from contexts.corpus.javascript import bare_code
from contexts.corpus.names import parse_python
from orchestrator.ecosystems.changes import changed_lines
from prompts.suite import Files

MUTANTS = 8
"""How many a task gets, unless the user says otherwise."""
DROPPED_ARGUMENT = "dropped the argument"
TYPESCRIPT = (".ts", ".mts", ".js", ".mjs")

_NOT_CALLS = {"if", "for", "while", "switch", "catch", "function", "return", "async", "import", "await", "of"}
_OPPOSITE = {"true": "false", "false": "true", "===": "!==", "!==": "===", "&&": "||"}


@dataclass(frozen=True)
class Mutant:
    file: str
    line: int
    kind: str
    subject: str
    source: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.kind} `{' '.join(self.subject.split())[:60]}`"


_Change = tuple[int, str, str, Callable[[], str]]
"""The line, the kind, the code that is changed, and a function that gives the changed file."""


def mutants(starter: Files, reference: Files, most: int = MUTANTS) -> list[Mutant]:
    """Only lines that the reference changes are mutated. The kinds take turns, in a fixed order."""
    kinds: dict[str, list[tuple[str, _Change]]] = defaultdict(list)
    for file, content in sorted(reference.items()):
        text, lines = content.decode("utf-8-sig", "replace"), changed_lines(starter.get(file, b""), content)
        changes = (
            _python(text) if file.endswith(".py") else _typescript(text) if file.endswith(TYPESCRIPT) else ()
        )
        for change in changes:
            if change[0] in lines:
                kinds[change[1]].append((file, change))
    found: dict[str, Mutant] = {}
    for turn in zip_longest(*(_spread(kinds[kind]) for kind in sorted(kinds, reverse=True))):
        for file, (line, kind, subject, apply) in filter(None, turn):
            if len(found) < most:
                found.setdefault(source := apply(), Mutant(file, line, kind, subject, source))
    return list(found.values())


def _spread(changes: Sequence[tuple[str, _Change]]) -> list[tuple[str, _Change]]:
    """In an order whose every beginning covers the whole file."""
    return [changes[index] for index in sorted(range(len(changes)), key=lambda index: f"{index:016b}"[::-1])]


def _python(text: str) -> Iterator[_Change]:
    tree = parse_python(text)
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
            yield getattr(subject, "lineno", 0), kind, ast.unparse(subject), partial(rewritten, edits)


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


def _typescript(text: str) -> Iterator[_Change]:
    bare = bare_code(text)

    def change(kind: str, start: int, end: int, new: str) -> _Change:
        subject = text[start:end].strip(", \n")
        return text.count("\n", 0, start) + 1, kind, subject, lambda: text[:start] + new + text[end:]

    calls = [
        (found, ends)
        for found in re.finditer(r"(?<![\w$])(function\s+|new\s+)?([A-Za-z_$][\w$]*)\(", bare)
        if not found[1] and found[2] not in _NOT_CALLS
        if (ends := _argument_ends(bare, found.end())) and not re.match(r"\s*\{", bare[ends[-1] + 1 :])
    ]
    for found, ends in calls:
        starts = [found.end(), *(end + 1 for end in ends[:-1])]
        spans = [(start, end) for start, end in zip(starts, ends, strict=True) if text[start:end].strip()]
        arguments = [text[start:end].strip() for start, end in spans]
        if spans:
            yield change(DROPPED_ARGUMENT, spans[-1][0] - (len(spans) > 1), ends[-1], "")
        if len(spans) > 1 and arguments[0] != arguments[1]:
            yield change("moved the argument", spans[0][0], spans[1][1], f"{arguments[1]}, {arguments[0]}")
        if bare[found.start() - 1] == ".":
            yield change("skipped the call", found.start() - 1, ends[-1] + 1, "")
        elif spans:
            yield change("skipped the call", found.start(), ends[-1] + 1, f"({arguments[0]})")
        if other := next((one[2] for one, _ in calls if one[2] != found[2]), None):
            yield change("swapped the call", *found.span(2), other)
    for found in re.finditer(r"\b(?:true|false)\b|[=!]==|&&|(?<![\w$.])\d+(?![\w.])", bare):
        yield change(
            "changed the value", *found.span(), _OPPOSITE.get(found[0]) or str(int(found[0]) * 2 + 7)
        )


def _argument_ends(bare: str, start: int) -> list[int]:
    """The positions of a call's own commas and of its closing bracket. Empty if it is never closed."""
    depth, ends = 0, list[int]()
    for found in re.compile(r"[][(){},]").finditer(bare, start):
        depth += (found[0] in "([{") - (found[0] in ")]}")
        if depth < 0:
            return [*ends, found.start()]
        if depth == 0 and found[0] == ",":
            ends.append(found.start())
    return []
