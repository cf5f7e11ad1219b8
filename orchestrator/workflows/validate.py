"""Prove a suite: each reference solution passes, and the untouched starter and each wrong solution fail."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from orchestrator.engine.budget import Budget
from orchestrator.engine.host import Host, HostSettings
from orchestrator.engine.schedule import in_parallel
from orchestrator.engine.spec import Packages, ScoreSpec
from orchestrator.report.console import progress
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import suite_environments
from orchestrator.scoring.settings import ScoringSettings
from orchestrator.store.records import POINTS, Scoring
from prompts.suite import Files, Suite, Task


@dataclass(frozen=True)
class Validation:
    task: str
    problems: tuple[str, ...]
    lost: dict[str, tuple[str, ...]]
    """For each wrong solution, the metrics on which it lost points."""


def validate(
    suite: Suite,
    tasks: Sequence[Task],
    sandbox: Sandbox,
    *,
    jobs: int = 2,
    as_of: date | None = None,
    show: Callable[[Validation], None] = lambda _: None,
) -> list[Validation]:
    """Free: the stand-in answers the scripts, and nothing is judged."""
    environments = suite_environments(suite, tasks, as_of)
    found: dict[str, Validation] = {}
    with Host(HostSettings(scoring=ScoringSettings(as_of=as_of)), sandbox, Budget(None), progress) as host:

        def prove(task: Task) -> None:
            def score(files: Files) -> Scoring:
                library = suite.libraries[task.library]
                packages = Packages.of(environments[suite.environment_name(task)])
                return host.score(ScoreSpec(task.id, task, library, packages, task.starter | files))

            found[task.id] = _validated(task, score)
            show(found[task.id])

        in_parallel(prove, sorted(tasks, key=lambda task: task.library), jobs, host.stop)
    return [found[task.id] for task in tasks]


def _validated(task: Task, score: Callable[[Files], Scoring]) -> Validation:
    problems, lost = [], {}
    if not task.has_reference:
        problems.append(f"there is no reference/{task.file}, so nothing shows that the task can be solved")
    elif not (scoring := score(task.reference)).passed:
        problems += [f"the reference fails {metric}: {why}" for metric, why in _losses(scoring)]
    others = {f"wrong/{name}": files for name, files in task.wrong.items()}
    if task.file:
        others["an empty file"] = {task.file: b""}
    if task.starter or not task.file:
        # A trial that changes nothing always fails, so this one adds a file that does not matter.
        others["the untouched starter"] = {"unrelated-note.txt": b"\n"}
    for name, files in others.items():
        if task.file and task.file not in files and not task.starter:
            problems.append(f"there is no {name}/{task.file}")
            continue
        scoring = score(files)
        if scoring.passed is not False:
            problems.append(
                f"{name} passes" if scoring.passed else f"{name} cannot be scored: {scoring.errors}"
            )
        if name.startswith("wrong/"):
            lost[name.removeprefix("wrong/")] = tuple(metric for metric, _ in _losses(scoring))
    return Validation(task.id, tuple(problems), lost)


def _losses(scoring: Scoring) -> Iterator[tuple[str, str]]:
    for metric, measure in scoring.measures.items():
        if metric != "judge" and (measure.value is None or measure.value < POINTS[metric]):
            yield metric, measure.error or "\n".join(measure.evidence.strip().splitlines()[-12:])
