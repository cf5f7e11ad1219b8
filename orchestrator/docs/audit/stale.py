"""Find the code examples in the docs that use missing or deprecated API, for `docs audit`."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from contexts.corpus.examples.blocks import Example, python_examples
from contexts.corpus.examples.javascript import javascript_examples
from contexts.corpus.examples.names import parse_python
from contexts.corpus.pages import Corpus, Page
from orchestrator.docs.audit.stale_typescript import checked_pages
from orchestrator.ecosystems.api import ApiChecker, Findings


@dataclass(frozen=True)
class Stale:
    page: str
    line: int
    """The line to edit in `file`. For a page converted from HTML, the line in the page."""
    symbol: str
    nearest: str | None
    file: str


@dataclass(frozen=True)
class Deprecated:
    page: str
    line: int
    symbol: str
    message: str
    file: str


@dataclass(frozen=True)
class StaleOverride:
    page: str
    line: int
    symbol: str
    """The library's method that the example overrides."""
    expected: str
    shown: str
    """The parameters of that method, and of the example's."""
    file: str


def stale_overrides(corpus: Corpus, checker: ApiChecker, modules: Sequence[str]) -> list[StaleOverride]:
    programs = {page.path: _program(page) for page in corpus.pages}
    implied, found = _implied_imports(programs.values(), modules), []
    for page in corpus.pages:
        source = f"{implied}\n{programs[page.path]}"
        if re.search(r"^\s*class \w+\(", source, re.M) and parse_python(source):
            for at, symbol, expected, shown in checker.overrides(source, modules):
                file, line = page.origin(at - 1)
                found.append(StaleOverride(page.path, line or at - 1, symbol, expected, shown, file))
    return found


def check_examples(
    corpus: Corpus, checker: ApiChecker, modules: Sequence[str], ecosystem: str = "pypi"
) -> tuple[list[Stale], list[Deprecated]]:
    if ecosystem == "npm":
        checked, added_lines, examples_of = (
            list(checked_pages(corpus, checker, modules)),
            0,
            javascript_examples,
        )
    else:
        checked, added_lines, examples_of = _checked_python(corpus, checker, modules), 1, python_examples
    working = {name.rpartition(".")[2] for _, findings in checked for name in findings.used}
    found, deprecated = [], []
    for page, findings in checked:
        for use in sorted(findings.deprecations, key=lambda use: use.line or 0):
            at = (use.line or 0) - added_lines
            file, line = page.origin(at)
            deprecated.append(Deprecated(page.path, line or at, str(use.symbol), use.message, file))
        for misuse in findings.misuses:
            at, name = misuse.line - added_lines, misuse.symbol.rpartition(".")[2]
            if not (
                misuse.kind == "attribute"
                and name in working
                and _assigned_in_another_block(examples_of(page.text), at, name)
            ):
                file, line = page.origin(at)
                found.append(Stale(page.path, line or at, misuse.symbol, misuse.nearest, file))
    return found, deprecated


def _checked_python(
    corpus: Corpus, checker: ApiChecker, modules: Sequence[str]
) -> list[tuple[Page, Findings]]:
    """Each page is checked after one added line of imports."""
    programs = {page.path: _program(page) for page in corpus.pages}
    implied = _implied_imports(programs.values(), modules)
    return [
        (page, checker.check(f"{implied}\n{programs[page.path]}", modules=modules))
        for page in corpus.pages
        if programs[page.path].strip()
    ]


def _assigned_in_another_block(examples: Sequence[Example], line: int, attribute: str) -> bool:
    """Fragments use names loosely: `graph` may be a builder in one block and what it builds in the next.

    So a method that the docs use rightly elsewhere is not stale on a variable from another block.
    """
    block = next(example for example in reversed(examples) if example.line <= line)
    holders = re.findall(rf"(\w+)\.{attribute}\b", block.code.split("\n")[line - block.line])
    before = "\n".join(block.code.split("\n")[: line - block.line])
    earlier = "\n".join(example.code for example in examples if example.line < block.line)
    assignments = [re.compile(rf"^\s*(?:(?:const|let|var) )?{holder}\s*=", re.M) for holder in holders]
    return any(one.search(earlier) and not one.search(before) for one in assignments)


def _program(page: Page) -> str:
    """A page's examples as one script, each on the lines that it has in the page."""
    lines: list[str] = []
    for example in python_examples(page.text):
        lines += [""] * (example.line - 1 - len(lines))
        lines += _checkable_lines(example.code.rstrip().split("\n"))
    return "\n".join(lines) + "\n"


def imported_modules(corpus: Corpus, modules: Sequence[str]) -> list[str]:
    """The library's modules that several pages import, and so are worth loading only once."""
    pages = defaultdict(set)
    for page in corpus.pages:
        for node in ast.walk(parse_python(_program(page)) or ast.Pass()):
            if isinstance(node, ast.ImportFrom) and node.module and node.module.partition(".")[0] in modules:
                pages[node.module].add(page.path)
    return sorted(name for name in pages if len(pages[name]) > 1)


def _implied_imports(programs: Iterable[str], modules: Sequence[str]) -> str:
    """Docs often leave out `import polars as pl`. An alias with one meaning holds on every page."""
    meanings = defaultdict(set)
    for program in programs:
        for node in ast.walk(parse_python(program) or ast.Pass()):
            for alias in node.names if isinstance(node, ast.Import) else ():
                meanings[alias.asname].add(alias.name)
    aliases = [
        f"import {name} as {alias}"
        for alias, (name, *others) in meanings.items()
        if alias and not others and name in modules
    ]
    return "; ".join([*(f"import {module}" for module in modules), *aliases])


def _checkable_lines(lines: list[str]) -> list[str]:
    """Of a block that is not valid Python, the imports can still be checked."""
    if parse_python("\n".join(lines)):
        return lines
    return [line if line.startswith(("from ", "import ")) and parse_python(line) else "" for line in lines]
