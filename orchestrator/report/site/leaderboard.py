"""Each set-up's latest result, ranked only among those that did the same tasks on the same library."""

from collections.abc import Sequence
from dataclasses import dataclass

from orchestrator.report.site.entries import Entry, entries
from orchestrator.report.site.published import PublishedRun

_OF_THE_RUN_ALONE = ("repetitions", "stops when decided", "model endpoint")


@dataclass(frozen=True)
class Leaderboard:
    ranked: list[tuple[Entry, bool]]
    """The highest first, each with whether it cannot be told from the best."""
    unranked: list[tuple[Entry, str]]
    """Each with the reason."""


def leaderboard(runs: Sequence[PublishedRun]) -> Leaderboard:
    """`runs` are in order of time."""
    # A run that broke off, or took only some tasks, does not take the place of an earlier, whole result.
    in_order = sorted(entries(runs), key=lambda entry: (entry.setup.ranked, not entry.partial))
    latest = {entry.setup.identity: entry for entry in in_order}
    newest = max(
        latest.values(),
        key=lambda e: (
            e.setup.ranked,
            not e.setup.category,
            not e.partial,
            e.run.date,
            len(e.setup.task_digests),
        ),
    )
    by_rate = sorted(latest.values(), key=lambda entry: -(entry.setup.pass_rate or 0))
    reasons = [(entry, _why_not_ranked(entry, newest)) for entry in by_rate]
    ranked = [entry for entry, reason in reasons if not reason]
    # One that was dropped early has its rate on fewer tasks, which may be higher than the best one's.
    standing = sorted(
        ((entry, _among_the_best(entry, ranked)) for entry in ranked), key=lambda one: not one[1]
    )
    return Leaderboard(
        standing,
        [(entry, reason) for entry, reason in reasons if reason],
    )


def _why_not_ranked(entry: Entry, newest: Entry) -> str:
    run, setup = entry.run, entry.setup
    if not setup.ranked:
        return "half of its trials or more have no score"
    if setup.category != newest.setup.category:
        return "a person drove it" if setup.category == "manual" else "the stand-in, not a real model"
    if entry.partial and run is not newest.run:
        return entry.partial
    if setup.scoring_rules != newest.setup.scoring_rules:
        return "scored by another version of orchestrate's rules"
    digests = newest.setup.task_digests
    if run.task_digests != newest.run.task_digests or any(
        digests.get(task, digest) != digest for task, digest in setup.task_digests.items()
    ):
        return "other tasks or other scoring"
    if run.library_digests != newest.run.library_digests:
        return "another version of the library or its dependencies"
    current_docs = {other.docs_digest for other in newest.run.setups} - {""}
    if setup.docs_digest and current_docs and setup.docs_digest not in current_docs:
        return "an earlier version of the docs"
    settings = [name for name, value in run.settings.items() if newest.run.settings.get(name, value) != value]
    return ", ".join(f"another setting: {name}" for name in settings if name not in _OF_THE_RUN_ALONE)


def _among_the_best(entry: Entry, ranked: Sequence[Entry]) -> bool:
    if len({other.run.id for other in ranked}) == 1 and len(ranked) == len(entry.run.setups):
        return entry.setup.among_the_best  # the run's own verdict, which allows for stopping early
    return all(other.minus(entry, max(1, len(ranked) - 1)).verdict != "better" for other in ranked)
