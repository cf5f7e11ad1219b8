"""Read the exception that a trial's code raised out of the evidence of its scores."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from orchestrator.store.records import Scoring

# A frame as Python prints it, and as pytest does with `--tb=short`.
_FRAME = re.compile(r'(?:E +)?\s*File "(.+)", line (\d+)|(\S+\.py):(\d+): in ')
_EXCEPTION = re.compile(r"(?:E +)?((?:\w+\.)*(?:<locals>\.)?[A-Z]\w*)(?::(?: (.*))?)?")
_STOPPED = re.compile(r"^The script (?!exited with status).*\.$", re.M)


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
    """From the first failed metric whose evidence has a traceback that concerns the trial's files."""
    found = (_last_exception(evidence, files) for evidence in _failed_evidence(scoring))
    return next(filter(None, found), None)


def was_stopped(scoring: Scoring | None) -> bool:
    """Whether the trial's code ran out of time or memory, or its process was killed."""
    return any(_STOPPED.search(evidence) for evidence in _failed_evidence(scoring))


def _failed_evidence(scoring: Scoring | None) -> list[str]:
    return (
        [measure.evidence for measure in scoring.measures.values() if measure.value == 0] if scoring else []
    )


def _last_exception(evidence: str, files: Collection[str]) -> Raised | None:
    last, in_traceback = None, False
    frames: list[tuple[str, int]] = []
    for line in evidence.split("\n"):
        if frame := _FRAME.match(line):
            # A path is absolute where a check has started the script, and relative otherwise.
            file = (frame[1] or frame[3]).rpartition("/workspace/")[2]
            frames += [(file, int(frame[2] or frame[4]))] if file in files else []
            in_traceback = True
        elif line.startswith(("Traceback (most recent", "_____")):
            frames = []
        elif in_traceback and (found := _EXCEPTION.fullmatch(line.rstrip())):
            raised = Raised(found[1].rpartition(".")[2], found[2] or "", tuple(frames), "[Errno " in evidence)
            last = raised if frames or raised.method_called_wrongly else last
            frames, in_traceback = [], False
    return last
