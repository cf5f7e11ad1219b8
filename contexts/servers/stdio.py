"""Serve a folder that `docs build --as mcp` wrote, on standard input and output."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import anyio
from mcp.server.stdio import stdio_server

from contexts.attachment import OwnServer
from contexts.corpus.pages import Corpus
from contexts.errors import ContextError
from contexts.servers.own_backends import own_backend
from contexts.servers.served import Served


def serve(folder: Path) -> None:
    described = OwnServer.model_validate_json((folder / "server.json").read_bytes())
    corpus = Corpus.model_validate_json((folder / "corpus.json").read_bytes())
    try:
        server = Served(described.name, own_backend(described, corpus, folder, _progress)).server
    except ContextError as error:
        sys.exit(str(error))

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)


@contextmanager
def _progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    print(f"{label} ({total})", file=sys.stderr)
    yield lambda steps: None
