"""Find where a docs page or a script uses an API name, without importing the library.

A use is written as a path from an import: `pl.read_csv(f).groupby("a", sort=True)` gives
`polars.read_csv`, `polars.read_csv.groupby` and `polars.read_csv.groupby(sort=)`. The same path in a page
and in a script is the same API, whatever the variables are called.
"""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from contexts.corpus.examples.blocks import python_examples
from contexts.corpus.examples.javascript import (
    NAME,
    SUFFIXES,
    bare_code,
    javascript_examples,
    located_imports,
)
from contexts.corpus.examples.names import parse_python
from contexts.corpus.examples.page_examples import PageExample, imports_in, page_examples
from contexts.corpus.pages import Page
from orchestrator.diagnosis.passages import Passage, passages_of

# A plain word such as `get` or `Command` names an API only where it is written as code.
_AS_CODE = re.compile(r"(?<=[.`@])\w+|\b\w+(?=[(`=])|\b\w*(?:_|[a-z][A-Z])\w*|\$\w+")
_TOKEN = re.compile(rf"{NAME}|\.\.\.|\?\.|=>|\S")
_STRING_OR_COMMENT = re.compile(r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|#.*""")
_SIGNATURES = re.compile(r"^```python-signature\n.*?^```", re.S | re.M)
_ANNOTATION = re.compile(r"(?:: | -> )(?:[\w.| '\"]|\[[^=\n]*\])+")


class Uses(ast.NodeVisitor):
    """Names stay bound from one example to the next, as they do for a reader of the page."""

    def __init__(self) -> None:
        self.found: list[tuple[str, int]] = []
        self._bound: dict[str, str] = {}
        self._offset = 0

    def read_file(self, name: str, code: str) -> None:
        (self.read_javascript if name.endswith(SUFFIXES) else self.read)(code)

    def read(self, code: str, first_line: int = 1) -> None:
        for offset, tree in _parsed(code):
            self._offset = first_line - 1 + offset
            try:
                self.visit(tree)
            except RecursionError:
                continue

    def read_javascript(self, code: str, first_line: int = 1) -> None:
        """The properties of an object that is passed to a call count as its keywords."""
        self._offset = first_line
        for local, (module, name), position in located_imports(code):
            self._bound[local] = module if name in ("*", "default") else f"{module}.{name}"
            for imported in {module, self._bound[local]}:
                self._note(imported, code.count("\n", 0, position))
        lines = bare_code(code).split("\n")
        tokens = [(token, line) for line, text in enumerate(lines) for token in _TOKEN.findall(text)]
        words = ["", "", *(token for token, _ in tokens), ""]
        path = target = ""
        brackets: list[tuple[str, str, str]] = []  # each with the path and the assigned name before it
        for index, (token, line) in enumerate(tokens):
            before, after = words[index + 1], words[index + 3]
            if token in "([{":
                brackets.append((token, path, target))
                path = target = ""
            elif token in ")]}":
                opening, path, target = brackets.pop() if brackets else ("", "", "")
                path = path if opening == "(" else ""
            elif before in (".", "?."):
                if path := path and f"{path}.{token}":
                    self._note(path, line)
            elif token not in (".", "?."):
                is_option = [one[0] for one in brackets[-2:]] == ["(", "{"] and before in ("{", ",")
                if is_option and brackets[-2][1] and after in (":", ",", "}", "("):
                    self._note(f"{brackets[-2][1]}({token}=)", line)
                path = self._bound.get(token, "")
                target = before if token == "=" else target if before in ("=", "new", "await") else ""
            if target and path:
                self._bound[target] = path

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            top = alias.name.partition(".")[0]
            self._bound[alias.asname or top] = alias.name if alias.asname else top
            self._note_module(alias.name, alias.lineno)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        if node.module and not node.level:
            self._note_module(node.module, node.lineno)
            for alias in node.names:
                self._bound[alias.asname or alias.name] = path = f"{node.module}.{alias.name}"
                self._note(path, alias.lineno)

    def visit_Assign(self, node: ast.Assign) -> None:
        self.generic_visit(node)
        for target in node.targets:
            self._bind(target, node.value)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        self.generic_visit(node)
        self._bind(node.target, node.value)

    def visit_withitem(self, node: ast.withitem) -> None:
        self.generic_visit(node)
        self._bind(node.optional_vars, node.context_expr)

    def visit_Attribute(self, node: ast.Attribute) -> None:
        if path := self._path(node):
            self._note(path, node.end_lineno or node.lineno)
        self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> None:
        if path := self._path(node.func):
            for keyword in node.keywords:
                self._note(f"{path}({keyword.arg}=)", keyword.lineno)
        self.generic_visit(node)

    def _path(self, node: ast.expr | None) -> str | None:
        match node:
            case ast.Name(id=name):
                return self._bound.get(name)
            case ast.Attribute(value=value, attr=name):
                return (owner := self._path(value)) and f"{owner}.{name}"
            case ast.Call(func=inner) | ast.Await(value=inner):
                return self._path(inner)
        return None

    def _bind(self, target: ast.expr | None, value: ast.expr | None) -> None:
        if isinstance(target, ast.Name):
            self._bound[target.id] = self._path(value) or ""

    def _note_module(self, module: str, line: int) -> None:
        parts = module.split(".")
        for end in range(1, len(parts) + 1):
            self._note(".".join(parts[:end]), line)

    def _note(self, path: str, line: int) -> None:
        self.found.append((path, line + self._offset))


def _parsed(code: str) -> Iterator[tuple[int, ast.Module]]:
    """The whole, or else each line that parses alone: examples often leave parts out."""
    if tree := parse_python(code):
        yield 0, tree
        return
    for found in re.finditer(r"^[ \t]*(from \S+ import \([^)]*\)|\S.*)", code, re.M):
        if tree := parse_python(found[1]):
            yield code.count("\n", 0, found.start()), tree


def last_name(symbol: str) -> str:
    """`sep` for `polars.scan_csv(sep=)`."""
    return re.split(r"[.(]", symbol)[-1].rstrip("=)")


def line_key(line: str) -> str:
    """A line of Python without its comment, its spaces and its choice of quotes."""
    code = _STRING_OR_COMMENT.sub(lambda found: found[1] or "", line)
    return "".join(code.split()).replace("'", '"')


def line_shape(line: str) -> str:
    """As `line_key`, and without its literals and the name that it assigns to."""
    code = _STRING_OR_COMMENT.sub(lambda found: "0" if found[1] else "", line)
    return "".join(re.sub(r"\b\d[\d.]*", "0", re.sub(r"^\s*\w+ = ", "", code)).split())


class Mentions:
    def __init__(self, page: Page) -> None:
        self.page = page

    @cached_property
    def examples(self) -> list[PageExample]:
        return page_examples(self.page.text)

    @cached_property
    def passages(self) -> list[Passage]:
        return passages_of(self.page)

    @cached_property
    def imports(self) -> dict[str, str]:
        """For each name that an example imports, the statement."""
        return dict(pair for example in self.examples for pair in imports_in(example))

    @cached_property
    def lines_by_shape(self) -> dict[str, list[tuple[PageExample, int, str]]]:
        """Each line of the page's Python examples: its example, its line in the page, and its `line_key`."""
        found = defaultdict(list)
        for example in self.examples:
            for at, line in enumerate(example.code.split("\n"), example.line):
                if key := line_key(line):
                    found[line_shape(line)].append((example, at, key))
        return dict(found)

    @cached_property
    def _text(self) -> str:
        """Without the types in signatures, which say nothing of how those types are used."""
        return _SIGNATURES.sub(lambda block: _ANNOTATION.sub("=", block[0]), self.page.text)

    @cached_property
    def uses(self) -> dict[str, int]:
        """The first line at which the page's examples use each path."""
        uses = Uses()
        for example in python_examples(self.page.text):
            uses.read(example.code, example.line)
        for example in javascript_examples(self.page.text):
            uses.read_javascript(example.code, example.line)
        return dict(sorted(uses.found, key=lambda use: -use[1]))

    @cached_property
    def names(self) -> Counter[str]:
        return Counter(_AS_CODE.findall(self._text))

    def line_of(self, symbol: str) -> int | None:
        """Where the page best shows a symbol: in an example, at its definition, or else by its last name."""
        word = re.compile(rf"(?<!\w){re.escape(last_name(symbol))}(?!\w)")
        if not self.holds(symbol) or not (found := word.search(self._text)):
            return None
        start = (self._definition(symbol) or found).start()
        return self.uses.get(symbol) or self._text.count("\n", 0, start) + 1

    def _definition(self, symbol: str) -> re.Match[str] | None:
        """A heading or an entry of an API reference for the symbol, or for the function of a keyword."""
        *owners, name = map(re.escape, symbol.partition("(")[0].split("."))
        owner = rf"(?:(?:[\w.]+\.)?(?:{'|'.join(owners)})\.)?" if owners else ""
        entry = rf"^(?:#+ +(?:class |def )?`?|\*\*\w+\*\* `){owner}{name}(?:`|\(|[ \t]*$)"
        return re.search(entry, self._text, re.M)

    def line_quoting(self, value: str) -> int | None:
        """Where an example first has the value as a string, alone or as in `"provider:value"`."""
        quoted = re.compile(rf"""^[^#\n]*["':/]{re.escape(value)}["']""", re.M)
        for example in python_examples(self.page.text) if value in self.page.text else ():
            if found := quoted.search(example.code):
                return example.line + example.code.count("\n", 0, found.start())
        return None

    def holds(self, symbol: str) -> bool:
        name = last_name(symbol)
        return name in self.names or (name in self.page.text and symbol in self.uses)

    def weight(self, symbol: str) -> tuple[bool, bool, int]:
        """Greater for the page that is more about the symbol: one that defines it comes first."""
        return self._definition(symbol) is not None, symbol in self.uses, self.names[last_name(symbol)]
