"""Load a corpus from the user's `--docs` value: a URL, a file, a folder or `package:NAME`."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from contexts.corpus import limits
from contexts.corpus.addresses import is_url, without_login
from contexts.corpus.documents import Document, fetch, read_file, web_client
from contexts.corpus.fetching.fetched_pages import is_error_page
from contexts.corpus.fetching.indexes import is_sitemap, read_index
from contexts.corpus.fetching.llms_txt import Link, parse_links
from contexts.corpus.markup.markdown import title_of
from contexts.corpus.pages import READER, Corpus
from contexts.corpus.project import Project
from contexts.corpus.selection import selected
from contexts.corpus.snapshot import MANIFEST, read_snapshot
from contexts.errors import ContextError, Unreachable
from contexts.library import Library
from contexts.progress import Progress

_KINDS = "an llms.txt, a sitemap, a docs folder or package:NAME"


def load_corpus(
    source: str,
    *,
    progress: Progress,
    package: Callable[[str], Library],
    library: Library | None = None,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
) -> Corpus:
    """`package` installs the library for `package:NAME`. `library` is where API directives are looked up."""
    corpus = _read(source, progress, package, library)
    if not corpus.pages:
        reasons = "".join(f" {skip.source}: {skip.reason}." for skip in corpus.skipped[:3])
        raise ContextError(f"{without_login(source)} holds no docs pages.{reasons} Name {_KINDS}.")
    size = sum(len(page.text) for page in corpus.pages)
    limits.check_size(corpus.source, pages=len(corpus.pages), size=size)
    return selected(corpus, include, exclude).changed(reader=READER)


def _read(
    source: str, progress: Progress, package: Callable[[str], Library], library: Library | None
) -> Corpus:
    if not source.removeprefix("package:").strip():
        raise ContextError(f'"{source}" names no docs. Name {_KINDS}.')
    if source.startswith("package:"):
        from contexts.corpus.reference.package import read_package

        return read_package(package(source.removeprefix("package:").strip()), source)
    if is_url(source):
        return _read_index(source, progress)
    from contexts.corpus.sites.folder import read_files, read_folder

    path = Path(os.path.realpath(os.path.expanduser(source)))  # noqa: PTH111
    if os.path.isfile(path / MANIFEST):  # noqa: PTH113
        return read_snapshot(path)
    if os.path.isdir(path):  # noqa: PTH112
        return read_folder(path, library, progress)
    if path.suffix in (".md", ".mdx", ".rst", ".ipynb") and "llms" not in path.name and path.is_file():
        single = read_files([path], Project.around(path.parent), library, progress, [])
        return single.model_copy(update={"source": str(path)})
    return _read_index(source, progress)


def _read_index(source: str, progress: Progress) -> Corpus:
    start = _open(source)
    from contexts.corpus.fetching.crawl import Crawl

    _refuse_landing_page(source, start)
    if is_error_page(title_of(start.text), start.text):
        raise Unreachable(f"{start.address} answers with an error page. Check the address.")
    with web_client() as client:
        return Crawl(start, client, progress).corpus()


def read_document(location: str) -> tuple[str, str]:
    """The text and the final address of one text file."""
    document = _open(location)
    _refuse_landing_page(location, document)
    return document.text, document.address


def read_links(location: str) -> list[Link]:
    """The links of an llms.txt or a sitemap. A local file's stay as they are written."""
    text, address = read_document(location)
    document = Document(address, text)
    if is_sitemap(document):
        return read_index(document).links
    return parse_links(document.text, document.address if is_url(location) else None)


def _open(location: str) -> Document:
    if not is_url(location):
        try:
            return read_file(Path(os.path.expanduser(location)).absolute())  # noqa: PTH111
        except ContextError as error:
            fix = _fix(error, "Check the path; a URL starts with https://.")
            raise ContextError(f"cannot read {location}: {error}. {fix}") from error
    with web_client() as client:
        try:
            return fetch(client, location)
        except ContextError as error:
            kind = Unreachable if isinstance(error, Unreachable) else ContextError
            fix = _fix(error, "Check the address, the network and any proxy, or name a local copy.")
            raise kind(f"cannot read {without_login(location)}: {error}. {fix}") from error


def _fix(error: ContextError, usual: str) -> str:
    if isinstance(error, limits.TooLarge):
        return "Name a smaller file, or a folder of the pages."
    return "Save it as UTF-8." if "UTF-8" in str(error) else usual


def _refuse_landing_page(location: str, document: Document) -> None:
    if document.is_html:
        asked = without_login(location)
        moved = f" leads to {document.address}, which" if is_url(asked) and document.address != asked else ""
        raise ContextError(
            f"{asked}{moved} is an HTML page, not an llms.txt or a sitemap. "
            "If the docs have moved, name their new llms.txt or sitemap.xml."
        )
