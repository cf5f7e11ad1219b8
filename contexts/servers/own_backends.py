"""Build the backend of one of our own MCP servers, for pages or for search, from its settings."""

from pathlib import Path

from contexts.attachment import OwnServer
from contexts.corpus.pages import Corpus
from contexts.errors import ContextError
from contexts.progress import Progress
from contexts.servers.backend import ToolBackend


def own_backend(server: OwnServer, corpus: Corpus, cache: Path, progress: Progress) -> ToolBackend:
    if server.kind == "pages":
        from contexts.servers.pages import PageSettings, PageTools

        return PageTools(corpus, PageSettings.model_validate(server.settings))
    if server.kind == "search":
        from contexts.search.index import SearchIndex
        from contexts.search.settings import SearchSettings
        from contexts.servers.query import QueryTool

        settings = SearchSettings.model_validate(server.settings)
        return QueryTool(SearchIndex(corpus, settings, cache, progress), settings)
    raise ContextError(
        f'the server "{server.name}" is of the unknown kind "{server.kind}". Use pages or search.'
    )
