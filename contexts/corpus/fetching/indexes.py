"""Recognise sitemaps and llms.txt files, and extract their links and any docs text in them."""

import re
from dataclasses import dataclass
from html import unescape
from itertools import pairwise

from contexts.corpus.addresses import address_key
from contexts.corpus.documents import Document
from contexts.corpus.examples.blocks import fenced_lines
from contexts.corpus.fetching.llms_txt import Link, parse_links
from contexts.corpus.lines import Line, source_lines

_SITEMAP = re.compile(r"\s*(<[?!][^>]*>\s*)*<(\w+:)?(urlset|sitemapindex)\b")
_LOCATION = re.compile(r"<(?!image:|video:)(?:\w+:)?loc>\s*(?:<!\[CDATA\[([^\]]*)\]\]>|([^<]*))")
_WHOLE_DOCS = re.compile(r"llms.*[-_.](full|all|small|medium|ctx)\b.*|(full|all)[-_]llms.*", re.I)
_LONG_TEXT = 30_000


@dataclass(frozen=True)
class Index:
    links: list[Link]
    is_docs: bool
    """Whether it holds documentation itself, besides links."""


def is_sitemap(document: Document) -> bool:
    return bool(_SITEMAP.match(document.text))


def names_whole_docs(address: str) -> bool:
    return bool(_WHOLE_DOCS.fullmatch(address_key(address)[-1]))


def is_index(document: Document) -> bool:
    named = re.search(r"(^|/)(llms[^/]*\.txt|_llms/.*|sitemap\.txt)$", document.address.partition("?")[0])
    return is_sitemap(document) or bool(named and not document.is_html)


def read_index(document: Document) -> Index:
    """The links are as written, not yet resolved."""
    if is_sitemap(document):
        # An XML parser would expand entities, and refuse the many sitemaps with a bare ampersand.
        text = re.sub(r"<!--(?:(?!<!--).)*?-->", "", document.text, flags=re.S)
        found = (
            raw or re.sub(r"&#?\w+;", lambda e: unescape(e[0]), url) for raw, url in _LOCATION.findall(text)
        )
        return Index([Link("", url.strip()) for url in dict.fromkeys(found) if url.strip()], is_docs=False)
    lines = document.text.split("\n")
    links = parse_links(document.text)
    linking = sum(len(line) for line in lines if re.search(r"\]\(|https?://", line))
    share = linking / max(len(document.text), 1)
    has_code = bool(fenced_lines(lines))
    if share < 0.5 and (names_whole_docs(document.address) or (has_code and len(document.text) > 100_000)):
        return Index([], is_docs=True)
    return Index(links, is_docs=not links or has_code or (share < 0.3 and len(document.text) > 2000))


def parts_of(text: str, source: str) -> list[list[Line]]:
    """Docs that come as one long file, cut where their pages begin."""
    lines = source_lines(text, source)
    if len(text) < _LONG_TEXT:
        return [lines]
    texts = [line.text for line in lines]
    code = fenced_lines(texts)
    rules = [index for index, line in enumerate(texts[:-2]) if line == "---" == texts[index + 2]]
    starts = [index for index in rules if re.fullmatch(r"\S+\.\w+", texts[index + 1])]
    for mark in ("# ", "## "):
        if len(starts) < 2:
            starts = [
                index for index, line in enumerate(texts) if line.startswith(mark) and index not in code
            ]
    return [lines[start:end] for start, end in pairwise([0, *starts, len(lines)]) if start < end]
