"""Apply a renaming to files: Python by its scopes, other text by its words."""

import ast
import io
import re
import tokenize
from collections.abc import Iterator
from itertools import accumulate

from contexts.corpus.examples.names import parse_python
from orchestrator.disguise.references import Reference, References
from orchestrator.disguise.text import renamed_paths, renamed_text, renamed_words
from orchestrator.store.renaming import Renaming

PYTHON_FILES = (".py", ".pyi")
Edit = tuple[int, int, bytes]
"""A range of bytes, and what replaces it."""


def renamed_file(path: str, content: bytes, renaming: Renaming, package: str | None = None) -> bytes:
    """`package` is given for a file of the library itself. Binary files stay as they are."""
    if b"\0" in content:
        return content
    if path.endswith(PYTHON_FILES) and (tree := parse_python(content)):
        code = _decoded(_with_references(content, tree, renaming, package))
        text = renamed_words(_with_strings(code, renaming), renaming)
    elif path.endswith((*PYTHON_FILES, ".md", ".rst")):
        text = renamed_text(_decoded(content), renaming)
    else:
        text = renamed_words(renamed_paths(_decoded(content), renaming), renaming)
    return type(content)(text.encode(errors="surrogateescape"))


def _decoded(content: bytes) -> str:
    return content.decode(errors="surrogateescape")


def _with_references(content: bytes, tree: ast.Module, renaming: Renaming, package: str | None) -> bytes:
    content = content.removeprefix(b"\xef\xbb\xbf")
    starts = [0, 0, *accumulate(map(len, content.splitlines(keepends=True)))]
    edits = set(_docstring_edits(content, tree, starts, renaming))
    for reference in References(tree, renaming.module_paths, package).found:
        if new := _replacement(reference, renaming):
            word = re.compile(rb"\b%s\b" % reference.name.encode())
            if found := word.search(content, starts[reference.line] + reference.column):
                edits.add((found.start(), found.end(), new.encode()))
    parts, done = [], 0
    for start, end, text in sorted(edits):
        if start >= done:
            parts += [content[done:start], text]
            done = end
    return b"".join([*parts, content[done:]])


def _replacement(reference: Reference, renaming: Renaming) -> str | None:
    if reference.kind == "module":
        return renaming.modules[reference.name]
    real, new = reference.name, renaming.scoped.get(reference.name)
    forms = {"global": new, "import": f"{new} as {real}", "foreign import": f"{real} as {new}"}
    return new and forms.get(reference.kind)


def _docstring_edits(
    content: bytes, tree: ast.Module, starts: list[int], renaming: Renaming
) -> Iterator[Edit]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            start = starts[node.lineno] + node.col_offset
            end = starts[node.end_lineno or 0] + (node.end_col_offset or 0)
            text = renamed_text(_decoded(content[start:end]), renaming)
            yield start, end, text.encode(errors="surrogateescape")


def _with_strings(code: str, renaming: Renaming) -> str:
    """Strings and comments may name a module of the library, or something in it."""
    lines = io.StringIO(code, newline="").readlines()
    starts, parts, done = [0, 0, *accumulate(map(len, lines))], [], 0
    for token in tokenize.generate_tokens(io.StringIO(code, newline="").readline):
        if tokenize.tok_name[token.type] in ("STRING", "COMMENT", "FSTRING_MIDDLE"):
            start, end = (starts[line] + column for line, column in (token.start, token.end))
            text, is_comment = code[start:end], token.type == tokenize.COMMENT
            new = text[:1] + renamed_text(text[1:], renaming) if is_comment else renamed_paths(text, renaming)
            parts += [code[done:start], new]
            done = end
    return "".join([*parts, code[done:]])
