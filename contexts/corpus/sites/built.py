"""Compare a site's sources with the site as it was last built, and fill their gaps from it.

A build may be older than the sources. So it gives text only at a gap, and other differences are reported.
"""

import html
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from contexts.corpus.addresses import path_key, without_numbers
from contexts.corpus.documents import read_file
from contexts.corpus.editions import other_editions
from contexts.corpus.examples.blocks import code_blocks, fences
from contexts.corpus.lines import Line, source_lines, text_of
from contexts.corpus.pages import Difference, Page
from contexts.corpus.project import Project
from contexts.errors import ContextError

_FOLDERS = (
    *("site", "_site", "_build", "build", ".vitepress/dist", ".vuepress/dist", ".next/server"),
    *(".output/public", "dist", "out", "public", "book", "_book", "doc_build"),
)
_NO_PAGE = re.compile(r"(^|/)(_(modules|static|downloads)/|(404|500|_not-found|search|genindex.*)\.html)")
_UNSEEN = re.compile(
    r'<(script|style|nav|svg)[\s>].*?</\1>|<details class="mkdocstrings-source">.*?</details>', re.S
)
"""Most of a page's bytes, and none of its text."""
_COPYING_SECONDS = 2
"""The files of a project that was copied or checked out differ in age by this much."""
_FEWEST_WORDS = 100
"""A page with fewer words of its own is an index or a redirect."""
_ONLY_BUILT = "code blocks only on the built site"
_SIGNATURE = re.compile(r"(?:@.*\n)*(?:(?:async|def|class) +)*(?:\w+\.)*(\w+) *(?:[(:=\[]|$)")
Place = tuple[str, int | None]
"""A line's file and number."""


def built_folder(project: Project) -> Path | None:
    """Return the folder of build output that has the most pages, from the docs up to the project's root."""
    homes = [*project.folders, project.root / "website", project.root / "site"]
    named = [home / name for home in homes for name in _FOLDERS]
    marked = [
        file.parent
        for home in homes
        for name in ("404.html", "objects.inv")
        for file in home.glob(f"*/{name}")
    ]
    sizes = {
        folder: len(list(folder.rglob("*.html")))
        for folder in (*named, *sorted(one for one in marked if (one / "index.html").is_file()))
        if not (folder.is_symlink() or project.docs.is_relative_to(folder) or any(folder.glob("*.config.*")))
        if folder.name == "dist" or not (folder / "package.json").exists()
    }
    return max(filter(sizes.get, sizes), key=sizes.__getitem__, default=None)


class BuiltPage:
    """Converting HTML is slow, so `words` and `code` are taken from it roughly, and `text` only on demand."""

    def __init__(self, file: Path, path: str) -> None:
        self.file, self.path, self.key = file, path, _key(path)
        page = self._html()
        self.words = _phrases(html.unescape(re.sub(r"<[^>]*>", " ", page)))
        blocks = re.findall(r"(?s)<pre\b.*?</pre>", page)
        self.code = ["".join(html.unescape(re.sub(r"<[^>]*>", "", one)).split()) for one in blocks]

    def _html(self) -> str:
        try:
            return _UNSEEN.sub("", read_file(self.file).text)
        except ContextError:
            return ""

    @cached_property
    def text(self) -> str:
        from contexts.corpus.markup.html import read_html

        try:
            return read_html(self._html()).text
        except ContextError:
            return ""

    def code_beyond(self, own: "Held", corpus: "Held") -> int:
        """Count its code blocks that neither its source nor the rest of the corpus holds."""
        if all(code in own.unspaced for code in self.code):
            return 0
        blocks = (block.code for block in code_blocks(self.text))
        return sum(not (own.has_lines_of(code) or corpus.has(code)) for code in blocks)


class Held:
    """The code that a Markdown text holds, in whatever form a build would show it."""

    def __init__(self, text: str) -> None:
        self.unspaced, self._bare = "".join(text.split()), bare_code(text)
        signatures = (block.code for block in code_blocks(text) if block.language == "python-signature")
        self._signed = set(re.findall(r"(?m)^ *(?:async |def |class )*(\w+)", "".join(signatures)))

    def has(self, code: str) -> bool:
        """A signature counts if the text has one of that name, because each tool has its own layout."""
        found = _SIGNATURE.match(code := code.strip())
        is_signed = found and found[1] in self._signed and not re.search(r"\n[^\s)\]}]", code[found.end() :])
        return bool(is_signed) or bare_code(code) in self._bare

    def has_lines_of(self, code: str) -> bool:
        """A build may cut lines out of a block."""
        return all(bare_code(line) in self._bare for line in code.split("\n"))


def bare_code(code: str) -> str:
    """Drop what builds rewrite in code: spaces, comments, quotation marks of Markdown, numbers of prompts."""
    return re.sub(r"(?m)^[ >]+|\s|(?<=\[)\d+(?=\]:)|<BLANKLINE>|(?<!\S)(#|//).*", "", code)


class BuiltSite:
    def __init__(self, project: Project, sources: Sequence[Page]) -> None:
        """`folder` is None unless the project holds a build that has at least half of these pages."""
        self._project, self.folder = project, built_folder(project) if sources else None
        files = sorted(self.folder.rglob("*.html")) if self.folder else []
        paths = {file: file.relative_to(self.folder or "").as_posix() for file in files}
        self._pages = [
            BuiltPage(file, path)
            for file, path in paths.items()
            if not file.is_symlink() and not _NO_PAGE.search(path)
        ]
        self._made_from = _matched(sources, self._pages) if self._pages else {}
        others = other_editions(sources, ())
        if 2 * len(self._made_from) < len(sources) - len(others) or not self._made_from:
            self.folder, self._made_from = None, {}

    def is_older_than(self, source: Page) -> bool:
        """Whether a page, or a file that it includes, was edited after the build."""
        if not (page := self._made_from.get(source.path)):
            return False
        files = (self._project.docs / name for name in {source.source, *(one[1] for one in source.origins)})
        built = page.file.stat().st_mtime + _COPYING_SECONDS
        return any(file.is_file() and file.stat().st_mtime > built for file in files)

    def differences(self, sources: Sequence[Page], *, generates: bool) -> Iterator[Difference]:
        """Yield what only the build has, and the pages that it lacks. `generates`: it has plug-ins."""
        text = "\n".join(source.text for source in sources)
        corpus, nothing = Held(text), Held("")
        for source in sources:
            if not (page := self._made_from.get(source.path)):
                yield Difference(what="pages that the built site lacks", source=source.source)
            elif count := page.code_beyond(Held(source.text), corpus):
                yield Difference(what=_ONLY_BUILT, source=source.source, count=count)
        made = set(self._made_from.values())
        stubs = [Page(path=f"{one.path[:-5]}.md", title="", text="", source="") for one in self._pages]
        others, known = other_editions(stubs, ()), set[int]().union(*(page.words for page in made))
        for page, stub in zip(self._pages, stubs, strict=True):
            if page in made or stub.path in others:
                continue
            name = self._project.name_of(page.file)
            if count := page.code_beyond(nothing, corpus):
                yield Difference(what=_ONLY_BUILT, source=name, count=count)
            elif generates and len(page.words - known) > _FEWEST_WORDS:
                yield Difference(what="other pages only on the built site", source=name)

    def filled(
        self, source: Page, lines: list[Line], gaps: Collection[Place]
    ) -> tuple[list[Line], set[Place]]:
        """Return the lines with the built page's text in place of the gaps, and the gaps that are left.

        All else stays as the source has it. A page that was edited after the build is not filled, because
        text that was deleted beside a gap would come back.
        """
        left, page = set(gaps), self._made_from.get(source.path)
        if not page or self.is_older_than(source):
            return lines, left
        built = list(_units(source_lines(page.text, lines[0].file, None)))
        units, made = list(_units(lines)), list[Line]()
        old, new = ([tuple(_words(text_of(unit))) for unit in side] for side in (units, built))
        long = {words for words in old if len(words) > 5}
        for _, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            own = units[start:end]
            if lacking := [unit for unit in own if any(line[1:] in gaps for line in unit)]:
                kept = [unit for unit in own if unit not in lacking]
                theirs = [built[index] for index in range(first, last) if new[index] not in long]
                if theirs := _not_written(theirs, kept):
                    left -= {line[1:] for unit in lacking for line in unit}
                    at = own.index(lacking[0])
                    own = [*kept[:at], *theirs, *kept[at:]]
            made += [line for unit in own for line in unit]
        return made, left


def _matched(sources: Sequence[Page], pages: Sequence[BuiltPage]) -> dict[str, BuiltPage]:
    """Return the built page of each source, by its path. Tools rename pages, so their words decide."""
    by_name = defaultdict[tuple[str, ...], list[BuiltPage]](list)
    for page in pages:
        by_name[page.key[-1:]].append(page)
    words, found = {source.path: _phrases(source.text) for source in sources}, dict[str, BuiltPage]()

    def choose(source: Page, among: Sequence[BuiltPage], least: float) -> None:
        own, key = words[source.path], _key(source.path)
        fits = {
            page: (
                round(share, 1),
                _shared_end(key, page.key),
                -len(page.key),
                -len(page.words),
            )
            for page in among
            if (share := len(own & page.words) / max(len(own), 1)) >= least
        }
        if fits:
            found[source.path] = max(fits, key=fits.__getitem__)

    for source in sources:
        choose(source, by_name[_key(source.path)[-1:]], 0.5)
    # What is left has another name, or else so many components that its words say little.
    for by_words in (True, False):
        taken = set(found.values())
        for source in (one for one in sources if one.path not in found):
            among = pages if by_words else by_name[_key(source.path)[-1:]]
            choose(source, [page for page in among if page not in taken], 0.5 * by_words)
            taken.update(filter(None, [found.get(source.path)]))
    return found


def _key(path: str) -> tuple[str, ...]:
    return without_numbers(path_key(path.lower()))


def _shared_end(one: Sequence[str], other: Sequence[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, reversed(one), reversed(other))))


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


def _not_written(built: Sequence[list[Line]], source: Sequence[list[Line]]) -> list[list[Line]]:
    """Return the built parts that are not among these of the source, even rewrapped or corrected."""
    texts = [text_of(unit) for unit in source]
    phrases, words = _phrases("\n".join(texts)), [set(_words(text)) for text in texts]

    def is_written(text: str) -> bool:
        own, said = _phrases(text), set(_words(text))
        is_alike = any(4 * len(said & other) >= len(said) + len(other) > 0 for other in words)
        return is_alike or 2 * len(own & phrases) > len(own)

    return [unit for unit in built if not is_written(text_of(unit))]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"\]\([^)]*\)|```.*", " ", text))


def _phrases(text: str) -> set[int]:
    """Return a hash of each three words in a row."""
    words = _words(text)
    return set(map(hash, zip(words, words[1:], words[2:], strict=False)))
