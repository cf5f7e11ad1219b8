import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qs, unquote, urlsplit

import aiohttp
import pytest
import requests


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        self.url = unquote(url.path[1:])
        self.query = {name: ",".join(values) for name, values in parse_qs(url.query).items()}
        self.json = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "null")
        status, body = self.server.answer(self)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    do_POST = do_GET


def redirected(send, port):
    def local(session, method, url, **options):
        return send(session, method, str(url).replace("https://", f"http://127.0.0.1:{port}/", 1), **options)

    return local


@pytest.fixture(autouse=True)
def service(request, monkeypatch):
    """Sends both of cyhole's transports to loopback, where the test module's `answer` replies."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answer = request.module.answer
        for session, name in (requests.Session, "request"), (aiohttp.ClientSession, "_request"):
            monkeypatch.setattr(session, name, redirected(getattr(session, name), server.server_port))
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield
        server.shutdown()
