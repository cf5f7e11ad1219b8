"""Tell the user, before any trial, how small a difference the study could show."""

from collections.abc import Iterator

from orchestrator.analysis.intervals import ALPHA, fewest_tasks
from orchestrator.analysis.power import smallest_difference
from orchestrator.analysis.roles import roles_in
from orchestrator.planning.plan import Plan
from orchestrator.report.figures import counted


def outlook(plan: Plan) -> Iterator[str]:
    tasks, reps, pairs = len(plan.tasks), plan.study.reps, len({trial.pair for trial in plan.trials})
    if pairs < 2 or not plan.study.score:
        return
    comparisons = pairs - 1
    if (smallest := smallest_difference(tasks, reps, comparisons)) is None:
        yield (
            f"Can show: no winner at all. That takes {fewest_tasks(ALPHA / comparisons)} tasks, "
            f"and there {'is' if tasks == 1 else 'are'} {tasks}. More repetitions would not change this."
        )
    else:
        yield f"Can show: a difference of about {_points(smallest)} in pass rate between two pairs, or more."
    has_control = {"none", "docs"} <= set(roles_in(plan.study).values())
    if comparisons > 1 and has_control and (pooled := smallest_difference(tasks, reps)):
        yield f"Whether docs help at all can be shown from about {_points(pooled)}."
    if smallest is not None:
        more_tasks, more_reps = (
            smallest_difference(*size, comparisons) or 1 for size in ((tasks * 2, reps), (tasks, reps * 2))
        )
        yield (
            f"Tasks buy more than repetitions. At twice the cost, {counted(tasks * 2, 'task')} would "
            f"show {_points(more_tasks)}, and {counted(reps * 2, 'repetition')} {_points(more_reps)}."
        )


def _points(share: float) -> str:
    return counted(max(1, round(share * 100)), "point")
