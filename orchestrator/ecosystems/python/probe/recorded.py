"""Run one case against a solution, and describe what happens as text.

`orchestrate init` recorded each task's expected texts with this file, and the checks compare with them.
"""

from __future__ import annotations

import ast
import asyncio
import contextlib
import functools
import importlib.util
import inspect
import io
import itertools
import json
import os
import re
import socketserver
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any

_CLIENT_DETAILS = re.compile(
    r"(host|(proxy-)?connection|content-length|transfer-encoding|accept-encoding): .*"
    r"|accept: \*/\*|user-agent: (python|aiohttp).*",
    re.I,
)
_MOST_ITEMS = 200
_requests: list[str] = []


def outcome(script: Path, case: str) -> str:
    """`case` is lines of Python that use the solution's names."""
    printed = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
    before = Path.cwd(), sys.argv, sys.stdin, dict(os.environ)
    _requests.clear()
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(printed):
        os.chdir(folder)
        try:
            result = _lines(script, case, printed)
        except (Exception, SystemExit) as error:
            print(f"{type(error).__name__}: {error}", file=sys.stderr)
            result = f"[raises {type(error).__name__}]"
        finally:
            os.chdir(before[0])
            sys.argv, sys.stdin = before[1:3]
            os.environ.clear()
            os.environ.update(before[3])
    output = printed.buffer.getvalue().decode(errors="replace")
    lines = (line.rstrip() for line in (*_requests, *output.splitlines(), *result.splitlines()))
    text = "\n".join(filter(None, lines))
    return text.replace(_server(), "SERVER") if "SERVER" in case else text


def _lines(script: Path, case: str, printed: Any) -> str:
    spec: Any = importlib.util.spec_from_file_location("solution", script)
    module = sys.modules["solution"] = importlib.util.module_from_spec(spec)
    sys.argv, sys.stdin = [script.name], io.StringIO()
    spec.loader.exec_module(module)
    # What the solution prints or requests as it loads is not part of the case.
    printed.seek(0)
    printed.truncate()
    _requests.clear()
    names = {**vars(module), "SERVER": _server() if "SERVER" in case else None}
    value = None
    for line in case.splitlines():
        mode = "eval" if isinstance(ast.parse(line).body[0], ast.Expr) else "exec"
        code = compile(line, "<case>", mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        value = eval(code, names)
        value = asyncio.run(value) if code.co_flags & inspect.CO_COROUTINE else value
    return "" if value is None else shown(value)


def shown(value: Any) -> str:
    """Like `repr`, but mappings and sets are sorted, iterators are lists, and floats have ten digits."""
    if isinstance(value, float):
        return repr(float(f"{value:.10g}"))
    if isinstance(value, int) and not isinstance(value, bool):
        return repr(int(value))
    if isinstance(value, Mapping):
        return "{" + ", ".join(sorted(f"{shown(key)}: {shown(value[key])}" for key in value)) + "}"
    if isinstance(value, (set, frozenset)) and value:
        return "{" + ", ".join(sorted(map(shown, value))) + "}"
    if isinstance(value, tuple):
        return "(" + ", ".join(map(shown, value)) + "," * (len(value) == 1) + ")"
    if isinstance(value, (list, Iterator, type({}.keys()), type({}.values()), type({}.items()))):
        return "[" + ", ".join(map(shown, itertools.islice(value, _MOST_ITEMS))) + "]"
    return repr(value)


@functools.lru_cache(maxsize=None)  # noqa: UP033
def _server() -> str:
    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Handler)
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_address[1]}"


class _Handler(BaseHTTPRequestHandler):
    """Notes each request, and answers 200 with its path as JSON."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("do_"):
            return self._answer
        raise AttributeError(name)

    def log_message(self, *_: Any) -> None:
        pass

    def _answer(self) -> None:
        path = re.sub(r"^http://[^/]*", "", self.path)
        headers = sorted(f"{name.lower()}: {value}" for name, value in self.headers.items())
        parts = [f"{self.command} {path}" + " (as a proxy)" * (path != self.path)]
        parts += [header for header in headers if not _CLIENT_DETAILS.fullmatch(header)]
        if body := self._body():
            try:
                parts.append(f"body {json.dumps(json.loads(body), sort_keys=True)}")
            except ValueError:
                parts.append(f"body {body.decode(errors='replace')!r}")
        text, boundary = " | ".join(parts), self.headers.get_boundary()
        _requests.append(f"[request] {text.replace(boundary, 'BOUNDARY') if boundary else text}")
        reply = json.dumps({"path": path}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else reply)

    def _body(self) -> bytes:
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body
