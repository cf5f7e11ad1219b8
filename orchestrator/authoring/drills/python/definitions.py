"""Draft tasks from classes and programs: the starter is the example with the library's part taken out."""

import ast
import copy
import re
import shlex
from collections.abc import Collection, Iterator, Sequence

from orchestrator.authoring.drills.drafts import Candidate, Draft, Source
from orchestrator.authoring.drills.python.statements import (
    DEFINITIONS,
    Example,
    Step,
    constants,
    free_names,
    module_text,
    uses_private_names,
)

_LONGEST, _MOST_CASES, _LONGEST_CASE = 45, 10, 4
_RUN = "$ python solution.py"


def definition_candidates(source: Source, example: Example) -> Iterator[Candidate]:
    """One for each class or decorated function that the source goes on to use."""
    steps = example.steps + example.later
    groups: dict[Step, tuple[set[Step], list[str]]] = {}
    for place, step in enumerate(steps):
        if step not in example.own and step not in example.later:
            continue
        for last in _shown(step):
            needed, unknown = example.slice(free_names(last), steps[:place])
            module, _ = example.slice(
                {n for one in needed if isinstance(one.statement, DEFINITIONS) for n in one.defines}, needed
            )
            lines = [*(one.statement for one in needed if one.statement and one not in module), last]
            named = unknown & {name for line in lines for name in free_names(line)}
            imports = example.imports(named)
            case = [*(imports or []), *map(ast.unparse, lines)]
            if case[1:] and case[-2].startswith(f"{case[-1]} = "):
                case[-2:] = [case[-2].partition(" = ")[2]]
            own = [one for one in module if one in example.own and any(map(example.is_library, one.needs))]
            if imports is None or any(map(example.is_library, named)) or uses_private_names(lines):
                continue
            if own and len(case) <= _LONGEST_CASE and "\n" not in "".join(case) and len("".join(case)) < 300:
                members, cases = groups.setdefault(own[-1], (set(), []))
                defined = {name: one for one in members for name in one.defines}
                if all(defined.get(name, one) is one for one in module for name in one.defines):
                    members.update(module)
                    cases.append("\n".join(case))
    for members, cases in groups.values():
        yield from _candidate(source, example, [step for step in steps if step in members], cases)


def _shown(step: Step) -> Sequence[ast.AST]:
    if step.statement and (step.fails or (isinstance(step.statement, ast.Assign) and step.changes)):
        return [getattr(step.statement, "value", step.statement) if not step.changes else step.statement]
    return () if isinstance(step.statement, ast.With | ast.AsyncWith) else step.results


def program_candidates(source: Source, example: Example) -> Iterator[Candidate]:
    """One for a whole program. It is run as its docs or tests run it, or else with guessed arguments."""
    last = example.own[-1].statement if example.own else None
    if isinstance(last, ast.If) and "__main__" in ast.unparse(last.test):
        steps = [step for step in example.own if step.statement]
        commands = [line for line in source.commands or _guessed(steps) if "--help" not in line.split()]
        # A help page's layout is the library's, so only the texts that the program gives it are checked.
        pages = [line for line in source.commands if line.endswith(" --help")] or [f"{_RUN} --help"]
        calls = [node for step in steps if step.statement for node in ast.walk(step.statement)]
        texts = [ast.literal_eval(one) for one in constants(n for n in calls if isinstance(n, ast.keyword))]
        helps = [
            f"{page} | grep -o {shlex.quote(text)}"
            for text in texts
            if isinstance(text, str) and " " in text and text.isprintable()
            for page in pages[:2]
        ]
        yield from _candidate(
            source, example, steps, [*commands[: max(2, 5 - len(helps))], *helps, *commands, _RUN]
        )


def _guessed(steps: Sequence[Step]) -> Iterator[str]:
    functions = [step.statement for step in steps if isinstance(step.statement, ast.FunctionDef)]
    for function in functions[:3]:
        start = f"{_RUN} {function.name.replace('_', '-')}" if len(functions) > 1 else _RUN
        values = {
            one.arg: "3" if re.search(r"\b(int|float)\b", ast.unparse(one)) else "Ada"
            for one in function.args.args
        }
        options = [f"--{name.replace('_', '-')} {value}" for name, value in values.items()]
        for positional in range(len(values) + 1):
            yield " ".join([start, *list(values.values())[:positional], *options[positional:]])


def _candidate(
    source: Source, example: Example, steps: Sequence[Step], cases: Sequence[str]
) -> Iterator[Candidate]:
    nodes = [step.statement for step in steps if step.statement]
    outside = {name for step in steps for name in step.needs} - {
        name for step in steps for name in step.defines
    }
    library = set(filter(example.is_library, outside))
    imports = example.imports(outside - {"__name__"})
    if imports is None or not library or not cases:
        return
    reference = module_text(imports, list(map(ast.unparse, nodes)))
    eraser = _Eraser(library)
    rest = [ast.unparse(node) for node in eraser.block(copy.deepcopy(nodes))]
    starter = module_text(example.imports(outside - library - {"__name__"}) or [], rest)
    if reference.count("\n") <= _LONGEST:
        is_program = cases[0].startswith("$ ")
        distinct = tuple(dict.fromkeys(cases))[:_MOST_CASES]
        draft = Draft(
            "program" if is_program else "definitions", reference, starter, distinct, constants(nodes)
        )
        yield Candidate(
            source, example.vocabulary.features(nodes), reference.count("\n") // 4, lambda _: draft
        )


class _Eraser:
    """Takes out what uses the library. `...` is left for a value or a statement, and nothing for the rest."""

    def __init__(self, library: Collection[str], *, in_function: bool = False) -> None:
        # Outside a function, a variable such as `app` becomes part of the library. Inside, it holds data.
        self._library, self._in_function = set(library), in_function

    def block(self, nodes: Sequence[ast.stmt]) -> list[ast.stmt]:
        kept: list[ast.stmt] = []
        for node in map(self._statement, nodes):
            if not (kept and ast.unparse(node) == ast.unparse(kept[-1]) == "..."):
                kept.append(node)
        return kept

    def _uses(self, node: ast.AST | None) -> bool:
        return node is not None and not self._library.isdisjoint(free_names(node))

    def _statement(self, node: ast.stmt) -> ast.stmt:
        gap = ast.Constant(...)
        if isinstance(node, DEFINITIONS):
            node.decorator_list = [one for one in node.decorator_list if not self._uses(one)]
            if isinstance(node, ast.ClassDef):
                node.bases = [one for one in node.bases if not self._uses(one)]
                node.keywords = [one for one in node.keywords if not self._uses(one)]
            else:
                self._signature(node)
            node.body = _Eraser(self._library, in_function=not isinstance(node, ast.ClassDef)).block(
                node.body
            )
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            if isinstance(node, ast.AnnAssign):
                node.annotation = self._annotation(node.annotation) or gap
            if self._uses(node.value):
                node.value = gap
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                self._library |= {
                    one.id for one in targets if isinstance(one, ast.Name) and not self._in_function
                }
        elif isinstance(node, ast.If | ast.For) and not self._uses(
            getattr(node, "test", None) or getattr(node, "iter", None)
        ):
            node.body, node.orelse = self.block(node.body), self.block(node.orelse)
        elif self._uses(node):
            return ast.Expr(gap)
        return node

    def _signature(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        arguments, gap = node.args, ast.Constant(...)
        for one in (*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs):
            one.annotation = self._annotation(one.annotation)
        arguments.defaults = [gap if self._uses(one) else one for one in arguments.defaults]
        arguments.kw_defaults = [gap if self._uses(one) else one for one in arguments.kw_defaults]
        node.returns = self._annotation(node.returns)

    def _annotation(self, node: ast.expr | None) -> ast.expr | None:
        match node:
            case ast.Subscript(name, ast.Tuple([first, *_])) if self._uses(node) and ast.unparse(
                name
            ).endswith("Annotated"):
                return self._annotation(first)
        return None if self._uses(node) else node
