"""Answer in order: whether docs help, which set-ups may be the best, and which of those is cheapest."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean, stdev

from orchestrator.analysis.dataset import UNKNOWN, Dataset
from orchestrator.analysis.effort import Ratio, effort_ratios
from orchestrator.analysis.intervals import ALPHA, fewest_tasks
from orchestrator.analysis.paired import By, Difference, Method, Side, difference
from orchestrator.analysis.roles import Role
from orchestrator.analysis.tally import grouped, mean_share, scored, tally
from orchestrator.store.records import Result


@dataclass(frozen=True)
class Recommendation:
    docs: Difference | None
    """All set-ups with docs, pooled, minus those without. None unless there are both."""
    source: Difference | None
    """The same, minus those that read the library's source in place of docs."""
    roles: dict[str, set[Role]]
    """What each group's contexts give."""
    top_without_docs: str | None
    """A group without docs that scores above 0, and no less than any other."""
    best: list[str]
    """The groups that no other is shown to beat, the highest first."""
    differences: list[Difference]
    """Each group against each, corrected only for the comparisons that one group takes part in."""
    comparisons: int
    candidates: list[str]
    """The best, without those that go against the verdict on docs."""
    costs: dict[str, float]
    """Each candidate's cost of a pass. Empty if there is only one, a cost is unknown, or all are free."""
    recommended: str
    """`top_without_docs`, or else the candidate that is clearly the cheapest, or else the highest."""
    cheapest: str | None
    clearly_cheapest: bool
    effort: list[Ratio]
    """Where the best tie: what each used, against the one without docs, or else the first."""
    libraries: int
    docs_across_libraries: Difference | None
    """`docs` again with the library as the unit, so its `tasks` are libraries. None with one library."""
    best_across_libraries: bool | None
    """Whether a sole best group also beats every other with the library as the unit."""

    @property
    def among_best(self) -> list[Difference]:
        return [each for each in self.differences if each.a in self.best and each.b in self.best]

    @property
    def behind(self) -> list[str]:
        names = dict.fromkeys(name for each in self.differences for name in (each.a, each.b))
        return [name for name in names if name not in self.best]

    @property
    def decided(self) -> bool:
        """Whether the results rule out any choice, or show that the choice does not matter."""
        equivalent = all(each.verdict == "equivalent" for each in self.differences)
        return bool(self.behind or equivalent or (self.docs and self.docs.loser))


def recommend(data: Dataset, ranked: Sequence[Side], groups: int, by: By, method: Method) -> Recommendation:
    """`ranked` has the highest first. `groups` also counts those that have too little data to rank.

    The best are found by multiple comparisons with the best (Gupta, 1965; Hsu, 1984). To be left out wrongly,
    the true best must lose one of its own comparisons, so only that many share the error rate.
    """
    duels = [difference(a, b, by, method, groups - 1, data.blocks) for a, b in combinations(ranked, 2)]
    beaten = {each.loser for each in duels}
    # Groups that share different tasks can beat each other in a circle.
    best = [side for side in ranked if side.name not in beaten] or list(ranked)
    results = [result for side in ranked for result in side.results]
    libraries = len({result.library for result in results if scored(result)})
    docs = docs_across = None
    if pooled := _docs_against("none", data, results):
        docs = difference(*pooled, "context", method, 1, data.blocks)
        if libraries > 1:
            docs_across = difference(*pooled, "context", method, 1, data.blocks, "library")
    best_across = None
    if libraries > 1 and len(best) == 1:
        others = (side for side in ranked if side is not best[0])
        across = (
            difference(best[0], side, by, method, groups - 1, data.blocks, "library") for side in others
        )
        best_across = all(each.verdict == "better" for each in across)
    source = _docs_against("source", data, results)
    roles = {side.name: set(map(data.role, side.results)) for side in ranked}
    values = {side.name: round(mean_share(side.results, method.outcome), 9) for side in ranked}
    level = [side.name for side in best if 0 < values[side.name] == max(values.values())]
    top_without_docs = next((name for name in level if roles[name] == {"none"}), None) if docs else None
    candidates = best if top_without_docs else _in_line_with(docs, best, roles)
    costs = _costs(candidates)
    cheapest = min(candidates, key=lambda side: costs.get(side.name, math.inf))
    levels = {frozenset((each.a, each.b)): each.level for each in duels}
    clearly = bool(costs) and all(
        _is_cheaper(cheapest, other, levels[frozenset((cheapest.name, other.name))])
        for other in candidates
        if other is not cheapest
    )
    control = next((side for side in best if roles[side.name] == {"none"}), best[0])
    return Recommendation(
        docs=docs,
        source=source and difference(*source, "context", method, 1, data.blocks),
        roles=roles,
        top_without_docs=top_without_docs,
        best=[side.name for side in best],
        differences=duels,
        comparisons=groups - 1,
        candidates=[side.name for side in candidates],
        costs=costs,
        recommended=top_without_docs or (cheapest if clearly else candidates[0]).name,
        cheapest=cheapest.name if costs else None,
        clearly_cheapest=clearly,
        effort=[ratio for side in best if side is not control for ratio in effort_ratios(side, control)],
        libraries=libraries,
        docs_across_libraries=docs_across,
        best_across_libraries=best_across,
    )


def _docs_against(control: Role, data: Dataset, results: Sequence[Result]) -> tuple[Side, Side] | None:
    sides = grouped((result for result in results if result.context != UNKNOWN), data.role)
    if "docs" not in sides or control not in sides or data.kept_apart:
        return None
    return Side("docs", sides["docs"]), Side("no docs" if control == "none" else control, sides[control])


def _in_line_with(docs: Difference | None, best: list[Side], roles: dict[str, set[Role]]) -> list[Side]:
    """Where docs help, going without them is not recommended for being cheap. And the reverse."""
    if docs is None or not docs.loser:
        return best
    losing = "none" if docs.verdict == "better" else "docs"
    return [side for side in best if roles[side.name] != {losing}] or best


def _costs(candidates: Sequence[Side]) -> dict[str, float]:
    """A group that passed nothing has no cost of a pass, and is left out."""
    costs = {}
    for side in candidates:
        found = tally(side.results, side.results)
        if found.cost.cold is None or "cost" in found.partial:
            return {}
        if (cost := found.cost_per_pass.cold) is not None:
            costs[side.name] = cost
    return costs if any(costs.values()) and len(candidates) > 1 else {}


def _is_cheaper(a: Side, b: Side, level: float) -> bool:
    """A paired t-test on the logarithm of the ratio of the two costs of a pass, by the delta method."""
    from scipy.special import stdtrit

    left, right = (grouped(filter(scored, side.results), lambda result: result.task) for side in (a, b))
    tasks = sorted(left.keys() & right.keys())
    if len(tasks) < fewest_tasks(ALPHA):
        return False
    ratio, influence = 0.0, [0.0] * len(tasks)
    for sign, side in ((1, left), (-1, right)):
        costs = [fmean([result.cold_cost_usd or 0 for result in side[task]]) for task in tasks]
        passes = [fmean([bool(result.passed) for result in side[task]]) for task in tasks]
        cost, rate = fmean(costs), fmean(passes)
        if not rate or not cost:
            return bool(rate) and sign == 1
        ratio += sign * math.log(cost / rate)
        influence = [
            i + sign * (c / cost - p / rate) for i, c, p in zip(influence, costs, passes, strict=True)
        ]
    return (
        ratio + float(stdtrit(len(tasks) - 1, 1 - level / 2)) * stdev(influence) / math.sqrt(len(tasks)) < 0
    )
