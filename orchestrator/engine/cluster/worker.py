"""Run trials and scorings on a Dask worker, until the coordinator's heartbeat stops."""

import socket
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from importlib.metadata import version

from distributed import get_client

from assistants.assistant import AssistantError
from contexts.errors import ContextError
from orchestrator.cache import cache_folder
from orchestrator.engine.cluster.channel import Appended, ClusterChannel, Ended, JobFailure, Release, Reserve
from orchestrator.engine.cluster.user_files import relocated
from orchestrator.engine.spec import ScoreSpec, Sink, Stopped, TrialOutcome, TrialSpec
from orchestrator.engine.trial import LocalRunner
from orchestrator.errors import BadInput, Incomplete
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.spend import Admission, Reservation, Spend
from prompts.files import Files

_SILENCE = 20
"""Seconds without a heartbeat from the coordinator, after which the worker stops spending."""

_hosts: dict[str, "_WorkerHost"] = {}
_opening = threading.Lock()


def work(execution_id: str, job: str, spec: TrialSpec | ScoreSpec) -> None:
    """The function that is submitted. Its result travels through the channel, behind its events."""
    channel = ClusterChannel(get_client(), execution_id)
    if not channel.claim(job):
        channel.send(Ended(job, JobFailure("its worker was lost")))
        return
    try:
        worker = _worker_host(execution_id, channel)
        result = worker.run(job, spec) if isinstance(spec, TrialSpec) else worker.host.score(spec)
        channel.send(Ended(job, result))
    except Incomplete as stop:
        channel.send(Ended(job, stop))
    except Stopped:
        channel.send(Ended(job, JobFailure("its worker was told to stop")))
    except (BadInput, AssistantError, ContextError, OSError) as error:
        channel.send(Ended(job, Incomplete(f"on the worker {socket.gethostname()}: {error}")))


def _worker_host(execution_id: str, channel: ClusterChannel) -> "_WorkerHost":
    with _opening:
        if channel.last_heartbeat() is None:
            raise Stopped
        if execution_id not in _hosts or _hosts[execution_id].host.stopping.is_set():
            _hosts[execution_id] = _WorkerHost(execution_id, channel)
        return _hosts[execution_id]


class _WorkerHost:
    def __init__(self, execution_id: str, channel: ClusterChannel) -> None:
        self._execution_id, self._channel, self._setup = execution_id, channel, channel.setup()
        setup = self._setup
        if version("orchestrate-docs") != setup.version:
            raise BadInput(f"orchestrate is version {version('orchestrate-docs')}. Install {setup.version}.")
        sandbox = Sandbox.detect(setup.sandbox, hidden=[cache_folder()])
        if setup.must_confine and sandbox.name == "none":
            raise BadInput(f"there is no sandbox: {sandbox.problem or 'unset ORCHESTRATE_SANDBOX.'}")
        self._root = setup.user_files.unpack()
        self.host = LocalRunner(
            setup.settings, sandbox, _CoordinatorLedger(channel, setup.budget), _no_progress
        )
        self.host.__enter__()
        threading.Thread(target=self._close_when_coordinator_ends, daemon=True).start()

    def run(self, job: str, spec: TrialSpec) -> tuple[TrialOutcome, Files]:
        spec = relocated(spec, self._root) if self._root else spec
        name, found = spec.assistant.name, self.host.assistant(spec.assistant)[1].version
        if found != (wanted := self._setup.assistants[name]):
            raise BadInput(f'the assistant "{name}" is {found or "missing"}. Install version {wanted}.')
        self.host.warm(spec.attachment, spec.packages)
        sink = Sink(lambda name, content: self._channel.send(Appended(job, name, content)))
        return self.host.run(spec, sink), sink.files

    def _close_when_coordinator_ends(self) -> None:
        last, heard = -1, time.monotonic()
        try:
            while (
                time.monotonic() - heard < _SILENCE
                and (heartbeat := self._channel.last_heartbeat()) is not None
            ):
                if heartbeat != last:
                    last, heard = heartbeat, time.monotonic()
                time.sleep(0.5)
        finally:
            self.host.stop()
            with _opening:
                if _hosts.get(self._execution_id) is self:
                    del _hosts[self._execution_id]
            self.host.__exit__()


def _no_progress(label: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda _: None)


@dataclass
class _CoordinatorLedger:
    """Asks the coordinator before each request, so that the budget holds as it does on one machine."""

    channel: ClusterChannel
    limit: float | None

    def reserve(self, reservation: Reservation) -> Admission:
        question, deadline = uuid.uuid4().hex, time.monotonic() + _SILENCE
        self.channel.send(Reserve(question, reservation))
        while (admission := self.channel.admission(question)) is None:
            if time.monotonic() > deadline:
                raise ConnectionError("the coordinator does not answer")
            time.sleep(0.03)
        return admission

    def release(self, request: str) -> None:
        self.channel.send(Release(request))

    def book(self, spend: Spend) -> None:
        self.channel.send(spend)
