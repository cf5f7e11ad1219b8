"""Counts and means over a set of trials. Each task weighs the same, and what was not measured is None."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, TypeVar

from assistants.transcript import Tokens
from orchestrator.store.records import ERRORS, POINTS, STUDY_METRICS, Result, Trial
from prompts.suite import Metric

ComparedScore = Literal["pass_rate", "total"] | Metric
"""The score on which groups are compared."""
Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def checked(result: Result) -> Result:
    """A score that is off its scale, or NaN, is the scorer's error and no score."""
    bad = {
        metric: f"the scorer gave {value:g}, on a scale of 0 to {POINTS[metric]:g}"
        for metric, value in result.scores.items()
        if value is not None and not 0 <= value <= POINTS[metric]
    }
    if not bad:
        return result
    scores = {**result.scores, **dict.fromkeys(bad)}
    passed = result.passed if set(bad) == {"judge"} else None
    errors = {**result.score_errors, **bad}
    return result.model_copy(update={"scores": scores, "score_errors": errors, "passed": passed})


def errored(result: Result) -> bool:
    """Whether a fault of ours or the provider's, in the trial or in its scoring, left it undecided."""
    return result.status in ERRORS or (result.passed is None and bool(result.score_errors))


def scored(result: Result) -> bool:
    return result.status not in ERRORS and result.passed is not None


def state(result: Result) -> str:
    if scored(result):
        return "passed" if result.passed else "failed"
    return "errored" if errored(result) else "not scored"


def share(result: Result, outcome: ComparedScore, summed: Sequence[Metric] = STUDY_METRICS) -> float | None:
    """A trial's outcome on a scale of 0 to 1. `summed` are the metrics that make its total."""
    if not scored(result):
        return None
    if outcome == "pass_rate":
        return float(bool(result.passed))
    metrics = summed if outcome == "total" else (outcome,)
    if any(metric in result.score_errors for metric in metrics):
        return None
    values = {metric: value for metric in metrics if (value := result.scores.get(metric)) is not None}
    return sum(values.values()) / sum(POINTS[metric] for metric in values) if values else None


def shares_by_task(results: Iterable[Result], outcome: ComparedScore) -> dict[str, list[float]]:
    shares: dict[str, list[float]] = defaultdict(list)
    for result in results:
        if (value := share(result, outcome)) is not None:
            shares[result.task].append(value)
    return dict(sorted(shares.items()))


def mean_share(results: Iterable[Result], outcome: ComparedScore) -> float:
    """The mean of the tasks' means. Some trial must have a score."""
    return fmean(map(fmean, shares_by_task(results, outcome).values()))


@dataclass(frozen=True)
class Points:
    """The sum over tasks of each task's mean, and the most that the measured tasks could give."""

    value: float
    out_of: float


@dataclass(frozen=True)
class Cost:
    """In US dollars. `cold` leads in every output, because the order of the trials cannot move it."""

    cold: float | None
    """As if each trial had begun with nothing in the provider's cache."""
    billed: float | None


@dataclass(frozen=True)
class Tally:
    planned: int
    scored: int
    errored: int
    passed: int
    tasks: int
    """Tasks with a scored trial."""
    points: dict[Metric, Points]
    total: Points | None
    pass_rate: float | None
    misuses: float | None
    """For each trial whose API use was checked."""
    deprecated: float | None
    """The share of trials that used deprecated API, among those that were checked for it."""
    adoption: float | None
    never_called: int
    """Trials that were offered a context and did not use it."""
    unavailable: int
    """Trials that did not get their context. They are among the errored."""
    tokens: dict[str, float] | None
    """For each trial, by kind."""
    seconds: float | None
    cost: Cost
    """For each trial."""
    partial: dict[str, tuple[int, int]]
    """For each mean that lacks some of its trials: how many it is over, and how many it should be over."""

    @property
    def all_tokens(self) -> float | None:
        return sum(self.tokens.values()) if self.tokens else None

    @property
    def cost_per_pass(self) -> Cost:
        def per_pass(cost: float | None) -> float | None:
            return cost * self.scored / self.passed if cost is not None and self.passed else None

        return Cost(per_pass(self.cost.cold), per_pass(self.cost.billed))


def tally(plan: Sequence[Trial], results: Sequence[Result]) -> Tally:
    decided = [result for result in results if scored(result)]
    ran = [result for result in results if not errored(result)]
    points = {metric: found for metric in POINTS if (found := _points(decided, metric))}
    parts = [points[metric] for metric in STUDY_METRICS if metric in points]
    rates = shares_by_task(decided, "pass_rate")
    return Tally(
        planned=len(plan),
        scored=len(decided),
        errored=len(results) - len(ran),
        passed=sum(bool(result.passed) for result in decided),
        tasks=len(rates),
        points=points,
        total=Points(sum(p.value for p in parts), sum(p.out_of for p in parts)) if parts else None,
        pass_rate=_mean(fmean(values) for values in rates.values()),
        misuses=_mean(len(r.misuses) for r in decided if r.scores.get("api") is not None),
        deprecated=_mean(bool(r.deprecations) for r in decided if r.deprecations is not None),
        adoption=_mean(result.context_used for result in ran),
        never_called=sum(result.context_used is False for result in ran),
        unavailable=sum(result.status == "context_error" for result in results),
        tokens=_tokens([result.tokens for result in ran if result.tokens is not None]),
        seconds=_mean(result.seconds for result in ran),
        cost=Cost(_mean(r.cold_cost_usd for r in ran), _mean(r.cost_usd for r in ran)),
        partial=_partial(decided, ran, points),
    )


def _partial(
    decided: Sequence[Result], ran: Sequence[Result], metrics: Iterable[Metric]
) -> dict[str, tuple[int, int]]:
    known: dict[str, list[bool]] = {
        "cost": [result.cost_usd is not None for result in ran],
        "tokens": [result.tokens is not None for result in ran],
    }
    for metric in metrics:
        known[metric] = [r.scores[metric] is not None for r in decided if metric in r.scores]
    return {name: (sum(flags), len(flags)) for name, flags in known.items() if any(flags) and not all(flags)}


def _points(results: Sequence[Result], metric: Metric) -> Points | None:
    """None where only failures were measured, as when a judge gives them 0 and cannot grade the passes."""
    passes = [result.scores[metric] for result in results if result.passed and metric in result.scores]
    if passes and all(value is None for value in passes):
        return None
    tasks = grouped(results, lambda result: result.task).values()
    means = [mean for task in tasks if (mean := _mean(r.scores.get(metric) for r in task)) is not None]
    return Points(sum(means), len(means) * POINTS[metric]) if means else None


def _tokens(counts: Sequence[Tokens]) -> dict[str, float] | None:
    if not counts:
        return None
    return {kind: fmean(getattr(count, kind) for count in counts) for kind in Tokens.model_fields}


def _mean(values: Iterable[float | None]) -> float | None:
    measured = [value for value in values if value is not None]
    return fmean(measured) if measured else None
