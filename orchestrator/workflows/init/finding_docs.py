"""Where a library's docs are: a folder of its project, an llms.txt on its site, or else its docstrings."""

from collections.abc import Iterator
from importlib.metadata import PackageMetadata, distributions
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from contexts.corpus.declarations import manifest
from contexts.corpus.pages import Corpus, Page
from contexts.corpus.sources import read_links
from contexts.errors import ContextError
from contexts.library import Library
from orchestrator.planning.loading_docs import read_docs
from orchestrator.report.console import warn

_FOLDERS = ("docs", "doc", "documentation")
# Their own llms.txt is about themselves.
_FORGES = ("github", "gitlab", "bitbucket", "codeberg", "pypi", "npmjs", "sourceforge")


def find_docs(library: Library, project: Path | None) -> tuple[str, Corpus]:
    for source in _candidates(library, project):
        try:
            return source, read_docs(source, library)
        except ContextError as error:
            warn(f"passing over {source}: {error}")
    return f"package:{library.name}", read_docs(f"package:{library.name}", library)


def _candidates(library: Library, project: Path | None) -> Iterator[str]:
    if project:
        yield from (str(project / name) for name in _FOLDERS if (project / name).is_dir())
    for address in dict.fromkeys(_index_addresses(_project_urls(library))):
        try:
            if read_links(address):
                yield address
        except ContextError:
            continue  # most sites have none


def _project_urls(library: Library) -> list[tuple[str, str]]:
    """Each with its label, in lower case."""
    if library.ecosystem == "npm":
        return [("home", str(manifest(library.site_packages / library.name).get("homepage", "")))]
    metadata = _metadata(library)
    entries = (entry.partition(",") for entry in metadata.get_all("Project-URL") or [])
    labelled = [(label.lower(), url.strip()) for label, _, url in entries]
    return labelled + [("home", url) for url in metadata.get_all("Home-page") or []]


def _index_addresses(labelled: list[tuple[str, str]]) -> Iterator[str]:
    yield from (url for _, url in labelled if url.endswith("/llms.txt"))
    for kind in ("doc", "home"):
        for url in (url for label, url in labelled if label.startswith(kind) and url.startswith("http")):
            host = (urlsplit(url).hostname or "").removeprefix("www.")
            if host.rpartition(".")[0] not in _FORGES:
                yield urljoin(url if url.endswith(".html") else url.rstrip("/") + "/", "llms.txt")
                # There the root is the owner's, and not the project's.
                if not host.endswith((".github.io", ".gitlab.io")):
                    yield urljoin(url, "/llms.txt")


def readme(library: Library) -> list[Page]:
    """The description that the package was published with, if that is Markdown."""
    if library.ecosystem == "npm":
        return []  # its `package:` docs hold the README as it is
    metadata = _metadata(library)
    text = str(metadata.json.get("description", ""))
    is_markdown = "markdown" in str(metadata.json.get("description_content_type", ""))
    return [Page(path="README.md", title=library.name, text=text, source="README.md")] if is_markdown else []


def _metadata(library: Library) -> PackageMetadata:
    return next(iter(distributions(name=library.name, path=[str(library.site_packages)]))).metadata
