"""Recognise a changelog, and split one into its releases."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from contexts.corpus.examples.blocks import fenced_lines
from contexts.corpus.markup.markdown import headings_above
from contexts.corpus.pages import Page

CHANGELOG = re.compile(
    r"(^|/)(change[-_ ]?(log|s)|history|news|releases?([-_ ]?notes)?|what'?s[-_ ]?new)([-_ ./]|$)", re.I
)
"""Matches the usual names of its file, its folder or its title."""
_UPGRADE = re.compile(
    r"(migrat|upgrad)[a-z]*[\W_]+(guides?|notes|(to\b.*)?from|(to\W+)?(\w+\W+)?v?\d)"
    r"|\d\W+(\w+\W+)?(migrat|upgrad)|^(upgrad(e|ing)|migrating)$|breaking[\W_]changes",
    re.I,
)
"""The word "migration" alone is not enough, because a database library has migrations of its own."""
_HINT_OF_AGE = re.compile(
    r"upgrad|migrat(?!ions)|deprecat|(?<![a-z])(previous|legacy|old|blog|posts|v\d+|\d+\.[\dx]+)(?![a-z])",
    re.I,
)
_VERSION = re.compile(r"(?<![\d.])\d+\.\d+(\.\d+)?|\bunreleased\b", re.I)


@dataclass(frozen=True)
class Release:
    version: str
    """As in its heading, without a suffix. Empty for what is not released yet."""
    notes: str


def is_changelog(page: Page) -> bool:
    return bool(CHANGELOG.search(page.path) or CHANGELOG.fullmatch(page.title))


def may_be_about_old_versions(page: Page, line: int) -> bool:
    """Whether the names of a line's page and sections so much as hint at another version or library."""
    return any(map(_HINT_OF_AGE.search, _names_of(page, line)))


def _names_of(page: Page, line: int) -> tuple[str, ...]:
    return *page.path.removesuffix(".md").split("/"), page.title, *headings_above(page.text, line)


def is_about_old_versions(page: Page, line: int) -> bool:
    """Whether a line is in a changelog, or in a page or section on upgrading, where old API belongs."""
    names = _names_of(page, line)
    return is_changelog(page) or any(_UPGRADE.search(name) or name.lower() == "changelog" for name in names)


def releases(text: str) -> Iterator[Release]:
    """Yield each section of Markdown or reStructuredText whose heading names a version."""
    lines = text.splitlines()
    code, starts = fenced_lines(lines), []
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=False)):
        is_heading = re.match(r"#{1,4} ", line) or re.fullmatch(r"([-=~^*+])\1{2,}\s*", below)
        if is_heading and number not in code and (found := _VERSION.search(line)):
            starts.append((number, found[0] if found[0][0].isdigit() else ""))
    for (start, version), (end, _) in zip(starts, [*starts[1:], (len(lines), "")], strict=False):
        yield Release(version, "\n".join(lines[start + 1 : end]).strip("-=~^*+\n "))
