"""Find the tasks that cost trials and tell the set-ups apart little or not at all."""

from dataclasses import dataclass

from orchestrator.analysis.dataset import Dataset
from orchestrator.analysis.tally import grouped, scored


@dataclass(frozen=True)
class TaskReview:
    """Among the tasks on which every pair, of two or more, was scored. A task is in one list at most."""

    always_passed: list[str]
    never_passed: list[str]
    passed_without_docs: list[str]
    """Every trial without docs passed, and some trial with docs failed."""


def review_tasks(data: Dataset) -> TaskReview:
    review = TaskReview([], [], [])
    pairs = {result.pair for result in data.results if scored(result)}
    for task, results in sorted(grouped(filter(scored, data.results), lambda result: result.task).items()):
        if len({result.pair for result in results}) < max(2, len(pairs)):
            continue
        controls = [result.passed for result in results if data.role(result) == "none"]
        if all(result.passed for result in results):
            review.always_passed.append(task)
        elif not any(result.passed for result in results):
            review.never_passed.append(task)
        elif controls and all(controls):
            review.passed_without_docs.append(task)
    return review
