"""Provide each trial's MCP servers: ours are shared, and third-party ones start for each trial.

The MCP SDK is imported only when a server is needed, because that takes half a second.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from contexts.attachment import Attachment, HttpServer, OwnServer, StdioServer
from contexts.corpus.pages import Corpus
from contexts.errors import ContextError
from contexts.progress import Progress
from contexts.servers.secrets import secret_names, secret_values

if TYPE_CHECKING:
    from contexts.servers.backend import ToolBackend
    from contexts.servers.connection import Confine
    from contexts.servers.proxy import Proxy
    from contexts.servers.served import Served

Install = Callable[[StdioServer], Path]
"""Installs the package of a server that names one, and returns its program."""


class DocsServers:
    """Safe to use from several threads."""

    def __init__(self, cache: Path, progress: Progress, confine: Confine, install: Install) -> None:
        self._cache, self._progress, self._confine, self._install = cache, progress, confine, install
        self._own: dict[tuple[str, str], ToolBackend] = {}
        self._building: dict[tuple[str, str], threading.Lock] = {}

    def warm(self, attachment: Attachment, corpus: Corpus | None, *, replay: bool = False) -> None:
        """Build indexes, install programs and check secrets, so that no trial waits or fails for them."""
        for server in attachment.servers:
            if isinstance(server, OwnServer):
                self._own_backend(server, corpus)
            elif not replay:
                secret_values(server)
                if isinstance(server, StdioServer):
                    self._installed(server)

    @contextmanager
    def open(
        self,
        attachment: Attachment,
        corpus: Corpus | None,
        *,
        record: Callable[[bytes], None],
        replay: bytes | None = None,
        in_parts: bool = False,
    ) -> Iterator[list[Served]]:
        """One trial's servers, once each has listed its tools. Raises ContextError."""
        with ExitStack() as stack:
            served = []
            for server in attachment.servers:
                from contexts.servers.in_parts import InParts
                from contexts.servers.proxy import RecordedServer
                from contexts.servers.served import Served

                if isinstance(server, OwnServer):
                    backend = self._own_backend(server, corpus)
                elif replay is not None:
                    backend = RecordedServer(server, replay)
                else:
                    backend = stack.enter_context(self._proxy(server, record))
                served.append(Served(server.name, InParts(backend) if in_parts else backend))
            yield served

    def secrets(self, attachment: Attachment) -> list[str]:
        """The values of the servers' secrets, to be redacted from records."""
        outside = [server for server in attachment.servers if not isinstance(server, OwnServer)]
        values = [os.environ.get(name, "").strip() for server in outside for name in secret_names(server)]
        return [value for value in values if value]

    def _own_backend(self, server: OwnServer, corpus: Corpus | None) -> ToolBackend:
        from contexts.servers.own_backends import own_backend

        if corpus is None:
            raise ContextError(f'the server "{server.name}" needs docs. Set `corpus` in its attachment.')
        key = (corpus.digest, server.model_dump_json())
        with self._building.setdefault(key, threading.Lock()):
            if key not in self._own:
                self._own[key] = own_backend(server, corpus, self._cache, self._progress)
            return self._own[key]

    @contextmanager
    def _proxy(self, server: StdioServer | HttpServer, record: Callable[[bytes], None]) -> Iterator[Proxy]:
        from contexts.servers.connection import connect_http, connect_stdio
        from contexts.servers.proxy import Proxy

        secrets = secret_values(server)
        with (
            (
                connect_http(server, secrets)
                if isinstance(server, HttpServer)
                else connect_stdio(self._installed(server), secrets, self._confine)
            ) as connection,
            closing(Proxy(server, connection, secrets, record)) as proxy,
        ):
            yield proxy

    def _installed(self, server: StdioServer) -> StdioServer:
        program, *arguments = server.command
        if server.pypi or server.npm:
            program = str(self._install(server))
        return server.model_copy(update={"command": (program, *arguments)})
