"""The registry of metrics. To add one, write a file in `orchestrator/scoring/metrics/` and a line here."""

from typing import NamedTuple


class MetricInfo(NamedTuple):
    module: str
    """Its file, which has a function `measure(submission)`."""
    points: float = 1
    in_total: bool = False
    """Whether it is part of a script's total, as in the 2025 study."""
    needs: str | None = None
    """The part of a task that it measures by. A task that has this part always gets the metric."""


METRICS = {
    "import": MetricInfo("imports", in_total=True),
    "run": MetricInfo("run", in_total=True),
    "judge": MetricInfo("judge", in_total=True, needs="rubric"),
    "deploy": MetricInfo("deploy", 0.5, in_total=True),
    "api": MetricInfo("api"),
    "behaviour": MetricInfo("behaviour", needs="checks"),
}
