"""Find checks, commands, services and references that cannot work, before a run spends money on them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from orchestrator.cache import cache_folder, write_atomically
from orchestrator.engine.schedule import with_progress
from orchestrator.errors import BadInput
from orchestrator.planning.free_scorer import free_scorer
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import Environment
from orchestrator.store.conditions import SCORING_RULES
from prompts.suite import Suite, Task


def check_suite(
    suite: Suite,
    tasks: Sequence[Task],
    environments: Mapping[str, Environment],
    sandbox: Sandbox,
    *,
    jobs: int = 2,
) -> None:
    """Raises BadInput. It is free, and a task that was found sound in an environment is not tried again."""

    def marker(task: Task) -> Path:
        environment = environments[suite.environment_name(task)]
        return (
            cache_folder() / "sound-checks" / f"{task.digest[:32]}-{environment.digest[:32]}-{SCORING_RULES}"
        )

    untried = [
        task
        for task in tasks
        if (task.checks or task.commands or task.service or task.has_reference) and not marker(task).exists()
    ]
    if not untried:
        return
    faults: dict[str, str] = {}

    def try_checks(task: Task) -> None:
        library, environment = suite.libraries[task.library], environments[suite.environment_name(task)]
        if fault := scorer.fault_of_the_checks(task, library, environment):
            faults[task.id] = fault
        else:
            with suppress(OSError):
                write_atomically(marker(task), b"")

    untried.sort(key=lambda task: task.library)
    with free_scorer(sandbox) as scorer:
        with_progress("Trying the hidden checks", try_checks, untried, jobs, scorer.close)
    if faults:
        raise BadInput("\n".join(f"task {name}: {faults[name]}." for name in sorted(faults)))
