"""The blocks in which an `until_decided` run does its trials, and how many each pair has completed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from orchestrator.analysis.sequential import Array, Interim, Look, looks_for, monitor
from orchestrator.store.records import ERRORS, Result, Trial


def has_ended(result: Result) -> bool:
    """False while it waits to be scored."""
    return result.status in ERRORS or bool(result.scores) or result.passed is not None


@dataclass(frozen=True)
class TrialBlocks:
    tasks: dict[str, int]
    """Each task's place in the first repetition."""
    looks: list[Look]
    """The look that follows each block."""
    completed: dict[str, int]
    """By pair, how many blocks in a row have a score or an error for every trial."""

    @classmethod
    def of(cls, plan: Sequence[Trial], results: Sequence[Result]) -> Self:
        tasks = {task: place for place, task in enumerate(dict.fromkeys(trial.task for trial in plan))}
        blocks = cls(tasks, looks_for(len(tasks), max(trial.rep for trial in plan)), {})
        ended = {r.trial for r in results if has_ended(r)}
        completed = dict.fromkeys((trial.pair for trial in plan), len(blocks.looks))
        for trial in plan:
            if trial.trial not in ended:
                completed[trial.pair] = min(completed[trial.pair], blocks.index(trial))
        return replace(blocks, completed=completed)

    def index(self, trial: Trial) -> int:
        """Of the trial's block, from 0."""
        place = self.tasks[trial.task]
        return next(n for n, look in enumerate(self.looks) if place < look.tasks and trial.rep <= look.reps)

    def empty_grid(self) -> Array:
        """By task and repetition, all NaN."""
        return np.full(self.looks[-1], np.nan)

    def interims(self, grid: Array, pairs: Iterable[str], alpha: float, margin: float) -> list[Interim]:
        """One for each block that all these pairs have completed."""
        shared = min((self.completed[pair] for pair in pairs), default=0)
        every = monitor(grid[None], self.looks, alpha, margin)
        return [next(every) for _ in range(shared)]
