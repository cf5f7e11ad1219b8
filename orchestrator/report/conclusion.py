"""Put the result of a comparison into words: a headline and a few sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from orchestrator.analysis.comparison import Comparison, Group
from orchestrator.analysis.intervals import ALPHA, UNDECIDED, fewest_tasks
from orchestrator.analysis.paired import Difference
from orchestrator.analysis.tally import ComparedScore
from orchestrator.report import figures, setup_check
from orchestrator.report.figures import counted


@dataclass(frozen=True)
class Conclusion:
    headline: str
    details: list[str]


def outcome_name(outcome: ComparedScore) -> str:
    return {"pass_rate": "pass rate", "total": "total score"}.get(outcome, f"{outcome} score")


def conclusion(comparison: Comparison) -> Conclusion:
    if setup_check.only_proves_setup(comparison.data):
        return Conclusion(setup_check.HEADLINE, setup_check.what_was_proved(comparison.data))
    ranked = [group for group in comparison.groups if group.ranked]
    if ranked:
        leader = ranked[0]
        against = [difference for difference in comparison.differences if difference.a == leader.name]
        if against and comparison.method.outcome == "pass_rate" and not _any_passed(comparison):
            headline, details = "No trial passed.", [_by_total(comparison, leader)]
        else:
            headline = _headline(comparison, leader, against)
            details = [_lead(comparison, leader, against), *_against(comparison, against)]
    else:
        headline, details = "Too little was scored for a ranking.", []
    details += _left_out(comparison)
    if not comparison.answers:
        return Conclusion(headline, details)
    findings = Counter(answer.finding for answer in comparison.answers)
    stated = ", ".join(f"{count} {finding}" for finding, count in findings.most_common())
    return Conclusion(f"Stated hypotheses: {stated}.", [f"The rest is exploratory. {headline}", *details])


def _any_passed(comparison: Comparison) -> bool:
    return any(group.tally.passed for group in comparison.groups)


def _by_total(comparison: Comparison, leader: Group) -> str:
    """More tasks that all fail would settle nothing worth knowing, but partial scores may differ."""
    rivals = [group for group in comparison.groups if group.ranked and group.category == leader.category]
    level = [group.name for group in rivals if comparison.rank(group) == 1]
    if len(level) == len(rivals):
        return f"The {comparison.by}s are level in total score too."
    return (
        f"The ranking is by total score, where {_listed(level)} lead{'s' * (len(level) == 1)} with "
        f"{figures.points(leader.tally.total)}. That may be chance: compare --metric total tests it."
    )


def _headline(comparison: Comparison, leader: Group, against: Sequence[Difference]) -> str:
    by, verdicts = comparison.by, Counter(difference.verdict for difference in against)
    if not against:
        return (
            f"{leader.name} passed {leader.tally.passed} of {counted(leader.tally.scored, 'scored trial')}."
        )
    if verdicts["better"] == len(against):
        others = against[0].b if len(against) == 1 else f"every other ranked {by}"
        return f"{leader.name} is better than {others}."
    if verdicts["better"]:
        return f"{leader.name} is better than {verdicts['better']} of the {len(against)} other {by}s."
    if all(difference.verdict == "equivalent" for difference in comparison.differences):
        return f"The {by}s are equivalent, within {_margin(comparison)}."
    return "Too few tasks to name a winner." if verdicts[UNDECIDED] else f"No {by} is better than the rest."


def _lead(comparison: Comparison, leader: Group, against: Sequence[Difference]) -> str:
    rivals = [group for group in comparison.groups if group.ranked and group.category == leader.category]
    level = [group.name for group in rivals if group.value == leader.value]
    outcome, value = outcome_name(comparison.method.outcome), figures.percent(leader.value)
    figure = (
        f"{value} (95% interval {figures.span(leader.interval)}) on {counted(leader.tally.tasks, 'task')}"
    )
    if not against:
        return f"Its {outcome} is {figure}. There is no other {comparison.by} to compare it with."
    if len(level) == len(rivals):
        return f"Every ranked {comparison.by}'s {outcome} is {value}."
    if len(level) > 1:
        return f"{_listed(level)} share the highest {outcome}, {value}."
    return f"{leader.name} has the highest {outcome}, {figure}."


def _against(comparison: Comparison, against: Sequence[Difference]) -> Iterator[str]:
    if not against:
        return
    leader, alpha = against[0].a, ALPHA / len(comparison.differences)
    if same := [difference.b for difference in against if difference.verdict == "equivalent"]:
        yield f"{leader} is equivalent to {_listed(same)}, within {_margin(comparison)}."
    if ahead := [difference.b for difference in against if difference.verdict == "worse"]:
        yield f"On the tasks that they share, {leader} is worse than {_listed(ahead)}."
    undecided = [difference for difference in against if difference.verdict == UNDECIDED]
    if (tasks := max(difference.tasks for difference in against)) < fewest_tasks(alpha):
        yield (
            f"With {counted(tasks, 'shared task')}, even winning every one could be chance. "
            f"Any verdict here takes at least {fewest_tasks(alpha)}."
        )
    elif undecided:
        yield f"There are too few tasks to tell {leader} from {_listed([d.b for d in undecided])}."
    # Of the rivals that are behind, the closest is the one that a reader wonders about.
    reachable = [difference for difference in undecided if difference.tasks_needed]
    for rival in sorted(reachable, key=lambda difference: not difference.estimate)[:1]:
        yield f"About {rival.tasks_needed} tasks like these would settle {leader} against {rival.b}."


def _left_out(comparison: Comparison) -> Iterator[str]:
    if unranked := [group.name for group in comparison.groups if not group.ranked]:
        yield f"Not ranked, since no more than half of the trials have that score: {_listed(unranked)}."
    if len({group.category for group in comparison.groups}) > 1:
        for category in sorted({group.category for group in comparison.groups} - {""}):
            yield f"{category.capitalize()} trials are ranked apart, and compared only with each other."


def _margin(comparison: Comparison) -> str:
    return f"{comparison.method.margin * 100:g} points"


def _listed(names: Sequence[str]) -> str:
    shown = [*names[:2], counted(len(names) - 2, "other")] if len(names) > 3 else list(names)
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
