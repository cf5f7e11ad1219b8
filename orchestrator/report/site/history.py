"""How each set-up did over time. Two runs are only ever compared on the tasks that they share unchanged."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from orchestrator.analysis.intervals import Interval, difference_interval, rate_interval, verdict
from orchestrator.analysis.paired import Method
from orchestrator.analysis.tally import grouped
from orchestrator.report import figures
from orchestrator.report.names import assistant_name, pair_name
from orchestrator.report.site.leaderboard import Entry
from orchestrator.report.site.published import PublishedRun, Setup
from orchestrator.spend import STAND_IN


@dataclass(frozen=True)
class Step:
    """From one run to the next, on the tasks that they share."""

    tasks: int
    difference: float
    interval: Interval
    verdict: str
    began_to_fail: list[str]
    began_to_pass: list[str]


@dataclass(frozen=True)
class Point:
    entry: Entry
    stretch: int
    """Points of one stretch are figures on the same tasks, and are joined by a line."""
    tasks: int
    pass_rate: float
    interval: Interval
    cost: float | None
    changes: list[str]
    """In the conditions, since the point before."""
    step: Step | None


@dataclass(frozen=True)
class Series:
    name: str
    points: list[Point]


def history(runs: Sequence[PublishedRun]) -> list[Series]:
    """A set-up goes on across a change of model, unless some run has it with several."""
    entries = [Entry(run, setup) for run in runs for setup in run.setups if setup.ranked and setup.scored]
    counts = Counter((entry.run.id, entry.setup.assistant, entry.setup.context) for entry in entries)
    several = {assistant for (_, assistant, _), count in counts.items() if count > 1}

    def name(entry: Entry) -> str:
        setup = entry.setup
        shows_model = setup.assistant in several or setup.model == STAND_IN
        return pair_name(setup.assistant, setup.context, setup.model if shows_model else None)

    return [Series(label, _points(alike)) for label, alike in sorted(grouped(entries, name).items())]


def _points(entries: Sequence[Entry]) -> list[Point]:
    points = []
    for index, (stretch, tasks) in enumerate(_stretches([entry.setup for entry in entries])):
        entry, before = entries[index], entries[index - 1] if index else None
        passes = [entry.setup.passes(task) for task in sorted(tasks)]
        points.append(
            Point(
                entry,
                stretch,
                len(tasks),
                fmean(map(fmean, passes)),
                rate_interval(passes),
                _cost(entry.setup, tasks),
                list(_changes(before, entry)) if before else [],
                _step(before.setup, entry.setup) if before else None,
            )
        )
    return points


def _stretches(setups: Sequence[Setup]) -> list[tuple[int, set[str]]]:
    """Each run's stretch and its tasks. One reaches back while half of its latest run's tasks are shared."""
    stretches: list[tuple[int, set[tuple[str, str]], int]] = []
    for setup in reversed(setups):
        own = set(setup.task_digests.items())
        if stretches and 2 * len(stretches[-1][1] & own) >= stretches[-1][2]:
            length, shared, size = stretches.pop()
            stretches.append((length + 1, shared & own, size))
        else:
            stretches.append((1, own, len(own)))
    return [
        (number, {task for task, _ in shared})
        for number, (length, shared, _) in enumerate(reversed(stretches))
        for _ in range(length)
    ]


def _cost(setup: Setup, tasks: Collection[str]) -> float | None:
    costs = [trial.cost_usd for task in tasks for trial in setup.scored[task]]
    return None if None in costs else fmean(cost or 0 for cost in costs)


def _step(before: Setup, after: Setup) -> Step | None:
    shared = sorted(task for task, _ in before.task_digests.items() & after.task_digests.items())
    if not shared:
        return None
    differences = [after.rate(task) - before.rate(task) for task in shared]
    interval = difference_interval(differences)

    def turned(then: Setup, now: Setup) -> list[str]:
        return [task for task in shared if then.rate(task) > 0.5 >= now.rate(task)]

    found = verdict(interval, len(shared), Method().margin)
    return Step(
        len(shared), fmean(differences), interval, found, turned(before, after), turned(after, before)
    )


def _changes(before: Entry, after: Entry) -> Iterator[str]:
    then, now = before.setup, after.setup
    old, new = before.run.task_digests, after.run.task_digests
    edited = {task for task in old.keys() & new.keys() if old[task] != new[task]}
    edited |= {
        task for task, digest in then.task_digests.items() if now.task_digests.get(task, digest) != digest
    }
    kinds = {"added": new.keys() - old.keys(), "removed": old.keys() - new.keys(), "changed": edited}
    yield from (f"{figures.counted(len(tasks), 'task')} {kind}" for kind, tasks in kinds.items() if tasks)
    if then.model != now.model:
        yield f"model {then.model} → {now.model}"
    if then.assistant_version != now.assistant_version:
        yield f"{assistant_name(now.assistant)} {then.assistant_version} → {now.assistant_version}"
    for name in sorted(before.run.libraries.keys() & after.run.libraries.keys()):
        if before.run.libraries[name] != after.run.libraries[name]:
            yield f"{name} {before.run.libraries[name]} → {after.run.libraries[name]}"
        elif before.run.library_digests.get(name) != after.run.library_digests.get(name):
            yield f"the code of {name} or its dependencies changed"
    if then.docs_digest != now.docs_digest:
        yield "the docs changed"
    elif then.context_digest != now.context_digest:
        yield "the context changed"
    was, are = before.run.settings | then.assistant_options, after.run.settings | now.assistant_options
    for name in (name for name in was | are if was.get(name) != are.get(name)):
        yield f"{name}: {was.get(name, 'not set')} → {are.get(name, 'not set')}"
