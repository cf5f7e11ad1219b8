"""A ledger for work that belongs to no run."""

from orchestrator.spend import Spend


class MemoryLedger:
    def __init__(self, budget: float | None = None) -> None:
        self.limit = budget
        self.spends: list[Spend] = []
        self.spent = 0.0

    def exhausted(self) -> bool:
        return self.limit is not None and self.spent >= self.limit

    def book(self, spend: Spend) -> None:
        self.spends.append(spend)
        self.spent += spend.cost_usd or 0.0
