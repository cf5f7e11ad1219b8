"""Faults of ours or the provider's while scoring."""

from typing import Literal, Self

from orchestrator.gateway.faults import Fault


class ScoringFault(Exception):
    """It makes an error to retry, never a score."""

    def __init__(
        self, message: str, evidence: str = "", provider: Literal["transient", "lasting"] | None = None
    ) -> None:
        super().__init__(message)
        self.evidence, self.provider = evidence, provider

    @classmethod
    def of(cls, fault: Fault, evidence: str) -> Self:
        transient = fault.kind == "transient" or (fault.kind == "limit" and fault.retry_after is not None)
        return cls(fault.message, evidence, "transient" if transient else "lasting")
