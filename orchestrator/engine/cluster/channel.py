"""Messages between a cluster's coordinator and its workers, and the Dask queue that carries them."""

import pickle
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from distributed import Client, Queue

from orchestrator.engine.cluster.user_files import UserFiles
from orchestrator.engine.host import HostSettings
from orchestrator.engine.spec import TrialOutcome
from orchestrator.errors import Incomplete
from orchestrator.spend import Admission, Reservation, Spend
from orchestrator.store.records import Scoring
from prompts.files import Files


@dataclass(frozen=True)
class WorkerSetup:
    """What a worker needs once for one execution of a run. It holds no credential."""

    settings: HostSettings
    version: str
    assistants: Mapping[str, str]
    """The version that each must have."""
    sandbox: Literal["auto", "none"]
    must_confine: bool
    budget: float | None
    user_files: UserFiles


@dataclass(frozen=True)
class Appended:
    job: str
    name: str
    content: bytes


@dataclass(frozen=True)
class JobFailure:
    """The job did not come to a result."""

    reason: str


@dataclass(frozen=True)
class Ended:
    job: str
    result: tuple[TrialOutcome, Files] | Scoring | JobFailure | Incomplete


@dataclass(frozen=True)
class Reserve:
    """A worker asks whether a request fits into the budget."""

    question: str
    reservation: Reservation


@dataclass(frozen=True)
class Release:
    request: str


ClusterMessage = Appended | Ended | Spend | Reserve | Release


class ClusterChannel:
    def __init__(self, client: Client, execution_id: str) -> None:
        self._client: Any = client
        self._key = ["orchestrate", execution_id]
        self._queue: Any = Queue(f"orchestrate-{execution_id}", client=client)

    def send(self, message: ClusterMessage) -> None:
        self._queue.put(pickle.dumps(message))

    def receive(self) -> list[ClusterMessage]:
        """All that has arrived, in order."""
        return [pickle.loads(message) for message in self._queue.get(batch=True)]

    def send_setup(self, setup: WorkerSetup) -> None:
        self._set(["briefing"], pickle.dumps(setup))

    def setup(self) -> WorkerSetup:
        setup: WorkerSetup = pickle.loads(self._get(["briefing"], None))
        return setup

    def heartbeat(self, number: int | None) -> None:
        """Tell the workers that the coordinator is alive. None tells the workers to stop."""
        self._set(["beat"], number)

    def last_heartbeat(self) -> int | None:
        heartbeat: int | None = self._get(["beat"], None)
        return heartbeat

    def claim(self, job: str) -> bool:
        """False if the job was started before. Dask gives a dead worker's job to another by itself."""
        first = not self._get(["claimed", job], False)
        self._set(["claimed", job], True)
        return first

    def answer(self, question: str, admission: Admission) -> None:
        self._set(["admissions", question], admission)

    def admission(self, question: str) -> Admission | None:
        admission: Admission | None = self._get(["admissions", question], None)
        return admission

    def close(self) -> None:
        self._set([], {})

    def _set(self, keys: list[str], value: object) -> None:
        self._client.set_metadata([*self._key, *keys], value)

    def _get(self, keys: list[str], default: object) -> Any:
        return self._client.get_metadata([*self._key, *keys], default)
