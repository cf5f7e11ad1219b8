"""Under a budget, start a trial only if what is left is likely to pay for all of it."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from statistics import fmean

from orchestrator.engine.budget import Budget
from orchestrator.engine.spec import Stopped
from orchestrator.errors import Incomplete
from orchestrator.store.records import Trial


class TrialAdmission:
    """It expects a trial to cost what its pair's finished ones did. The run's first trial goes alone."""

    def __init__(self, budget: Budget, finished: Iterable[Trial]) -> None:
        self._budget = budget
        self._costs: defaultdict[str, list[float]] = defaultdict(list)
        self._running: dict[Trial, float] = {}
        """What had been spent on each, in earlier tries, when it was admitted."""
        self._changed, self._closed = threading.Condition(), False
        for trial in finished:
            if trial.trial in budget.by_trial:
                self._costs[trial.pair].append(budget.by_trial[trial.trial])

    @contextmanager
    def admitted(self, trial: Trial) -> Iterator[None]:
        """Waits for running trials to end if need be. Raises Incomplete, or Stopped after `close`."""
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._may_start(trial))
            if self._closed:
                raise Stopped
            self._running[trial] = self._budget.by_trial[trial.trial]
        try:
            yield
        finally:
            with self._changed:
                del self._running[trial]
                self._changed.notify_all()

    def finished(self, trial: Trial) -> None:
        """Call while the trial is still admitted, once it has run to its end."""
        with self._changed:
            self._costs[trial.pair].append(self._spent_on(trial))

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _may_start(self, trial: Trial) -> bool:
        if self._budget.limit is None:
            return True
        left = self._budget.limit - self._budget.spent
        known = self._costs.get(trial.pair) or self._all_costs()
        if not self._running:
            if (fmean(known) if known else 0) > left:
                raise Incomplete("the budget is spent", out_of_budget=True)
            return True
        if not known:
            return False
        needed = sum(max(self._at_most(other) - self._spent_on(other), 0) for other in self._running)
        return needed + self._at_most(trial) <= left

    def _at_most(self, trial: Trial) -> float:
        return max(self._costs.get(trial.pair) or [2 * max(self._all_costs())])

    def _all_costs(self) -> list[float]:
        return [cost for costs in self._costs.values() for cost in costs]

    def _spent_on(self, trial: Trial) -> float:
        return self._budget.by_trial[trial.trial] - self._running[trial]
