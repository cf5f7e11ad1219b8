"""Put the result of a comparison into words: a headline and a few sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from orchestrator.analysis.comparison import Comparison, Group
from orchestrator.analysis.tally import grouped
from orchestrator.report import figures, setup_check
from orchestrator.report.answer import Question, questions, sentence
from orchestrator.report.figures import counted, listed, outcome_name


@dataclass(frozen=True)
class Conclusion:
    headline: str
    details: list[str]
    questions: Sequence[Question] = ()
    recommendation: str | None = None
    """The headline, unless hypotheses take its place. None where nothing is compared."""


def conclusion(comparison: Comparison) -> Conclusion:
    if setup_check.only_proves_setup(comparison.data):
        return Conclusion(setup_check.HEADLINE, setup_check.what_was_proved(comparison.data))
    ranked = [group for group in comparison.groups if group.ranked]
    found, asked = comparison.recommendation, []
    if found and comparison.method.outcome == "pass_rate" and not _any_passed(comparison):
        headline, details = "No trial passed.", [_by_total(comparison, ranked[0])]
    elif comparison.across_runs:
        headline, details = _between_runs(comparison)
    elif found:
        headline, details = sentence(comparison, found), [_lead(comparison, ranked[0])]
        asked = questions(comparison, found)
    elif ranked:
        tally = ranked[0].tally
        headline = f"{ranked[0].name} passed {tally.passed} of {counted(tally.scored, 'scored trial')}."
        details = [_lead(comparison, ranked[0])]
    else:
        headline, details = "Too little was scored for a ranking.", []
    details += _left_out(comparison)
    if not comparison.answers:
        return Conclusion(headline, details, asked, headline if found else None)
    findings = Counter(answer.finding for answer in comparison.answers)
    stated = ", ".join(f"{count} {finding}" for finding, count in findings.most_common())
    rest = [f"The rest is exploratory. {headline}", *details]
    return Conclusion(f"Stated hypotheses: {stated}.", rest, asked, headline if found else None)


def _between_runs(comparison: Comparison) -> tuple[str, list[str]]:
    first, second = dict.fromkeys(comparison.data.kept_apart.values())
    names = {each.a: each.a.replace(f" @ {second}", "") for each in comparison.differences}
    verdicts = grouped((each for each in comparison.differences if each.tasks), lambda each: each.verdict)
    parts = [
        f"{verdict} for {listed([names[each.a] for each in alike])}" for verdict, alike in verdicts.items()
    ]
    untested = [names[each.a] for each in comparison.differences if not each.tasks]
    details = (
        [f"Not compared, since the runs have the very same trials or share no task: {listed(untested)}."]
        if untested
        else []
    )
    return f"{second} against {first}: {'; '.join(parts) or 'nothing was run again'}.", details


def _any_passed(comparison: Comparison) -> bool:
    return any(group.tally.passed for group in comparison.groups)


def _by_total(comparison: Comparison, leader: Group) -> str:
    """More tasks that all fail would settle nothing worth knowing, but partial scores may differ."""
    rivals = [group for group in comparison.groups if group.ranked and group.category == leader.category]
    level = [group.name for group in rivals if comparison.rank(group) == 1]
    if len(level) == len(rivals):
        return f"The {comparison.by}s are level in total score too."
    return (
        f"The ranking is by total score, where {listed(level)} lead{'s' * (len(level) == 1)} with "
        f"{figures.points(leader.tally.total)}. That may be chance: compare --metric total tests it."
    )


def _lead(comparison: Comparison, leader: Group) -> str:
    rivals = [group for group in comparison.groups if group.ranked and group.category == leader.category]
    level = [group.name for group in rivals if group.value == leader.value]
    outcome, value = outcome_name(comparison.method.outcome), figures.percent(leader.value)
    figure = (
        f"{value} (95% interval {figures.span(leader.interval)}) on {counted(leader.tally.tasks, 'task')}"
    )
    if len(rivals) == 1:
        return f"Its {outcome} is {figure}. There is no other {comparison.by} to compare it with."
    if len(level) == len(rivals):
        return f"Every ranked {comparison.by}'s {outcome} is {value}."
    if len(level) > 1:
        return f"{listed(level)} share the highest {outcome}, {value}."
    return f"{leader.name} has the highest {outcome}, {figure}."


def _left_out(comparison: Comparison) -> Iterator[str]:
    if spared := len(comparison.data.not_needed):
        yield (
            f"{spared:,} of the {spared + len(comparison.data.plan):,} planned trials were not needed. "
            "The intervals allow for stopping early."
        )
    if unranked := [group.name for group in comparison.groups if not group.ranked]:
        yield f"Not ranked, since no more than half of the trials have that score: {listed(unranked)}."
    if len({group.category for group in comparison.groups}) > 1:
        for category in sorted({group.category for group in comparison.groups} - {""}):
            yield f"{category.capitalize()} trials are ranked apart, and compared only with each other."
