"""Start and talk to the sandboxed process that runs the static API check."""

import json
import subprocess
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from typing import Any

from orchestrator.errors import ScoringError
from orchestrator.sandbox.cell import Cell
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import Environment
from orchestrator.sandbox.json_pipe import JsonPipe

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1")


class ProbeProcess:
    """Answers one request at a time. It starts when first asked, and again after a failure."""

    def __init__(
        self, environment: Environment, sandbox: Sandbox, preload: Sequence[str], timeout: float
    ) -> None:
        self._environment, self._sandbox = environment, sandbox
        self._preload, self._timeout = preload, timeout
        self._lock = threading.Lock()
        self._stack = ExitStack()
        self._running: tuple[Cell, JsonPipe] | None = None
        self._closing = threading.Event()

    def ask(self, request: Mapping[str, object]) -> Any:
        # The checker enforces the limit on each request. This one also covers the library's first import.
        seconds = 2 * self._timeout + 10
        with self._lock:
            if self._closing.is_set():
                raise ScoringError("the API check was stopped")
            cell, pipe = self._running or self._start()
            pipe.send(json.dumps(request).encode() + b"\n", seconds)
            reply = pipe.receive(lambda: seconds)
            if not reply:
                said = (cell.home / "probe.log").read_bytes()[-500:].decode(errors="replace").strip()
                ended = f"its process ended while importing the library. {said}".strip()
                reply = {
                    "error": cell.breach
                    or (ended if reply is None else "the library did not finish importing")
                }
                self._stop()
        if "error" in reply:
            raise ScoringError(f"the API check failed: {reply['error']}")
        return reply["result"]

    def close(self) -> None:
        self._closing.set()
        with self._lock:
            self._stop()

    def _command(self, cell: Cell) -> list[str]:
        raise NotImplementedError

    def _start(self) -> tuple[Cell, JsonPipe]:
        cell = self._stack.enter_context(self._sandbox.cell())
        self._environment.install_in(cell)
        with (cell.home / "probe.log").open("wb") as log:
            process = cell.spawn(self._command(cell), _ONE_THREAD, stdin=subprocess.PIPE, stderr=log)
        self._running = cell, self._stack.enter_context(closing(JsonPipe(process, self._closing)))
        return self._running

    def _stop(self) -> None:
        self._running = None
        self._stack.close()
