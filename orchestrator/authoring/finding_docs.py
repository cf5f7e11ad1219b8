"""Find a library's docs: in its project, in an llms.txt on its site, in its source release, or docstrings."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from contexts.corpus.pages import Corpus
from contexts.corpus.sources import read_links
from contexts.errors import ContextError
from contexts.library import Library
from orchestrator.ecosystems.registry import ECOSYSTEMS
from orchestrator.planning.loading_docs import read_docs
from orchestrator.report.console import warn

_FOLDERS = ("docs", "doc", "documentation")
# Their own llms.txt is about themselves.
_FORGES = ("github", "gitlab", "bitbucket", "codeberg", "pypi", "npmjs", "sourceforge")


def find_docs(library: Library, project: Path | None, release: Path | None) -> tuple[str, Corpus]:
    for source in _candidates(library, project, release):
        try:
            return source, read_docs(source, library)
        except ContextError as error:
            warn(f"passing over {source}: {error}")
    return f"package:{library.name}", read_docs(f"package:{library.name}", library)


def _candidates(library: Library, project: Path | None, release: Path | None) -> Iterator[str]:
    # The member of a workspace often has its docs at the top.
    above = [folder for folder in project.parents if folder.is_relative_to(Path.cwd())] if project else []
    yield from (source for folder in (project, *above) for source in _folders(folder))
    for address in dict.fromkeys(_index_addresses(ECOSYSTEMS[library.ecosystem].project_urls(library))):
        try:
            if read_links(address):
                yield address
        except ContextError:
            continue  # most sites have none
    yield from _folders(release)


def _folders(project: Path | None) -> list[str]:
    return [str(project / name) for name in _FOLDERS if project and (project / name).is_dir()]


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
