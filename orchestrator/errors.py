"""The errors that end a command, by the exit status that each stands for."""

from pathlib import Path
from typing import Literal


class BadInput(Exception):
    """What was asked cannot be done, and nothing was spent. The message names the cause, then the fix."""


class Incomplete(Exception):
    """The work stopped part way, and what is missing can be done later."""

    def __init__(
        self, message: str, run: Path | None = None, *, resume: str = "", out_of_budget: bool = False
    ) -> None:
        super().__init__(f"{message.rstrip('.')}. Continue with: {resume}" if resume else message)
        self.reason = message
        self.run = run
        """The run's folder, if its results so far were written."""
        self.resume = resume
        """How to continue."""
        self.out_of_budget = out_of_budget


class ScoringError(Exception):
    """Code could not be scored, through our fault, the suite's or the provider's. It is never a score."""

    def __init__(
        self, message: str, evidence: str = "", provider: Literal["transient", "lasting"] | None = None
    ) -> None:
        super().__init__(message)
        self.evidence, self.provider = evidence, provider
