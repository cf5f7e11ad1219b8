"""The stages of a generated task: a `Source` gives `Candidate`s, each a `Draft`, which may be `Proven`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from orchestrator.authoring.drills.recorder import CaseRecorder
from orchestrator.ecosystems.api import Symbol

FUNCTION, DOCSTRING = "__function__", "__docstring__"
"""They stand in a draft for its function's name and description, which depend on the API that it uses."""


@dataclass(frozen=True)
class Source:
    """A piece of code that uses the library."""

    kind: Literal["docs", "docstring", "test"]
    file: str
    line: int | None
    topic: str
    """Its heading, or its own name."""
    code: str
    earlier: tuple[str, ...] = ()
    """Code before it that may define its names."""
    sentence: str = ""
    """The one that opens the paragraph before it, if that is whole and plain text."""

    @property
    def location(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


@dataclass(frozen=True)
class Draft:
    reference: str
    starter: str
    cases: tuple[str, ...]
    """What the source does with the code, as the probe's `recorded.py` takes it."""
    constants: tuple[str, ...] = ()
    """The literal values in the reference, as source code."""
    results: tuple[str, ...] = ()
    """What a function returns, in words."""
    helpers: tuple[str, ...] = ()
    """The names from the starter that a function uses."""
    change: str = ""
    """For an upgrade, the API that is gone."""


@dataclass(frozen=True)
class Candidate:
    source: Source
    features: frozenset[str]
    """The library's names and keywords that its code seems to use."""
    size: int
    """In lines."""
    draft: Callable[[CaseRecorder], Draft | None] = field(compare=False)


@dataclass(frozen=True)
class Proven:
    source: Source
    draft: Draft
    shown: Mapping[str, str]
    hidden: Mapping[str, str]
    """Outcomes by case."""
    used: tuple[Symbol, ...] = ()
    """What the reference adds to the starter, with what the task is about first."""

    @property
    def cases(self) -> dict[str, str]:
        return {**self.shown, **self.hidden}
