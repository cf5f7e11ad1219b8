"""Reuse fork servers between scripts, and use a new interpreter where a fork could change the result.

That is so if the library starts a thread or writes a file at import, the server says that its import
affects the job's files, the task has a service or very many files, or the script crashed a shared server.
"""

import threading
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from orchestrator.errors import ScoringError
from orchestrator.sandbox.cell import PortBridge
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import Environment
from orchestrator.sandbox.forkserver import ForkServer, Job, JobResult

MAX_IDLE = 4
"""Servers kept while nobody uses them, unless more than that have been at work at one time."""

_MOST_FILES_SEARCHED = 300
"""With more, importing the library anew costs less than searching the files for signs that it must be."""

_Key = tuple[Path, tuple[str, ...]]


class ServerPool:
    def __init__(self, sandbox: Sandbox, *bridges: PortBridge, env: Mapping[str, str] | None = None) -> None:
        self._sandbox, self._bridges, self._env = sandbox, bridges, env or {}
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._idle: list[tuple[_Key, ForkServer]] = []
        self._unforkable: set[_Key] = set()
        self._busy = self._most_busy = 0

    def run(self, environment: Environment, preload: tuple[str, ...], job: Job) -> JobResult:
        with self._lock:
            self._busy += 1
            self._most_busy = max(self._most_busy, self._busy)
        try:
            if job.service:  # a sandbox's network is fixed when it starts
                return self._in_a_new_server(environment, job)
            if len(job.files) > _MOST_FILES_SEARCHED:
                preload = ()
            return self._in_a_fork(environment, preload, job) or self._in_a_new_server(environment, job)
        finally:
            with self._lock:
                self._busy -= 1

    def close(self) -> None:
        """Jobs under way end with a ScoringError."""
        self._closing.set()
        self._trim()

    def _in_a_fork(self, environment: Environment, preload: tuple[str, ...], job: Job) -> JobResult | None:
        """None if only a new interpreter can tell how the job goes."""
        key, server = self._take(environment, preload, job.any_fork)
        try:
            outcome = server.run(job)
        finally:
            self._give_back(key, server)
        if job.any_fork and (outcome.timed_out or not outcome.lost):
            return outcome
        # A shared server's crash is the script's fault only if it happens in a new one too.
        crashed = bool(key[1]) and outcome.code is not None and outcome.code < 0
        return None if outcome.lost or crashed else outcome

    def _in_a_new_server(self, environment: Environment, job: Job) -> JobResult:
        doors = [job.service.bridge] if job.service else []
        with closing(self._start(environment, (), *doors)) as server:
            return server.run(job)

    def _take(
        self, environment: Environment, preload: tuple[str, ...], any_fork: bool
    ) -> tuple[_Key, ForkServer]:
        with self._lock:
            unforkable = not any_fork and (environment.root, preload) in self._unforkable
            key = (environment.root, () if unforkable else preload)
            idle = next((entry for entry in reversed(self._idle) if entry[0] == key), None)
            if idle:
                self._idle.remove(idle)
        server = idle[1] if idle else self._start(environment, key[1])
        if server.can_fork or any_fork or not key[1]:
            return key, server
        server.close()
        with self._lock:
            self._unforkable.add(key)
        return self._take(environment, (), any_fork)

    def _start(self, environment: Environment, preload: tuple[str, ...], *doors: PortBridge) -> ForkServer:
        if self._closing.is_set():
            raise ScoringError("scoring was interrupted")
        return ForkServer(
            self._sandbox, [*self._bridges, *doors], environment, preload, self._closing, self._env
        )

    def _give_back(self, key: _Key, server: ForkServer) -> None:
        if not server.usable:
            server.close()
            return
        with self._lock:
            self._idle.append((key, server))
        self._trim()

    def _trim(self) -> None:
        with self._lock:
            room = 0 if self._closing.is_set() else max(MAX_IDLE, self._most_busy)
            oldest = [self._idle.pop(0) for _ in range(len(self._idle) - room)]
        for _, server in oldest:
            server.close()
