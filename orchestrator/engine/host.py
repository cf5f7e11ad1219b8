"""`Host`: the gateway, docs servers and scorer that all trials of one process share."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Self

from assistants.assistant import Assistant, Profile
from assistants.registry import build_assistant
from contexts.attachment import Attachment, StdioServer
from contexts.corpus.pages import Corpus
from contexts.progress import Progress
from contexts.servers.hosting import DocsServers
from orchestrator.cache import cache_folder
from orchestrator.ecosystems.environments import rebuild_environment
from orchestrator.ecosystems.npm.programs import npm_program
from orchestrator.ecosystems.python.environment import programs_folder
from orchestrator.engine.spec import Packages, ScoreSpec, Stopped
from orchestrator.engine.workspace import check_disk, filled_in
from orchestrator.gateway.prices import Prices
from orchestrator.gateway.providers import Providers
from orchestrator.gateway.server import Gateway
from orchestrator.sandbox.cell import Cell, PortBridge
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import Environment
from orchestrator.sandbox.service import RunningService, task_service
from orchestrator.scoring.settings import ScoringSettings
from orchestrator.spend import Ledger, Price
from orchestrator.store.records import Scoring
from orchestrator.study import Declaration
from prompts.suite import Task

if TYPE_CHECKING:
    from orchestrator.scoring.scorer import Scorer


@dataclass(frozen=True)
class HostSettings:
    """Holds no credential: each machine uses its own."""

    live: bool = False
    """Whether any request may go to a provider."""
    base_url: str | None = None
    prices: Mapping[str, Price] = field(default_factory=dict)
    scoring: ScoringSettings = field(default_factory=ScoringSettings)
    corpora: Mapping[str, Corpus] = field(default_factory=dict)
    """By digest."""
    models: tuple[str, ...] = ()
    """The pairs' models, which tell whose key `base_url` is meant to get."""
    modules: tuple[str, ...] = ()
    """Those of the libraries under test."""


def docs_servers(progress: Progress, sandbox: Sandbox | None = None) -> DocsServers:
    """Without a sandbox, they can only be warmed."""

    def cell(server: StdioServer) -> AbstractContextManager[Cell]:
        # lcp imports what the assistant names. Other servers need the user's files or their own service.
        return (sandbox if sandbox and server.is_self_contained else Sandbox()).cell()

    return DocsServers(cache_folder(), progress, cell, server_program)


def server_program(server: StdioServer) -> Path:
    if server.npm:
        return npm_program(server.npm, server.command[0])
    return programs_folder([str(server.pypi)]) / server.command[0]


class Host:
    def __init__(self, settings: HostSettings, sandbox: Sandbox, ledger: Ledger, progress: Progress) -> None:
        self.settings, self.sandbox = settings, sandbox
        self._for_assistants = sandbox.without(settings.modules)
        providers = (
            Providers.from_environment(settings.base_url, settings.models)
            if settings.live
            else Providers.none()
        )
        self.gateway = Gateway(providers, ledger, Prices(settings.prices))
        self.servers = docs_servers(progress, sandbox)
        self.stopping = threading.Event()
        self._scorer: Scorer | None = None
        self._stack = ExitStack()
        self._lock, self._building = threading.Lock(), threading.Lock()
        self._cells: set[Cell] = set()
        self._environments: dict[Packages, Environment] = {}
        self._assistants: dict[str, tuple[Assistant, Profile]] = {}

    def __enter__(self) -> Self:
        self._stack.enter_context(self.gateway)
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def score(self, spec: ScoreSpec) -> Scoring:
        environment = self.environment(spec.packages)
        scoring = self._started_scorer().score(
            spec.task, spec.library, environment, spec.files, spec.trial, spec.keep
        )
        if self.stopping.is_set():
            raise Stopped
        check_disk()
        return scoring

    def stop(self) -> None:
        self.stopping.set()
        with self._lock:
            cells = list(self._cells)
        for cell in cells:
            cell.kill()
        if self._scorer:
            self._scorer.close()

    def _started_scorer(self) -> "Scorer":
        from orchestrator.scoring.scorer import Scorer

        with self._lock:
            if self.stopping.is_set():
                raise Stopped
            if self._scorer is None:
                self._scorer = self._stack.enter_context(
                    Scorer(self.sandbox, self.gateway, self.settings.scoring)
                )
            return self._scorer

    def warm(self, attachment: Attachment, packages: Packages, *, replay: bool = False) -> None:
        """Build indexes and install servers now, so that this neither uses a trial's time nor fails it."""
        self.servers.warm(
            filled_in(attachment, self.environment(packages)), self.corpus(attachment), replay=replay
        )

    def corpus(self, attachment: Attachment) -> Corpus | None:
        return self.settings.corpora[attachment.corpus] if attachment.corpus else None

    def environment(self, packages: Packages) -> Environment:
        with self._building:
            if packages not in self._environments:
                self._environments[packages] = rebuild_environment(packages.runtime, packages.lines)
            return self._environments[packages]

    def assistant(self, declared: Declaration) -> tuple[Assistant, Profile]:
        key = declared.model_dump_json()
        with self._building:
            if key not in self._assistants:
                assistant = build_assistant(declared.kind, declared.options, Path.cwd())
                self._assistants[key] = assistant, assistant.profile()
            return self._assistants[key]

    def service(
        self, profile: Profile, task: Task, packages: Packages
    ) -> AbstractContextManager[RunningService | None]:
        # A person's editor runs in no sandbox, and could not reach a service that is in one.
        sandbox = Sandbox() if profile.manual else self.sandbox
        return task_service(task, self.environment(packages), sandbox)

    @contextmanager
    def cell(
        self, profile: Profile, hosts: tuple[str, ...], service: RunningService | None = None
    ) -> Iterator[Cell]:
        sandbox = Sandbox() if profile.manual else self._for_assistants
        bridge = PortBridge(self.gateway.port, self.gateway.socket)
        doors, env = ([service.bridge], service.env) if service else ([], {})
        with sandbox.cell(bridge, *doors, hosts=(*profile.hosts, *hosts), env=env) as cell:
            with self._lock:
                self._cells.add(cell)
            try:
                if self.stopping.is_set():
                    raise Stopped
                yield cell
            finally:
                with self._lock:
                    self._cells.remove(cell)
