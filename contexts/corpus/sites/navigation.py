"""Read the order, titles and sections of a docs site's pages from its navigation."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from posixpath import dirname, join, normpath

from contexts.corpus.addresses import is_url, path_key, without_groups
from contexts.corpus.examples.blocks import fenced_lines

Key = tuple[str, ...]
"""A page, as `path_key` names it."""

_TOCTREE = re.compile(
    r"^( *)(?:\.\. toctree::.*\n((?:\1 +.*\n|\s*\n)*)|([`:]{3,})\{toctree\}.*\n((?s:.*?))\3)", re.M
)
_HEADING = re.compile(r"^#{2,3} +(.+)$|^(\S.*)\n[-~^]{3,} *$", re.M)
_SCRIPT_PART = re.compile(
    r"""//.*|/\*(?s:.*?)\*/|(?:(?P<key>[\w$]+|"[^"\n]*"|'[^'\n]*') *:\s*)?"""
    r"""(?:(?P<quote>["'`])(?P<text>(?:\\.|(?!(?P=quote)).)*)(?P=quote)|(?P<open>[\[{]))|(?P<close>[\]}])"""
)


@dataclass(frozen=True)
class Item:
    key: Key
    title: str = ""
    section: str = ""


def mkdocs_items(nav: object, sections: tuple[str, ...] = ()) -> Iterator[Item]:
    """From the `nav` of mkdocs.yml or zensical.toml."""
    for entry in nav if isinstance(nav, list) else ():
        for title, target in entry.items() if isinstance(entry, dict) else [("", entry)]:
            if not isinstance(target, str):
                yield from mkdocs_items(target, (*sections, title))
            elif not is_url(target):
                yield Item(path_key(target), title, ": ".join(sections[:2]))


def menu_items(menu: str, pages: Sequence[Key]) -> Iterator[Item]:
    """From a Markdown list of links under headings, such as mdBook's SUMMARY.md."""
    by_end = {
        address[start:]: key
        for key in sorted(pages, key=len, reverse=True)
        for address in [without_groups(key)]
        for start in range(len(address) or 1)
    }
    section = ""
    for heading, title, target in re.findall(r"^#+ +(.+)|\[([^\]]+)\]\(([^)#\s]+)", menu, re.M):
        section = heading or section
        if target and (key := by_end.get(path_key(target))) is not None:
            yield Item(key, title, section)


def sphinx_items(root: str, sources: Mapping[str, Callable[[], str]]) -> list[Item]:
    """Follow the toctrees from the root document. `sources` gives each document's text by its name."""
    items: dict[str, Item] = {}

    def follow(name: str, title: str, section: str) -> None:
        if name in items or re.search(r"(^|/)(self|genindex|modindex|search)$|:", name):
            return
        items[name], text = Item(path_key(name), title, section), sources.get(name, str)() + "\n"
        for tree in _TOCTREE.finditer(text):
            lines = [line.strip() for line in (tree[2] or tree[4] or "").splitlines()]
            caption = next((said[1] for line in lines if (said := re.match(r":?caption: +(.+)", line))), "")
            inner = section or caption or (_last_heading(text[: tree.start()]) if name == root else "")
            for line in (line for line in lines if line and not re.match(r":|---|\w+: ", line)):
                named = re.fullmatch(r"(.*?)\s*<(.+)>", line)
                target = re.sub(r"\.(md|rst|ipynb)$", "", named[2] if named else line)
                path = normpath(join(dirname(name), target)).lstrip("/")
                pattern = re.escape(path).replace(r"\*", "[^/]*")
                for found in (
                    sorted(one for one in sources if re.fullmatch(pattern, one)) if "*" in path else [path]
                ):
                    follow(found, named[1] if named else "", inner)

    follow(root, "", "")
    return list(items.values()) if len(items) > 1 else []


def _last_heading(text: str) -> str:
    lines = text.split("\n")
    code = fenced_lines(lines)
    found = _HEADING.findall("\n".join(line for index, line in enumerate(lines) if index not in code))
    return "".join(found[-1]).strip() if found else ""


@dataclass
class _Bracket:
    key: str
    title: str = ""
    base: str = ""


def script_items(script: str, expand: Callable[[str], list[Key]] = lambda folder: []) -> Iterator[Item]:
    """From a VitePress or Docusaurus sidebar. The script is not run: its strings are taken in their order.

    `expand` gives the pages of a folder that Docusaurus lists by itself.
    """
    open_ = [_Bracket("")]
    for part in _SCRIPT_PART.finditer(script):
        key, text, inner = (part["key"] or "").strip("\"'"), part["text"], open_[-1]
        if part["open"]:
            # Docusaurus's short form is `"Section": ["page"]`, inside a sidebar that has a name of its own.
            is_section = part["open"] == "[" and key[:1].isupper() and len(open_) > 2
            open_.append(_Bracket(key, key if is_section else "", inner.base))
        elif part["close"] and len(open_) > 1:
            open_.pop()
        elif text is None:
            continue
        elif key in ("text", "label"):
            inner.title = text
        elif key == "base" and any(
            bracket.key in ("sidebar", "items") or not bracket.key for bracket in open_[2:]
        ):
            inner.base = text
        elif (
            key in ("link", "id", "dirName", "")
            and not is_url(text)
            and inner.key != "nav"
            and len(open_) > 1
        ):
            around = [bracket.title for bracket in (open_[:-1] if key else open_) if bracket.title]
            keys = expand(text) if key == "dirName" else [path_key(f"{inner.base}/{text.partition('#')[0]}")]
            if not any(bracket.key in ("nav", "head") for bracket in open_):
                title = inner.title if key in ("link", "id") else ""
                yield from (Item(found, title, ": ".join(around[:2])) for found in keys)
