"""Which of the documents that links led to are pages of the docs, and which are the same page."""

import re
from collections import defaultdict
from dataclasses import dataclass

from contexts.corpus.addresses import address_key, is_url, page_path
from contexts.corpus.lines import Line, text_of
from contexts.corpus.llms_txt import Link
from contexts.corpus.markdown import page_of
from contexts.corpus.pages import Page, Skipped

_CROWD = 3
_REFUSAL = re.compile(
    r"(error:? )?(40[134]\W*)?((page |file )?not found|page (could not be found|does not exist)|forbidden)\W*"
    r"|(error:? )?404|just a moment\W*|(sign|log) ?in|access denied",
    re.I,
)


@dataclass(frozen=True)
class Arrival:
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


def pages_from(arrivals: list[Arrival], skipped: list[Skipped]) -> list[Page]:
    groups: dict[str, list[Arrival]] = defaultdict(list)
    for arrival in arrivals:
        groups[text_of(arrival.lines)].append(arrival)
    kept = []
    for group in groups.values():
        strays = _strays(group)
        for stray in strays:
            reason = f"it leads to a landing page, {stray.address}" if stray.moved else "a catch-all page"
            skipped.append(Skipped(source=stray.link.url, reason=reason))
        lost = {id(stray) for stray in strays}
        if rest := [arrival for arrival in group if id(arrival) not in lost]:
            kept.append(sorted(rest, key=lambda arrival: arrival.moved))
    taken: set[str] = set()
    paths = _paths([group[0].address for group in kept])
    return [_page(group, page_path(path, taken)) for group, path in zip(kept, paths, strict=True)]


def _strays(group: list[Arrival]) -> list[Arrival]:
    """Of the links that gave one text, those that were promised something else."""
    moved = [arrival for arrival in group if arrival.moved]
    direct = [arrival for arrival in group if not arrival.moved and is_url(arrival.address)]
    strays = [a for a in moved if _names(moved) >= _CROWD or _is_above(a.address, a.link.url)]
    if _names(direct) >= _CROWD:
        strays += [
            a for a in direct if not all(b is a or _is_above(a.address, b.address) for b in direct[:9])
        ]
    return strays


def _names(arrivals: list[Arrival]) -> int:
    return len({address_key(arrival.link.url.partition("?")[0])[-1] for arrival in arrivals})


def _is_above(upper: str, lower: str) -> bool:
    top, below = address_key(upper)[1:], address_key(lower)[1:]
    return len(top) < len(below) and below[: len(top)] == top


def _paths(addresses: list[str]) -> list[tuple[str, ...]]:
    """The main site's pages by their paths, and those of other sites under their hosts."""
    keys = [address_key(address) for address in addresses]
    hosts = [key[0] for key in keys]
    main = max(dict.fromkeys(hosts), key=hosts.count, default="")
    return [key[1:] if key[0] in (main, "") else key for key in keys]


def _page(group: list[Arrival], path: str) -> Page:
    first = group[0]
    named = first.link.title if first.link.title not in first.link.url else ""
    page = page_of(first.lines, path, first.address, named or first.title)
    url = first.address if is_url(first.address) else None
    aliases = dict.fromkeys(a.link.url for a in group if a.link.url not in (url, ""))
    description = first.link.description or page.description
    about = {"url": url, "aliases": tuple(aliases), "description": description, "section": first.link.section}
    return page.model_copy(update=about)
