"""The run's one ledger."""

import threading
from collections.abc import Callable, Iterable

from orchestrator.spend import Spend


class Budget:
    """Counts every paid request of a run, those of earlier sittings too."""

    def __init__(self, limit: float | None, earlier: Iterable[Spend] = ()) -> None:
        self.limit = limit
        self.spent = sum(spend.cost_usd or 0.0 for spend in earlier)
        self._lock = threading.Lock()
        self._unwritten: list[Spend] = []
        self._write: Callable[[Spend], None] | None = None

    def exhausted(self) -> bool:
        return self.limit is not None and self.spent >= self.limit

    def book(self, spend: Spend) -> None:
        with self._lock:
            self.spent += spend.cost_usd or 0.0
            self._unwritten.append(spend)
            self._flush()

    def write_to(self, write: Callable[[Spend], None]) -> None:
        """Rewriting is paid before the run's folder exists, so its spend waits for this."""
        with self._lock:
            self._write = write
            self._flush()

    def _flush(self) -> None:
        while self._write and self._unwritten:
            self._write(self._unwritten[0])
            del self._unwritten[0]
