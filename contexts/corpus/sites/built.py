"""Say what only a build adds to a site, and fill a page's gaps from the site as it was last built."""

import re
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path

from contexts.corpus.addresses import path_key, without_numbers
from contexts.corpus.documents import read_file
from contexts.corpus.examples.blocks import code_blocks, fences
from contexts.corpus.lines import Line, source_lines, text_of
from contexts.corpus.pages import Page, Skipped
from contexts.corpus.project import Project
from contexts.corpus.sites.site import Site
from contexts.errors import ContextError

_FOLDERS = (
    *("site", "_site", "_build/html", "build/html", ".vitepress/dist", ".vuepress/dist"),
    *("build", "dist", "out", "public", "book", "doc_build"),
)
_INSTALL_TABS = re.compile(r"(?<!\S)(npm2yarn|package-install|^npm)(?!\S)")
"""On a fence, it has the site show a command for each package manager."""
_PAGE_LINK = re.compile(r"\]\(([\w./-]*/[\w-]+|[\w./-]+\.(?:q?mdx?|html))/?[#)]")
_FEWEST_GENERATED = 3
"""Fewer links to absent pages are more likely mistakes than a generated reference."""
Place = tuple[str, int | None]
"""A line's file and number."""


def added_by_a_build(site: Site, pages: Sequence[Page], skipped: Sequence[Skipped]) -> Iterator[str]:
    """Yield a message for each kind of content that the site has beyond the text of its sources."""
    marks = (_INSTALL_TABS.search(block.info) for page in pages for block in code_blocks(page.text))
    if plugins := dict.fromkeys([*site.plugins, *(mark[0] for mark in marks if mark)]):
        yield f"what these {site.tool or 'docs'} plug-ins add is missing: {', '.join(plugins)}"
    # Tools differ in where a link starts from, so only a page's own name is compared.
    names = [*(one.source for one in skipped), *(name for one in pages for name in (one.source, one.title))]
    known = {part.lower() for name in names for part in without_numbers(path_key(name))}
    linked = {path_key(link)[-1:]: link for page in pages for link in _PAGE_LINK.findall(page.text)}
    absent = [
        link for key, link in linked.items() if not known.issuperset(map(str.lower, without_numbers(key)))
    ]
    if site.tool and len(absent) >= _FEWEST_GENERATED:
        yield f"{len(absent)} linked pages are not in the sources, such as {absent[0]}. A build may make them"


def built_folder(project: Project) -> Path | None:
    """Return the nearest folder of build output, from the docs up to the project's root."""
    folders = (folder / name for folder in project.folders for name in _FOLDERS)
    return next((one for one in folders if (one / "index.html").is_file() and not one.is_symlink()), None)


class BuiltSite:
    def __init__(self, project: Project) -> None:
        self.folder = built_folder(project)

    @cached_property
    def _files(self) -> dict[tuple[str, ...], Path]:
        files = sorted(self.folder.rglob("*.html"), key=lambda file: len(file.parts)) if self.folder else []
        return {
            path_key(file.relative_to(self.folder or "").as_posix()): file
            for file in files
            if not file.is_symlink()
        }

    def filled(self, lines: list[Line], path: str, gaps: Collection[Place]) -> tuple[list[Line], set[Place]]:
        """Return the lines with the built page's text in place of the gaps, and the gaps that are left.

        All else stays as the source has it, so that an edit shows without a new build and keeps its line.
        """
        left = set(gaps)
        key = without_numbers(path_key(path))
        fitting = (
            file for end, file in self._files.items() if end == key or (key and end[-len(key) :] == key)
        )
        if not (file := next(fitting, self._files.get(path_key(path)))):
            return lines, left
        from contexts.corpus.markup.html import read_html

        try:
            built = list(_units(source_lines(read_html(read_file(file).text).text, lines[0].file, None)))
        except ContextError:
            return lines, left
        source, made = list(_units(lines)), list[Line]()
        matcher = SequenceMatcher(None, [*map(_words, source)], [*map(_words, built)], autojunk=False)
        if not any(size for *_, size in matcher.get_matching_blocks()):
            return lines, left  # it is another page of the same name
        for _, start, end, first, last in matcher.get_opcodes():
            own, theirs = source[start:end], built[first:last]
            if theirs and (lacking := [unit for unit in own if any(line[1:] in gaps for line in unit)]):
                left -= {line[1:] for unit in lacking for line in unit}
                shown = {word for unit in theirs for word in _words(unit)}
                at = own.index(lacking[0])
                before, after = (
                    [unit for unit in part if unit not in lacking and not shown.issuperset(_words(unit))]
                    for part in (own[:at], own[at:])
                )
                own = [*before, *theirs, *after]
            made += [line for unit in own for line in unit]
        return made, left


def _units(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Yield each code block and each other line, with the blank lines that follow it."""
    ends = {fence.opening: fence.closing for fence in fences([line.text for line in lines])}
    start = 0
    while start < len(lines):
        end = ends.get(start, start) + 1
        while end < len(lines) and not lines[end].text.strip():
            end += 1
        yield list(lines[start:end])
        start = end


def _words(unit: Sequence[Line]) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", re.sub(r"\]\([^)]*\)|```.*", " ", text_of(unit))))
