"""A budget that belongs to no run, and keeps what is booked."""

from orchestrator.engine.budget import Budget


class MemoryLedger(Budget):
    def __init__(self, budget=None):
        super().__init__(budget)
        self.spends = []

    def book(self, spend):
        self.spends.append(spend)
        super().book(spend)
