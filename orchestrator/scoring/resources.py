"""What stays warm from one script to the next."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar, cast

from orchestrator.gateway.server import Gateway
from orchestrator.sandbox.cell import PortBridge
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import Environment
from orchestrator.scoring.api.checker import ApiChecker
from orchestrator.scoring.faults import ScoringFault
from orchestrator.scoring.pool import MAX_IDLE, ServerPool
from orchestrator.scoring.settings import ScoringSettings

Value = TypeVar("Value")


class ScoringResources:
    def __init__(self, sandbox: Sandbox, gateway: Gateway, settings: ScoringSettings) -> None:
        self.gateway, self.settings = gateway, settings
        self.pool = ServerPool(sandbox, PortBridge(gateway.port, gateway.socket))
        self._sandbox, self._lock, self._closed = sandbox, threading.Lock(), False
        self._checkers: OrderedDict[Path, tuple[ApiChecker, ExitStack]] = OrderedDict()
        self._checking: list[Path] = []
        self._turns: dict[Hashable, threading.Lock] = {}
        self._known: dict[Hashable, object] = {}

    def once(self, key: Hashable, work: Callable[[], Value]) -> Value:
        """The work's result, remembered unless it raised. Callers with one key wait for the first."""
        with self._lock:
            turn = self._turns.setdefault(key, threading.Lock())
        with turn:
            if key not in self._known:
                self._known[key] = work()
            return cast(Value, self._known[key])

    @contextmanager
    def checker(self, environment: Environment, preload: tuple[str, ...]) -> Iterator[ApiChecker]:
        root = environment.root
        with self._lock:
            if self._closed:
                raise ScoringFault("scoring was interrupted")
            if root not in self._checkers:
                stack = ExitStack()
                self._checkers[root] = (
                    stack.enter_context(ApiChecker(environment, self._sandbox, preload)),
                    stack,
                )
            self._checkers.move_to_end(root)
            self._checking.append(root)
            checker = self._checkers[root][0]
        try:
            yield checker
        finally:
            with self._lock:
                self._checking.remove(root)
                idle = [other for other in self._checkers if other not in self._checking]
                oldest = [self._checkers.pop(other) for other in idle[:-MAX_IDLE]]
            for _, stack in oldest:
                stack.close()

    def close(self) -> None:
        self.pool.close()
        with self._lock:
            self._closed, checkers = True, list(self._checkers.values())
            self._checkers.clear()
        for _, stack in checkers:
            stack.close()
