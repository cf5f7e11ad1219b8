"""`Entry`: one set-up in one published run, and how two of them are compared."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from orchestrator.analysis.intervals import ALPHA
from orchestrator.analysis.paired import Difference, Method, Side, difference
from orchestrator.report.site.published import PublishedRun, Setup


@dataclass(frozen=True)
class Entry:
    run: PublishedRun
    setup: Setup
    partial: str
    """Why its run cannot take the place of a whole one. Empty if it can."""
    remark: str
    """What tells it from set-ups with the same assistant, model and context."""

    @property
    def level(self) -> float:
        """The error rate of an interval on its trials."""
        if self.setup.level or not self.run.not_needed:
            return self.setup.level or ALPHA
        # An older site has only the trials. Stopping spent at least the square of their share of the grid.
        grid = len(self.run.task_digests) * int(self.run.settings.get("repetitions", 1))
        return ALPHA * (len(self.setup.trials) / grid) ** 2

    def shared_tasks(self, other: "Entry") -> list[str]:
        """The tasks that both scored, unchanged and by the same rules."""
        if self.setup.scoring_rules != other.setup.scoring_rules:
            return []
        return sorted(task for task, _ in self.setup.task_digests.items() & other.setup.task_digests.items())

    def minus(self, other: "Entry", comparisons: int = 1) -> Difference:
        a, b = (Side("", entry.setup.results(self.shared_tasks(other))) for entry in (self, other))
        return difference(a, b, "pair", Method(alpha=min(self.level, other.level)), comparisons)


def entries(runs: Sequence[PublishedRun]) -> list[Entry]:
    """`runs` are in order of time."""
    identities = {setup.identity for run in runs for setup in run.setups}
    namesakes = Counter(identity[:3] for identity in identities)
    return [
        Entry(run, setup, why_partial(run, runs), _remark(setup) if namesakes[setup.identity[:3]] > 1 else "")
        for run in runs
        for setup in run.setups
    ]


def why_partial(run: PublishedRun, runs: Sequence[PublishedRun]) -> str:
    """Empty for a whole run. A study that always takes the same part of its suite is whole."""
    finished = [other for other in runs if not other.not_run]
    if run.not_run:
        return "the run is unfinished" if finished else ""
    fuller = (
        o.whole_suite or run.task_digests.keys() < o.task_digests.keys()
        for o in finished
        if o.date < run.date
    )
    return "the run took only some of the tasks" if not run.whole_suite and any(fuller) else ""


def _remark(setup: Setup) -> str:
    parts = {"command": setup.command_digest, "endpoint": setup.endpoint_digest}
    return ", ".join(f"{name} {value[:4]}" for name, value in parts.items() if value)
