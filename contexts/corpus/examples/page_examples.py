"""A page's Python examples, each with the names that it defines and lacks."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from contexts.corpus.examples.blocks import python_examples
from contexts.corpus.examples.earlier import defining
from contexts.corpus.examples.names import imports_of, names_in, parse_python


@dataclass(frozen=True)
class PageExample:
    line: int
    """Of the first line of code in the page."""
    code: str
    shown: str
    """The block as the page has it, with its prompts and output."""
    remarks: frozenset[str]
    """The words of its comments and output, where it names the errors that it means to show."""
    info: str = ""
    """All that follows its opening fence."""

    @property
    def lines(self) -> range:
        return range(self.line, self.line + self.code.count("\n"))

    @property
    def is_session(self) -> bool:
        """Whether it is typed at a prompt."""
        return bool(re.search(r"^[ \t>]*?(>>>|In \[\d+\]:) ", self.shown, re.M))

    @cached_property
    def tree(self) -> ast.Module | None:
        return parse_python(self.code)

    @property
    def defined(self) -> frozenset[str]:
        return frozenset(names_in(self.code).defines)

    @property
    def undefined(self) -> frozenset[str]:
        return frozenset(names_in(self.code).needs)

    def first_use(self, name: str) -> int:
        """The line in the page."""
        nodes = ast.walk(self.tree or ast.Pass())
        uses = [node.lineno for node in nodes if isinstance(node, ast.Name) and node.id == name]
        return self.line + min(uses, default=1) - 1


def page_examples(markdown: str) -> list[PageExample]:
    lines = markdown.replace("\r\n", "\n").split("\n")
    examples = []
    for one in python_examples(markdown):
        shown = lines[one.line - 1 : one.line - 1 + one.code.count("\n")]
        pairs = zip(shown, one.code.split("\n"), strict=False)
        said = " ".join(line.partition("#")[2] if code.strip() else line for line, code in pairs)
        examples.append(
            PageExample(one.line, one.code, "\n".join(shown), frozenset(re.findall(r"\w+", said)), one.info)
        )
    return examples


def prerequisites(example: PageExample, page: Sequence[PageExample]) -> list[PageExample]:
    """The earlier examples of the page that define the names which this one lacks, in the page's order."""
    earlier = [one for one in page if one.line < example.line]
    return defining(example.undefined, earlier, lambda one: names_in(one.code))[0]


def imported_earlier(example: PageExample, page: Sequence[PageExample]) -> set[str]:
    """The names that the example lacks, and that an earlier one of the page imports."""
    earlier = {name for one in page if one.line < example.line for name, _ in imports_in(one)}
    return earlier & example.undefined


def imports_in(example: PageExample) -> Iterator[tuple[str, str]]:
    """Each name that the example imports, with a statement that imports that name alone."""
    return ((name, source.statement(name)) for name, source in imports_of(example.code))
