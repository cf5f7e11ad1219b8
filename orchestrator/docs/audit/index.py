"""Find the dead links and poor descriptions in an llms.txt."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from contexts.corpus.addresses import is_url, path_key, without_login
from contexts.corpus.fetching.llms_txt import Link, parse_links
from contexts.corpus.links import page_for
from contexts.corpus.pages import Corpus
from contexts.corpus.selection import LEFT_OUT
from contexts.corpus.sources import read_document

_NOT_A_PAGE = re.compile(r"\.(txt|xml|json|ya?ml|py|pdf|png|jpe?g|svg|gif|zip)$")
# Reasons for leaving a link out of a corpus that are no fault of the link.
_ALIVE = ("not a docs page", "not a web address", "a web page without code", "over the limit")


@dataclass(frozen=True)
class IndexProblem:
    line: int
    url: str
    problem: str


def read_index(source: str) -> tuple[str | None, list[Link]]:
    location = source
    if not is_url(source) and Path(source).expanduser().is_dir():
        location = str(Path(source).expanduser() / "llms.txt")
        if not Path(location).is_file():
            return None, []
    name = urlsplit(location).path if is_url(location) else location
    if not name.endswith(".txt") or name.endswith("full.txt"):
        return None, []
    text, address = read_document(location)
    return without_login(location), parse_links(text, address if is_url(address) else None)


def dead_links(corpus: Corpus, links: Sequence[Link]) -> list[IndexProblem]:
    """Links that lead to no page. One to another site is judged only if it was followed."""
    reasons = {skip.source: skip.reason for skip in corpus.skipped}
    left_out = {path_key(one.source) for one in corpus.skipped if one.reason.startswith(LEFT_OUT)}
    links = [link for link in links if not any(path_key(link.url)[-len(key) :] == key for key in left_out)]
    ours = {"", *(urlsplit(link.url).netloc for link in links if page_for(corpus, link.url))}
    found = []
    for link in (link for link in links if not page_for(corpus, link.url)):
        address = urlsplit(link.url)
        reason = reasons.get(without_login(link.url)) or reasons.get(link.url.partition("#")[0])
        is_page = address.scheme != "mailto" and address.path and not _NOT_A_PAGE.search(address.path)
        if reason is None and address.netloc in ours and is_page:
            reason = "there is no such page"
        if reason and not reason.startswith(_ALIVE):
            found.append(IndexProblem(link.line, without_login(link.url), reason))
    return found


def poor_descriptions(links: Sequence[Link]) -> list[IndexProblem]:
    """An assistant picks pages by these, so one that is empty or shared by several pages tells it nothing."""
    pairs = {(_plain(link.description), link.url) for link in links}
    pages = Counter(description for description, _ in pairs)
    return [
        IndexProblem(link.line, without_login(link.url), "repeated" if _plain(link.description) else "empty")
        for link in links
        if not _plain(link.description) or pages[_plain(link.description)] > 1
    ]


def _plain(description: str) -> str:
    return " ".join(re.findall(r"\w+", description.casefold()))
