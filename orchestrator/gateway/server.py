"""`Gateway`: the local HTTP server that holds the real API keys and gives each trial its own token."""

import asyncio
import socket
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

from orchestrator.gateway.access import Access
from orchestrator.gateway.access_terms import AccessTerms
from orchestrator.gateway.app import App
from orchestrator.gateway.prices import Prices
from orchestrator.gateway.providers import Providers
from orchestrator.sockets import socket_folder
from orchestrator.spend import Ledger


class Gateway:
    port: int
    socket: Path

    def __init__(self, providers: Providers, ledger: Ledger, prices: Prices) -> None:
        self.providers, self._prices = providers, prices
        self._app = App(providers, ledger, prices)
        self._closing, self._folder = threading.Lock(), ExitStack()

    def __enter__(self) -> Self:
        import uvicorn

        self.socket = self._folder.enter_context(socket_folder()) / "gateway"
        # asyncio turns off Nagle's delay only for a socket that names its protocol.
        tcp = _listening(socket.socket(proto=socket.IPPROTO_TCP), ("127.0.0.1", 0))
        unix = _listening(socket.socket(socket.AF_UNIX), str(self.socket))
        self.port = tcp.getsockname()[1]
        config = uvicorn.Config(
            self._app,
            interface="asgi3",
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="critical",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            date_header=False,
            timeout_keep_alive=3600,
            timeout_graceful_shutdown=1,
        )
        self._server, self._loop = uvicorn.Server(config), asyncio.new_event_loop()
        self._loop.set_default_executor(ThreadPoolExecutor(64, "gateway"))
        self._thread = threading.Thread(target=self._serve, args=([tcp, unix],), name="gateway", daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        with self._closing:
            self._app.accesses.clear()
            asyncio.run_coroutine_threadsafe(self._app.close(), self._loop).result()
            self._server.should_exit = True
            self._thread.join()
        self._folder.close()

    @contextmanager
    def access(self, terms: AccessTerms) -> Iterator[Access]:
        """The token is valid inside the block. After it, the usage log is final."""
        secrets = {f"SECRET{number}": secret for number, secret in enumerate(self.providers.secrets)}
        access = Access(terms, f"http://127.0.0.1:{self.port}", self._prices, secrets)
        self._app.accesses[access.token] = access
        try:
            yield access
        finally:
            self.end(access)

    def end(self, access: Access) -> None:
        """Revoke the token, and wait until a reply whose client was killed is accounted for."""
        with self._closing:
            if self._app.accesses.pop(access.token, None) is None:
                return
            settled = asyncio.run_coroutine_threadsafe(self._app.settle(access), self._loop)
        while self._thread.is_alive() and not settled.done():
            with suppress(TimeoutError):
                settled.result(timeout=1)
        access.mounts.clear()

    def _serve(self, sockets: list["_Socket"]) -> None:
        # Outside the main thread, uvicorn leaves the signal handlers alone.
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._server.serve(sockets))


_Socket = socket.socket


def _listening(listener: socket.socket, address: str | tuple[str, int]) -> socket.socket:
    listener.bind(address)
    listener.listen(2048)
    return listener
