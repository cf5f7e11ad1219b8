"""Parse the links in an llms.txt, tolerating files that do not follow the format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from markdown_it import MarkdownIt
from markdown_it.token import Token

from contexts.corpus.addresses import address_key, is_url, resolve
from contexts.corpus.examples.blocks import fenced_lines

if TYPE_CHECKING:
    from markdown_it.utils import EnvType

_BARE = re.compile(r"https?://[^\s<>\"`|，。；：、（）「」“”]+", re.I)
_PATH_ITEM = re.compile(r"(?:^|(?<=: ))(?:\.{0,2}/[\w./%-]+|[\w./%-]+\.(?:mdx?|html?|txt|rst))(?=$|:? )")
_BULLET = re.compile(r"^[\s>]*(?:[-*+•]|\d+[.)])\s+")
_HEADING = re.compile(r" {0,3}(#{1,6})\s+(.*)")
_DEFINITION = re.compile(r" {0,3}\[[^\]]+\]:\s*\S+(\s+[\"'(].*)?\s*$")
_ROBOTS = re.compile(r"(user-agent|allow|disallow|crawl-delay):", re.I)
_ABOUT_THE_FORMAT = {("llmstxt.org",), ("llms.org",), ("llmstxt.site",)}
_NAMES_ITSELF = re.compile(r"source map|this (file|index|document)", re.I)
_JOINERS = " \t:：-–—|·→"


@dataclass(frozen=True)
class Link:
    title: str
    url: str
    description: str = ""
    section: str = ""
    line: int = 0


class _Reader(MarkdownIt):
    """Gives addresses as they were written."""

    def normalizeLink(self, url: str) -> str:
        return url

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLinkText(self, link: str) -> str:
        return link


def parse_links(text: str, base: str | None = None) -> list[Link]:
    """Each distinct target once, in the file's order. `base` is the file's own final address."""
    links: dict[str, Link] = {}
    for link in every_link(text):
        url = resolve(link.url, base)
        if base and url.partition("#")[0] == base:
            continue
        first = links.setdefault(url, replace(link, url=url))
        if link.description and not first.description:
            links[url] = replace(link, url=url)
    return [link for link in links.values() if not _is_this_file(link, len(links))]


def _is_this_file(link: Link, total: int) -> bool:
    return total > 1 and link.url.endswith("/llms.txt") and bool(_NAMES_ITSELF.search(link.title))


def every_link(text: str) -> Iterator[Link]:
    lines = re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"))
    code = fenced_lines(lines)
    prose = "\n".join("" if index in code else line for index, line in enumerate(lines))
    lines = re.sub(r"<!--(?:(?!<!--).)*?-->", lambda c: "\n" * c[0].count("\n"), prose, flags=re.S).split(
        "\n"
    )
    reader = _Reader("commonmark")
    references: EnvType = {}
    reader.parse("\n\n".join(filter(_DEFINITION.match, lines)), references)
    section, titled = "", False
    for index, line in enumerate(lines):
        if _DEFINITION.match(line) or _ROBOTS.match(line):
            continue
        heading = _HEADING.match(line)
        content = heading[2].rstrip("# ") if heading else _BULLET.sub("", line).lstrip("> \t")
        pieces = _pieces(reader.parseInline(_with_bracketed_targets(content), references)[0].children or [])
        words = "".join(piece for piece, _ in pieces).strip()
        if heading and len(heading[1]) == 1:
            # A second title is a section, unless the first was a comment above robots.txt rules.
            section, titled = words if titled else "", True
        elif heading or (words and re.fullmatch(r"-{3,}\s*", "".join(lines[index + 1 : index + 2]))):
            section = words
        if index + 1 < len(lines) and _ROBOTS.match(lines[index + 1]):
            section, titled = "", False
        for link in _links_in(pieces, listed=bool(_BULLET.match(line))):
            more = _continuation(lines, index) if not heading else ""
            description = f"{link.description} {more}".strip(_JOINERS)
            yield replace(link, description=description, section=section, line=index + 1)


def _with_bracketed_targets(content: str) -> str:
    """Generators write file names with spaces into links, where Markdown allows none."""
    return re.sub(r"\]\(([^\s()<>\"']+(?: [^\s()<>\"']+)+)\)", r"](<\1>)", content)


def _pieces(tokens: list[Token]) -> list[tuple[str, str | None]]:
    """A line as plain text, in pieces, each with the address that it links to."""
    pieces: list[tuple[str, str | None]] = [("", None)]
    for token in tokens:
        anchor = (
            re.match(r"<a\s[^>]*href=[\"']([^\"']+)", token.content) if token.type == "html_inline" else None
        )
        if token.type == "link_open" or anchor:
            pieces.append(("", anchor[1] if anchor else str(token.attrs["href"]).strip()))
        elif token.type == "link_close" or (token.type == "html_inline" and token.content == "</a>"):
            pieces.append(("", None))
        elif token.type in ("text", "code_inline", "html_inline"):
            said = f"`{token.content}`" if token.type == "code_inline" else token.content
            pieces[-1] = (pieces[-1][0] + said, pieces[-1][1])
    return pieces


def _links_in(pieces: list[tuple[str, str | None]], *, listed: bool) -> Iterator[Link]:
    is_entry = listed and len(pieces) == 1
    marked = len(pieces) > 1 and pieces[1][0] != pieces[1][1] and not pieces[0][0].strip()
    split = [part for piece in pieces for part in ([piece] if piece[1] else _bare(piece[0], is_entry))]
    first = True
    for index, (title, url) in enumerate(split):
        if url is None or not title.strip() or not _is_offered(url, title, listed):
            continue
        if title == url:
            label = split[index - 1][0] if index else ""
            title = label.strip(_JOINERS + "(,") or url
        # An entry's description runs to the end of the line, through any links in it.
        rest = "".join(text for text, _ in split[index + 1 : None if first and marked else index + 2])
        describes = re.match(r"\s*[:：|–—-]", rest) or (first and marked and listed)
        first = False
        yield Link(" ".join(title.split()), url, rest.strip(_JOINERS) if describes else "")


def _bare(text: str, is_entry: bool) -> Iterator[tuple[str, str | None]]:
    # An address within a longer piece of code is part of a command.
    masked = re.sub(r"`(?!https?://[^\s`]+`)[^`]*`", lambda code: "`" * len(code[0]), text)
    found = list(_BARE.finditer(masked)) or (list(_PATH_ITEM.finditer(masked)) if is_entry else [])
    done = 0
    for match in found:
        url = match[0]
        while url[-1] in ".,;:!?'*" or url.count(url[-1]) > url.count(
            {")": "(", "]": "["}.get(url[-1], url[-1])
        ):
            if not (url := url[:-1]):
                break
        yield text[done : match.start()].rstrip("`"), None
        yield url, url
        done = match.start() + len(url) + text.startswith("`", match.start() + len(url))
    yield text[done:], None


def _is_offered(url: str, title: str, listed: bool) -> bool:
    if not url or url.startswith("#") or (re.match(r"[a-z][a-z0-9+.-]*:", url, re.I) and not is_url(url)):
        return url.lower().startswith("file:")
    key = address_key(url)
    if title == url and (
        re.search(r"[{}$]|\.\.\.", url) or re.fullmatch(r"(.*\.)?example\.(com|org)", key[0])
    ):
        return listed and "{" not in url
    if title == url and not listed and re.match(r"localhost\b", key[0]):
        return False
    return listed or key not in _ABOUT_THE_FORMAT


def _continuation(lines: list[str], index: int) -> str:
    """A description that goes on below its link, in lines that are indented further and hold no link."""
    margin = len(lines[index]) - len(lines[index].lstrip())
    more = []
    for line in lines[index + 1 : index + 11]:
        if len(line) - len(line.lstrip()) <= margin or not line.strip() or re.search(r"\]\(|://", line):
            break
        more.append(_BULLET.sub("", line).strip())
    return " ".join(more)
