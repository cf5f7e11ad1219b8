"""Select the lines of an included file that a Sphinx or MkDocs directive asks for."""

import ast
import re
from collections.abc import Mapping

from contexts.corpus.examples.blocks import fenced_lines
from contexts.corpus.examples.names import parse_python
from contexts.corpus.lines import Line, dedented, text_of
from contexts.errors import ContextError

_SECTION_MARK = re.compile(r"-+8<-+\s*\[\s*(start|end)\s*:\s*([\w-]+)\s*\]")


def sphinx_excerpt(lines: list[Line], options: Mapping[str, str]) -> list[Line]:
    if name := options.get("pyobject"):
        lines = _python_object(lines, name)
    if "start-line" in options or "end-line" in options:
        lines = lines[_number(options.get("start-line")) : _number(options.get("end-line"))]
    for option, offset in (("start-after", 1), ("start-at", 0)):
        if option in options:
            lines = lines[_position(lines, options[option]) + offset :]
    for option, offset in (("end-before", 0), ("end-at", 1)):
        if option in options:
            lines = lines[: _position(lines, options[option]) + offset]
    if "lines" in options:
        lines = line_ranges(lines, options["lines"], "-")
    return dedented(lines) if "dedent" in options or "pyobject" in options else lines


def snippet_excerpt(lines: list[Line], selection: str) -> list[Line]:
    """MkDocs snippets choose lines as `4:6`, or a section that the file marks by name."""
    if re.fullmatch(r"[\d:,]+", selection):
        lines = line_ranges(
            lines, selection if ":" in selection or "," in selection else f"{selection}:", ":"
        )
    elif selection:
        marks = [
            (i, m[1])
            for i, x in enumerate(lines)
            if (m := _SECTION_MARK.search(x.text)) and m[2] == selection
        ]
        if not marks:
            raise ContextError(f'it has no section "{selection}"')
        lines = lines[marks[0][0] : next((index for index, kind in marks if kind == "end"), None)]
    return [line for line in lines if not _SECTION_MARK.search(line.text)]


def marked_excerpt(lines: list[Line], selection: str) -> list[Line]:
    """Choose lines as `4:6`, or those between the two comments that name a region, whatever their words."""
    if not selection or re.fullmatch(r"[\d:]+", selection):
        return line_ranges(lines, selection or "1:", ":")
    comment = re.compile(
        rf"^\s*(#|//|/\*|<!--|--).*(?<![\w-]){re.escape(selection)}(?![\w-])\W*(start|end)?\W*$", re.I
    )
    if not (marks := [index for index, line in enumerate(lines) if comment.search(line.text)]):
        raise ContextError(f'it has no region "{selection}"')
    ends = (i for i in range(marks[0], len(lines)) if i in marks[1:] or "endregion" in lines[i].text)
    return dedented(lines[marks[0] + 1 : next(ends, None)])


def vitepress_excerpt(lines: list[Line], region: str | None, ranges: str | None = None) -> list[Line]:
    """VitePress chooses a region that the file marks, or a heading's section, and then lines as `3,10`."""
    if region:
        lines = _region(lines, region)
    return line_ranges(lines, ranges, ",", ";") if ranges else lines


def _region(lines: list[Line], name: str) -> list[Line]:
    for start, line in enumerate(lines):
        rest = lines[start + 1 :]
        if re.search(rf"#\s?region {re.escape(name)}(?![\w-])", line.text):
            ends = (
                i
                for i, one in enumerate(rest)
                if re.search(rf"#\s?endregion(?! (?!{re.escape(name)}\b)\w)", one.text)
            )
            return dedented(rest[: next(ends, None)])
        heading = re.match(r"(#+) +(.*)", line.text)
        if heading and re.sub(r"\W+", "-", heading[2].lower()).strip("-") == name:
            code = fenced_lines([one.text for one in rest])
            same_level = re.compile(rf"#{{1,{len(heading[1])}}} ")
            ends = (i for i, one in enumerate(rest) if i not in code and same_level.match(one.text))
            return rest[: next(ends, None)]
    raise ContextError(f'it has no region or heading "{name}"')


def line_ranges(lines: list[Line], ranges: str, separator: str, between: str = ",") -> list[Line]:
    chosen = []
    for part in ranges.split(between):
        first, is_range, last = part.partition(separator)
        chosen += lines[(_number(first) or 1) - 1 : _number(last if is_range else first)]
    if not chosen:
        raise ContextError(f"it has no lines {ranges}")
    return chosen


def _number(text: str | None) -> int | None:
    try:
        return int(text) if text and text.strip() else None
    except ValueError as error:
        raise ContextError(f'"{text}" is not a line number') from error


def _position(lines: list[Line], mark: str) -> int:
    for wanted in (mark, mark.strip("\"'")):
        for index, line in enumerate(lines):
            if wanted in line.text:
                return index
    raise ContextError(f'it has no line with "{mark}"')


def _python_object(lines: list[Line], path: str) -> list[Line]:
    if not (tree := parse_python(text_of(lines))):
        raise ContextError("it is not valid Python")
    body = tree.body
    for name in path.split("."):
        kinds = ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef
        found = next((node for node in body if isinstance(node, kinds) and node.name == name), None)
        if found is None:
            raise ContextError(f'it does not define "{path}"')
        body = found.body
        start, end = min([found.lineno, *(d.lineno for d in found.decorator_list)]), found.end_lineno
    return lines[start - 1 : end]
