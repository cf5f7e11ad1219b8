"""Split docs pages into chunks, which a search returns, and chunks into passages, which it embeds.

A small model reads a few hundred tokens at most, so a chunk counts as its best passage.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from contexts.corpus.pages import Corpus, Page
from contexts.search.settings import SearchSettings
from contexts.splitting import BYTES_PER_TOKEN, blocks, cut, heading, open_fence, pack, size

_PASSAGE_BYTES = 1000
_NOISE = re.compile(r"\]\([^()\s]*\)|https?://\S+|</?(?:div|p|a|span|img|br)\b[^<>]*>|[A-Za-z0-9_+/=]{80,}")
_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# The ranges hold accents and vowel signs, which `\w` leaves out.
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0eff])+(?:'[a-z]+)?(?:[.?](?=\s))?")


@dataclass(frozen=True)
class Passage:
    text: str
    breadcrumb: str
    """The page's title and the headings above the text."""
    opens_section: bool

    @property
    def words(self) -> str:
        return f"{words(self.breadcrumb)}. {words(self.text)}"


@dataclass(frozen=True)
class Chunk:
    page: str
    passages: tuple[Passage, ...]
    fence: str
    """The first line of the code block in which the chunk starts, if it starts in one."""

    @property
    def text(self) -> str:
        return "".join(passage.text for passage in self.passages)


def words(text: str) -> str:
    """Without markup and with identifiers taken apart, code takes fewer tokens and reads as prose."""
    return " ".join(_WORD.findall(_CAMEL_CASE_BOUNDARY.sub(" ", _NOISE.sub(" ", text))))


def chunk_corpus(corpus: Corpus, settings: SearchSettings) -> list[Chunk]:
    limit = settings.chunk_tokens * BYTES_PER_TOKEN
    chunks = []
    for page in corpus.pages:
        fence = ""
        for passages in _groups(page, limit, settings.split == "headings"):
            chunks.append(Chunk(page.path, tuple(passages), fence))
            fence = open_fence(chunks[-1].text, fence)
    return [chunk for chunk in chunks if chunk.text.strip()]


def _groups(page: Page, limit: int, by_heading: bool) -> Iterator[list[Passage]]:
    held: list[Passage] = []
    used = 0
    for run in _runs(page, limit):
        length = sum(size(passage.text) for passage in run)
        # A scrap of a section is no use alone, so it stays with the next.
        if held and (used + length > limit or (by_heading and run[0].opens_section and used > limit // 4)):
            yield held
            held, used = [], 0
        held += run
        used += length
    if held:
        yield held


def _runs(page: Page, limit: int) -> Iterator[list[Passage]]:
    """Passages that belong in one chunk, such as those of a long code block."""
    most = min(limit, _PASSAGE_BYTES)
    for breadcrumb, section in _sections(page):
        for number, text in enumerate(pack(section, most)):
            run = [Passage(piece, breadcrumb, number == at == 0) for at, piece in enumerate(cut(text, most))]
            yield from [run] if size(text) <= limit else ([passage] for passage in run)


def _sections(page: Page) -> Iterator[tuple[str, list[str]]]:
    above: dict[int, str] = {0: page.title}
    section: list[str] = []
    has_body = False
    for block in blocks(page.text):
        if found := heading(block):
            if has_body:
                yield _breadcrumb(above), section
                section, has_body = [], False
            above = {level: text for level, text in above.items() if level < found[0]} | dict([found])
        section.append(block)
        has_body = has_body or not found or "\n" in block.strip()
    if section:
        yield _breadcrumb(above), section


def _breadcrumb(above: dict[int, str]) -> str:
    return ". ".join(dict.fromkeys(text[:120] for text in above.values()))
