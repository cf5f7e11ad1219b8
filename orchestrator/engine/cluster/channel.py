"""What a coordinator and its workers tell each other, through the scheduler."""

import pickle
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from distributed import Client, Queue

from orchestrator.engine.cluster.luggage import Luggage
from orchestrator.engine.host import HostSettings
from orchestrator.engine.spec import BudgetSpent, Outcome
from orchestrator.spend import Admission, Reservation, Spend
from orchestrator.store.records import Scoring
from prompts.suite import Files


@dataclass(frozen=True)
class Briefing:
    """What a worker needs once for a sitting. It holds no credential."""

    settings: HostSettings
    version: str
    assistants: Mapping[str, str]
    """The version that each must have."""
    sandbox: Literal["auto", "none"]
    must_confine: bool
    budget: float | None
    luggage: Luggage


@dataclass(frozen=True)
class Appended:
    job: str
    name: str
    content: bytes


@dataclass(frozen=True)
class Failure:
    """The job did not come to a result."""

    reason: str
    lasting: bool = False
    """No retry can do better until someone acts."""


@dataclass(frozen=True)
class Ended:
    job: str
    result: tuple[Outcome, Files] | Scoring | Failure | BudgetSpent


@dataclass(frozen=True)
class Reserve:
    """A worker asks whether a request fits into the budget."""

    question: str
    reservation: Reservation


@dataclass(frozen=True)
class Release:
    request: str


Message = Appended | Ended | Spend | Reserve | Release


class Channel:
    def __init__(self, client: Client, sitting: str) -> None:
        self._client: Any = client
        self._key = ["orchestrate", sitting]
        self._queue: Any = Queue(f"orchestrate-{sitting}", client=client)

    def send(self, message: Message) -> None:
        self._queue.put(pickle.dumps(message))

    def receive(self) -> list[Message]:
        """All that has arrived, in order."""
        return [pickle.loads(message) for message in self._queue.get(batch=True)]

    def brief(self, briefing: Briefing) -> None:
        self._set(["briefing"], pickle.dumps(briefing))

    def briefing(self) -> Briefing:
        briefing: Briefing = pickle.loads(self._get(["briefing"], None))
        return briefing

    def beat(self, number: int | None) -> None:
        """The coordinator's sign of life. None tells the workers to stop."""
        self._set(["beat"], number)

    def last_beat(self) -> int | None:
        beat: int | None = self._get(["beat"], None)
        return beat

    def claim(self, job: str) -> bool:
        """False if it was begun before: a scheduler hands a dead worker's job to another, unasked."""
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
