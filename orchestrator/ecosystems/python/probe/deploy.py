"""Start `langgraph dev` in the sandbox and ask which graphs it serves, for the `deploy` metric."""

from __future__ import annotations

import json
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import IO, Any

from .loading import Report

# With no reloading, the server's process may linger after it has given up.
_GAVE_UP = re.compile(rb"Application startup failed|Shutting down")


def main(job: dict[str, Any], report: Report) -> int:
    program = shutil.which("langgraph", path=str(Path(sys.executable).parent))
    if program is None:
        report(fault='the suite has no `langgraph` program. Add "langgraph-cli[inmem]" to its requirements')
        return 1
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    line = [program, "dev", "--no-browser", "--no-reload", "--host", "127.0.0.1", "--port", str(port)]
    folder = Path(job["config"]).parent
    server = subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    log = threading.Thread(target=_relay, args=(server.stdout,), daemon=True)
    log.start()
    served = None
    while served is None and log.is_alive() and server.poll() is None:
        served = _served(port, job["graphs"])
        time.sleep(0.1)
    server.kill()
    log.join(1)
    report(served=served or [])
    return 0


def _relay(log: IO[bytes]) -> None:
    for line in log:
        sys.stdout.buffer.write(line)
        sys.stdout.buffer.flush()
        if _GAVE_UP.search(line):
            return


def _served(port: int, names: list[str]) -> list[str] | None:
    """Those that the server can describe, which makes it call a factory. None while it is not up."""
    try:
        found = _ask(port, "/assistants/search", {"limit": 1000}) or []
        ids = {entry["graph_id"]: entry["assistant_id"] for entry in found}
        described = [
            name
            for name in names
            if name in ids
            and any(_ask(port, f"/assistants/{ids[name]}/{view}") for view in ("graph", "schemas"))
        ]
        # Some versions register their graphs only after they have begun to listen.
        return described if ids.keys() >= set(names) and _ask(port, "/ok") else None
    except (OSError, HTTPException):
        return None


def _ask(port: int, path: str, body: object = None) -> Any:
    connection = HTTPConnection("127.0.0.1", port)
    try:
        sent = json.dumps(body) if body else None
        connection.request("POST" if body else "GET", path, sent, {"Content-Type": "application/json"})
        response = connection.getresponse()
        return json.load(response) if response.status == 200 else None
    finally:
        connection.close()
