import contextlib
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import markdown
import pytest
import solution


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        count = 100 if self.path == "/slow.md" else 2
        self.send_response(200)
        self.send_header("Content-Length", str(count * 2))
        self.end_headers()
        with contextlib.suppress(OSError):
            for _ in range(count):
                self.wfile.write(b"ha")
                time.sleep(0.05)


@pytest.fixture
def url(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_quick_file(url):
    extension = solution.make_extension(5.0)
    assert type(extension).__module__.startswith("pymdownx.")
    assert markdown.markdown(f'--8<-- "{url}/quick.md"', extensions=[extension]) == "<p>haha</p>"


def test_slow_file(url):
    md = markdown.Markdown(extensions=[solution.make_extension(0.8)])
    start = time.monotonic()
    with pytest.raises(Exception):  # noqa: B017 (the prompt names no type)
        md.convert(f'--8<-- "{url}/slow.md"')
    assert 0.7 < time.monotonic() - start < 4
