"""Build a corpus by fetching every page that an llms.txt or a sitemap links to."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

import httpx

from contexts.corpus import limits
from contexts.corpus.addresses import address_key, is_url, resolve, without_login
from contexts.corpus.documents import ConnectionFailed, DeadLink, Document, fetch
from contexts.corpus.fetching.fetched_pages import FetchedPage, is_error_page, pages_from
from contexts.corpus.fetching.indexes import is_index, is_sitemap, names_whole_docs, parts_of, read_index
from contexts.corpus.fetching.llms_txt import Link
from contexts.corpus.lines import source_lines, text_of
from contexts.corpus.markup.formats import PAGE_SUFFIXES, markdown_lines
from contexts.corpus.markup.html import read_html
from contexts.corpus.markup.markdown import title_of
from contexts.corpus.pages import Corpus, Skipped
from contexts.corpus.project import Project
from contexts.errors import ContextError, Unreachable
from contexts.progress import Progress

_AT_ONCE = 8
_FAILURES_PER_HOST = 8
_NOT_DOCS = re.compile(
    r"https?://(www\.)?((twitter|x|youtube|linkedin|reddit|facebook|discord|slack)\.com|discord\.gg|youtu\.be"
    r"|arxiv\.org)(/.*)?|.*\.(png|jpe?g|gif|svg|webp|ico|pdf|zip|whl|tar\.gz|tgz|mp[34]|woff2?|css|exe|dmg)",
    re.I,
)


class Crawl:
    def __init__(self, start: Document, client: httpx.Client, progress: Progress) -> None:
        self._start, self._client, self._progress = start, client, progress
        self._project = (
            None if is_url(start.address) else Project.around(Path(start.address).resolve().parent)
        )
        self._seen = {start.address}
        self._hosts = {_host(start.address)}
        self._fetched: list[FetchedPage] = []
        self._skipped: list[Skipped] = []
        self._whole_docs: list[Link] = []
        self._own_pages = 0
        self._failures: Counter[str] = Counter()
        self._unreached: list[str] = []
        self._size = 0

    def corpus(self) -> Corpus:
        start = self._start
        first = replace(start, address=Path(start.address).name) if self._project else start
        self._seen.add(first.address)
        self._follow(self._open_index(first))
        for link in sorted(self._whole_docs, key=lambda link: "full" not in link.url):
            if len(self._fetched) > self._own_pages:
                self._skip(link, "it repeats the other pages in one file")
            else:
                self._follow([link])
                self._own_pages = min(self._own_pages, len(self._fetched) - 1) if self._fetched else 0
        pages = pages_from(self._fetched, self._skipped)
        if self._unreached and not pages:
            raise Unreachable(
                f"no page of {start.address} can be fetched: {self._unreached[0]}. "
                "Check the network and any proxy, or name a local copy of the docs."
            )
        return Corpus(
            title=("" if is_sitemap(start) else title_of(start.text)) or _host(start.address) or "Docs",
            source=start.address,
            pages=tuple(pages),
            skipped=tuple(self._skipped),
        )

    def _follow(self, links: list[Link]) -> None:
        for _ in range(limits.INDEX_DEPTH + 1):
            links = [deeper for index in self._visit(links) for deeper in self._open_index(index)]
            if not links:
                return
        raise ContextError(
            f"{self._start.address} nests indexes deeper than the limit of {limits.INDEX_DEPTH}. "
            "Name one of the inner indexes."
        )

    def _open_index(self, document: Document) -> list[Link]:
        index = read_index(document)
        if index.is_docs and document.text.strip():
            parts = [part for part in parts_of(document.text, document.address) if text_of(part).strip()]
            self._fetched += [
                FetchedPage(Link("", document.address), document.address, part) for part in parts
            ]
            self._own_pages += len(parts)
        links: list[Link] = []
        for written in index.links:
            link = replace(written, url=self._target(written.url.partition("#")[0], document.address))
            if link.url in self._seen:
                continue
            self._seen.add(link.url)
            if is_url(document.address) and not is_url(link.url):
                self._skip(link, "not a web address")
            elif _NOT_DOCS.fullmatch(link.url.partition("?")[0]):
                self._skip(link, "not a docs page")
            else:
                (self._whole_docs if names_whole_docs(link.url) else links).append(link)
        self._hosts.update(host for host, _ in Counter(_host(link.url) for link in links).most_common(1))
        limits.check_size(self._start.address, pages=len(self._seen) - 1 - bool(self._project))
        return links

    @staticmethod
    def _target(url: str, index: str) -> str:
        if is_url(index) or is_url(url):
            return resolve(url, index)
        return url if url.startswith(("/", "file:")) else str(PurePosixPath(index).parent / url)

    def _visit(self, links: list[Link]) -> list[Document]:
        """Keeps the pages, and returns the indexes."""
        indexes = []
        pool = ThreadPoolExecutor(_AT_ONCE)
        try:
            with self._progress("Fetching docs", len(links)) as advance:
                for link, found in zip(links, pool.map(self._get, links), strict=True):
                    limits.check_size(self._start.address, size=self._size)
                    if isinstance(found, FetchedPage):
                        self._fetched.append(found)
                    elif isinstance(found, ContextError):
                        is_unreached = isinstance(found, Unreachable) and not isinstance(found, DeadLink)
                        self._skip(link, str(found), unreadable=is_unreached)
                        if is_unreached:
                            self._unreached.append(f"{without_login(link.url)}: {found}")
                    elif found.address == link.url or found.address not in self._seen:
                        self._seen.add(found.address)
                        indexes.append(found)
                    advance(1)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        return indexes

    def _get(self, link: Link) -> FetchedPage | Document | ContextError:
        try:
            if self._size > limits.CORPUS_BYTES:
                raise ContextError("over the limit")
            document = self._download(link.url) if is_url(link.url) else self._local(link.url)
            found = document if is_index(document) else self._as_page(link, document)
        except ContextError as error:
            return error
        self._size += len(found.text if isinstance(found, Document) else text_of(found.lines))
        return found

    def _download(self, url: str) -> Document:
        host = address_key(url)[0]
        if self._failures[host] >= _FAILURES_PER_HOST:
            raise ConnectionFailed("its host keeps failing")
        try:
            document = fetch(self._client, url)
        except Unreachable as error:
            self._failures[host] += not isinstance(error, DeadLink)
            raise
        self._failures[host] = 0
        return document

    def _local(self, url: str) -> Document:
        if not self._project or url.startswith("file:"):
            raise ContextError("not a web address")
        parts = unquote(url.partition("?")[0]).strip("/").split("/")
        # A link from the site's root may start with the folders that the site is published under.
        for start in range(len(parts) if url.startswith("/") else 1):
            name = "/".join(parts[start:])
            stem = name.removesuffix(".html")
            guesses = [f"{stem}{middle}{suffix}" for middle in ("", "/index") for suffix in PAGE_SUFFIXES]
            for file in (self._project.docs / guess.lstrip("/") for guess in (name, *guesses)):
                if len(str(file).encode()) < 4000 and max(map(len, file.parts)) < 200 and file.is_file():
                    return Document(self._project.name_of(file), self._project.read(file))
        raise DeadLink("no such file beside the index")

    def _as_page(self, link: Link, document: Document, hops: int = 3) -> FetchedPage:
        address, title = document.address, ""
        suffix = PurePosixPath(address.partition("?")[0]).suffix.lower()
        if document.is_html or (suffix == ".html" and not document.media_type):
            page = read_html(document.text, address)
            if page.moved_to:
                if not hops or not is_url(address):
                    raise ContextError(f"it redirects to {page.moved_to}")
                return self._as_page(link, self._download(resolve(page.moved_to, address)), hops - 1)
            if re.search(r"llms[^/]*\.txt$|sitemap[^/]*\.xml$", link.url):
                raise ContextError("an HTML page in place of an index")
            if is_url(address) and _host(address) not in self._hosts and "```" not in page.text:
                raise ContextError("a web page without code, on another site")
            lines, title = source_lines(page.text, address, None), page.title
        else:
            lines = markdown_lines(document.text, address, suffix)
        text = text_of(lines)
        if not text.strip():
            raise ContextError("empty, or drawn by JavaScript" if document.is_html else "empty")
        if is_error_page(title or title_of(text), text):
            raise ContextError("an error or sign-in page")
        return FetchedPage(replace(link, url=without_login(link.url)), address, lines, title)

    def _skip(self, link: Link, reason: str, *, unreadable: bool = False) -> None:
        self._skipped.append(Skipped(source=without_login(link.url), reason=reason, unreadable=unreadable))


def _host(url: str) -> str:
    return re.sub(r":\d+$", "", address_key(url)[0])
