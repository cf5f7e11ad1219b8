"""Open a library's docs for a `docs` command."""

from collections.abc import Sequence
from pathlib import Path

from contexts.corpus.pages import Corpus
from contexts.corpus.snapshot import check_vacant, write_snapshot
from contexts.corpus.sources import load_corpus
from contexts.library import Library
from orchestrator.ecosystems.packages import installed_library, with_registry
from orchestrator.ecosystems.registry import ECOSYSTEMS
from orchestrator.errors import BadInput
from orchestrator.report.console import progress, warn

_MOST_WARNINGS = 10


def read_docs(
    source: str, library: Library, include: Sequence[str] = (), exclude: Sequence[str] = ()
) -> Corpus:
    """The docs of a library that is installed already, which `package:NAME` then means."""

    if source.startswith("sdist:"):
        release = ECOSYSTEMS[library.ecosystem].source_release(library)
        if not release or not (folder := release / source.removeprefix("sdist:")).resolve().is_relative_to(
            release.resolve()
        ):
            raise BadInput(f"{library.name} {library.version} has no {source}. Name its docs with --docs.")
        source = str(folder)

    def package(name: str) -> Library:
        if name in (library.name, *library.modules):
            return library
        # Another package or version is from the same registry, unless it says otherwise.
        return installed_library(with_registry(name, library.ecosystem))

    return load_corpus(
        source, progress=progress, package=package, library=library, include=include, exclude=exclude
    )


def open_docs(
    source: str, package: str | None = None, include: Sequence[str] = (), exclude: Sequence[str] = ()
) -> Corpus:
    """`package` is installed to resolve the docs' API directives."""

    def install(name: str) -> Library:
        return installed_library(with_registry(name))

    if package:
        corpus = read_docs(source, install(package), include, exclude)
    else:
        corpus = load_corpus(source, progress=progress, package=install, include=include, exclude=exclude)
    warn_of(corpus, [f"skipped {skip.source}: {skip.reason}" for skip in corpus.skipped])
    return corpus


def warn_of(corpus: Corpus, more: Sequence[str] = ()) -> None:
    notes = [*corpus.warnings, *more]
    for note in notes[:_MOST_WARNINGS]:
        warn(note)
    if len(notes) > _MOST_WARNINGS:
        warn(f"and {len(notes) - _MOST_WARNINGS} more, which `orchestrate docs snapshot --json` lists")


def snapshot_docs(
    source: str,
    package: str | None,
    out: Path | None,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
) -> Corpus:
    if out:
        check_vacant(out)
    corpus = open_docs(source, package, include, exclude)
    if out:
        write_snapshot(corpus, out)
    return corpus
