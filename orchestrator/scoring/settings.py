"""A study's settings for scoring: the judge, live model calls, and which metrics make a pass."""

from dataclasses import dataclass
from datetime import date

from prompts.suite import Metric


@dataclass(frozen=True)
class ScoringSettings:
    live: bool = False
    """Forward the scripts' calls to every provider whose key the gateway has."""
    judge: str | None = None
    script_model: str | None = None
    """Answers in place of whichever model a script names."""
    as_of: date | None = None
    pass_on: tuple[Metric, ...] = ()
    """The metrics that make a pass. Default: all of the task's but the judge."""
    fail_on_deprecated: bool = False
    """Using deprecated API fails every task, not only those that say so."""
    external_code: bool = False
    """The scripts were written without our prompts: use the wide input, and match file names loosely."""
