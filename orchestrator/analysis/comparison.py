"""Rank the groups of a dataset, and test each against each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean

from orchestrator.analysis import intervals
from orchestrator.analysis.blocks import TrialBlocks
from orchestrator.analysis.dataset import Dataset
from orchestrator.analysis.hypotheses import Answer, answers
from orchestrator.analysis.intervals import ALPHA, Interval
from orchestrator.analysis.paired import By, Difference, Method, Side, difference
from orchestrator.analysis.recommendation import Recommendation, recommend
from orchestrator.analysis.tally import Tally, grouped, share, shares_by_task, tally
from orchestrator.spend import STAND_IN
from orchestrator.store.records import Result, Trial


@dataclass(frozen=True)
class Group:
    name: str
    category: str
    """Empty, `manual`, `stand-in` or `other rules`. Only groups of one category are ranked together."""
    plan: Sequence[Trial]
    results: Sequence[Result]
    tally: Tally
    value: float | None
    """The outcome that is compared, as a share."""
    interval: Interval | None
    level: float = ALPHA
    """The error rate of `interval`, which allows for stopping early."""

    @property
    def ranked(self) -> bool:
        """The few trials that survived a fault are no fair sample of those that were planned."""
        return self.value is not None and self.tally.scored * 2 > self.tally.planned


@dataclass(frozen=True)
class Comparison:
    data: Dataset
    by: By
    method: Method
    groups: list[Group]
    """By category, best first, and last those that have too little data to rank."""
    differences: list[Difference]
    answers: list[Answer]
    classes: dict[str, list[Group]]
    """The same groups in the same order, on each class of library. Empty unless there are several."""
    recommendation: Recommendation | None
    """Among the ranked groups of the first category. None unless there are two."""
    across_runs: bool = False
    """Whether `differences` set each group of the second of two runs against itself in the first."""

    def rank(self, group: Group) -> int | None:
        """Groups that are level share a rank."""
        rivals = [
            _standing(other) for other in self.groups if other.ranked and other.category == group.category
        ]
        return 1 + sum(rival > _standing(group) for rival in rivals) if group.ranked else None


def compare(data: Dataset, by: By = "pair", method: Method | None = None) -> Comparison:
    method = replace(method or Method(), alpha=data.level)
    groups = _groups(data, by, method)
    rivals = [
        (a, b) for a, b in combinations(groups, 2) if a.category == b.category and a.ranked and b.ranked
    ]
    differences = [
        difference(*_without_reused(a, b), by, method, len(rivals), data.blocks) for a, b in rivals
    ]
    if twins := _same_in_two_runs(data, rivals):
        differences = [difference(*_without_reused(a, b), by, method, len(twins)) for a, b in twins]
    classes = sorted({trial.library_class for trial in data.plan if trial.library_class})
    by_class = {
        name: [_of_class(g, name, method, data.blocks) for g in groups]
        for name in classes
        if len(classes) > 1
    }
    alike = [result for result in data.results if not data.rules_number(result)]
    stated = answers(data.hypotheses, data.plan, alike, method.bootstrap_seed, data.blocks)
    category = next((group.category for group in groups if group.ranked), "")
    field = [group for group in groups if group.category == category]
    sides = [Side(group.name, group.results) for group in field if group.ranked]
    recommendation = recommend(data, sides, len(field), by, method) if len(sides) > 1 and not twins else None
    return Comparison(data, by, method, groups, differences, stated, by_class, recommendation, bool(twins))


def stopping_level(data: Dataset) -> float:
    """The smallest error rate at which any of a run's pairs was looked at when it stopped."""
    return (
        min((group.level for group in _groups(data, "pair", Method())), default=ALPHA)
        if data.blocks
        else data.level
    )


def _same_in_two_runs(data: Dataset, rivals: Sequence[tuple[Group, Group]]) -> list[tuple[Group, Group]]:
    """Each group of the second run, with itself in the first. None if the second run has a new one."""
    runs = list(dict.fromkeys(data.kept_apart.values()))

    def run_of(group: Group) -> str:
        return data.kept_apart[group.plan[0].trial]

    twins = [
        (a, b) if run_of(a) == runs[1] else (b, a)
        for a, b in (rivals if len(runs) == 2 else ())
        if a.name.replace(f" @ {run_of(a)}", "") == b.name.replace(f" @ {run_of(b)}", "")
    ]
    second = {group.name for pair in rivals for group in pair if twins and run_of(group) == runs[1]}
    return sorted(twins, key=lambda twin: twin[0].name) if len(twins) == len(second) else []


def _without_reused(a: Group, b: Group) -> tuple[Side, Side]:
    """A trial that one run took over from the other is one sample, and no evidence that they agree."""

    def key(result: Result) -> object:
        return result.pair, result.task, result.rep, result.started

    both = {key(result) for result in a.results if result.started} & set(map(key, b.results))
    first, second = (
        Side(g.name, [result for result in g.results if key(result) not in both]) for g in (a, b)
    )
    return first, second


def _groups(data: Dataset, by: By, method: Method) -> list[Group]:
    results = {result.trial: result for result in data.results}
    manual = {result.pair for result in data.results if result.manual}
    mixed = len({trial.model == STAND_IN for trial in data.plan}) > 1

    def group_of(trial: Trial) -> tuple[str, str]:
        category = (
            "manual" if trial.pair in manual else "stand-in" if mixed and trial.model == STAND_IN else ""
        )
        if number := data.rules_number(trial):
            category = f"{category} other rules{f' {number}' * (number > 1)}".strip()
        name = " @ ".join(filter(None, [getattr(trial, by), data.kept_apart.get(trial.trial)]))
        return (f"{name} ({category})" if category and not name.endswith(category) else name), category

    groups = [
        _group(
            name, category, plan, [results[t.trial] for t in plan if t.trial in results], method, data.blocks
        )
        for (name, category), plan in sorted(grouped(data.plan, group_of).items())
    ]
    return sorted(groups, key=lambda g: (g.category, not g.ranked, *(-part for part in _standing(g))))


def _group(
    name: str,
    category: str,
    plan: Sequence[Trial],
    results: Sequence[Result],
    method: Method,
    blocks: TrialBlocks | None,
) -> Group:
    tasks = list(shares_by_task(results, method.outcome).values())
    if not tasks:
        return Group(name, category, plan, results, tally(plan, results), None, None)
    means, seed = [fmean(task) for task in tasks], method.bootstrap_seed
    level = _level(results, method, blocks) if blocks else method.alpha
    resampled = None if seed is None else intervals.bootstrap_interval(means, level, seed)
    interval = resampled or intervals.rate_interval(tasks, level)
    return Group(name, category, plan, results, tally(plan, results), fmean(means), interval, level)


def _level(results: Sequence[Result], method: Method, blocks: TrialBlocks) -> float:
    """The error rate at which a group's own interval allows for the stopping."""
    grid = blocks.empty_grid()
    for (task, rep), alike in grouped(results, lambda result: (result.task, result.rep)).items():
        if values := [value for result in alike if (value := share(result, method.outcome)) is not None]:
            grid[blocks.tasks[task], rep - 1] = fmean(values)
    looks = blocks.interims(grid, {result.pair for result in results}, ALPHA, method.margin)
    return float(looks[-1].level[0]) if looks else ALPHA


def _of_class(group: Group, name: str, method: Method, blocks: TrialBlocks | None) -> Group:
    plan = [trial for trial in group.plan if trial.library_class == name]
    results = [result for result in group.results if result.library_class == name]
    return _group(group.name, group.category, plan, results, method, blocks)


def _standing(group: Group) -> tuple[float, float]:
    """The total settles a tie."""
    total = group.tally.total
    value = -1 if group.value is None else group.value
    return round(value, 9), round(total.value / total.out_of, 9) if total else 0
