"""Join several datasets. Trials are pooled only where they were made under the same conditions."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import combinations

from orchestrator.analysis.comparison import stopping_level
from orchestrator.analysis.dataset import Dataset
from orchestrator.store.conditions import ChangedCondition, ScoringConditions, differences, listed
from orchestrator.store.records import Result, Trial


def pool(datasets: Sequence[Dataset]) -> Dataset:
    if len(datasets) == 1:
        return datasets[0]
    names = _distinct([data.name for data in datasets])
    cohorts = _cohorts(datasets)
    plan: list[Trial] = []
    results: list[Result] = []
    kept_apart: dict[str, str] = {}
    scored_under: dict[str, ScoringConditions] = {}
    for cohort in cohorts:
        counted: set[tuple[str, datetime]] = set()
        for index in cohort:
            data = datasets[index]
            # A copy of a run, or a check that reused its trials, holds the same trials again.
            again = {result.trial for result in data.results if (result.trial, result.started) in counted}
            counted |= {(result.trial, result.started) for result in data.results if result.started}
            ids = {t.trial: f"{names[index]}/{t.trial}" for t in data.plan if t.trial not in again}
            plan += [t.model_copy(update={"trial": ids[t.trial]}) for t in data.plan if t.trial in ids]
            results += [r.model_copy(update={"trial": ids[r.trial]}) for r in data.results if r.trial in ids]
            scored_under |= {ids[trial]: rules for trial, rules in data.scored_under.items() if trial in ids}
            if len(cohorts) > 1:
                kept_apart |= dict.fromkeys(ids.values(), "+".join(names[member] for member in cohort))
    named = list(zip(names, datasets, strict=True))
    notices = [f"{name}: {notice}" for name, data in named for notice in data.notices]
    notes = [f"{name}: {note}" for name, data in named for note in data.notes]
    apart = [
        f"{a} and {b} are not pooled, because they differ in {listed(conflicts)}."
        for (a, first), (b, second) in combinations(named, 2)
        if (conflicts := _conflicts(first, second))
    ]
    pooled = [f"Pooled: {', '.join(names[i] for i in cohort)}." for cohort in cohorts if len(cohort) > 1]
    return Dataset(
        ", ".join(names),
        plan,
        results,
        notices=tuple(notices),
        about_tasks=tuple(f"{name}: {said}" for name, data in named for said in data.about_tasks),
        notes=(*apart, *pooled, *notes),
        level=min(map(stopping_level, datasets)),
        kept_apart=kept_apart,
        scored_under=scored_under,
        roles={context: role for data in datasets for context, role in data.roles.items()},
    )


def _cohorts(datasets: Sequence[Dataset]) -> list[list[int]]:
    cohorts: list[list[int]] = []
    for index, data in enumerate(datasets):
        for cohort in cohorts:
            if not any(_conflicts(data, datasets[member]) for member in cohort):
                cohort.append(index)
                break
        else:
            cohorts.append([index])
    return cohorts


def _conflicts(a: Dataset, b: Dataset) -> list[ChangedCondition]:
    rules = [(a.rules[task][0], b.rules[task][0]) for task in a.rules if task in b.rules]
    return differences(a.conditions, b.conditions) + [
        change for pair in rules for change in differences(*pair)
    ]


def _distinct(names: Sequence[str]) -> list[str]:
    counts = Counter(names)
    return [name if counts[name] == 1 else f"{name}#{number}" for number, name in enumerate(names, 1)]
