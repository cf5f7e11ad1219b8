"""`Change`: one edit to the docs and what became of it. `Fixes`: all that one command has found."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from orchestrator.analysis.paired import Difference
from orchestrator.analysis.regression import Regression
from orchestrator.docs.fix.edits import Edit

PATCH = "fix.patch"

Decision = Literal["repaired", "kept", "set_apart", "dropped", "by_hand"]
Proof = Literal["example", "claim", "misled tasks", "held-out tasks"]
"""What was run to show that an edit is right."""


@dataclass(frozen=True)
class Change:
    what: str
    trials: tuple[str, ...]
    """The failures behind it."""
    edits: tuple[Edit, ...] = ()
    """They stand or fall together."""
    place: str = ""
    """Default: that of the first edit."""
    verdict: Decision | None = None
    """None until it is tried."""
    evidence: str = ""
    proof: Proof | None = None
    patch: str | None = None
    hunk: str = ""
    """As a unified diff."""
    shown_in: tuple[str, str] | None = None
    """The page that must show a repaired example once the edits are made, and its code."""

    def decided(self, verdict: Decision, evidence: str, proof: Proof | None = None) -> "Change":
        return replace(self, verdict=verdict, evidence=evidence, proof=proof)

    def overlaps(self, edits: Sequence[Edit]) -> bool:
        return any(own.overlaps(other) for own in self.edits for other in edits)


def proved_edits(changes: Iterable[Change]) -> list[Edit]:
    return [edit for change in changes if change.proof for edit in change.edits]


def without_overlaps(changes: Iterable[Change]) -> list[Change]:
    """Leave a repair to be made by hand if it overlaps an earlier one."""
    result: list[Change] = []
    for change in changes:
        clashes = change.proof and any(
            own != other and own.overlaps(other) for own in change.edits for other in proved_edits(result)
        )
        result.append(change.decided("by_hand", "It overlaps another repair.") if clashes else change)
    return result


@dataclass(frozen=True)
class Gain:
    """On the held-out tasks."""

    on_tasks_like_them: Difference
    on_these_tasks: Regression


@dataclass
class Fixes:
    """It is filled in as the work goes on, so that a command which stops still reports what it has."""

    folder: Path
    root: Path
    """What the paths in the patches start from."""
    searched: bool
    failures: int = 0
    changes: list[Change] = field(default_factory=list)
    gain: Gain | None = None
    """None if no edit was worth measuring."""
    tried_on: Sequence[str] = ()
    held_out: Sequence[str] = ()
    notices: Sequence[str] = ()
    notes: list[str] = field(default_factory=list)
    spent: float = 0

    @property
    def edits(self) -> list[Edit]:
        """Those that are proved so far. Every further experiment has them on both sides."""
        return proved_edits(self.changes)

    @property
    def gain_shown(self) -> bool:
        gain = self.gain
        return gain is not None and "better" in (gain.on_tasks_like_them.verdict, gain.on_these_tasks.verdict)
