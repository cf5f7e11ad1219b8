"""Turn crawled documents into corpus pages: merge duplicates, and drop error and landing pages."""

import re
from collections import defaultdict
from dataclasses import dataclass

from contexts.corpus.addresses import address_key, is_url, page_path
from contexts.corpus.fetching.llms_txt import Link
from contexts.corpus.lines import Line, text_of
from contexts.corpus.markup.markdown import page_of
from contexts.corpus.pages import Page, Skipped

_LINKS_OF_A_CATCH_ALL = 3
_REFUSAL = re.compile(
    r"(error:? )?(40[134]\W*)?((page |file )?not found|page (could not be found|does not exist)|forbidden)\W*"
    r"|(error:? )?404|just a moment\W*|(sign|log) ?in|access denied",
    re.I,
)


@dataclass(frozen=True)
class FetchedPage:
    link: Link
    address: str
    """After redirects: a URL, or a file's path from the index."""
    lines: list[Line]
    title: str = ""

    @property
    def moved(self) -> bool:
        return is_url(self.address) and address_key(self.link.url)[1:] != address_key(self.address)[1:]


def is_error_page(title: str, text: str) -> bool:
    """Some servers say "not found" with status 200. A page about that error has more to say."""
    heading = re.split(r" [|·—–-] ", title or text.strip())[0]
    return len(text) < 1000 and "```" not in text and bool(_REFUSAL.fullmatch(heading))


def pages_from(fetched: list[FetchedPage], skipped: list[Skipped]) -> list[Page]:
    groups: dict[str, list[FetchedPage]] = defaultdict(list)
    for item in fetched:
        groups[text_of(item.lines)].append(item)
    kept = []
    for group in groups.values():
        misdirected = _misdirected(group)
        for wrong in misdirected:
            reason = f"it leads to a landing page, {wrong.address}" if wrong.moved else "a catch-all page"
            skipped.append(Skipped(source=wrong.link.url, reason=reason))
        lost = {id(wrong) for wrong in misdirected}
        if rest := [item for item in group if id(item) not in lost]:
            kept.append(sorted(rest, key=lambda item: item.moved))
    taken: set[str] = set()
    paths = _paths([group[0].address for group in kept])
    return [_page(group, page_path(path, taken)) for group, path in zip(kept, paths, strict=True)]


def _misdirected(group: list[FetchedPage]) -> list[FetchedPage]:
    """Among links that returned the same text, those that led to a landing or catch-all page."""
    moved = [item for item in group if item.moved]
    direct = [item for item in group if not item.moved and is_url(item.address)]
    misdirected = [
        a for a in moved if _names(moved) >= _LINKS_OF_A_CATCH_ALL or _is_above(a.address, a.link.url)
    ]
    if _names(direct) >= _LINKS_OF_A_CATCH_ALL:
        misdirected += [
            a for a in direct if not all(b is a or _is_above(a.address, b.address) for b in direct[:9])
        ]
    return misdirected


def _names(fetched: list[FetchedPage]) -> int:
    return len({address_key(item.link.url.partition("?")[0])[-1] for item in fetched})


def _is_above(upper: str, lower: str) -> bool:
    top, below = address_key(upper)[1:], address_key(lower)[1:]
    return len(top) < len(below) and below[: len(top)] == top


def _paths(addresses: list[str]) -> list[tuple[str, ...]]:
    """The main site's pages by their paths, and those of other sites under their hosts."""
    keys = [address_key(address) for address in addresses]
    hosts = [key[0] for key in keys]
    main = max(dict.fromkeys(hosts), key=hosts.count, default="")
    return [key[1:] if key[0] in (main, "") else key for key in keys]


def _page(group: list[FetchedPage], path: str) -> Page:
    first = group[0]
    named = first.link.title if first.link.title not in first.link.url else ""
    page = page_of(first.lines, path, first.address, named or first.title)
    url = first.address if is_url(first.address) else None
    aliases = dict.fromkeys(a.link.url for a in group if a.link.url not in (url, ""))
    description = first.link.description or page.description
    about = {"url": url, "aliases": tuple(aliases), "description": description, "section": first.link.section}
    return page.model_copy(update=about)
