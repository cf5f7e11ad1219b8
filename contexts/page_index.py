"""Write an index of a corpus's pages in the form of llms.txt."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from urllib.parse import quote

from contexts.corpus.addresses import page_path
from contexts.corpus.changelog import is_changelog
from contexts.corpus.examples.blocks import code_blocks
from contexts.corpus.pages import Corpus, Page

_MOST_BYTES = 12_000
"""The Agent Skills specification asks for less than 500 lines and 5,000 tokens in SKILL.md."""
_INDEXES = {"guides": "More guides", "reference": "API reference", "other": "Other pages"}
_REFERENCE = re.compile(r"(api|reference|api[-_ ]?(reference|docs?|ref))s?", re.I)
_ASIDE = re.compile(r"(^|/)(blog|_?posts|contributing|license|code.of.conduct|sponsors?)[/.]", re.I)


@dataclass(frozen=True)
class Entry:
    page: Page
    title: str
    url: str
    description: str
    section: str


def entries(corpus: Corpus, folder: str | None = None) -> list[Entry]:
    """One for each page. It links into `folder` if that is given, and else to where the page is published."""
    uses = Counter(page.url for page in corpus.pages)

    def url(page: Page) -> str:
        if folder is None and page.url and uses[page.url] == 1:
            return quote(page.url, safe="%/:?#[]@!$&'*+,;=")
        if folder is not None:
            # An assistant opens the path as it is written, so it is not percent-encoded.
            return f"<{folder}{page.path}>" if re.search(r"[\s()]", page.path) else folder + page.path
        return re.sub(r"[\s()<>#?%:]", lambda found: quote(found.group()), page.path)

    return [Entry(page, page.title, url(page), page.description, page.section) for page in corpus.pages]


def write_index(title: str, listed: Sequence[Entry], about: str = "") -> str:
    sections: dict[str, list[str]] = defaultdict(list)
    for entry in listed:
        name = re.sub(r"([\[\]\\])", r"\\\1", one_line(entry.title) or entry.page.path)
        description = f": {one_line(entry.description)}" if entry.description.strip() else ""
        sections[one_line(entry.section) or "Docs"].append(f"- [{name}]({entry.url}){description}\n")
    top = f"# {one_line(title)}\n" + (f"\n{about}\n" if about else "")
    return top + "".join(f"\n## {name}\n\n{''.join(s)}" for name, s in sections.items())


def short_index(
    title: str, about: str, corpus: Corpus, folder: str, *, describe: bool
) -> tuple[str, dict[str, str]]:
    """Return an index of the guides that is short enough to be always loaded, and further indexes by path.

    The pages and those indexes lie in `folder`.
    """
    groups: dict[str, list[Entry]] = {"guides": [], "reference": [], "other": []}
    for entry in entries(corpus, folder):
        groups[_kind(entry.page)].append(entry)
    everything = [entry for group in groups.values() for entry in group]
    if len(write_index(title, everything).encode()) < _MOST_BYTES / 4:
        groups = {"guides": everything}  # a second index would cost a step and save little
    first = next((kind for kind in groups if groups[kind]), "guides")
    listed = groups[first]
    if not describe or len(write_index(title, listed).encode()) > _MOST_BYTES:
        listed = [replace(entry, description="") for entry in listed]
    sizes = accumulate(len(write_index("", [entry]).encode()) for entry in listed)
    fitting = sum(size <= _MOST_BYTES for size in sizes)
    listed, groups[first] = listed[:fitting], groups[first][fitting:]
    beside = {entry.page.path: entry.url for entry in entries(corpus, "")}
    files, taken = {}, {page.path.casefold() for page in corpus.pages}
    for kind, rest in groups.items():
        if rest:
            name, path = _INDEXES[kind], folder + page_path((f"index-{kind}",), taken)
            files[path] = write_index(name, [replace(entry, url=beside[entry.page.path]) for entry in rest])
            listed.append(Entry(rest[0].page, name, path, f"an index of {len(rest)} more", "Further pages"))
    return write_index(title, listed, about), files


def _kind(page: Page) -> str:
    if is_changelog(page) or _ASIDE.search(page.path):
        return "other"
    if any(map(_REFERENCE.fullmatch, (*page.path.removesuffix(".md").split("/"), *page.section.split(": ")))):
        return "reference"
    # A page that the navigation leaves out and that has no code, such as a privacy policy, teaches nothing.
    return "other" if page.section in ("", "Optional") and not code_blocks(page.text) else "guides"


def one_line(text: str) -> str:
    return " ".join(text.split())
