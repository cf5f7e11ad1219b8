"""Reuse fork servers between scripts, and use a new interpreter where a fork could change the result."""

import re
import threading
from contextlib import closing
from pathlib import Path

from orchestrator.errors import ScoringError
from orchestrator.sandbox.cell import PortBridge
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import Environment
from orchestrator.sandbox.forkserver import ForkServer, Job, JobResult
from prompts.suite import Files

MAX_IDLE = 4
"""Servers kept while nobody uses them, unless more than that have been at work at one time."""

_MOST_FILES_SEARCHED = 300
"""With more, importing the library anew costs less than searching the files for signs that it must be."""

_Key = tuple[Path, tuple[str, ...]]


class ServerPool:
    def __init__(self, sandbox: Sandbox, *bridges: PortBridge) -> None:
        self._sandbox, self._bridges = sandbox, bridges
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
        key, server = self._take(environment, preload)
        try:
            if key[1] and _affected_by_preloading(job.files, preload, server):
                return None
            outcome = server.run(job)
        finally:
            self._give_back(key, server)
        # A shared server's crash is the script's fault only if it happens in a new one too.
        crashed = bool(key[1]) and outcome.code is not None and outcome.code < 0
        return None if outcome.lost or crashed else outcome

    def _in_a_new_server(self, environment: Environment, job: Job) -> JobResult:
        doors = [job.service.bridge] if job.service else []
        with closing(self._start(environment, (), *doors)) as server:
            return server.run(job)

    def _take(self, environment: Environment, preload: tuple[str, ...]) -> tuple[_Key, ForkServer]:
        with self._lock:
            key = (environment.root, () if (environment.root, preload) in self._unforkable else preload)
            for entry in reversed(self._idle):
                if entry[0] == key:
                    self._idle.remove(entry)
                    return entry
        server = self._start(environment, key[1])
        if server.can_fork or not key[1]:
            return key, server
        server.close()
        with self._lock:
            self._unforkable.add(key)
        return self._take(environment, ())

    def _start(self, environment: Environment, preload: tuple[str, ...], *doors: PortBridge) -> ForkServer:
        if self._closing.is_set():
            raise ScoringError("scoring was interrupted")
        return ForkServer(self._sandbox, [*self._bridges, *doors], environment, preload, self._closing)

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


def _affected_by_preloading(files: Files, preload: tuple[str, ...], server: ForkServer) -> bool:
    """Whether these files could behave otherwise because the library has been imported already."""
    sources = {name: content for name, content in files.items() if name.endswith(".py")}
    shadowing = {name.removesuffix("/__init__.py").removesuffix(".py") for name in sources}
    if ({name.removeprefix("src/") for name in shadowing} - {"__main__"}) & server.modules:
        return True
    for content in sources.values():
        text = content.decode("utf-8-sig", errors="replace")
        words = set(re.findall(r"\w+", text))
        if words & {"environ", "putenv"} and words & server.variables:
            return True
        # After a bare `import a`, `a.b` is an error unless something has imported it.
        bare = re.findall(r"[\w.]+", " ".join(re.findall(r"(?m)^[ \t]*import ([^#\n]*)", text)))
        if any(name.startswith(f"{package}.") for package in bare for name in preload):
            return True
    return False
