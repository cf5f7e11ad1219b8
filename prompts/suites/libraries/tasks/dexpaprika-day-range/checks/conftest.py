import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

import pytest


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        self.server.requests.append({"query": query, "key": self.headers["Authorization"]})
        route = self.server.routes.get(url.path)
        status, body = route(query) if route else (404, {"message": "not found"})
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture
def api():
    """The API on loopback. `routes` maps a path to a function from the query to a status and a body."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.routes, server.requests = f"http://127.0.0.1:{server.server_port}", {}, []
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
