"""The `Corpus` and `Page` types: a library's docs as Markdown pages, identified by a digest."""

import hashlib
import json
from bisect import bisect_right
from functools import cached_property

from pydantic import BaseModel, ConfigDict, Field

from contexts.corpus.addresses import address_key, path_key

READER = 5
"""Raised whenever the same sources would give other pages."""
AS_WRITTEN = "is read as it is written"
"""Said of a gap whose own text the page has, so that it may lack nothing."""
SHORTFALL = "the docs lack ", "the site may differ "


class Page(BaseModel):
    model_config = ConfigDict(frozen=True)

    path: str
    """Unique in the corpus: a relative POSIX path that ends in `.md`."""
    title: str
    text: str
    source: str
    """The file to edit, relative to the docs folder or the installed package, or else the page's URL."""
    url: str | None = None
    """Where the page is published, if that is known."""
    description: str = ""
    """What the source's own index says about the page."""
    section: str = ""
    origins: tuple[tuple[int, str, int | None], ...] = ()
    """Where runs of lines came from: first line in the page, file, line there. Empty if line for line."""
    aliases: tuple[str, ...] = ()
    """Other addresses that lead to the page."""
    gaps: tuple[str, ...] = ()
    """A message for each part that readers see on the site, and that the text lacks."""
    setup: str = Field("", exclude=True)
    """Code that the docs run before the page's examples, and do not show. It is never stored or served."""

    def origin(self, line: int) -> tuple[str, int | None]:
        """The file and line to edit for a line of `text`. Converted HTML has no line."""
        if not self.origins:
            return self.source, line
        start, file, first = self.origins[max(bisect_right(self.origins, line, key=lambda o: o[0]) - 1, 0)]
        return file, None if first is None else first + line - start


class Skipped(BaseModel):
    """A link or file that is not served as docs."""

    model_config = ConfigDict(frozen=True)

    source: str
    reason: str
    unreadable: bool = False
    """It is a page that readers see, and could not be read."""


class Difference(BaseModel):
    """A way in which the site differs from the pages, or may."""

    model_config = ConfigDict(frozen=True)

    what: str
    source: str
    """The page, file or plug-in that it is about."""
    count: int = 1


class Corpus(BaseModel):
    model_config = ConfigDict(frozen=True)

    title: str
    source: str
    pages: tuple[Page, ...]
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[str, ...] = ()
    differences: tuple[Difference, ...] = ()
    summary: str = ""
    """What the site's settings say that it is about."""
    editions: tuple[str, ...] = ()
    """The language and the version that the site's settings name as its default."""
    build: str = ""
    """How to get what the pages lack. Empty if nothing would help, or the user has taken a snapshot."""
    reader: int = 1
    """The `READER` that made it."""

    def changed(self, **fields: object) -> "Corpus":
        """`model_copy` would keep the cached digest."""
        return Corpus.model_validate({name: getattr(self, name) for name in Corpus.model_fields} | fields)

    @property
    def shortfalls(self) -> list[str]:
        """The warnings that say how the pages fall short of the site. They go with every result."""
        return [one for one in self.warnings if one.startswith(SHORTFALL)]

    @cached_property
    def digest(self) -> str:
        """Covers what an assistant could be shown, and not where the docs happened to lie."""
        shown = [(p.path, p.title, p.text, p.url, p.description, p.section) for p in self.pages]
        return hashlib.sha256(json.dumps(shown).encode()).hexdigest()

    @cached_property
    def by_path(self) -> dict[str, Page]:
        return {page.path: page for page in self.pages}

    @cached_property
    def by_address(self) -> dict[tuple[str, ...], Page]:
        """Pages by the addresses that they are published under, then by their paths, which have no host."""
        found: dict[tuple[str, ...], Page] = {}
        for page in self.pages:
            for url in filter(None, (page.url, *page.aliases)):
                found.setdefault(address_key(url), page)
            found.setdefault(("", *path_key(page.path)), page)
        return found
