"""`Raised`: the exception that failed a trial, with the lines of its own code that it passed through."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from orchestrator.store.records import Scoring


@dataclass(frozen=True)
class Raised:
    kind: str
    """The exception's class, without its module."""
    message: str
    frames: tuple[tuple[str, int], ...]
    """The files and lines of the trial's own code that it passed through, the innermost last."""
    from_system: bool
    """An error of the operating system led to it, such as a missing file or no network."""

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}".removesuffix(": ")[:300]

    @property
    def undefined_name(self) -> str | None:
        found = re.match(r"name '(\w+)' is not defined", self.message)
        return found[1] if found and self.kind == "NameError" else None

    @property
    def method_called_wrongly(self) -> tuple[str, str] | None:
        """The class and the method that got the wrong arguments. No frame of that method is made."""
        found = re.match(r"(?:\S+\.)?(\w+)\.(\w+)\(\) (missing|takes|got) ", self.message)
        return (found[1], found[2]) if found and self.kind == "TypeError" else None


def raised_in(scoring: Scoring | None, files: Collection[str]) -> Raised | None:
    """Return the first stored exception that concerns the trial's files, and not only a check's."""
    for measure in scoring.measures.values() if scoring else ():
        if not (failure := measure.failure) or not failure.type:
            continue
        frames = tuple(frame for frame in failure.frames if frame[0] in files)
        raised = Raised(failure.type, failure.message.partition("\n")[0], frames, failure.from_system)
        if frames or raised.method_called_wrongly:
            return raised
    return None
