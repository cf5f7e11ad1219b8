"""Answer one JSON request per line: run cases against a solution, in a fork that has the library imported."""

from __future__ import annotations

import contextlib
import importlib
import json
import os
import signal
import sys
import tempfile
import warnings
from pathlib import Path
from typing import IO, Any

from . import recorded

_SECONDS_A_CASE = 4


def serve(modules: list[str]) -> None:
    replies = os.fdopen(os.dup(1), "w")
    requests = os.fdopen(os.dup(0))
    silent = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(silent, descriptor)
    _import(modules)
    for line in requests:
        print(json.dumps({"result": _forked(json.loads(line))}), file=replies, flush=True)


def _import(modules: list[str]) -> None:
    for name in modules:
        with contextlib.suppress(Exception, SystemExit):
            importlib.import_module(name)


def _forked(request: dict[str, Any]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as report:
        script = Path(folder, "solution.py")
        script.write_text(request["source"], encoding="utf-8", errors="replace")
        if not (child := os.fork()):
            try:
                _run(script, request, report)
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        report.seek(0)
        lines = [json.loads(line) for line in report if line.endswith("\n")]
    # What a library imports only when it is used would otherwise be imported again in every fork.
    _import([name for line in lines if isinstance(line, list) for name in line])
    return [line for line in lines if isinstance(line, str)]


def _run(script: Path, request: dict[str, Any], report: IO[str]) -> None:
    loaded, clock_reads = set(sys.modules), []
    sys.addaudithook(_stay_local)
    if request["strict"]:
        for category in (DeprecationWarning, PendingDeprecationWarning, FutureWarning):
            warnings.filterwarnings("error", category=category, module="solution|__main__")

    def watch(_: Any, event: str, function: Any) -> None:
        if event == "c_call" and function.__name__ in ("now", "utcnow", "today"):
            clock_reads.append(function)

    for number, case in enumerate(request["cases"]):
        signal.alarm(_SECONDS_A_CASE)
        sys.setprofile(watch if request["portable"] and not number else None)
        text = recorded.outcome(script, case)
        sys.setprofile(None)
        varies = clock_reads or (request["portable"] and os.environ["HOME"] in text)
        print(json.dumps("[varies]" if varies else text[:5000]), file=report, flush=True)
        if request["expected"] and text != request["expected"][number]:
            break
    print(json.dumps(sorted(set(sys.modules) - loaded - {"solution"})), file=report, flush=True)


def _stay_local(event: str, arguments: tuple[Any, ...]) -> None:
    """Also without a sandbox, an example reaches no host and no port but those of our own server."""
    if event in ("socket.getaddrinfo", "socket.connect"):
        address = arguments[:2] if event == "socket.getaddrinfo" else arguments[1]
        started = recorded._server.cache_info().currsize
        if not started or f"http://{os.fsdecode(address[0] or '')}:{address[1]}" != recorded._server():
            raise OSError("there is no network")
