"""The processes and cached results that scoring keeps between trials, so that imports are paid once."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import TypeVar, cast

from orchestrator.errors import ScoringError
from orchestrator.gateway.server import Gateway
from orchestrator.sandbox.cell import Cell, PortBridge
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.pool import ServerPool
from orchestrator.sandbox.service import RunningService
from orchestrator.scoring.settings import ScoringSettings

Value = TypeVar("Value")


class ScoringResources:
    def __init__(self, sandbox: Sandbox, gateway: Gateway, settings: ScoringSettings) -> None:
        self.gateway, self.settings = gateway, settings
        self._bridge = PortBridge(gateway.port, gateway.socket)
        self.pool = ServerPool(sandbox, self._bridge)
        self._cells: set[Cell] = set()
        self.sandbox, self._lock, self._closed = sandbox, threading.Lock(), False
        self._locks: dict[Hashable, threading.Lock] = {}
        self._known: dict[Hashable, object] = {}

    def once(self, key: Hashable, work: Callable[[], Value]) -> Value:
        """The work's result, remembered unless it raised. Callers with one key wait for the first."""
        with self._lock:
            lock = self._locks.setdefault(key, threading.Lock())
        with lock:
            if key not in self._known:
                self._known[key] = work()
            return cast(Value, self._known[key])

    @contextmanager
    def cell(self, service: RunningService | None = None) -> Iterator[Cell]:
        doors, env = ([service.bridge], service.env) if service else ([], {})
        with self.sandbox.cell(self._bridge, *doors, env=env) as cell:
            self._cells.add(cell)
            try:
                self._check_open()
                yield cell
                self._check_open()
            finally:
                self._cells.remove(cell)

    def close(self) -> None:
        self._closed = True
        self.pool.close()
        for cell in self._cells.copy():
            cell.kill()

    def _check_open(self) -> None:
        if self._closed:
            raise ScoringError("scoring was interrupted")
