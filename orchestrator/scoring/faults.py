"""The exception for a scoring failure that is our fault or the model provider's, and not the code's."""

from typing import Literal, Self

from orchestrator.gateway.faults import Fault


class ScoringFault(Exception):
    """It is recorded as an error to retry, never as a score."""

    def __init__(
        self, message: str, evidence: str = "", provider: Literal["transient", "lasting"] | None = None
    ) -> None:
        super().__init__(message)
        self.evidence, self.provider = evidence, provider

    @classmethod
    def of(cls, fault: Fault, evidence: str) -> Self:
        transient = fault.kind == "transient" or (fault.kind == "limit" and fault.retry_after is not None)
        return cls(fault.message, evidence, "transient" if transient else "lasting")
