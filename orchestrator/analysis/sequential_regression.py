"""The test of `check`, taken after whole repetitions, so that a run can stop once it has a verdict."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from orchestrator.analysis.blocks import has_ended
from orchestrator.analysis.boundaries import nominal_level
from orchestrator.analysis.intervals import ALPHA
from orchestrator.analysis.regression import Regression, regression
from orchestrator.analysis.sequential import error_spent, looks_for
from orchestrator.analysis.stopping import Progress
from orchestrator.store.records import Result, Trial


@dataclass(frozen=True)
class SequentialRegression:
    """The verdict is about every task, so no look comes before all have run."""

    sides: Callable[[Sequence[Result]], tuple[Sequence[Result], Sequence[Result]]]
    """From a run's results so far, those before the change and those after it."""
    margin: float = 0.1
    left_out: Collection[str] = ()
    """Trials that are not needed in any case."""

    def progress(self, plan: Sequence[Trial], results: Sequence[Result]) -> Progress:
        reps, found = self._last_look(plan, results)
        due = [trial for trial in plan if trial.rep <= reps and trial.trial not in self.left_out]
        return Progress(due, [t for t in plan if t.trial in self.left_out or (found and t.rep > reps)])

    def verdict(self, plan: Sequence[Trial], results: Sequence[Result]) -> Regression:
        """Of a run that has done its due trials."""
        return self._last_look(plan, results)[1] or regression(*self.sides([]))

    def _last_look(self, plan: Sequence[Trial], results: Sequence[Result]) -> tuple[int, Regression | None]:
        """Its repetitions, and its result unless a trial is still due."""
        wanted = [trial for trial in plan if trial.trial not in self.left_out]
        looks = looks_for(1, max((trial.rep for trial in wanted), default=1))
        ended, shares = {result.trial for result in results if has_ended(result)}, tuple[float, ...]()
        for _, reps in looks:
            if any(trial.rep <= reps and trial.trial not in ended for trial in wanted):
                return reps, None
            shares += (reps / looks[-1].reps,)
            # Each of the two directions is tested at ALPHA.
            level = (
                nominal_level(
                    shares, tuple(2 * ALPHA * error_spent(look, looks[-1]) for look in looks[: len(shares)])
                )
                / 2
            )
            seen = [result for result in results if result.rep <= reps or result.reused_from]
            found = regression(*self.sides(seen), margin=self.margin, alpha=round(level, 6))
            if found.verdict != "inconclusive":
                break
        return reps, found
