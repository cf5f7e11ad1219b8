"""Write an index of a corpus's pages in the form of llms.txt."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from contexts.corpus.pages import Corpus, Page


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
        return re.sub(r"[\s()<>#?%:]", lambda found: quote(found.group()), (folder or "") + page.path)

    return [Entry(page, page.title, url(page), page.description, page.section) for page in corpus.pages]


def write_index(title: str, listed: Sequence[Entry], about: str = "") -> str:
    sections: dict[str, list[str]] = defaultdict(list)
    for entry in listed:
        name = re.sub(r"([\[\]\\])", r"\\\1", one_line(entry.title) or entry.page.path)
        description = f": {one_line(entry.description)}" if entry.description.strip() else ""
        sections[one_line(entry.section) or "Docs"].append(f"- [{name}]({entry.url}){description}\n")
    top = f"# {one_line(title)}\n" + (f"\n{about}\n" if about else "")
    return top + "".join(f"\n## {name}\n\n{''.join(s)}" for name, s in sections.items())


def one_line(text: str) -> str:
    return " ".join(text.split())
