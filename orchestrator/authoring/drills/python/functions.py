"""Draft a function from the steps that lead to a result, with their literal values as its parameters."""

import ast
import builtins
import copy
import keyword
import re
import textwrap
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from orchestrator.authoring.drills.drafts import DOCSTRING, FUNCTION, Candidate, Draft, Source
from orchestrator.authoring.drills.inputs import failure
from orchestrator.authoring.drills.proving import is_usable
from orchestrator.authoring.drills.python.statements import (
    DEFINITIONS,
    Example,
    Step,
    callee,
    constants,
    free_names,
    is_literal,
    module_text,
    uses_private_names,
)
from orchestrator.authoring.drills.recorder import CaseRecorder

_MOST_PARAMETERS, _MOST_RESULTS, _LONGEST_BODY, _LONGEST_SETUP, _LONGEST_CASE = 4, 3, 6, 30, 220
_URL = re.compile(r"""^(['"])https?://[^/?'"]+([^'"]*)['"]$""")
_NAMES = {str: "text", bytes: "data", int: "number", float: "number", dict: "mapping"}


@dataclass(frozen=True)
class _Function:
    example: Example
    setup: Sequence[ast.stmt]
    body: Sequence[ast.stmt]
    results: Sequence[ast.expr]
    served: bool = False
    """Whether its addresses are those of the checks' own server."""

    def draft(self) -> Draft | None:
        lifter = _Lifter(self.example, self.setup, [*self.body, *self.results])
        body = lifter.statements(self.body)
        results = [lifter.visit(copy.deepcopy(result)) for result in self.results]
        labels = [_label(result) for result in self.results]
        if len(results) > 1 and (not all(labels) or len(set(labels)) < len(labels)):
            returned: ast.expr | None = ast.Tuple(results, ast.Load())
        elif len(results) > 1:
            returned = ast.Dict([ast.Constant(label) for label in labels], results)
        else:
            returned = results[0] if results else None
        last = body[-1] if body else None
        if (
            isinstance(last, ast.Assign)
            and returned
            and ast.unparse(last.targets[0]) == ast.unparse(returned)
        ):
            body, returned = body[:-1], last.value
        code = "\n".join(ast.unparse(one) for one in [*body, *([ast.Return(returned)] if returned else [])])
        values = list(lifter.parameters.values())
        if self.served:
            values = [_URL.sub(r"SERVER + \1\2\1", value).removesuffix(" + ''") for value in values]
        is_async = bool(re.search(r"\b(await|async) ", code))
        case = f"{'await ' * is_async}{FUNCTION}({', '.join(values)})"
        if not code or not 0 < len(values) <= _MOST_PARAMETERS or len(case) > _LONGEST_CASE:
            return None
        head = (
            f'{"async " * is_async}def {FUNCTION}({", ".join(lifter.parameters)}):\n    """{DOCSTRING}"""\n'
        )
        whole = head + textwrap.indent(code, "    ")
        defined = {name for node in self.setup for name in _defined(node)}
        given = {name for node in self.setup for name in free_names(node)} - defined
        used = free_names(ast.parse(whole))
        imports, setup = self.example.imports((given | used) - defined), list(map(ast.unparse, self.setup))
        if imports is None:
            return None
        others = {name for name in used - defined if not self.example.is_library(name)}
        return Draft(
            module_text(imports, [*setup, whole]),
            module_text(
                self.example.imports(given | others) or [], [*setup, f"{head}    raise NotImplementedError"]
            ),
            (case,),
            constants([*body, *results]),
            tuple(labels) if all(labels) else (),
            tuple(sorted(used & defined)),
        )


def function_candidates(source: Source, example: Example, *, echoes: bool = False) -> Iterator[Candidate]:
    """With `echoes`, a result counts even if it only repeats an argument."""
    groups: dict[tuple[int, ...], tuple[list[Step], list[ast.expr]]] = {}
    for place, result in _results(example):
        steps, _ = example.slice(free_names(result), example.steps[:place])
        # Results that are read from the same objects belong together. A call with its own input stands alone.
        alone = any(
            isinstance(node, ast.Call) and any(map(is_literal, node.args)) for node in ast.walk(result)
        )
        key = (*map(id, steps), id(result) if alone or not steps else 0)
        groups.setdefault(key, (steps, []))[1].append(result)
    for steps, results in groups.values():
        statements = [step.statement for step in steps if step.statement]
        setup = _setup(steps)
        body = [statement for statement in statements if statement not in setup]
        size = sum(ast.unparse(statement).count("\n") + 1 for statement in body)
        setup_size = sum(ast.unparse(statement).count("\n") + 1 for statement in setup)
        results = [result for result in results if not uses_private_names([result])][:6]
        features = example.vocabulary.features([*body, *results[:_MOST_RESULTS]])
        if (
            features
            and results
            and size <= _LONGEST_BODY
            and setup_size <= _LONGEST_SETUP
            and not uses_private_names(body)
        ):
            function = _Function(example, setup, body, results)
            if replace(function, results=results[:1]).draft():
                yield Candidate(
                    source, features, 1 + size + setup_size // 4, partial(_settled, function, echoes)
                )


def _results(example: Example) -> Iterator[tuple[int, ast.expr]]:
    """Each with the number of steps before it."""
    for place, step in enumerate(example.steps):
        if step in example.own:
            is_block = isinstance(step.statement, ast.With | ast.AsyncWith)
            yield from ((place + is_block, result) for result in step.results)
    if (
        example.own
        and isinstance(last := example.own[-1].statement, ast.Assign)
        and not example.own[-1].fails
    ):
        yield len(example.steps), ast.parse(ast.unparse(last.targets[0]), mode="eval").body


def _setup(steps: Sequence[Step]) -> list[ast.stmt]:
    """Classes and functions, and what they need, are given in the starter."""
    chosen, wanted = [], set[str]()
    for step in reversed(steps):
        if step.statement and (isinstance(step.statement, DEFINITIONS) or step.defines & wanted):
            chosen.append(step.statement)
            wanted |= step.needs
    return chosen[::-1]


def _defined(node: ast.stmt) -> set[str]:
    if isinstance(node, DEFINITIONS):
        return {node.name}
    return {one.id for one in ast.walk(node) if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Store)}


def _settled(function: _Function, echoes: bool, recorder: CaseRecorder) -> Draft | None:
    """Keep the results that are worth stating, which only running them shows."""

    def tried(result: ast.expr, served: bool) -> tuple[str, str]:
        draft = replace(function, results=[result], served=served).draft()
        return (draft.cases[0], recorder.outcomes(draft.reference, draft.cases)[0]) if draft else ("", "")

    def names_a_class(outcome: str) -> bool:
        return not function.example.vocabulary.classes.isdisjoint(re.findall(r"(\w+)[( ]", outcome)) and bool(
            re.search(r"\w\(|<", outcome)
        )

    case, outcome = tried(function.results[0], False)
    served = bool(failure(outcome)) and "://" in case
    kept: dict[str, ast.expr] = {}
    for result in function.results:
        case, outcome = tried(result, served)
        if names_a_class(outcome):
            result = ast.Call(ast.Name("str", ast.Load()), [result], [])
            case, outcome = tried(result, served)
        repeats = outcome in case and not (echoes and outcome)
        if is_usable(outcome) and not failure(outcome) and not repeats and not names_a_class(outcome):
            kept.setdefault(outcome, result)
    # Beside other results, nothing would say what a bare True or False stands for.
    clear = [result for outcome, result in kept.items() if _label(result) or outcome not in ("True", "False")]
    results = (clear or list(kept.values())[:1])[:_MOST_RESULTS]
    return replace(function, results=results, served=served).draft() if results else None


def _label(result: ast.expr) -> str:
    """The attribute or key that a result is read from, in words."""
    match result:
        case ast.Call(ast.Name("str" | "list" | "dict"), [inner]):
            return _label(inner)
        case ast.Attribute(attr=name) | ast.Call(ast.Attribute(attr=name), [], []):
            return name.replace("_", " ").lower()
        case ast.Subscript(slice=ast.Constant(str(name))) if len(name) > 2:
            return name.replace("_", " ").lower()
    return ""


class _Lifter(ast.NodeTransformer):
    """Replaces literal arguments by parameters. Flags stay, since finding them is part of the task."""

    def __init__(self, example: Example, setup: Sequence[ast.stmt], nodes: Sequence[ast.AST]) -> None:
        self.parameters: dict[str, str] = {}
        self._example = example
        self._variables = {name for step in example.steps for name in step.defines}
        self._defined = {node.name: _fields(node) for node in setup if isinstance(node, DEFINITIONS)}
        self._taken = {one.id for node in nodes for one in ast.walk(node) if isinstance(one, ast.Name)}
        self._taken |= set(example.vocabulary.modules)

    def statements(self, body: Sequence[ast.stmt]) -> list[ast.stmt]:
        kept = []
        for node in body:
            match node:
                case ast.Assign([ast.Name(name)], value) if (
                    _is_input(value, self._variables) and name not in self.parameters
                ):
                    self.parameters[name] = ast.unparse(value)
                case _:
                    kept.append(self.visit(copy.deepcopy(node)))
        return kept

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        node.func = self.visit(node.func)
        vocabulary, owner = self._example.vocabulary, ast.unparse(node.func).rpartition(".")[0]
        is_method = owner and not (
            re.fullmatch(r"[\w.]+", owner) and self._example.is_library(owner.split(".")[0])
        )
        names = (vocabulary.method_parameters if is_method else vocabulary.parameters).get(callee(node), [])
        names = self._defined.get(ast.unparse(node.func), names)
        node.args = [
            self._lifted(one, "".join(names[place : place + 1])) for place, one in enumerate(node.args)
        ]
        for one in node.keywords:
            one.value = self._lifted(one.value, one.arg or "")
        return node

    def _lifted(self, node: ast.expr, name: str) -> ast.expr:
        if not _is_input(node, self._variables):
            return self.visit(node)  # type: ignore[no-any-return]
        text = ast.unparse(node)
        same = [known for known, value in self.parameters.items() if value == text and len(text) > 2]
        if _URL.match(text):
            name = name if name in ("base_url", "proxy") else "url"
        elif name in ("", "args", "kwargs") or keyword.iskeyword(name) or hasattr(builtins, name):
            name = (
                _NAMES.get(type(ast.literal_eval(node)), "items")
                if is_literal(node)
                else "items"
                if isinstance(node, ast.Call)
                else "function"
            )
        names = (name + str(number) * (number > 1) for number in range(1, 100))
        name = (
            same[0] if same else next(one for one in names if one not in self._taken | set(self.parameters))
        )
        self.parameters[name] = text
        return ast.Name(name, ast.Load())


def _fields(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> list[str]:
    """The likely names of what a function or a class of the set-up is called with."""
    if not isinstance(node, ast.ClassDef):
        return [one.arg for one in node.args.args]
    assigned = (one for one in node.body if isinstance(one, ast.Assign | ast.AnnAssign))
    return [name.lstrip("_") for one in assigned for name in sorted(_defined(one))]


def _is_input(node: ast.expr, variables: Collection[str]) -> bool:
    if isinstance(node, ast.Lambda | ast.Name):  # a function, which no example could otherwise show
        return all(hasattr(builtins, name) and name not in variables for name in free_names(node))
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "range":
        return all(map(is_literal, node.args))
    return is_literal(node) and not re.fullmatch(
        r"True|False|None|\.\.\.|\[\]|\{\}|b?''|\(\)", ast.unparse(node)
    )
