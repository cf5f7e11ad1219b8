"""Read a Markdown page's title and front matter, and build a corpus `Page` from it."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

import yaml

from contexts.corpus.examples.blocks import fenced_lines
from contexts.corpus.lines import Line, origins_of, text_of
from contexts.corpus.pages import Page

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)\n---[ \t]*(\n|$)", re.S)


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
