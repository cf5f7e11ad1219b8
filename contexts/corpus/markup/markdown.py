"""Read a Markdown page's title and front matter, and build a corpus `Page` from it."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

import yaml

from contexts.corpus.examples.blocks import fenced_lines
from contexts.corpus.lines import Line, dedented, fenced, indent_of, indented, origins_of, text_of
from contexts.corpus.pages import Page

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)\n---[ \t]*(\n|$)", re.S)
_INDENTS_PROSE = re.compile(r"\s*(!!!|\?\?\?|===|///|[:<>]|\[\^|\{[%{]|\*\*\w+:\*\*|\$\$)")


def front_matter(text: str) -> tuple[dict[str, str], str]:
    """Its plain values, and the text after it."""
    if found := _FRONT_MATTER.match(text):
        try:
            values = yaml.load(found[1], yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError):
            values = None
        if isinstance(values, dict):
            plain = {key: " ".join(value.split()) for key, value in values.items() if isinstance(value, str)}
            return plain, text[found.end() :]
    return {}, text


def title_of(text: str) -> str:
    values, body = front_matter(text)
    if values.get("title"):
        return values["title"]
    lines = body.split("\n")
    code = fenced_lines(lines)
    lesser = ""
    for index, line in enumerate(lines):
        if index in code:
            continue
        if heading := re.match(r"(#{1,3})\s+(\S.*)", line):
            if len(heading[1]) == 1:
                return _plain(heading[2])
            lesser = lesser or _plain(heading[2])
        elif index and re.fullmatch(r"={3,}\s*", line) and lines[index - 1].strip():
            return _plain(lines[index - 1])
    return lesser


def headings_above(text: str, line: int) -> list[str]:
    """Return the headings of the sections that a line is in, the outermost first."""
    lines, above = text.split("\n")[:line], dict[int, str]()
    for index in sorted(set(range(len(lines))) - fenced_lines(lines)):
        if heading := re.match(r"(#+) +(.*)", lines[index]):
            above = {level: title for level, title in above.items() if level < len(heading[1])}
            above[len(heading[1])] = _plain(heading[2])
    return list(above.values())


def _plain(heading: str) -> str:
    heading = re.sub(
        r"!\[[^\]]*\]\([^)]*\)|\{[ :]*#[^}]*\}|</?(a|img|span|small|br)\b[^>]*>|\s#+$", "", heading
    )
    heading = re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", heading)
    return " ".join(re.sub(r"\\(?=[_*])|\*\*|`", "", heading).split())


def with_indented_code_fenced(lines: list[Line]) -> list[Line]:
    """Put fences around Markdown's indented code blocks. Admonitions, tabs and tags indent prose too."""
    texts = [line.text.expandtabs(4) for line in lines]
    if not re.search(r"\n *\n {4}", "\n".join(texts)):
        return lines
    from markdown_it import MarkdownIt

    code, made = fenced_lines(texts), list(lines)
    head = len(texts) - front_matter("\n".join(texts))[1].count("\n") - 1
    for token in reversed(MarkdownIt().disable("inline").parse("\n".join(texts))):
        if token.type != "code_block" or not token.map or token.map[0] < head:
            continue
        start, end = token.map
        margin, block = indent_of(texts[start]), lines[start:end]
        above = (at for at in reversed(range(start)) if texts[at].strip() and indent_of(texts[at]) < margin)
        parent = next(above, start)
        is_definition = parent < start and texts[parent + 1].strip() and not texts[parent].startswith("#")
        is_framed = any(_INDENTS_PROSE.match(texts[at]) for at in (parent, start))
        is_prose = is_definition or is_framed or margin < 4
        if (
            block[0].file.endswith((".md", ".markdown", ".qmd"))
            and not is_prose
            and code.isdisjoint(range(start, end))
        ):
            made[start:end] = indented(fenced(dedented(block), ""), " " * (margin - 4) * bool(token.level))
    return made


def page_of(lines: Sequence[Line], path: str, source: str, title: str = "") -> Page:
    text = text_of(lines)
    return Page(
        path=path,
        title=title or title_of(text) or PurePosixPath(path).stem,
        text=text,
        source=source,
        description=front_matter(text)[0].get("description", ""),
        origins=origins_of(lines, source),
    )
