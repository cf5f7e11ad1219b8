"""The metrics, in the order in which they are taken. Each raises ScoringFault where it cannot tell."""

from collections.abc import Callable

from orchestrator.scoring.metrics import api, behaviour, deploy, imports, judge, run
from orchestrator.scoring.submission import Submission
from orchestrator.store.records import Measure
from prompts.suite import Metric

METRICS: dict[Metric, Callable[[Submission], Measure]] = {
    "import": imports.measure,
    "run": run.measure,
    "judge": judge.measure,
    "deploy": deploy.measure,
    "behaviour": behaviour.measure,
    "api": api.measure,
}
