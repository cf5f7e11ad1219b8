"""Money: one paid request, a model's price, and the ledger that the gateway books to."""

from datetime import datetime
from typing import Literal, Protocol

from pydantic import BaseModel, ConfigDict, NonNegativeFloat

from assistants.transcript import Tokens

STAND_IN = "stand-in"
STAND_IN_NOTICE = (
    "The model was the stand-in, a small program that copies from the docs it is shown. These results "
    "prove the set-up and say nothing about any model. Set ANTHROPIC_API_KEY to use a real one."
)

Purpose = Literal["assistant", "script", "judge", "rewrite", "authoring"]


class Price(BaseModel):
    """US dollars for a million tokens."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    input: NonNegativeFloat
    output: NonNegativeFloat
    cache_read: NonNegativeFloat | None = None
    """Default: as `input`."""
    cache_write: NonNegativeFloat | None = None
    """Default: as `input`."""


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
    """The reply broke off or stated no usage, so we counted the tokens ourselves."""


class Ledger(Protocol):
    """Both methods are called from the gateway's thread."""

    @property
    def limit(self) -> float | None:
        """The budget in US dollars, if there is one."""

    def exhausted(self) -> bool:
        """Whether the budget allows no further paid request."""

    def book(self, spend: Spend) -> None: ...
