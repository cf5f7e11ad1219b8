"""Normalise the URLs of docs pages for comparison, and derive safe file names from them."""

import re
from collections.abc import Iterable
from urllib.parse import parse_qsl, unquote, urlencode, urljoin, urlsplit

_PAGE_SUFFIX = re.compile(r"(\.llms(?=\.md$)|\.(html?|mdx?|markdown|qmd|rst|ipynb))+$", re.I)
_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"|?*\\\ud800-\udfff]')


def is_url(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def resolve(target: str, base: str | None) -> str:
    try:
        return urljoin(base, target) if base else target
    except ValueError:
        return target


def without_login(url: str) -> str:
    return re.sub(r"(?<=://)[^/\s]*@", "", url)


def path_key(path: str) -> tuple[str, ...]:
    """`a/b/`, `a/b.html`, `a/b.md` and `a/b/index.md` are one page."""
    parts = [
        part for part in _PAGE_SUFFIX.sub("", path.rstrip("/")).split("/") if part not in ("", ".", "..")
    ]
    return tuple(parts[:-1] if parts and parts[-1].lower() in ("index", "readme") else parts)


def without_groups(parts: tuple[str, ...]) -> tuple[str, ...]:
    """Drop the folders in brackets, such as `(guides)`, which web frameworks leave out of an address."""
    return tuple(part for part in parts if not re.fullmatch(r"\(.*\)", part))


def without_numbers(parts: Iterable[str]) -> tuple[str, ...]:
    """Drop the numbers that put files in order, as in `01-start`, which sites leave out of an address."""
    return tuple(re.sub(r"^\d+[-_. ]+", "", part) for part in parts)


def address_key(url: str) -> tuple[str, ...]:
    """The host, then the path's parts, then the query if it may choose the page."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ("", url)
    query = [pair for pair in parse_qsl(parts.query) if not re.match("utm_|ref$|highlight$", pair[0])]
    host = parts.netloc.rpartition("@")[2].lower().removeprefix("www.")
    return (host, *path_key(unquote(parts.path)), *([f"?{urlencode(sorted(query))}"] if query else []))


def page_path(parts: tuple[str, ...], taken: set[str]) -> str:
    """A new relative path that any file system can hold. It is added to `taken`."""
    names = [
        _UNSAFE.sub("_", part).encode()[:200].decode(errors="ignore").lstrip(".") or "_" for part in parts
    ]
    stem = "/".join([*(re.sub(r"\.(?=md$)", "_", name, flags=re.I) for name in names[:-1]), *names[-1:]])
    path, number = f"{stem or 'index'}.md", 1
    while path.casefold() in taken:
        number += 1
        path = f"{stem or 'index'}-{number}.md"
    taken.add(path.casefold())
    return path
