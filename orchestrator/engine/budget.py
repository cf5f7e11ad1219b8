"""A run's budget: it admits a paid request only if that fits, and books what each one cost."""

import threading
from collections import defaultdict
from typing import Self

from orchestrator.spend import Admission, Reservation, Spend
from orchestrator.store.spend_log import SpendLog


class Budget:
    """Thread-safe."""

    def __init__(self, limit: float | None) -> None:
        self.limit = limit
        self.spent = 0.0
        self.by_trial: defaultdict[str | None, float] = defaultdict(float)
        self.refused = False
        """Whether a request did not fit."""
        self._log: SpendLog | None = None
        self._reserved: dict[str | None, Reservation] = {}
        self._dearest: float | None = None
        self._lock = threading.RLock()

    def keep_in(self, log: SpendLog) -> Self:
        """Write to `log` from now on, and count what it holds, so that the limit holds across resumes."""
        self._log = log
        log.recover()
        for spend in log.read():
            self._count(spend)
        return self

    def describe(self) -> str:
        """Why the budget allows no more, for the user."""
        limit, spent = self.limit or 0.0, self.spent
        state = "is used up" if spent >= limit or self.refused else "will not pay for another trial"
        over = f", ${spent - limit:.2f} too much with the last request" if spent - limit >= 0.005 else ""
        return f"the budget of ${limit:g} {state} (${spent:.2f} spent{over})"

    def reserve(self, reservation: Reservation) -> Admission:
        """Raises OSError if the request cannot be written down. It must not be sent then."""
        with self._lock:
            admission = self._admission(reservation)
            self.refused |= admission == "refused"
            if admission == "granted":
                if self._log:
                    self._log.announce(reservation.estimate)
                self._reserved[reservation.estimate.request] = reservation
            return admission

    def _admission(self, new: Reservation) -> Admission:
        if self.limit is None or new.most == 0:
            return "granted"
        if self.spent + new.least >= self.limit:
            return "refused"
        paid = [reservation for reservation in self._reserved.values() if reservation.most]
        # A request that might not fit goes alone, so no more than one can overshoot. So does the very first.
        if not paid:
            return "granted"
        if self._dearest is None:
            return "wait"
        at_worst = sum(max(reservation.most, self._dearest) for reservation in (*paid, new))
        return "granted" if self.spent + at_worst <= self.limit else "wait"

    def release(self, request: str) -> None:
        with self._lock:
            if self._reserved.pop(request, None) and self._log:
                self._log.withdraw(request)

    def book(self, spend: Spend) -> None:
        """Raises OSError on a full disk. The log then still holds the request's estimate."""
        with self._lock:
            self._reserved.pop(spend.request, None)
            self._count(spend)
            if self._log:
                self._log.add(spend)

    def book_unfinished(self, trial: str) -> None:
        """Book at their estimates the requests of a trial whose worker was lost."""
        with self._lock:
            for reservation in [r for r in self._reserved.values() if r.estimate.trial == trial]:
                self.book(reservation.estimate)

    def _count(self, spend: Spend) -> None:
        cost = spend.cost_usd or 0.0
        self.spent += cost
        self.by_trial[spend.trial] += cost
        if cost:
            self._dearest = max(self._dearest or 0.0, cost)
