"""Run cases against a solution and report the outcome of each, for the tasks that `init` records."""

from __future__ import annotations

import os
import signal
import sys
import warnings
from pathlib import Path
from typing import Any

from . import recorded
from .loading import Report

_SECONDS_A_CASE = 4


def main(request: dict[str, Any], report: Report) -> int:
    script, texts, clock_reads = Path("solution.py").absolute(), [], []
    script.write_text(request["source"], encoding="utf-8", errors="replace")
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
        texts.append("[varies]" if varies else text[:5000])
        report(result=texts)  # after each, since the next may never end
        if request["expected"] and text != request["expected"][number]:
            break
    return 0


def _stay_local(event: str, arguments: tuple[Any, ...]) -> None:
    """Also without a sandbox, an example reaches no host and no port but those of our own server."""
    if event in ("socket.getaddrinfo", "socket.connect"):
        address = arguments[:2] if event == "socket.getaddrinfo" else arguments[1]
        started = recorded._server.cache_info().currsize
        if not started or f"http://{os.fsdecode(address[0] or '')}:{address[1]}" != recorded._server():
            raise OSError("there is no network")
