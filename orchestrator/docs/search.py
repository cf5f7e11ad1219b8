"""Search docs as a search context does, to see what an assistant would be shown."""

from pathlib import Path

from contexts.corpus.pages import Corpus
from contexts.registry import build_context
from contexts.search.index import Hit, SearchIndex
from contexts.vectorstore import VectorStore
from orchestrator.cache import cache_folder
from orchestrator.errors import BadInput
from orchestrator.planning.loading_docs import open_docs
from orchestrator.report.console import progress

_SEARCHING = ("vectorstore", "hybrid")


def search_docs(source: str, query: str, context: str) -> list[Hit]:
    if context not in _SEARCHING:
        raise BadInput(f'"{context}" is not a context that searches. Use {" or ".join(_SEARCHING)}.')
    if not query.strip():
        raise BadInput("the query is empty. Say what to look for.")
    return open_index(open_docs(source), context).search(query)


def open_index(corpus: Corpus, context: str) -> SearchIndex:
    options = build_context(context, {}, Path.cwd(), {})
    assert isinstance(options, VectorStore)
    return SearchIndex(corpus, options.search_settings(corpus.title), cache_folder(), progress)
