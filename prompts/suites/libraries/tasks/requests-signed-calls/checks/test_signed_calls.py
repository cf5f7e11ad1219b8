import hmac

import pytest
import requests


@pytest.mark.parametrize(
    ("method", "options", "sent"),
    [
        ("get", {}, b"/orders"),
        ("get", {"params": {"q": "thé vert"}}, b"q=th%C3%A9+vert"),
        ("post", {"data": {"item": "a&b"}}, b"item=a%26b"),
        ("post", {"json": {"count": 2}, "params": {"dry": 1}}, b'"count"'),
        ("put", {"data": b"\xff\x00raw"}, b"\xff\x00raw"),
    ],
)
def test_what_is_sent_is_what_is_signed(solution, server, method, options, sent):
    server.answer = lambda request: (200, {}, b"")
    client = solution.signing_client(b"key")
    assert isinstance(client, requests.Session)
    getattr(client, method)(f"{server.url}/orders", timeout=5, **options)
    [request] = server.seen
    message = f"{method.upper()}\n{request.path}\n".encode() + request.body
    assert sent in message
    assert request.headers["X-Signature"] == hmac.new(b"key", message, "sha256").hexdigest()
