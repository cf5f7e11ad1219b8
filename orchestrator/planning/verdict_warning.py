"""Warn, before anything is spent, that too few trials will be run to tell a change from chance."""

from itertools import count

from orchestrator.analysis.power import smallest_change
from orchestrator.report.figures import counted


def verdict_warning(tasks: int, pairs: int, reps: int, noun: str = "task") -> str | None:
    """For the test behind `check`. An edit to a page often bears on one task, so that case counts too."""
    if smallest_change(pairs, reps) is not None:
        return None
    shape = " × ".join([counted(tasks, noun), counted(pairs, "pair"), counted(reps, "repetition")])
    enough = next(more for more in count(reps) if smallest_change(pairs, more) is not None)
    if smallest_change(tasks * pairs, reps) is None:
        return f"{shape} are too few for any verdict, whatever the trials do. It takes {enough} repetitions."
    fewest = next(more for more in count(1) if smallest_change(more * pairs, reps) is not None)
    return (
        f"{shape} are too few for a verdict on a change that bears on fewer than {fewest} tasks. "
        f"With {enough} repetitions, one task can decide."
    )
