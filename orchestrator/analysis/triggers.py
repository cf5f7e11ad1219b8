"""Count how often a skill was loaded for tasks with `should_trigger`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from orchestrator.analysis.tally import grouped
from orchestrator.store.records import ERRORS, Result
from orchestrator.store.run_folder import RunFolder


@dataclass(frozen=True)
class Triggering:
    pair: str
    should: bool
    loaded: dict[str, list[bool]]
    """By task, whether each trial loaded the skill."""


def triggering(run: RunFolder, results: Sequence[Result]) -> Iterator[Triggering]:
    tasks = run.suite.tasks
    asked = [r for r in results if r.task in tasks and tasks[r.task].should_trigger is not None]
    with_skill = {
        key
        for key in {(result.context, result.library) for result in asked}
        if (attachment := run.attachment(*key)) and attachment.is_only_skills
    }
    seen = [r for r in asked if r.status not in ERRORS and r.context_used is not None]
    counted = [r for r in seen if (r.context, r.library) in with_skill]
    for (pair, should_not), trials in sorted(
        grouped(counted, lambda r: (r.pair, not tasks[r.task].should_trigger)).items()
    ):
        by_task = grouped(trials, lambda result: result.task)
        yield Triggering(
            pair, not should_not, {task: [bool(r.context_used) for r in by_task[task]] for task in by_task}
        )
