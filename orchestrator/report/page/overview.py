"""The short answers on report.html's first screen, and its ranking with ties."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from orchestrator.analysis.comparison import Comparison, Group
from orchestrator.analysis.dataset import UNKNOWN, Dataset
from orchestrator.analysis.tally import grouped
from orchestrator.report import figures
from orchestrator.report.answer import has_advice
from orchestrator.report.figures import counted
from orchestrator.report.names import assistant_name
from orchestrator.report.tables import COLUMNS
from orchestrator.report.unfinished import spent
from orchestrator.spend import STAND_IN
from orchestrator.store.run_folder import RunFolder


@dataclass(frozen=True)
class Card:
    question: str
    answer: str
    detail: str


@dataclass(frozen=True)
class Tier:
    """Pairs that cannot be told apart."""

    title: str
    groups: Sequence[Group]


def cards(comparison: Comparison, run: RunFolder | None) -> list[Card]:
    return [
        Card("Do docs help?", *_docs(comparison)),
        Card("Which set-up?", *_pick(comparison)),
        Card("What did the run cost?", *_cost(comparison.data, run)),
    ]


def models(data: Dataset) -> list[str]:
    """With the assistants that used each, if there are several models."""
    users = grouped((trial for trial in data.plan if trial.model != UNKNOWN), lambda trial: trial.model)
    if len(users) == 1:
        return list(users)
    return [
        f"{model} ({', '.join(sorted({assistant_name(trial.assistant) for trial in trials}))})"
        for model, trials in sorted(users.items())
    ]


def _docs(comparison: Comparison) -> tuple[str, str]:
    docs = comparison.recommendation.docs if comparison.recommendation else None
    if docs is None or docs.estimate is None:
        kinds = set(map(comparison.data.role, comparison.data.plan))
        if {"docs", "none"} <= kinds:
            return "Not known", "Too few comparable trials were scored with docs and without."
        return "Not tested", "That takes trials with docs and trials with the context none."
    word = {"better": "Yes", "worse": "No, they harm", "equivalent": "No"}.get(docs.verdict, "Cannot tell")
    return (
        f"{word}: {figures.signed(docs.estimate)} points",
        f"Pass rate with docs, minus without, on {counted(docs.tasks, 'task')}. "
        f"The 95% interval is {figures.signed_span(docs.interval)}.",
    )


def _pick(comparison: Comparison) -> tuple[str, str]:
    found, ranked = comparison.recommendation, [group for group in comparison.groups if group.ranked]
    if not any(group.tally.passed for group in ranked):
        return "None yet", "No ranked set-up passed a trial." if ranked else "Too few trials were scored."
    chosen = next(group for group in ranked if not found or group.name == found.recommended)
    priced = chosen.tally.cost_per_pass.cold is not None
    price = (
        f"at {COLUMNS['cost per pass'](chosen)} a pass from a cold cache" if priced else "at an unknown cost"
    )
    if chosen.plan[0].model == STAND_IN:
        price = "on the free stand-in"
    merit = f"passes {figures.percent(chosen.value)}" + (f", {price}." if chosen.tally.passed else ".")
    if found is None:
        return chosen.name, f"It {merit} There is no other to compare it with."
    if not has_advice(comparison, found):
        lead = "cheapest" if found.clearly_cheapest and found.cheapest == chosen.name else "highest"
        return f"{len(found.best)} are tied", f"The {lead} so far, {chosen.name}, {merit}"
    tied = f" It is tied with {counted(len(found.best) - 1, 'other')}." if len(found.best) > 1 else ""
    return chosen.name, f"It {merit}{tied}"


def _cost(data: Dataset, run: RunFolder | None) -> tuple[str, str]:
    paid = spent(data, run)
    if paid is None or run is None:
        return "Not known", "No price is known for its requests." if run else "A CSV holds no costs."
    spends = [spend for spend in run.spend() if spend.model != STAND_IN]
    detail = f"For {counted(sum(not result.reused_from for result in data.results), 'trial')}"
    detail += ", with retries and scoring." if spends else "."
    if run.study.budget is not None:
        detail += f" The budget is {figures.dollars(run.study.budget)}."
    if estimated := sum(spend.cost_usd or 0 for spend in spends if spend.estimated):
        detail += f" {figures.dollars(estimated)} is an estimate."
    if unpriced := sum(spend.cost_usd is None for spend in spends):
        return (
            f"At least {figures.dollars(paid)}",
            f"{detail} No price is known for {counted(unpriced, 'request')}.",
        )
    return figures.dollars(paid), detail


def tiers(comparison: Comparison) -> Iterator[Tier]:
    """The first holds the pairs that no other is shown to beat. The next is found so among the rest."""
    found = comparison.recommendation
    for category, groups in grouped((g for g in comparison.groups if g.ranked), lambda g: g.category).items():
        recommended = found is not None and any(group.name in found.best for group in groups)
        differences = found.differences if found and recommended else comparison.differences
        prefix, place = f"{category.capitalize()} trials, ranked apart. " if category else "", 1
        while groups:
            names = {group.name for group in groups}
            beaten = {each.loser for each in differences if {each.a, each.b} <= names}
            level = [group for group in groups if group.name not in beaten] or groups
            title = f"Tied for place {place}: these cannot be told apart" if level[1:] else f"Place {place}"
            yield Tier(prefix + title, level)
            groups, place = [group for group in groups if group not in level], place + len(level)
    if unranked := [group for group in comparison.groups if not group.ranked]:
        yield Tier("Too few scored to rank", unranked)
