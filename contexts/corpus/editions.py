"""Keep one language and one version of docs that hold the same pages in several."""

import locale
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from contexts.corpus.addresses import path_key
from contexts.corpus.pages import Page

_LANGUAGE = re.compile(r"([a-z]{2})([-_][A-Za-z]{2,4})?")
_VERSION = re.compile(r"(v|version-)\d+(\.(\d+|x))*|\d+(\.(\d+|x))+|stable|latest|next|dev")
_SPOKEN = {name[:2] for name in locale.locale_alias if name[2:3] in ("", "_")} - {"ts", "sh"}
"""Those two are more often the names of programming languages."""


def other_editions(pages: Sequence[Page], defaults: Collection[str]) -> dict[str, str]:
    """Return why each page in another language or version is left out, by its path.

    `defaults` are the language and version that the site's settings name.
    """
    left_out = _others(pages, _language_of, [*defaults, "en", "en-US", "en-us", ""], "language")
    rest = [page for page in pages if page.path not in left_out]
    return left_out | _others(rest, _version_of, [*defaults, "stable", "latest", ""], "version")


def _language_of(page: Page) -> str:
    """Return the code in `de/start.md` or `start.de.md`."""
    *folders, name = page.path.removesuffix(".md").split("/")
    found = filter(None, map(_LANGUAGE.fullmatch, (*folders, *name.split(".")[1:])))
    return next((one[0] for one in found if one[1] in _SPOKEN), "")


def _version_of(page: Page) -> str:
    return next(filter(_VERSION.fullmatch, page.path.split("/")[:-1]), "")


def _name(page: Page, label: str) -> str:
    """Return the page's own name, which its other editions share."""
    parts = path_key(page.path.replace(f".{label}.md", ".md"))
    return next((part for part in parts[-1:] if part != label), "")


def _others(
    pages: Sequence[Page], label_of: Callable[[Page], str], preferred: Sequence[str], what: str
) -> dict[str, str]:
    names = defaultdict[str, set[str]](set)
    for page in pages:
        names[label_of(page)] |= {_name(page, label_of(page))} - {""}

    def mirrors(label: str) -> bool:
        """A folder's name is not enough: five pages, or half of them, must be in another edition too."""
        rest = {name for other in names if other != label for name in names[other]}
        shared, fewer = names[label] & rest, min(len(names[label]), len(rest))
        is_original = not label and len(shared) >= 2
        return is_original or len(shared) >= max(min(fewer / 2, 5), 1 if what == "language" else 2)

    others = {label for label in names if mirrors(label)}
    if not others - {""}:
        return {}
    # An edition that others translate only in part is one too.
    editions = others | (
        {"", "en"} & {label for label in names if any(names[label] & names[o] for o in others)}
    )
    newest = max(
        editions, key=lambda label: ([int(n) for n in re.findall(r"\d+", label)], len(names[label]), label)
    )
    kept = next((label for label in preferred if label in editions), newest)
    return {
        page.path: f"another {what} ({label_of(page) or 'the unnamed one'})"
        for page in pages
        if label_of(page) in editions - {kept} and (label_of(page) or _name(page, "") in names[kept])
    }
