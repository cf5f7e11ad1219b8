"""Read and decompress an HTTP request to the gateway, and write its response."""

import json
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from starlette.datastructures import Headers
from starlette.types import Receive, Send

from orchestrator.gateway.routes import Route
from orchestrator.gateway.wire.conversation import Rejected

LARGEST_BODY = 64 * 2**20
_TOO_LARGE = "The request is larger than 64 MB."


@dataclass
class Incoming:
    method: str
    path: str
    query: str
    headers: Headers
    route: Route
    receive: Receive
    send: Send
    body: bytes = b""
    """As it came, which may be compressed."""
    fields: dict[str, Any] = field(default_factory=dict)
    started: bool = False

    @property
    def subagent(self) -> bool:
        return "x-claude-code-agent-id" in self.headers

    async def read(self) -> None:
        chunks, size, more = [], 0, True
        while more:
            message = await self.receive()
            chunks.append(message.get("body", b""))
            size, more = size + len(chunks[-1]), message.get("more_body", False)
            if size > LARGEST_BODY:
                raise Rejected(413, _TOO_LARGE)
        self.body = b"".join(chunks)
        if self.method == "POST":
            self.fields = _parsed(inflated(self.body, self.headers.get("content-encoding", "identity")))

    def name_model(self, model: str) -> None:
        if self.route.codec.api == "gemini":
            self.path = re.sub(r"(?<=/models/)[^:]+", lambda _: model, self.path)
            return
        self.fields = {**self.fields, "model": model}
        self.body = json.dumps(self.fields).encode()
        self.headers = Headers(raw=[pair for pair in self.headers.raw if pair[0] != b"content-encoding"])

    async def start(self, status: int, headers: Iterable[tuple[bytes, bytes]]) -> None:
        self.started = True
        await self.send({"type": "http.response.start", "status": status, "headers": list(headers)})

    async def write(self, data: bytes, *, more: bool) -> None:
        await self.send({"type": "http.response.body", "body": data, "more_body": more})

    async def respond(self, status: int, headers: Iterable[tuple[bytes, bytes]], body: bytes) -> None:
        await self.start(status, [*headers, (b"content-length", b"%d" % len(body))])
        await self.write(body, more=False)

    async def reply(self, content_type: str, body: bytes) -> None:
        await self.respond(200, [(b"content-type", content_type.encode())], body)

    async def reject(self, rejected: Rejected) -> None:
        retry = b"true" if rejected.status == 429 or rejected.status >= 500 else b"false"
        headers = [(b"content-type", b"application/json"), (b"x-should-retry", retry)]
        body = self.route.codec.write_error(rejected.status, rejected.message)
        await self.respond(rejected.status, headers, body)


def inflated(body: bytes, encoding: str) -> bytes:
    if encoding == "identity":
        return body
    import zstandard

    try:
        if encoding == "zstd":
            body = zstandard.ZstdDecompressor().stream_reader(body).read(LARGEST_BODY + 1)
        elif encoding in ("gzip", "deflate"):
            body = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(body, LARGEST_BODY + 1)
        else:
            raise Rejected(415, f"The content encoding {encoding} is not supported. Use gzip or zstd.")
    except (zlib.error, zstandard.ZstdError):
        raise Rejected(400, f"The request body is not valid {encoding}.") from None
    if len(body) > LARGEST_BODY:
        raise Rejected(413, _TOO_LARGE)
    return body


def _parsed(body: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise Rejected(400, "The request body is not a JSON object.")
    return fields
