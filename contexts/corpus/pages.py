"""A corpus: a snapshot of a library's docs as Markdown pages, named by its content."""

import hashlib
import json
from functools import cached_property

from pydantic import BaseModel, ConfigDict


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


class Skipped(BaseModel):
    """A link or file that is not served as docs."""

    model_config = ConfigDict(frozen=True)

    source: str
    reason: str


class Corpus(BaseModel):
    model_config = ConfigDict(frozen=True)

    title: str
    source: str
    pages: tuple[Page, ...]
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[str, ...] = ()

    @cached_property
    def digest(self) -> str:
        """Covers what an assistant could be shown, and not where the docs happened to lie."""
        shown = [(p.path, p.title, p.text, p.url, p.description, p.section) for p in self.pages]
        return hashlib.sha256(json.dumps(shown).encode()).hexdigest()

    @cached_property
    def by_path(self) -> dict[str, Page]:
        return {page.path: page for page in self.pages}
