"""How the CPU time to index a corpus grows with its size, and what a second start or one edited page costs.

nice ./dev python benchmarks/indexing.py DOCS
"""

import sys
import tempfile
import time
from pathlib import Path

from contexts.corpus.pages import Corpus, Page
from contexts.corpus.sources import load_corpus
from contexts.registry import build_context
from contexts.search.index import SearchIndex
from contexts.search.models import load_embedder
from orchestrator.report.console import progress

SETTINGS = build_context("hybrid", {}, Path(), {}).search_settings("docs")


def volumes(corpus: Corpus, count: int) -> list[Page]:
    """Each passage is embedded with its page's title, so no copy is found in the cache."""
    return [
        page.model_copy(update={"path": f"{volume}/{page.path}", "title": f"{volume} {page.title}"})
        for volume in range(count)
        for page in corpus.pages
    ]


def seconds(pages: list[Page], cache: str) -> float:
    corpus, start = Corpus(title="docs", source="docs", pages=tuple(pages)), time.process_time()
    SearchIndex(corpus, SETTINGS, Path(cache), progress)
    return time.process_time() - start


def main(source: str) -> None:
    corpus = load_corpus(source, progress=progress, package=sys.exit)
    load_embedder(SETTINGS.embeddings)
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        first, *rest = volumes(corpus, 1)
        once = seconds([first, *rest], small)
        print(f"{len(corpus.pages)} pages: {once:.1f} CPU s", flush=True)
        edited = first.model_copy(update={"title": "An edited page"})
        for label, pages in (("unchanged", [first, *rest]), ("one page edited", [edited, *rest])):
            print(f"{label}: {seconds(pages, small) / once:.3f} times as long", flush=True)
        print(f"ten times the pages: {seconds(volumes(corpus, 10), large) / once:.1f} times as long")


if __name__ == "__main__":
    main(*sys.argv[1:])
