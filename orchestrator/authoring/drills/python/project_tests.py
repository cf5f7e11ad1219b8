"""Read a Python project's tests as sources of upgrade drills."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from contexts.corpus.examples.names import parse_python
from orchestrator.authoring.drills.drafts import Source

_TEST_FOLDERS = ("tests", "test", "testing")
_MOST_FILES = 600


def test_sources(project: Path) -> Iterator[Source]:
    """Yield the tests of a Python project."""
    paths = [path for folder in _TEST_FOLDERS for path in sorted((project / folder).rglob("*.py"))]
    for path in filter(Path.is_file, paths[:_MOST_FILES]):
        yield from _tests(path.relative_to(project).as_posix(), path.read_text("utf-8-sig", errors="replace"))


def _tests(file: str, text: str) -> Iterator[Source]:
    tree = parse_python(text) or ast.Module([], [])
    if "TYPE_CHECKING" in text:  # its annotations have names that no import defines
        for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
            function.returns = None
            for parameter in function.args.args:
                parameter.annotation = None
    body = tree.body
    is_test = [
        getattr(node, "name", "").lower().startswith("test") or getattr(node, "name", "").endswith("Tests")
        for node in body
    ]
    around = ("\n".join(ast.unparse(node) for node, test in zip(body, is_test, strict=True) if not test),)
    for top in (node for node, test in zip(body, is_test, strict=True) if test):
        for node in top.body if isinstance(top, ast.ClassDef) else [top]:
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name.startswith("test"):
                code = ast.unparse(ast.Module([*_parameters(node), *node.body], []))
                # By custom, a fixture for a local server has its address in `url`.
                for fixture in node.args.args:
                    code = re.sub(rf"\b{fixture.arg}\.url\b", "'http://example.org/items'", code)
                yield Source("test", file, node.lineno, node.name[4:].strip("_"), code, around)


def _parameters(test: ast.FunctionDef | ast.AsyncFunctionDef) -> Iterator[ast.stmt]:
    """Assignments of the first values that `pytest.mark.parametrize` gives it."""
    for mark in test.decorator_list:
        match mark:
            case ast.Call(
                ast.Attribute(attr="parametrize"), [named, ast.List([first, *_]) | ast.Tuple([first, *_])]
            ):
                names = re.findall(r"\w+", ast.unparse(named))
                several = first.args if isinstance(first, ast.Call) else getattr(first, "elts", [])
                for name, value in zip(names, several if names[1:] else [first], strict=False):
                    yield from ast.parse(f"{name} = {ast.unparse(value)}").body
