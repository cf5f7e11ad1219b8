"""Exchange lines of JSON with a sandboxed process over its standard input and output, with time limits."""

import json
import os
import select
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Event
from typing import Any

from orchestrator.errors import ScoringError


class JsonPipe:
    def __init__(self, process: subprocess.Popen[bytes], closing: Event) -> None:
        assert process.stdin and process.stdout
        self._input, self._output, self._closing, self._unread = process.stdin, process.stdout, closing, b""
        os.set_blocking(self._input.fileno(), False)

    def close(self) -> None:
        self._input.close()
        self._output.close()

    def send(self, data: bytes, seconds: float = 15) -> None:
        """Gives up if the process is gone or reads nothing for `seconds`. `receive` then reports that."""
        poll, deadline = select.poll(), time.monotonic() + seconds
        poll.register(self._input, select.POLLOUT)
        with suppress(BrokenPipeError):
            while data and time.monotonic() < deadline:
                if poll.poll(100):
                    data, deadline = data[os.write(self._input.fileno(), data) :], time.monotonic() + seconds
                elif self._closing.is_set():
                    return

    def receive(self, seconds: Callable[[], float]) -> dict[str, Any] | None:
        """The next message; an empty one if the time ran out, and None if the process is gone."""
        poll, since = select.poll(), time.monotonic()
        poll.register(self._output, select.POLLIN)
        while True:
            while b"\n" in self._unread:
                line, _, self._unread = self._unread.partition(b"\n")
                if message := json_object(line):
                    return message
            if self._closing.is_set():
                raise ScoringError("scoring was interrupted")
            if poll.poll(100):
                if not (data := os.read(self._output.fileno(), 2**20)):
                    return None
                self._unread += data
            elif time.monotonic() - since > seconds():
                return {}


def json_object(line: str | bytes) -> dict[str, Any] | None:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return message if isinstance(message, dict) else None
