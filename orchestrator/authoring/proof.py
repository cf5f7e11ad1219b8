"""Score each task's reference, which must pass, and its starter, junk and mutants, which must fail."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from orchestrator.authoring.junk import junk_solutions
from orchestrator.authoring.mutants import MUTANTS, mutants
from orchestrator.ecosystems.environments import suite_environments
from orchestrator.engine.budget import Budget
from orchestrator.engine.host import Host, HostSettings
from orchestrator.engine.schedule import in_parallel
from orchestrator.engine.spec import Packages, ScoreSpec
from orchestrator.report.console import progress
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.scoring.settings import ScoringSettings
from orchestrator.store.records import Scoring
from prompts.suite import Files, Suite, Task


@dataclass(frozen=True)
class Validation:
    task: str
    problems: tuple[str, ...]
    lost: dict[str, tuple[str, ...]]
    """For each wrong solution, the metrics on which it lost points."""
    weaknesses: tuple[str, ...] = ()
    """What passes though it is wrong, but does not make the task invalid."""
    caught: int = 0
    mutants: int = 0


Score = Callable[[Task, Files], Scoring]


def validate(
    suite: Suite,
    tasks: Sequence[Task],
    sandbox: Sandbox,
    *,
    jobs: int = 2,
    as_of: date | None = None,
    most_mutants: int = MUTANTS,
    only_references: bool = False,
    show: Callable[[Validation], None] = lambda _: None,
) -> list[Validation]:
    """Free: the stand-in answers the scripts, and nothing is judged."""
    environments = suite_environments(suite, tasks, as_of)
    found: dict[str, Validation] = {}
    with Host(HostSettings(scoring=ScoringSettings(as_of=as_of)), sandbox, Budget(None), progress) as host:

        def score(task: Task, files: Files) -> Scoring:
            library = suite.libraries[task.library]
            packages = Packages.of(environments[suite.environment_name(task)])
            return host.score(ScoreSpec(task.id, task, library, packages, task.starter | files))

        def prove(task: Task) -> None:
            if only_references:
                found[task.id] = Validation(task.id, tuple(_reference_problems(task, score)), {})
            else:
                found[task.id] = _validated(task, score, most_mutants)
            show(found[task.id])

        in_parallel(prove, sorted(tasks, key=lambda task: task.library), jobs, host.stop)
    return [found[task.id] for task in tasks]


def _reference_problems(task: Task, score: Score) -> list[str]:
    if not task.has_reference:
        return [f"there is no reference/{task.file}, so nothing shows that the task can be solved"]
    scoring = score(task, task.reference)
    return (
        [] if scoring.passed else [f"the reference fails {metric}: {why}" for metric, why in _losses(scoring)]
    )


def _validated(task: Task, score: Score, most_mutants: int) -> Validation:
    problems, lost = _reference_problems(task, score), {}
    if not problems and not score(_only_checks(task), task.reference).passed:
        problems.append("the reference passed once and then failed, so the task is not repeatable")
    solvable = not problems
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
        scoring = score(task, files)
        if scoring.passed is not False:
            problems.append(
                f"{name} passes" if scoring.passed else f"{name} cannot be scored: {scoring.errors}"
            )
        if name.startswith("wrong/"):
            lost[name.removeprefix("wrong/")] = tuple(scoring.losses)
    if not solvable:
        return Validation(task.id, tuple(problems), lost)

    def passes(files: Files) -> bool:
        # The checks alone reject most, for a fraction of the time.
        return all(score(one, files).passed is not False for one in (_only_checks(task), task))

    junk = [f"{name} passes" for name, files in junk_solutions(task).items() if passes(files)]
    tried = mutants(task.starter, task.reference, most_mutants)
    missed = [one for one in tried if passes(task.reference | {one.file: one.source.encode()})]
    # A task without checks claims only that the code runs and uses the API.
    checked = "behaviour" in task.metrics
    weaknesses = [*([] if checked else junk), *(f"not caught: {mutant}" for mutant in missed)]
    problems += junk if checked else []
    return Validation(task.id, tuple(problems), lost, tuple(weaknesses), len(tried) - len(missed), len(tried))


def _only_checks(task: Task) -> Task:
    return task.model_copy(update={"metrics": ("behaviour",)}) if "behaviour" in task.metrics else task


def _losses(scoring: Scoring) -> Iterator[tuple[str, str]]:
    for metric, measure in scoring.losses.items():
        yield metric, measure.error or "\n".join(measure.evidence.strip().splitlines()[-12:])
