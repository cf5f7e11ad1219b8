"""Match a trial's failing code to the docs example that it came from, and judge whose fault it is."""

import ast
import builtins
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from contexts.corpus.examples.names import parse_python
from contexts.corpus.examples.page_examples import PageExample, imports_in
from orchestrator.diagnosis.mentions import Mentions, line_key, line_shape
from orchestrator.diagnosis.raised import Raised


@dataclass(frozen=True)
class Copy:
    page: Mentions
    example: PageExample
    line: int
    """In the page: the one that the trial's line was copied from."""
    exact: bool
    """False if the trial changed the line's literals or what it assigns to."""


@dataclass(frozen=True)
class BrokenExample:
    copy: Copy
    line: int
    change: str
    """What to change, as a sentence."""
    proven: bool


def copies(code: str, line: int, pages: Sequence[Mentions]) -> list[Copy]:
    """The examples that have this line of the code, and of those the ones that share the most with it."""
    lines = code.split("\n")
    text, shapes = lines[line - 1] if 0 < line <= len(lines) else "", set(map(line_shape, lines))
    keys, ranked = set(map(line_key, lines)), []
    for page in pages:
        for example, at, key in page.lines_by_shape.get(line_shape(text), ()):
            own = {line_key(one): line_shape(one) for one in example.code.split("\n") if line_key(one)}
            alike = sum(shape in shapes for shape in own.values())
            # One common line of a long example is no sign of copying.
            if alike >= min(3, (len(own) + 1) // 2):
                same = len(keys & own.keys())
                copy = Copy(page, example, at, exact=key == line_key(text))
                ranked.append(((copy.exact, same + alike, alike / len(own)), copy))
    best = max((rank for rank, _ in ranked), default=None)
    first = {(copy.page, copy.example): copy for rank, copy in reversed(ranked) if rank == best}
    return list(first.values())[::-1]


def broken_examples(raised: Raised, files: dict[str, str], pages: Sequence[Mentions]) -> list[BrokenExample]:
    """Nothing, if the trial may as well have copied an example that works."""
    for code in files.values():
        if method := _override_called_wrongly(raised, code):
            change = f"Give `{method.name}` the parameters that the library calls it with."
            return [BrokenExample(c, c.line, change, c.exact) for c in copies(code, method.lineno, pages)]
    if not raised.frames:
        return []
    file, line = raised.frames[-1]
    code = files[file]
    verdicts = [_judged(copy, raised, code, pages) for copy in copies(code, line, pages)]
    return [verdict for verdict in verdicts if verdict] if all(verdicts) else []


def _judged(copy: Copy, raised: Raised, code: str, pages: Sequence[Mentions]) -> BrokenExample | None:
    if raised.kind in copy.example.remarks or raised.from_system:
        return None
    if name := raised.undefined_name:
        return _lacks_name(copy, name, pages)
    if raised.kind in ("SyntaxError", "IndentationError", "TabError"):
        broken = BrokenExample(copy, copy.line, "Make it valid Python.", proven=True)
        return None if copy.example.tree else broken
    lacks_package = re.fullmatch(r"No module named '\w+'", raised.message)
    if lacks_package or raised.kind == "EOFError" or not _ran_as_shown(copy, raised, code):
        return None
    change = "Correct this line, or the values that the example gives it."
    # A library's own exception may come from a service, which answers otherwise for a reader.
    return BrokenExample(copy, copy.line, change, proven=hasattr(builtins, raised.kind))


def _lacks_name(copy: Copy, name: str, pages: Sequence[Mentions]) -> BrokenExample | None:
    example, examples = copy.example, copy.page.examples
    if name not in example.undefined:
        return None
    line = example.first_use(name)
    imported = [(one.line, text) for one in examples for bound, text in imports_in(one) if bound == name]
    if earlier := [text for at, text in imported if at < example.line]:
        change = f"Add `{earlier[-1]}`, which only an earlier example has."
        return BrokenExample(copy, line, change, proven=False)
    if any(name in one.defined for one in examples if one.line < example.line):
        return None
    known = next((page.imports[name] for page in (copy.page, *pages) if name in page.imports), None)
    if not known and name in sys.stdlib_module_names and f"{name}." in example.code:
        known = f"import {name}"
    return BrokenExample(
        copy, line, f"Add `{known}`." if known else f"Import or define `{name}`.", copy.exact
    )


def _override_called_wrongly(raised: Raised, code: str) -> ast.FunctionDef | ast.AsyncFunctionDef | None:
    """A method of the trial's own class that it never calls itself, and that got the wrong arguments."""
    kind, method = raised.method_called_wrongly or ("", "")
    if not method or f".{method}(" in code or method == "__init__":
        return None
    for owner in ast.walk(parse_python(code) or ast.Pass()):
        is_subclass = isinstance(owner, ast.ClassDef) and owner.name == kind and owner.bases
        for member in ast.iter_child_nodes(owner) if is_subclass else ():
            if isinstance(member, ast.FunctionDef | ast.AsyncFunctionDef) and member.name == method:
                return member
    return None


def is_copied_up_to(copy: Copy, code: str) -> bool:
    """Whether the code has every line of the example, as far as the copied one."""
    before = copy.example.code.split("\n")[: copy.line - copy.example.line + 1]
    return set(map(line_key, before)) <= {"", *map(line_key, code.split("\n"))}


def _ran_as_shown(copy: Copy, raised: Raised, code: str) -> bool:
    """Whether the trial left nothing out before the failing line, and gave it no value of its own."""
    lines = code.split("\n")
    shown = {key for found in copy.page.lines_by_shape.values() for _, _, key in found} | {""}
    inputs = _lines_leading_to(raised.frames[0][1], code)
    return (
        len({file for file, _ in raised.frames}) == 1
        and is_copied_up_to(copy, code)
        and bool(numbers := list(inputs))
        and all(line_key(lines[number - 1]) in shown for number in numbers)
    )


def _lines_leading_to(line: int, code: str) -> Iterator[int]:
    """Those of the top-level statement at `line`, and of the earlier ones that share a name with it.

    None if the line is in a function: then a check has called it, with values of its own.
    """
    tree, names = parse_python(code), None
    for statement in reversed(tree.body if tree else ()):
        if statement.lineno > line:
            continue
        nodes = list(ast.walk(statement))
        own = {getattr(node, "id", None) or getattr(node, "name", None) for node in nodes}
        own -= {None, *vars(builtins)}
        if names is None and isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
            return
        if names is None or (own & names and not isinstance(statement, ast.Import | ast.ImportFrom)):
            names = own | (names or set())
            first = min(getattr(node, "lineno", statement.lineno) for node in nodes)
            yield from range(first, (statement.end_lineno or first) + 1)
