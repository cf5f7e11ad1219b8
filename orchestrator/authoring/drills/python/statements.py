"""Read an example as steps: what each defines, needs and shows, and which of them a result depends on."""

import ast
import builtins
import copy
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from contexts.corpus.examples.earlier import Names, defining
from contexts.corpus.examples.names import likely_imports, parse_python
from orchestrator.authoring.drills.drafts import Source
from orchestrator.diagnosis.mentions import last_name
from orchestrator.ecosystems.api import Symbol, importable

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True, eq=False)
class Step:
    statement: ast.stmt | None
    """Without its assertions. None if it only shows results."""
    results: tuple[ast.expr, ...]
    """What it prints, asserts or evaluates."""
    defines: frozenset[str]
    changes: frozenset[str]
    needs: frozenset[str]
    fails: bool = False
    """Whether the source expects it to raise."""


class Vocabulary:
    """The library's names, and the import that most likely defines each name that an example leaves out."""

    def __init__(self, api: Sequence[Symbol], modules: Sequence[str], sources: Sequence[Source]) -> None:
        self.modules = modules
        self.names = {last_name(name) for symbol in api for name in (symbol.name, *symbol.aliases)}
        self.classes = {last_name(symbol.name) for symbol in api if symbol.kind == "class"}
        self.parameters = parameter_names([symbol for symbol in api if symbol.kind != "method"])
        methods: dict[str, list[list[str]]] = defaultdict(list)
        for symbol in (symbol for symbol in api if symbol.kind == "method"):
            methods[last_name(symbol.name)] += parameter_names([symbol]).values()
        self.method_parameters = {
            name: [column[0] if len(set(column)) == 1 else "" for column in zip(*lists, strict=False)]
            for name, lists in methods.items()
        }
        """Where methods of one name differ in a parameter's name, that is empty."""
        likely = likely_imports([source.code for source in sources], importable(api), modules)
        self.imports = {name: first.statement(name) for name, (first, *_) in likely.items()}

    def features(self, nodes: Iterable[ast.AST]) -> frozenset[str]:
        found = set()
        for node in (inner for outer in nodes for inner in ast.walk(outer)):
            name = getattr(node, "attr", None) or getattr(node, "id", None)
            if (
                name in self.names
                and name not in self.modules
                and not isinstance(getattr(node, "ctx", None), ast.Store)
            ):
                found.add(name)
            if isinstance(node, ast.Call) and callee(node) in self.names:
                found |= {f"{keyword.arg}=" for keyword in node.keywords if keyword.arg}
        return frozenset(found)


def parameter_names(api: Sequence[Symbol]) -> dict[str, list[str]]:
    """By the last name of a function or class. One at the top of the library wins over a method."""
    ordered = sorted(api, key=lambda symbol: -len(re.findall(r"[./]", symbol.name)))
    return {
        last_name(one.name): re.findall(r"(?:^\(|, )[*.]*([A-Za-z]\w*)", one.signature) for one in ordered
    }


class Example:
    """A source's steps, after those of the code before it."""

    def __init__(self, source: Source, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        blocks = [_read(code) for code in (*source.earlier, source.code)]
        self.own = blocks[-1][0]
        self.steps = [step for steps, _ in blocks for step in steps]
        self._imports = {name: line for _, imports in blocks for name, line in imports.items()}

    def import_of(self, name: str) -> str | None:
        return self._imports.get(name) or (
            None if hasattr(builtins, name) else self.vocabulary.imports.get(name)
        )

    def is_library(self, name: str) -> bool:
        return re.split(r"[ .]", self.import_of(name) or "- -")[1] in self.vocabulary.modules

    def slice(self, names: Iterable[str], before: Sequence[Step]) -> tuple[list[Step], set[str]]:
        """The steps that these names depend on, and the names that none of the steps defines."""

        def names_of(step: Step) -> Names:
            is_near = step in self.own or isinstance(step.statement, DEFINITIONS)
            changes = {name for name in step.changes if is_near and not self.import_of(name)}
            return Names(step.defines, step.needs, changes)

        return defining(names, [step for step in before if step.statement and not step.fails], names_of)

    def imports(self, names: Collection[str]) -> list[str] | None:
        """None if a name is undefined, or comes from something private or from the project's tests."""
        lines = {
            self.import_of(name) for name in names if not hasattr(builtins, name) or name in self._imports
        }
        if any(not line or re.search(r"[ .]_|from \.|\b(py)?tests?\b|\bmock\b", line) for line in lines):
            return None
        return sorted(filter(None, lines), key=lambda line: (line.startswith("from"), line))


@lru_cache(maxsize=4096)
def _read(code: str) -> tuple[list[Step], dict[str, str]]:
    steps, imports, lines = list[Step](), {}, [*code.split("\n"), ""]
    for node in (parse_python(code) or ast.Module([], [])).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                single = copy.copy(node)
                single.names = [alias]
                imports[alias.asname or alias.name.partition(".")[0]] = ast.unparse(single)
        else:
            end = node.end_lineno or node.lineno
            steps += _steps(node, has_output="  #" in lines[end - 1] or lines[end].startswith("#"))
    return steps, imports


def _steps(node: ast.stmt, *, has_output: bool) -> Iterator[Step]:
    match node:
        case ast.Expr(ast.Constant()):
            pass
        case ast.With([item], [*_, last]) if "raises" in ast.unparse(item).lower():
            yield _step(last, (), fails=True)
        case ast.Try([*before, last]):
            yield from (step for one in before for step in _steps(one, has_output=False))
            yield _step(last, (), fails=True)
        case ast.With() | ast.AsyncWith():
            inner = [step for one in node.body for step in _steps(one, has_output=False)]
            block = copy.copy(node)
            block.body = [step.statement for step in inner if step.statement and not step.fails]
            if block.body:
                yield _step(
                    block, [result for step in inner if not step.statement for result in step.results]
                )
        case _ if (results := _results(node)) is not None:
            yield _step(None, results)
        case ast.Expr(value):
            yield _step(None if has_output else node, [value])
        case _:
            yield _step(node, ())


def _results(node: ast.stmt) -> list[ast.expr] | None:
    """What an assertion or a `print` is about. None for any other statement."""
    match node:
        case ast.Assert(ast.Compare(left, [ast.Eq() | ast.Is()], [right])):
            sides = [left, right]
        case ast.Expr(ast.Call(ast.Attribute(attr=name), arguments)) if name.startswith("assert"):
            sides = arguments[:2] if name.endswith("Equal") else []
        case ast.Assert():
            sides = []
        case ast.Expr(ast.Call(ast.Name("print" | "pprint"), arguments)):
            return [one for one in arguments if not is_literal(one) and not isinstance(one, ast.Starred)]
        case _:
            return None
    computed = [side for side in sides if not is_literal(side) and "expect" not in ast.unparse(side)]
    return sorted(computed, key=lambda side: isinstance(side, ast.Name | ast.List | ast.Dict | ast.Tuple))[:1]


def _step(statement: ast.stmt | None, results: Sequence[ast.expr], *, fails: bool = False) -> Step:
    if statement is None:
        return Step(None, tuple(results), frozenset(), frozenset(), frozenset())
    if isinstance(statement, DEFINITIONS):
        defines, changed = {statement.name}, list(statement.decorator_list)
    else:
        inner = list(ast.walk(statement))
        defines = {
            node.id for node in inner if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        }
        changed = [node.value for node in inner if isinstance(node, ast.Expr)]
        changed += [
            node
            for node in inner
            if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load)
        ]
    changes = frozenset(filter(None, map(_root, changed)))
    return Step(
        statement, tuple(results), frozenset(defines), changes, frozenset(free_names(statement)), fails
    )


def _root(node: ast.AST) -> str | None:
    """`a` for `a.b(c)`, and None for `a(c)`."""
    found = re.match(r"(?:await )?(\w+)[.\[]", ast.unparse(node))
    return found[1] if found else None


def free_names(node: ast.AST) -> set[str]:
    """The names that it reads and does not define first."""
    if isinstance(node, ast.Assign):
        return free_names(node.value).union(*map(free_names, node.targets))
    if isinstance(node, ast.AugAssign):
        return {one.id for one in ast.walk(node) if isinstance(one, ast.Name)}
    read, bound = set[str](), set[str]()
    for inner in ast.walk(node):
        if isinstance(inner, ast.Name):
            (read if isinstance(inner.ctx, ast.Load) else bound).add(inner.id)
        elif isinstance(inner, ast.arg):
            bound.add(inner.arg)
        elif isinstance(inner, (*DEFINITIONS, ast.ExceptHandler)) and inner.name:
            bound.add(inner.name)
    return read - bound


def is_literal(node: ast.AST) -> bool:
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError, SyntaxError):
        return False
    return True


def callee(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def constants(nodes: Iterable[ast.AST]) -> tuple[str, ...]:
    inner = [one for node in nodes for one in ast.walk(node)]
    # A key that no example shows is the name of one of the library's options.
    left_out = {id(key) for one in inner if isinstance(one, ast.Dict) for key in one.keys}
    left_out |= {id(one.value) for one in inner if isinstance(one, ast.Expr)}  # docstrings
    values = (one.value for one in inner if isinstance(one, ast.Constant) and id(one) not in left_out)
    return tuple(dict.fromkeys(repr(value) for value in values if type(value) in (str, bytes, int, float)))


def uses_private_names(nodes: Iterable[ast.AST]) -> bool:
    names = (
        one.attr
        for node in nodes
        for one in ast.walk(node)
        if isinstance(one, ast.Attribute) and _root(one) != "self"
    )
    return any(name.startswith("_") for name in names)


def module_text(imports: Sequence[str], parts: Sequence[str]) -> str:
    """With imports from one module joined, and the usual blank lines."""
    joined: dict[str, list[str]] = {}
    for line in imports:
        start, _, name = line.partition(" import ")
        joined.setdefault(start, []).append(name)
    text = "\n".join(
        f"{start} import {', '.join(names)}" if names[0] else start for start, names in joined.items()
    )
    for before, part in zip(["\n", *parts], parts, strict=False):
        text += "\n" * (3 if "\n" in part else 2 if before == "\n" else 3 if "\n" in before else 1) + part
    return text.lstrip("\n") + "\n"
