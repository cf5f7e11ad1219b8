"""`DrillLanguage`: how drills are read from the docs and written in one language."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Protocol

from contexts.corpus.pages import Page
from orchestrator.authoring.drills.drafts import Candidate, Source
from orchestrator.ecosystems.api import Symbol

UpgradeCandidates = Callable[
    [Sequence[Source], Path | None, Sequence[Symbol], Sequence[str]],
    tuple[list[Candidate], dict[str, list[str]]],
]
"""From the docs' code, the project, the API and the modules: the candidates, and the values of keywords."""


class DrillLanguage(Protocol):
    name: str
    """As a prompt names it."""
    prompt: str
    """Stands before each case that a task shows."""
    has_short_headings: bool
    """Whether the headings in a package's own docs give only the last name of a symbol."""

    def examples(self, markdown: str) -> dict[int, str]:
        """Return the examples that can be used, by their first line."""

    def candidates(
        self, sources: Sequence[Source], pages: Sequence[Page], api: Sequence[Symbol], modules: Sequence[str]
    ) -> Iterable[Candidate]:
        """List what may become a task. `pages` are the package's own docs."""

    @property
    def upgrade_candidates(self) -> UpgradeCandidates | None:
        """None if it has no upgrade drills."""

    def identifier(self, words: Sequence[str]) -> str:
        """Join words into a function's name."""

    def docstring(self, lines: Sequence[str]) -> str:
        """Join lines into the text that replaces a draft's `DOCSTRING`."""

    def checks(self, cases: Mapping[str, str], shown: int) -> dict[str, str]:
        """Write the files that check each case's outcome. The prompt has the first `shown`."""
