"""Serve a corpus as a website to one trial, and note which pages it fetches."""

import posixpath
from html import escape
from itertools import groupby
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.types import Receive, Scope, Send

from contexts.corpus.addresses import is_url, path_key
from contexts.corpus.examples.blocks import code_blocks, fences
from contexts.corpus.lines import fence_for
from contexts.corpus.links import page_for
from contexts.corpus.markup.markdown import front_matter
from contexts.corpus.pages import Corpus, Page
from contexts.page_descriptions import short_description
from contexts.page_index import Entry, write_index

NAME = "docs-site"
"""The part of the address after which the site's own paths begin."""


class Website:
    """An ASGI app. Its first page lists all others, and every link is relative."""

    def __init__(self, corpus: Corpus, *, markdown: bool) -> None:
        self._corpus, self._markdown = corpus, markdown
        self.requests: list[bool] = []
        """Whether each was for something that the site has."""
        self.pages: list[str] = []

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = self.response(scope["path"].partition(f"/{NAME}")[2].lstrip("/"))
        self.requests.append(response.status_code == 200)
        await response(scope, receive, send)

    def response(self, path: str) -> Response:
        if not path:
            return self._html(self._corpus.title, self._contents(), "")
        if path == "llms.txt" and self._markdown:
            listed = [
                Entry(p, p.title, quote(p.path), short_description(p), p.section) for p in self._corpus.pages
            ]
            return PlainTextResponse(write_index(self._corpus.title, listed))
        by_path, by_address = self._corpus.by_path, self._corpus.by_address
        page = by_path.get(path.removesuffix(".html") + ".md") or by_address.get(("", *path_key(path)))
        if page is None:
            return PlainTextResponse("Not found. The site's first page lists every page.\n", 404)
        self.pages.append(page.path)
        if self._markdown and path.endswith(".md"):
            return PlainTextResponse(page.text, media_type="text/markdown")
        return self._html(page.title, self._body(page, path), path)

    def _contents(self) -> str:
        parts = [f"<h1>{escape(self._corpus.title)}</h1>"]
        if self._markdown:
            parts.append('<p>As Markdown: <a href="llms.txt">llms.txt</a></p>')
        for section, pages in groupby(self._corpus.pages, lambda page: page.section):
            links = (f'<li><a href="{_link(page, "")}">{escape(page.title)}</a></li>' for page in pages)
            parts += [f"<h2>{escape(section)}</h2>" * bool(section), "<ul>", *links, "</ul>"]
        return "\n".join(filter(None, parts))

    def _body(self, page: Page, path: str) -> str:
        parser = MarkdownIt("commonmark", {"html": False}).enable("table")
        tokens = parser.parse(_with_plain_fences(front_matter(page.text)[1]))
        for link in (
            child for token in tokens for child in token.children or () if child.type == "link_open"
        ):
            target = unquote(str(link.attrs["href"])).partition("#")[0]
            inside = posixpath.normpath(posixpath.join(posixpath.dirname(page.path), target))
            if target and (linked := page_for(self._corpus, target if is_url(target) else inside)):
                link.attrs["href"] = _link(linked, path)
        return str(parser.renderer.render(tokens, parser.options, {}))

    @staticmethod
    def _html(title: str, body: str, path: str) -> Response:
        home = "../" * path.count("/") or "./"
        return HTMLResponse(
            f'<!doctype html>\n<meta charset="utf-8"><title>{escape(title)}</title>\n'
            f'<nav><a href="{home}">All pages</a></nav>\n<main>\n{body}\n</main>\n'
        )


def _with_plain_fences(text: str) -> str:
    """Tabs and admonitions indent their fences, which CommonMark would then not take for code."""
    lines = text.split("\n")
    for fence, block in reversed(list(zip(fences(lines), code_blocks(text), strict=True))):
        mark = fence_for(block.code)
        lines[fence.opening : fence.closing + 1] = ["", f"{mark}{block.language}\n{block.code}{mark}", ""]
    return "\n".join(lines)


def _link(page: Page, here: str) -> str:
    return "../" * here.count("/") + quote(page.path.removesuffix(".md") + ".html")
