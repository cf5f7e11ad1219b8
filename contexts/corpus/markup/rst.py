"""Convert reStructuredText and docstrings to Markdown, keeping each line's source position.

docutils would drop the content of every directive that a Sphinx extension defines, and loses line numbers.
"""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from contexts.corpus.examples.blocks import fences
from contexts.corpus.examples.names import parse_python
from contexts.corpus.lines import Line, block_end, dedented, fenced, indent_of, text_of, trimmed

_DIRECTIVE = re.compile(r"\s*\.\. +([\w:.-]+?) ?::(?:\s+(.*))?$")
_LIST_ITEM = re.compile(r"\s*(?:(?:[-*+•]|\(?(?:\d+|#)[.)]) +)+")
_RULE = re.compile(r"""([=\-~^"'`#*+_:.])\1{2,}\s*$""")
_ROLE = re.compile(r"(?<![\w`]):((?:[\w-]+:)?[\w-]+):`([^`]+)`")
_MYST_ROLE = re.compile(r"\{([a-z][\w:+.-]*)\}`([^`]+)`|(`+).+?\3")
"""A role, or else a code span, in which braces are text."""
_CODE = {"code", "code-block", "sourcecode", "code-cell", "code-tab"}
_PYTHON = {"doctest", "testcode", "ipython", "plot", "jupyter-execute"}
_NOT_RENDERED = {
    "index",
    "meta",
    "raw",
    "contents",
    "image",
    "testsetup",
    "testcleanup",
    "toctree",
    "tabularcolumns",
}
_TEXT = {"testoutput", "math", "parsed-literal", "click:run", "mermaid", "graphviz"}
_PROSE = re.compile(
    r"note|tip|hint|warning|important|caution|danger|error|attention|admonition|seealso|todo|topic|sidebar|rubric"
    r"|version(added|changed|removed)|deprecated|figure|(list-|csv-)?table|glossary|container|rst-class|only"
    r"|epigraph|centered|hlist|module|(section|module|code)author|dropdown|(group-)?tabs?|tab-(set|item)"
    r"|(grid|card)[\w-]*|option|program|envvar|describe|role|default-role"
)
_OBJECTS = {"function", "class", "method", "attribute", "data", "exception", "property", "decorator"}


@dataclass(frozen=True)
class Directive:
    name: str
    argument: str
    options: dict[str, str]
    body: list[Line]
    at: Line


def directive_from(name: str, argument: str, body: Sequence[Line], at: Line) -> Directive:
    rest, options, key = dedented(body), {}, ""
    while rest:
        if option := re.match(r":([\w-]+):(?:\s+(.*))?$", rest[0].text):
            key = option[1]
            options[key] = (option[2] or "").strip()
        elif key and rest[0].text.startswith(" ") and rest[0].text.strip():
            options[key] += " " + rest[0].text.strip()
        else:
            break
        rest.pop(0)
    return Directive(name, argument.strip(), options, trimmed(dedented(rest)), at)


@dataclass
class Rst:
    """Converts one document."""

    resolve: Callable[[Directive], list[Line] | None] = lambda directive: None
    """Markdown for a directive that draws on other files."""
    top_level: int = 1
    language: str = "python"
    _underlines: list[tuple[str, bool]] = field(default_factory=list)

    def convert(self, lines: Sequence[Line]) -> list[Line]:
        # Docstrings mix in Markdown's fences. A row of tildes or backticks may also underline a title.
        texts = [line.text if line.text.lstrip().startswith("```") else "" for line in lines]
        texts = ["" if self._is_title(lines, index - 1) else text for index, text in enumerate(texts)]
        blocks = {fence.opening: fence for fence in fences(texts)}
        made: list[Line] = []
        index = 0
        while index < len(lines):
            if fence := blocks.get(index):
                part, index = (
                    fenced(dedented(lines[index + 1 : fence.closing]), fence.info),
                    fence.closing + 1,
                )
            else:
                part, index = self._next(lines, index)
            if part and (part[0].text or (made and made[-1].text)):
                made += part
        return made

    def _next(self, lines: Sequence[Line], index: int) -> tuple[list[Line], int]:
        line = lines[index]
        text, margin = line.text.strip(), indent_of(line.text)
        if text == ".." or text.startswith(".. "):
            end = block_end(lines, index + 1, margin)
            if found := _DIRECTIVE.match(line.text):
                name = found[1].lower().removeprefix("py:")
                return self.directive(directive_from(name, found[2] or "", lines[index + 1 : end], line)), end
            worth_keeping = re.match(r"\.\. (\[|_.+: +http|\|.+\| replace::)", text)
            kept = [line.with_text(text[3:].lstrip("_")), *lines[index + 1 : end]] if worth_keeping else []
            return [each.with_text(_inline(each.text)) for each in kept], end
        if text.startswith(">>>"):
            end = index
            while end < len(lines) and lines[end].text.strip() and indent_of(lines[end].text) >= margin:
                end += 1
            return fenced(dedented(lines[index:end]), "python"), end
        overlined = bool(_RULE.match(line.text)) and self._is_title(lines, index + 1, inset=True)
        if overlined or self._is_title(lines, index):
            title = lines[index + overlined]
            style = lines[index + overlined + 1].text[0], overlined
            if style not in self._underlines:
                self._underlines.append(style)
            level = min(self._underlines.index(style) + self.top_level, 6)
            return [title.with_text(f"{'#' * level} {_inline(title.text.strip())}")], index + overlined + 2
        # In a list item, the block is what is indented beyond the item's text.
        margin = item.end() if (item := _LIST_ITEM.match(line.text)) else margin
        if text.endswith("::") and (end := block_end(lines, index + 1, margin)) > index + 1:
            lead = _inline(re.sub(r"(^|\s)::$|(?<=:):$", "", line.text.rstrip()))
            code = fenced(dedented(lines[index + 1 : end]), self._language_of(lines[index + 1 : end]))
            return [line.with_text(lead), line.with_text(""), *code] if lead.strip() else code, end
        return [line.with_text(_inline(line.text.rstrip()))], index + 1

    def _language_of(self, code: Sequence[Line]) -> str:
        """Sphinx calls a literal block Python only if it reads as Python."""
        source = text_of(trimmed(dedented(code)))
        if self.language != "python" or source.startswith(">>>"):
            return self.language
        return "python" if parse_python(source) else "text"

    @staticmethod
    def _is_title(lines: Sequence[Line], index: int, *, inset: bool = False) -> bool:
        if not 0 <= index < len(lines) - 1 or not _RULE.match(lines[index + 1].text):
            return False
        text, rule = lines[index].text, lines[index + 1].text.strip()
        if not text.strip() or _RULE.match(text) or (text[0] == " " and not inset):
            return False
        return len(rule) > 3 or (len(text.strip()) <= 3 and rule != "```")

    def directive(
        self, directive: Directive, convert: Callable[[list[Line]], list[Line]] | None = None
    ) -> list[Line]:
        """`convert` reads a body that is not reStructuredText."""
        name, argument, at = directive.name, directive.argument, directive.at
        if (resolved := self.resolve(directive)) is not None:
            return resolved
        if name == "highlight":
            self.language = "python" if argument in ("default", "python3") else argument
        if name == "raw" and argument == "html" and "<pre" in text_of(directive.body):
            from contexts.corpus.markup.html import read_html

            return [at.with_text(text) for text in read_html(text_of(directive.body)).text.split("\n")]
        if name in _NOT_RENDERED or name in ("highlight", "currentmodule"):
            return []
        if name in _CODE:
            language, _, tab = argument.partition(" ")
            code = fenced(directive.body, language or self._language_of(directive.body))
            return [at.with_text(f"**{tab.strip()}**"), at.with_text(""), *code] if tab.strip() else code
        if name in _TEXT or name in _PYTHON:
            is_skipped = "+SKIP" in directive.options.get("options", "") or "skipif" in directive.options
            return fenced(directive.body, "python" + " +SKIP" * is_skipped if name in _PYTHON else "text")
        label = {"versionadded": "Added in", "versionchanged": "Changed in", "seealso": "See also"}.get(name)
        lead = f"**{label or name.capitalize()}:** {_inline(argument)}".rstrip()
        if name in _OBJECTS:
            lead = f"**{name}** `{argument}`"
        if not is_standard(name) and _is_python(text_of(directive.body)):
            code = fenced(directive.body, "python")
            return [at.with_text(lead), at.with_text(""), *code] if argument else code
        return [at.with_text(lead), at.with_text(""), *(convert or self.convert)(directive.body)]


def is_standard(name: str) -> bool:
    """Whether we know what Sphinx makes of a directive. An extension's own may generate anything."""
    known = (
        _CODE | _PYTHON | _NOT_RENDERED | _OBJECTS | {"highlight", "currentmodule"} | _TEXT - {"click:run"}
    )
    return name in known or bool(_PROSE.fullmatch(name))


def _is_python(text: str) -> bool:
    """A word or two of prose would parse too, but holds no statement or call."""
    tree = None if re.fullmatch(r"[A-Za-z]+ \(.*\)", text) else parse_python(text)
    kinds = (
        ast.Call,
        ast.Assign,
        ast.Import,
        ast.ImportFrom,
        ast.FunctionDef,
        ast.AsyncFunctionDef,
        ast.ClassDef,
    )
    return text.startswith(">>>") or bool(tree and any(isinstance(node, kinds) for node in ast.walk(tree)))


def myst_inline(text: str) -> str:
    """MyST writes reStructuredText's roles as {name}`target`."""
    return _MYST_ROLE.sub(lambda role: _shown(role[1], role[2]) if role[1] else role[0], text)


def _inline(text: str) -> str:
    text = _ROLE.sub(lambda role: _shown(role[1], role[2]), text)
    text = re.sub(r"(?<!`)`([^`<]+?)\s*<([^`<>]+)>`__?", r"[\1](\2)", text)
    return re.sub(r"(?<!`)``([^`]+)``(?!`)", r"`\1`", text)


def _shown(role: str, text: str) -> str:
    target = re.sub(r"\s*<[^<>]+>$", "", text) or text
    shown = target.rpartition(".")[2].lstrip("~") if target.startswith("~") else target.lstrip(".!")
    return shown if role in ("ref", "doc", "term") else f"`{shown}`"
