"""The errors that end a command, by the exit status that each stands for."""

from pathlib import Path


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
