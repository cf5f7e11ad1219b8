"""The warm, confined process in which the probe looks at a library."""

import json
import os
import select
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from orchestrator.sandbox.cell import Cell
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import Environment

_PROBE = Path(__file__).with_name("probe")
# Loaded by path and under a name of its own, so that nothing of ours is importable by a script's name.
_START = """
import importlib, importlib.util, sys
spec = importlib.util.spec_from_file_location("<probe>", sys.argv[1] + "/__init__.py")
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
importlib.import_module("<probe>.serve").serve(float(sys.argv[2]), sys.argv[3:])
"""
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1")


class ApiCheckError(Exception):
    """The check could not be made. That says nothing about the script."""


class ProbeProcess:
    """Answers one request at a time. It starts when first asked, and again after a failure."""

    def __init__(
        self, environment: Environment, sandbox: Sandbox, preload: Sequence[str], timeout: float
    ) -> None:
        self._environment, self._sandbox = environment, sandbox
        self._preload, self._timeout = preload, timeout
        self._lock = threading.Lock()
        self._stack = ExitStack()
        self._running: tuple[Cell, subprocess.Popen[bytes]] | None = None
        self._closed = False

    def ask(self, request: Mapping[str, object]) -> Any:
        with self._lock:
            if self._closed:
                raise ApiCheckError("the API check was stopped")
            try:
                reply = json.loads(self._exchange(json.dumps(request).encode() + b"\n"))
            except (OSError, ValueError) as error:
                breach = self._running[0].breach if self._running else None
                self._stop()
                raise ApiCheckError(f"the API check failed: {breach or error}") from error
        if "error" in reply:
            raise ApiCheckError(f"the API check failed: {reply['error']}")
        return reply["result"]

    def close(self) -> None:
        self._closed = True
        with self._lock:
            self._stop()

    def _exchange(self, line: bytes) -> bytes:
        cell, process = self._running or self._start()
        assert process.stdin and process.stdout
        # The probe keeps the limit for each request. This one also covers the library's first import.
        deadline = time.monotonic() + 2 * self._timeout + 10
        reply = b""
        while not reply.endswith(b"\n"):
            if self._closed or time.monotonic() > deadline:
                raise OSError("it was stopped" if self._closed else "the library did not finish importing")
            readable, writable, _ = select.select([process.stdout], [process.stdin] if line else [], [], 0.2)
            if writable:
                with suppress(BrokenPipeError):
                    os.write(process.stdin.fileno(), line[: select.PIPE_BUF])
                line = line[select.PIPE_BUF :]
            if readable:
                if not (part := os.read(process.stdout.fileno(), 1 << 16)):
                    said = (cell.home / "probe.log").read_bytes()[-500:].decode(errors="replace").strip()
                    raise OSError(f"its process ended while importing the library. {said}".strip())
                reply += part
        return reply

    def _start(self) -> tuple[Cell, subprocess.Popen[bytes]]:
        cell = self._stack.enter_context(self._sandbox.cell())
        cell.allow_program(self._environment.python)
        cell.allow(_PROBE)
        argv = [str(self._environment.python), "-I", "-B", "-c", _START, str(_PROBE), str(self._timeout)]
        with (cell.home / "probe.log").open("wb") as log:
            process = cell.spawn([*argv, *self._preload], _ONE_THREAD, stdin=subprocess.PIPE, stderr=log)
        for pipe in (process.stdin, process.stdout):
            assert pipe
            self._stack.callback(pipe.close)
        self._running = cell, process
        return self._running

    def _stop(self) -> None:
        self._running = None
        self._stack.close()
