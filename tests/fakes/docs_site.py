"""A docs site on loopback."""

import threading
from contextlib import contextmanager, nullcontext
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from contexts.corpus.sources import load_corpus


def load(source, library=None):
    return load_corpus(
        str(source), progress=lambda *_: nullcontext(lambda _: None), package=lambda _: library
    )


@contextmanager
def docs_site(routes):
    """A route is a body, a (status, headers) pair, or a list of those to give in turn."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            reply = routes.get(self.path, (404, {}))
            reply = reply.pop(0) if isinstance(reply, list) else reply
            (status, headers), body = (reply, b"") if isinstance(reply, tuple) else ((200, {}), reply)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode() if isinstance(body, str) else body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
