"""The worker's side: one Host for each sitting, kept warm for as long as its coordinator shows life."""

import socket
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from importlib.metadata import version

from distributed import get_client

from assistants.assistant import AssistantError
from contexts.errors import ContextError
from orchestrator.cache import cache_folder
from orchestrator.engine.cluster.channel import Appended, Channel, Ended, Failure, Release, Reserve
from orchestrator.engine.cluster.luggage import relocated
from orchestrator.engine.host import Host
from orchestrator.engine.spec import BudgetSpent, Outcome, ScoreSpec, Stopped, TrialSpec
from orchestrator.errors import BadInput
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.spend import Admission, Reservation, Spend
from orchestrator.store.records import TrialRecord
from prompts.suite import Files

_SILENCE = 20
"""Seconds without a sign of life from the coordinator, after which nothing more is spent for it."""

_stations: dict[str, "_Station"] = {}
_opening = threading.Lock()


def work(sitting: str, job: str, spec: TrialSpec | ScoreSpec) -> None:
    """The function that is submitted. Its result travels through the channel, behind its events."""
    channel = Channel(get_client(), sitting)
    if not channel.claim(job):
        channel.send(Ended(job, Failure("its worker was lost")))
        return
    try:
        station = _station(sitting, channel)
        result = station.run(job, spec) if isinstance(spec, TrialSpec) else station.host.score(spec)
        channel.send(Ended(job, result))
    except BudgetSpent as spent:
        channel.send(Ended(job, spent))
    except Stopped:
        channel.send(Ended(job, Failure("its worker was told to stop")))
    except (BadInput, AssistantError, ContextError, OSError) as error:
        channel.send(Ended(job, Failure(f"on the worker {socket.gethostname()}: {error}", lasting=True)))


def _station(sitting: str, channel: Channel) -> "_Station":
    with _opening:
        if channel.last_beat() is None:
            raise Stopped
        if sitting not in _stations or _stations[sitting].host.stopping.is_set():
            _stations[sitting] = _Station(sitting, channel)
        return _stations[sitting]


class _Station:
    def __init__(self, sitting: str, channel: Channel) -> None:
        self._sitting, self._channel, self._briefing = sitting, channel, channel.briefing()
        briefing = self._briefing
        if version("orchestrate") != briefing.version:
            raise BadInput(f"orchestrate is version {version('orchestrate')}. Install {briefing.version}.")
        sandbox = Sandbox.detect(briefing.sandbox, hidden=[cache_folder()])
        if briefing.must_confine and sandbox.name == "none":
            raise BadInput(f"there is no sandbox: {sandbox.problem or 'unset ORCHESTRATE_SANDBOX.'}")
        self._root = briefing.luggage.unpack()
        self.host = Host(
            briefing.settings, sandbox, _CoordinatorLedger(channel, briefing.budget), _no_progress
        )
        self.host.__enter__()
        threading.Thread(target=self._close_with_the_sitting, daemon=True).start()

    def run(self, job: str, spec: TrialSpec) -> tuple[Outcome, Files]:
        spec = relocated(spec, self._root) if self._root else spec
        name, found = spec.assistant.name, self.host.assistant(spec.assistant)[1].version
        if found != (wanted := self._briefing.assistants[name]):
            raise BadInput(f'the assistant "{name}" is {found or "missing"}. Install version {wanted}.')
        self.host.warm(spec.attachment, spec.packages)
        sink = _ChannelSink(self._channel, job)
        return self.host.run(spec, sink), sink.files

    def _close_with_the_sitting(self) -> None:
        last, heard = -1, time.monotonic()
        try:
            while time.monotonic() - heard < _SILENCE and (beat := self._channel.last_beat()) is not None:
                if beat != last:
                    last, heard = beat, time.monotonic()
                time.sleep(0.5)
        finally:
            self.host.stop()
            with _opening:
                if _stations.get(self._sitting) is self:
                    del _stations[self._sitting]
            self.host.__exit__()


def _no_progress(label: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda _: None)


@dataclass
class _ChannelSink:
    channel: Channel
    job: str
    files: Files = field(default_factory=dict)

    def append(self, name: str, content: bytes) -> None:
        self.channel.send(Appended(self.job, name, content))

    def save(self, record: TrialRecord, files: Files) -> TrialRecord:
        self.files = files
        return record


@dataclass
class _CoordinatorLedger:
    """Asks the coordinator before each request, so that the budget holds as it does on one machine."""

    channel: Channel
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
