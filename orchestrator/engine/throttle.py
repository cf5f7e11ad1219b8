"""Run fewer trials at once, with backoff, while the provider is failing."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from orchestrator.engine.spec import Stopped

_LONGEST_BACKOFF = 60


class Throttle:
    def __init__(self, jobs: int) -> None:
        self._most = self._allowed = jobs
        self._busy = self._troubles = 0
        self._not_before = 0.0
        self._closed = False
        self._changed = threading.Condition()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait for a free slot. Raises Stopped once the throttle is closed."""
        with self._changed:
            while not self._closed:
                delay = self._not_before - time.monotonic()
                if delay <= 0 and self._busy < self._allowed:
                    break
                self._changed.wait(delay if delay > 0 else None)
            if self._closed:
                raise Stopped
            self._busy += 1
        try:
            yield
        finally:
            with self._changed:
                self._busy -= 1
                self._changed.notify_all()

    def trouble(self, at_least: float) -> float:
        """Halve the concurrency and hold every start back. Returns for how many seconds."""
        with self._changed:
            delay = max(at_least, min(_LONGEST_BACKOFF, 2.0**self._troubles))
            self._troubles = min(self._troubles + 1, 16)
            self._allowed = max(1, self._allowed // 2)
            self._not_before = max(self._not_before, time.monotonic() + delay)
            return delay

    def success(self) -> None:
        with self._changed:
            self._troubles = 0
            self._allowed = min(self._most, self._allowed + 1)
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
