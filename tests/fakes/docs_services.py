"""Loopback stand-ins for the services behind contexts: LCP's registry, Context7 and OpenAI's embeddings.

To try `--context registry,context7` by hand, start this, and export the two lines that it prints:

    ./dev python -m tests.fakes.docs_services
"""

import gzip
import json
import re
import threading
import zlib
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


class DocsService(ThreadingHTTPServer):
    """It claims to know every library. What it says of one is made up, unless `docs` has its name."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.docs = {}
        self.refusals = {}
        """Replies to give first, as (status, body), by the end of the path."""
        self.requests = []

    def environment(self):
        return {"LCP_REGISTRY_URL": f"{self.url}/registry", "CONTEXT7_API_URL": f"{self.url}/context7"}

    def example(self, name):
        return self.docs.get(name, f"import {name.replace('-', '_')}")

    def reply(self, path, given):
        for ending, replies in self.refusals.items():
            if path.endswith(ending) and replies:
                return replies.pop(0)
        if found := re.fullmatch(r"/registry/manifests/python/./([\w-]+)/(.+)", path):
            if found[2] == "latest.json":
                return 200, {"manifest": "1.0.0.lcp.json.gz"}
            return 200, gzip.compress(json.dumps(self.manifest(found[1])).encode())
        if path == "/context7/v2/libs/search":
            name = given["libraryName"].lower()
            return 200, {"results": [{"id": f"/loopback/{name}", "title": name, "description": "Made up."}]}
        if path == "/context7/v2/context":
            name = given["libraryId"].rpartition("/")[2]
            return (
                200,
                f"### Use {name}\n\nSource: loopback\n\n```python\n{self.example(name)}\n```\n".encode(),
            )
        if path == "/v1/embeddings":
            rows = [{"index": at, "embedding": bag_of_words(text)} for at, text in enumerate(given["input"])]
            return 200, {"data": rows[::-1]}
        return 404, {}

    def manifest(self, name):
        module = name.replace("-", "_")
        semantics = {"summary": f"Use {name}.", "examples": [{"code": self.example(name)}]}
        library = {"name": name, "version": "1.0.0", "language": "python"}
        return {
            "manifest": {"schema_version": "1.0", "library": library},
            "symbols": {f"{module}:": {"kind": "module", "module": module, "semantics": semantics}},
        }


def bag_of_words(text):
    vector = [0.0] * 256
    for word in set(re.findall(r"\w+", text.lower())):
        vector[zlib.crc32(word.encode()) % 256] += 1
    return vector


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        given = json.loads(body) if body else dict(parse_qsl(address.query))
        self.server.requests.append((address.path, given, self.headers.get("authorization")))
        status, content = self.server.reply(address.path, given)
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        self.send_header("content-length", str(len(content)))
        self.send_header("retry-after", "0")
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


@contextmanager
def docs_service():
    with DocsService() as service:
        threading.Thread(target=service.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield service
        finally:
            service.shutdown()


if __name__ == "__main__":
    with DocsService() as service:
        for name, value in service.environment().items():
            print(f"export {name}={value}", flush=True)
        service.serve_forever()
