"""A trial's time limit. Time that the assistant spends waiting on a stalled provider does not count."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from orchestrator.gateway.requests import ModelRequest, stalled_seconds


@dataclass
class TimeLimit:
    seconds: float
    timed_out: bool = False
    """The assistant has used up its own time."""
    stalled_out: bool = False
    """The provider has kept it waiting for as long as the limit."""

    @property
    def reached(self) -> bool:
        return self.timed_out or self.stalled_out

    def check(self, elapsed: float, requests: Sequence[ModelRequest]) -> None:
        if elapsed >= self.seconds and not self.reached:
            stalled = stalled_seconds(list(requests), time.monotonic())
            self.timed_out = elapsed - stalled >= self.seconds
            self.stalled_out = stalled >= self.seconds and not self.timed_out
