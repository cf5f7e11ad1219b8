"""Find the TypeScript and JavaScript examples in Markdown, and the names that they import, declare and use.

This reads the text with patterns, so it works on fragments and without Node. Only the compiler says
whether code is right.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from contexts.corpus.examples.blocks import Example, code_blocks

SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".svelte", ".vue")
COMPONENTS = ("svelte", "vue")
NAME = r"[A-Za-z_$][\w$]*"

_LANGUAGES = {suffix[1:]: suffix[1:] for suffix in SUFFIXES} | {"typescript": "ts", "javascript": "js"}
_NOT_CODE = re.compile(
    r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\[\s\S]|[^`\\])*`"""
)
_IMPORT = re.compile(
    r"""^[ \t]*import\b\s*(?:type\s+)?(?P<names>(?:[\w$*, \t]|\{[^{}]*\}){1,200}?)"""
    r"""\bfrom\s*["'](?P<module>[^"'\n]+)["'];?"""
    r"""|^[ \t]*(?:const|let|var)\s+(?P<taken>[\w$]+|\{[^{}]*\})\s*=\s*"""
    r"""require\(["'](?P<required>[^"'\n]+)["']\)(?![.(]);?""",
    re.M,
)
_DECLARATION = re.compile(
    r"^(?:export\s+(?:default\s+)?)?(?:declare\s+)?(?:async\s+|abstract\s+)?"
    rf"(?:const|let|var|function\*?|class|interface|type|enum)\s+({NAME}|[{{\[][^=;]*[}}\]](?=\s*=))",
    re.M,
)


class Import(NamedTuple):
    module: str
    name: str
    """The exported name, `default`, or `*` for the whole module."""

    def statement(self, local: str) -> str:
        names = {"*": f"* as {local}", "default": local, local: f"{{ {local} }}"}
        return f'import {names.get(self.name, f"{{ {self.name} as {local} }}")} from "{self.module}";'


def javascript_examples(markdown: str) -> list[Example]:
    """The language of each is its file's ending, such as `ts`. A block with none counts if it imports."""
    return [
        replace(block, language=_LANGUAGES.get(block.language, "ts"))
        for block in code_blocks(markdown)
        if block.code.strip()
        and (block.language in _LANGUAGES or (not block.language and imports(block.code)))
    ]


def package_of(module: str) -> str:
    """`svelte` for `svelte/store`, and `@scope/name` for `@scope/name/part`."""
    return "/".join(module.split("/")[: 2 if module.startswith("@") else 1])


def bare_code(code: str) -> str:
    """With spaces in place of comments and strings, so that every position stays the same."""
    return _NOT_CODE.sub(lambda found: re.sub(r".", " ", found[0]), code)


def imports(code: str) -> dict[str, Import]:
    """By the name that the code gives to each."""
    return {local: source for local, source, _ in located_imports(code)}


def located_imports(code: str) -> Iterator[tuple[str, Import, int]]:
    """Each imported name, where it is from, and its position in the code."""
    for found in _IMPORT.finditer(code):
        group = "names" if found["module"] else "taken"
        module, clause = found["module"] or found["required"], bare_code(found[group])
        for one in re.finditer(rf"(?:\btype\s+)?({NAME}|\*)(?:(?:\s+as\s+|\s*:\s*)({NAME}))?", clause):
            named = "{" in clause[: one.start()] or one[1] == "*"
            source = Import(module, one[1] if named else "default")
            yield one[2] or one[1], source, found.start(group) + one.start()


def declared(code: str) -> set[str]:
    """The names that its unindented statements declare, other than by importing."""
    patterns = _DECLARATION.findall(bare_code(_IMPORT.sub("", code)))
    return {name for pattern in patterns for name in re.findall(rf"({NAME})(?![\w$]|\s*:)", pattern)}


def outside_names(code: str) -> set[str]:
    """The names that it uses, but for its imports, declarations and parameters. Keywords are among them."""
    text = bare_code(_IMPORT.sub("", code)).replace("...", "   ")
    lists = re.findall(
        rf"\(([^()]*)\)\s*(?::[^=;(){{}}]*)?=>|({NAME})\s*=>|\bfunction\b[^(]*\(([^()]*)", text
    )
    parameters = re.findall(rf"(?:^|[,{{])\s*({NAME})", ",".join(map("".join, lists)))
    text = re.sub(rf"(?<=[{{,(])\s*{NAME}\??:", " ", text)
    return set(re.findall(rf"(?<![\w$.]){NAME}", text)) - {*declared(code), *imports(code), *parameters}


def whole_program(blocks: Sequence[str], known: Mapping[str, Import] | None = None) -> str:
    """The last block, after the earlier imports and declarations that it needs, or else those of `known`."""
    *earlier, program = blocks
    sources = dict(known or {})
    missing = outside_names(program)
    for statement in reversed([statement for block in earlier for statement in _statements(block)]):
        if missing & declared(statement) and declared(statement).isdisjoint(declared(program)):
            program = f"{statement}\n{program}"
            missing = outside_names(program)
    for block in earlier:
        sources |= imports(block)
    heading = "".join(f"{sources[name].statement(name)}\n" for name in sorted(missing & sources.keys()))
    return heading + "\n" * bool(heading) + program.strip("\n") + "\n"


def _statements(code: str) -> list[str]:
    starts = [found.start() for found in re.finditer(r"^[A-Za-z_$]", bare_code(code), re.M)]
    return [code[start:end].rstrip() for start, end in pairwise([*starts, len(code)])]
