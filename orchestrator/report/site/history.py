"""How each set-up did over time. Two runs are only ever compared on the tasks that they share unchanged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from orchestrator.analysis.dataset import UNKNOWN
from orchestrator.analysis.intervals import Interval, rate_interval
from orchestrator.analysis.paired import Difference
from orchestrator.analysis.tally import Cost, grouped, mean_share, tally
from orchestrator.report import figures
from orchestrator.report.names import assistant_name, pair_name
from orchestrator.report.site.entries import Entry, entries
from orchestrator.report.site.published import PublishedRun


@dataclass(frozen=True)
class Step:
    """From one run to the next, on the tasks that they share."""

    difference: Difference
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
    cost: Cost
    changes: list[str]
    """In the conditions, since the point before."""
    step: Step | None


@dataclass(frozen=True)
class Series:
    name: str
    points: list[Point]

    @property
    def has_cold_costs(self) -> bool:
        """False where some point is from a site that kept only the billed costs."""
        return all(point.cost.cold is not None for point in self.points)


def history(runs: Sequence[PublishedRun]) -> list[Series]:
    """A line for each set-up. Another model, assistant command or endpoint is another set-up."""
    whole = [
        entry for entry in entries(runs) if entry.setup.ranked and entry.setup.scored and not entry.partial
    ]
    lines = grouped(whole, lambda entry: entry.setup.identity).values()
    return sorted((Series(_name(line[0]), list(_points(line))) for line in lines), key=lambda one: one.name)


def _name(entry: Entry) -> str:
    setup = entry.setup
    details = ", ".join(filter(None, [setup.model * (setup.model != UNKNOWN), entry.remark]))
    return pair_name(setup.assistant, setup.context, details)


def _points(line: Sequence[Entry]) -> Iterator[Point]:
    """A stretch keeps the tasks of its first run, so that no later run redraws an earlier point."""
    first, stretch = line[0], 0
    for before, entry in zip([None, *line], line, strict=False):
        if len(entry.shared_tasks(first)) < len(first.setup.task_digests):
            first, stretch = entry, stretch + 1
        tasks = entry.shared_tasks(first)
        results = entry.setup.results(tasks)
        found = tally(results, results)
        yield Point(
            entry,
            stretch,
            len(tasks),
            mean_share(results, "pass_rate"),
            rate_interval([entry.setup.passes(task) for task in tasks], entry.level),
            Cost(None, None) if "cost" in found.partial else found.cost,
            list(_changes(before, entry)) if before else [],
            _step(before, entry) if before else None,
        )


def _step(before: Entry, after: Entry) -> Step | None:
    if not (shared := after.shared_tasks(before)):
        return None

    def turned(then: Entry, now: Entry) -> list[str]:
        return [
            task for task in shared if fmean(then.setup.passes(task)) > 0.5 >= fmean(now.setup.passes(task))
        ]

    return Step(after.minus(before), turned(before, after), turned(after, before))


def _changes(before: Entry, after: Entry) -> Iterator[str]:
    then, now = before.setup, after.setup
    old, new = before.run.task_digests, after.run.task_digests
    edited = {task for task in old.keys() & new.keys() if old[task] != new[task]}
    edited |= {
        task for task, digest in then.task_digests.items() if now.task_digests.get(task, digest) != digest
    }
    kinds = {"added": new.keys() - old.keys(), "removed": old.keys() - new.keys(), "changed": edited}
    yield from (f"{figures.counted(len(tasks), 'task')} {kind}" for kind, tasks in kinds.items() if tasks)
    if then.scoring_rules != now.scoring_rules:
        yield "orchestrate's scoring rules changed"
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
