"""Find the fenced code blocks in Markdown, and extract the Python examples."""

import io
import re
import tokenize
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from textwrap import dedent
from typing import NamedTuple

from contexts.corpus.examples.names import parse_python

# Any indentation, unlike CommonMark: MkDocs tabs, admonitions and MDX components all indent their fences.
_OPENING = re.compile(r"([ \t>]*(?:(?:[-*+]|\d+[.)]) +)?)(`{3,}(?=[^`]*$)|~{3,})(.*)")
_MYST_CODE = re.compile(r"\{(?:code-block|code-cell|code|sourcecode)\}")
_MYST_PROSE = re.compile(r"\{(note|tip|hint|warning|important|admonition|dropdown|tab-set|tab-item|tabs?)\}")
_PYTHON = {"python", "python3", "py", "py3", "pycon", "ipython", "ipython3", "doctest", "testcode"}
_IMPORT = re.compile(r"^(>>> |from [\w.]+ import [\w(*]|import [\w.]+( as \w+)?$)", re.M)
_PROMPT = re.compile(r"\s*(>>>|In \[\d+\]:)( |$)")
_CONTINUATION = re.compile(r"\s*\.\.\.:?( |$)")
_MAGIC = re.compile(r"(\s*)(%{1,2}[a-z]|![a-zA-Z{.]|pip3? install ).*")
_LONGEST_STATEMENT = 60
_FOREIGN_CELL = re.compile(r"\s*%%(bash|sh|script|html|javascript|js|sql|markdown|writefile)\b")


@dataclass(frozen=True)
class Example:
    language: str
    code: str
    line: int
    """Of the first line of code, counted from 1."""
    prose: str
    """The text between the previous block and this one."""
    info: str = ""
    """All that follows its opening fence."""


class Fence(NamedTuple):
    opening: int
    closing: int
    """Indexes of lines. A fence that is never closed ends one past the last line."""
    margin: str
    mark: str
    info: str


def fences(lines: Sequence[str], *, admonitions: bool = False) -> Iterator[Fence]:
    """The fenced blocks. A MyST admonition is searched for them, or with `admonitions` counts as one."""
    containers: list[str] = []
    index = 0
    while index < len(lines):
        if found := _OPENING.match(lines[index]):
            margin, mark, info = found[1], found[2], found[3].strip()
            if not admonitions and _MYST_PROSE.match(info):
                containers.append(mark)
            elif containers and not info and mark == containers[-1]:
                containers.pop()
            else:
                end = _closing(lines, index, margin, mark)
                yield Fence(index, end, margin, mark, info)
                index = end
        index += 1


def _closing(lines: Sequence[str], opening: int, margin: str, mark: str) -> int:
    around = " \t>" if ">" in margin else " \t"
    for index in range(opening + 1, len(lines)):
        rest = lines[index].lstrip(around)
        # A fence that is indented much further is text, as in a docstring within the example.
        shallow = len(lines[index]) - len(rest) < len(margin) + 4
        if rest.startswith(mark) and not rest.strip().strip(mark[0]) and shallow:
            return index
    return len(lines)


def fenced_lines(lines: Sequence[str]) -> set[int]:
    """The indexes of the lines that are code, or the fences around it."""
    return {index for fence in fences(lines) for index in range(fence.opening, fence.closing + 1)}


def code_blocks(markdown: str) -> list[Example]:
    lines = markdown.replace("\r\n", "\n").split("\n")
    examples, after = [], 0
    for fence in fences(lines):
        body = lines[fence.opening + 1 : fence.closing]
        if quotes := fence.margin.count(">"):
            body = [re.sub(rf"^(\s*>){{1,{quotes}}}", "", line) for line in body]
        options = 0
        while fence.info.startswith("{") and options < len(body) and re.match(r"\s*:[\w-]+:", body[options]):
            options += 1
        code = dedent("".join(f"{line}\n" for line in body[options:]))
        prose = "\n".join(lines[after : fence.opening]).strip()
        examples.append(Example(_language(fence.info), code, fence.opening + options + 2, prose, fence.info))
        after = fence.closing + 1
    return examples


def _language(info: str) -> str:
    found = re.match(r"[\s{.]*([\w+#-]+)(?![\w=])", _MYST_CODE.sub("", info))
    return found[1].lower() if found else ""


def python_examples(markdown: str) -> list[Example]:
    """As source code: prompts, output and notebook magics are blanked, so that lines keep their numbers."""
    examples = []
    for block in code_blocks(markdown):
        is_python = block.language in _PYTHON or (not block.language and _IMPORT.search(block.code))
        if is_python and not _FOREIGN_CELL.match(block.code):
            code = "\n".join(_without_magics(_without_prompts(block.code.split("\n"))))
            if code.strip():
                examples.append(replace(block, language="python", code=code))
    return examples


def _without_prompts(lines: list[str]) -> list[str]:
    # A prompt that is indented belongs to a docstring within ordinary code.
    if not any(_PROMPT.match(line) and not line[0].isspace() for line in lines):
        return lines
    code: list[str] = []
    start, typing = 0, False
    for index, line in enumerate(lines):
        if prompt := _PROMPT.match(line):
            start = index
        prompt = prompt or (_CONTINUATION.match(line) if typing else None)
        # Docs often leave out the `...` before the further lines of a statement.
        typing = prompt is not None or (typing and _goes_on(code[start:], lines[index:]))
        code.append(line[prompt.end() :] if prompt else line if typing else "")
    return code


def _goes_on(typed: list[str], rest: list[str]) -> bool:
    """Whether the first of the lines that follow belongs to the statement that was typed so far."""
    if parse_python("\n".join(typed)):
        in_body = len(typed) > 1 and typed[-1][:1].isspace() and rest[0][:1].isspace()
        return in_body and bool(parse_python("\n".join([*typed, rest[0]])))
    unprompted = list(takewhile(lambda line: not _PROMPT.match(line), rest[:_LONGEST_STATEMENT]))
    return any(parse_python("\n".join(typed + unprompted[: end + 1])) for end in range(len(unprompted)))


def _without_magics(lines: list[str]) -> list[str]:
    """Blank the lines of notebook magics. Within a string or brackets, such a line is Python's own."""
    code: list[str] = []
    for line in lines:
        if (found := _MAGIC.fullmatch(line)) and not _is_open("\n".join([*code, ""])):
            line = f"{found[1]}pass" if found[1] else ""
        code.append(line)
    return code


def _is_open(code: str) -> bool:
    """Whether the code ends within a string or brackets."""
    try:
        list(tokenize.generate_tokens(io.StringIO(code).readline))
    except (tokenize.TokenError, SyntaxError, ValueError) as error:
        return "EOF" in str(error)
    return False
