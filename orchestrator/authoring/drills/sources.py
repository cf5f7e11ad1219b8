"""Find the code that tasks are made from: the docs' examples, and for upgrades a project's tests."""

import ast
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from contexts.corpus.examples import javascript
from contexts.corpus.examples.blocks import code_blocks, python_examples
from contexts.corpus.examples.names import parse_python
from contexts.corpus.pages import Page
from orchestrator.authoring.drills.drafts import Source

_HEADING = re.compile(r"^#{1,6} +(.*)$", re.M)
_HISTORY = re.compile(
    r"change ?-?(log|s)\b|releases?\b|(^|/)history\.|whats?.?new|migrat|upgrad|troubleshoot|deprecat", re.I
)
_SHOWN_AS_WRONG = re.compile(
    r"^\W*(before|old|wrong|bad|incorrect|don'?t|do not|instead of|avoid)\b[^.\n]{0,30}$|❌|👎|🚫",
    re.I | re.M,
)
_PLAIN_SENTENCE = re.compile(r"^([A-Z](?:[\w,'-]* ){3,30}[\w'-]+)\.(?: |$)")
_TEST_FOLDERS = ("tests", "test", "testing")
_MOST_FILES = 600


def page_sources(pages: Sequence[Page], kind: Literal["docs", "docstring"], npm: bool) -> Iterator[Source]:
    """In the pages' order, without changelogs and what is shown as outdated or wrong."""
    for page in pages:
        if kind == "docs" and _HISTORY.search(f"{page.path} {page.title}"):
            continue
        examples = javascript.javascript_examples(page.text) if npm else python_examples(page.text)
        codes = {one.line: one.code for one in examples if one.language not in javascript.COMPONENTS}
        blocks, heading = code_blocks(page.text), page.title
        kept: list[tuple[int, str, str]] = []
        for index, block in enumerate(blocks):
            heading = (_HEADING.findall(block.prose) or [heading])[-1]
            code = codes.get(block.line, "")
            comments = re.findall(r"^\s*(?:#|//)(.*)", code, re.M)
            labels = "\n".join([heading, block.prose.rpartition("\n")[2], *comments])
            if code and not _SHOWN_AS_WRONG.search(labels) and (npm or parse_python(code)):
                kept.append((index, heading, code if npm else _with_output_marks(code, block.code)))
        for place, (index, heading, code) in enumerate(kept):
            # Docstrings stand alone, though their names recur all over a page.
            near = [other if kind == "docs" or title == heading else "" for _, title, other in kept]
            file, line = page.origin(blocks[index].line)
            earlier = tuple(filter(None, near[:place]))
            paragraph = " ".join(blocks[index].prose.rpartition("\n\n")[2].split())
            sentence = "".join(_PLAIN_SENTENCE.findall(paragraph))
            yield Source(kind, file, line, heading, code, earlier, sentence)


def _with_output_marks(code: str, original: str) -> str:
    """A comment where a doctest had output, which tells a result from a call that is made for its effect."""
    pairs = zip(code.split("\n"), original.split("\n"), strict=False)
    return "\n".join(line or ("#" if was.strip(" .>") else "") for line, was in pairs)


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
