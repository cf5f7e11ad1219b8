"""Estimate the difference between two groups of trials, paired by task."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, NamedTuple

from orchestrator.analysis import intervals
from orchestrator.analysis.blocks import TrialBlocks
from orchestrator.analysis.intervals import ALPHA, UNDECIDED, Interval, Verdict
from orchestrator.analysis.sequential import Interim
from orchestrator.analysis.tally import ComparedScore, Key, grouped, share
from orchestrator.store.records import STUDY_METRICS, Result
from prompts.suite import Metric

By = Literal["pair", "assistant", "context", "model"]

# What is held equal, in order of preference. Assistants of different makers may share no model.
_MATCHED_ON: dict[By, tuple[tuple[By, ...], ...]] = {
    "pair": ((),),
    "assistant": (("context", "model"), ("context",), ()),
    "context": (("assistant", "model"), ("assistant",), ()),
    "model": (("assistant", "context"), ("context",), ()),
}


@dataclass(frozen=True)
class Method:
    outcome: ComparedScore = "pass_rate"
    margin: float = 0.1
    """The largest difference that counts as none, as a share."""
    bootstrap_seed: int | None = None
    """With a seed, intervals are percentile bootstraps."""
    alpha: float = ALPHA
    """The error rate that the comparisons share."""


@dataclass(frozen=True)
class Difference:
    """`a` minus `b`, as a share. The interval holds together with those of the other comparisons."""

    a: str
    b: str
    estimate: float | None
    interval: Interval | None
    verdict: Verdict
    tasks: int
    tasks_needed: int | None = None
    confounded_with: tuple[By, ...] = ()
    """What else differs between the two sides, because they have no value of it in common."""
    level: float = ALPHA
    """The error rate of this one interval, after allowing for other comparisons and for early stopping."""
    futile: bool = False
    """In an `until_decided` run: undecided, and the rest of the grid was unlikely to change that."""

    @property
    def loser(self) -> str | None:
        """The side that is shown to be worse, if one is."""
        return {"better": self.b, "worse": self.a}.get(self.verdict)


@dataclass(frozen=True)
class Side:
    name: str
    results: Sequence[Result]


def difference(
    a: Side,
    b: Side,
    by: By,
    method: Method,
    comparisons: int,
    blocks: TrialBlocks | None = None,
    unit: Literal["task", "library"] = "task",
) -> Difference:
    """With `blocks`, it is that of the last block that both sides completed, and allows for the stopping."""
    alpha = level = method.alpha / comparisons
    futile = False
    if blocks and (looks := interims(a, b, by, method, comparisons, blocks)):
        level, futile = float(looks[-1].level[0]), bool(looks[-1].futile[0])
        cells, equal = _matched(a, b, by, method, by_rep=True)
        last = blocks.looks[len(looks) - 1]
        cells = {c: v for c, v in cells.items() if blocks.tasks[c.task] < last.tasks and c.rep <= last.reps}
    else:
        cells, equal = _matched(a, b, by, method, by_rep=False)
    if not cells:
        return Difference(a.name, b.name, None, None, UNDECIDED, 0)
    rounds = _means(cells, lambda cell: cell._replace(equal=()))
    tasks = _means(rounds, lambda cell: cell._replace(rep=0))
    units = {result.task: getattr(result, unit) for result in a.results}
    values = list(_means(tasks, lambda cell: units[cell.task]).values())
    seed = method.bootstrap_seed
    resampled = None if seed is None else intervals.bootstrap_interval(values, level, seed)
    interval = resampled or intervals.difference_interval(values, level)
    verdict = intervals.verdict(interval, len(values), method.margin, alpha)
    needed = intervals.tasks_needed(values, method.margin, alpha) if verdict == UNDECIDED else None
    confounded = tuple(factor for factor in _MATCHED_ON[by][0] if factor not in equal)
    return Difference(
        a.name, b.name, fmean(values), interval, verdict, len(values), needed, confounded, level, futile
    )


def interims(
    a: Side, b: Side, by: By, method: Method, comparisons: int, blocks: TrialBlocks
) -> list[Interim]:
    """What was known of `a` minus `b` after each block that both completed."""
    grid, cells = blocks.empty_grid(), _matched(a, b, by, method, by_rep=True)[0]
    for (task, rep), value in _means(cells, lambda cell: (cell.task, cell.rep)).items():
        grid[blocks.tasks[task], rep - 1] = value
    pairs = {result.pair for side in (a, b) for result in side.results} if a.results and b.results else ()
    return blocks.interims(grid, pairs, method.alpha / comparisons, method.margin)


class _Cell(NamedTuple):
    task: str
    rep: int
    """0 where the repetitions are taken together."""
    equal: tuple[str, ...]


def _matched(
    a: Side, b: Side, by: By, method: Method, *, by_rep: bool
) -> tuple[dict[_Cell, float], tuple[By, ...]]:
    """The difference in each cell that both sides have, and what is equal within a cell."""
    metrics = [m for m in STUDY_METRICS if _measured(a.results, m) and _measured(b.results, m)]
    for equal in _MATCHED_ON[by]:
        left, right = (_cells(side.results, equal, method.outcome, metrics, by_rep) for side in (a, b))
        if shared := sorted(left.keys() & right.keys()):
            return {cell: left[cell] - right[cell] for cell in shared}, equal
    return {}, ()


def _means(cells: Mapping[_Cell, float], key: Callable[[_Cell], Key]) -> dict[Key, float]:
    return {name: fmean([cells[cell] for cell in alike]) for name, alike in grouped(cells, key).items()}


def _measured(results: Sequence[Result], metric: Metric) -> bool:
    return any(result.scores.get(metric) is not None for result in results)


def _cells(
    results: Sequence[Result],
    equal: Sequence[By],
    outcome: ComparedScore,
    summed: Sequence[Metric],
    by_rep: bool,
) -> dict[_Cell, float]:
    cells: dict[_Cell, list[float]] = {}
    for result in results:
        if (value := share(result, outcome, summed)) is not None:
            held = tuple(getattr(result, name) for name in equal)
            cells.setdefault(_Cell(result.task, result.rep * by_rep, held), []).append(value)
    return {cell: fmean(values) for cell, values in cells.items()}
