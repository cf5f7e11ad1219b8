"""The registry of metrics. To add one, write a file in `orchestrator/scoring/metrics/` and a line here."""

from typing import NamedTuple


class MetricInfo(NamedTuple):
    module: str
    """Its file, which has a function `measure(submission)`."""
    points: float = 1
    in_total: bool = False
    """Whether it is part of a script's total, as in the 2025 study."""
    needs: str | None = None
    """The task's field that it depends on. A task in which that field is set gets the metric."""
    runs_file: bool = False
    """Whether it needs the task to have a `file`."""


METRICS = {
    "import": MetricInfo("imports", in_total=True, runs_file=True),
    "run": MetricInfo("run", in_total=True, runs_file=True),
    "judge": MetricInfo("judge", in_total=True, needs="rubric"),
    "deploy": MetricInfo("deploy", 0.5, in_total=True, runs_file=True),
    "api": MetricInfo("api"),
    "behaviour": MetricInfo("behaviour", needs="checks"),
    "commands": MetricInfo("commands", needs="commands"),
}
