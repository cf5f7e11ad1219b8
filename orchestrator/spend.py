"""Money: one paid request, a model's price, and the ledger that the gateway books to."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Protocol

from pydantic import BaseModel, ConfigDict, NonNegativeFloat

from assistants.transcript import Tokens

STAND_IN = "stand-in"
STAND_IN_NOTICE = (
    "The model was the stand-in, a small program that copies from the docs it is shown. These results "
    "prove the set-up and say nothing about any model. Set ANTHROPIC_API_KEY to use a real one."
)
BUDGET_SPENT = "the budget is spent"
"""Why the gateway refuses a request. Stored errors hold these words, and reports look for them."""

Purpose = Literal["assistant", "script", "judge", "rewrite", "authoring"]


class Price(BaseModel):
    """US dollars for a million tokens."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    input: NonNegativeFloat
    output: NonNegativeFloat
    cache_read: NonNegativeFloat | None = None
    """Default: a tenth of `input` for Claude, and `input` for other models."""
    cache_write: NonNegativeFloat | None = None
    """Default: 1.25 times `input` for Claude, and `input` for other models."""


class Spend(BaseModel):
    """A line of `spend.jsonl`."""

    model_config = ConfigDict(frozen=True)

    time: datetime
    purpose: Purpose
    trial: str | None
    model: str
    tokens: Tokens
    cost_usd: float | None
    """None when the model's price is unknown."""
    estimated: bool = False
    """The reply broke off, stated no usage or was never seen, so we counted the tokens ourselves."""
    request: str | None = None
    """An id that ties the line to the request's reservation."""


@dataclass(frozen=True)
class Reservation:
    """A request that is about to be sent, with the least and the most that it can cost."""

    estimate: Spend
    """What is booked if the real cost never becomes known."""
    least: float
    most: float


Admission = Literal["granted", "wait", "refused"]
"""`wait`: the request may fit once those under way have ended."""


class Ledger(Protocol):
    """Where the gateway reserves and books the cost of requests."""

    @property
    def limit(self) -> float | None:
        """The budget in US dollars, if there is one."""

    def reserve(self, reservation: Reservation) -> Admission: ...

    def release(self, request: str) -> None:
        """Cancel a reservation, unless it was booked."""

    def book(self, spend: Spend) -> None: ...
