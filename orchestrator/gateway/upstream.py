"""The connection to a provider, through the company's proxy and with its certificates."""

from collections.abc import Iterable
from typing import Any

import httpx

from contexts.certificates import ssl_context
from orchestrator.gateway.faults import Fault
from orchestrator.gateway.providers import Provider
from orchestrator.log import log
from orchestrator.network import proxy_for

Pairs = list[tuple[bytes, bytes]]

_OF_ONE_HOP = frozenset(
    b"connection keep-alive te trailer transfer-encoding upgrade content-length proxy-authorization".split()
)
_NOT_SENT = _OF_ONE_HOP | frozenset(
    b"host expect accept-encoding cookie authorization x-api-key x-goog-api-key api-key".split()
)
_NOT_RETURNED = _OF_ONE_HOP | {b"content-encoding", b"set-cookie", b"location", b"anthropic-workspace-id"}
_LEAST_WAIT = 660
"""A reply that is not streamed says nothing until it is whole, which may take ten minutes."""


class Upstream:
    def __init__(self) -> None:
        self._clients: dict[str, httpx.AsyncClient] = {}

    async def send(
        self,
        provider: Provider,
        method: str,
        path: str,
        query: str,
        headers: Pairs,
        body: bytes,
        wait: float = 0,
    ) -> httpx.Response:
        """Returns once the headers have come, for which it waits at least `wait` seconds.

        The caller closes the response.
        """
        if provider.base_url not in self._clients:
            settings = {**client_settings(provider.base_url), "limits": httpx.Limits(max_connections=None)}
            self._clients[provider.base_url] = httpx.AsyncClient(**settings)
        own = {**provider.credential(), "accept-encoding": "identity"}
        sent = [
            *_without(_NOT_SENT | {name.encode() for name in own}, headers),
            *((k.encode(), v.encode()) for k, v in own.items()),
        ]
        timeout = {"timeout": httpx.Timeout(max(wait, _LEAST_WAIT), connect=30).as_dict()}
        request = httpx.Request(
            method, provider.url(path, query), headers=sent, content=body, extensions=timeout
        )
        response = await self._clients[provider.base_url].send(request, stream=True)
        log.info("%s %s%s: %d", method, provider.address, path, response.status_code)
        return response

    async def close(self) -> None:
        for client in self._clients.values():
            await client.aclose()


def returned_headers(response: httpx.Response) -> Pairs:
    return _without(_NOT_RETURNED, response.headers.raw)


def fault_of_connection(provider: Provider, error: Exception) -> Fault:
    said = f"no answer from {provider.address}: {str(error) or type(error).__name__}"
    if "CERTIFICATE_VERIFY_FAILED" in said:
        return Fault("setup", f"{said}. Set SSL_CERT_FILE to your company's certificates.")
    if isinstance(error, httpx.ProxyError) and str(error).startswith(("403", "407")):
        return Fault("setup", f"{said}. Check HTTPS_PROXY.")
    return Fault("transient", said)


def _without(names: frozenset[bytes], headers: Iterable[tuple[bytes, bytes]]) -> Pairs:
    return [(name.lower(), value) for name, value in headers if name.lower() not in names]


def client_settings(url: str) -> dict[str, Any]:
    """Arguments for an httpx client that is to reach `url`."""
    verify = ssl_context() if url.startswith("https") else False
    return {"proxy": proxy_for(url), "verify": verify, "trust_env": False}
