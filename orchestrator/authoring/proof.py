"""Prove tasks by scoring solutions: right ones must pass, and wrong ones, junk and mutants must fail."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache, partial
from threading import Lock

from contexts.corpus.pages import Corpus
from orchestrator.authoring.junk import junk_solutions
from orchestrator.authoring.mutants import MUTANTS, mutants
from orchestrator.authoring.rules import rule_problems, split_feature
from orchestrator.ecosystems.environments import suite_environments
from orchestrator.ecosystems.registry import for_file
from orchestrator.engine.budget import Budget
from orchestrator.engine.host import Host, HostSettings
from orchestrator.engine.schedule import in_parallel
from orchestrator.engine.spec import Packages, ScoreSpec
from orchestrator.planning.loading_docs import read_docs
from orchestrator.report.console import progress
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.scoring.settings import ScoringSettings
from orchestrator.store.records import Scoring
from prompts.files import Files
from prompts.suite import Suite, Task


@dataclass(frozen=True)
class Attempt:
    """How one solution did."""

    passed: bool | None
    lost: tuple[str, ...]
    """The metrics on which it lost points."""
    check: str
    """The first check or command that failed, if one did."""
    error: str

    @classmethod
    def of(cls, scoring: Scoring) -> "Attempt":
        losses = sorted(
            scoring.losses.items(), key=lambda loss: (not loss[1].failure, loss[0] != "behaviour")
        )
        for _, measure in losses[:1]:
            failure, last_line = measure.failure, measure.evidence.strip().rpartition("\n")[2]
            error = ": ".join(filter(None, [failure.type, failure.message])) if failure else measure.error
            check = failure.check if failure else ""
            return cls(scoring.passed, tuple(scoring.losses), check, (error or last_line)[:500])
        return cls(scoring.passed, (), "", "")

    def __str__(self) -> str:
        why = ": ".join(filter(None, [self.check, self.error.partition("\n")[0]]))
        return "passes" if self.passed else f"fails {', '.join(self.lost)}: {why}"


@dataclass
class Validation:
    task: str
    problems: list[str] = field(default_factory=list)
    """Why the task is not valid."""
    wrong: dict[str, Attempt] = field(default_factory=dict)
    solution: Attempt | None = None
    weaknesses: list[str] = field(default_factory=list)
    """What passes though it is wrong, but does not make the task invalid."""
    caught: int = 0
    mutants: int = 0


_Job = tuple[Task, Files]
_ScoreAll = Callable[[Sequence[_Job]], list[Scoring]]


def validate(
    suite: Suite,
    tasks: Sequence[Task],
    sandbox: Sandbox,
    *,
    jobs: int = 2,
    as_of: date | None = None,
    docs: str | Corpus | None = None,
    most_mutants: int = MUTANTS,
    solution: Files | None = None,
    only_references: bool = False,
    show: Callable[[Validation], None] = lambda _: None,
) -> list[Validation]:
    """It is free: the stand-in answers the scripts, and nothing is judged. `docs` replaces the suite's."""
    environments, found, reading = suite_environments(suite, tasks, as_of), {}, Lock()

    @cache
    def corpus(name: str) -> Corpus:
        spec = suite.libraries[name]
        source = docs or spec.docs or f"package:{spec.name}"
        return source if isinstance(source, Corpus) else read_docs(source, environments[name].library(spec))

    with Host(HostSettings(scoring=ScoringSettings(as_of=as_of)), sandbox, Budget(None), progress) as host:

        def score(job: _Job) -> Scoring:
            task, files = job
            library, packages = suite.libraries[task.library], environments[suite.environment_name(task)]
            return host.score(ScoreSpec(task.id, task, library, Packages.of(packages), task.starter | files))

        def score_all(wanted: Sequence[_Job]) -> list[Scoring]:
            return in_parallel(score, wanted, max(1, jobs // len(tasks)), host.stop)

        def prove(task: Task) -> None:
            result = found[task.id] = Validation(task.id)
            broken_rules: list[str] = []

            def score_solutions() -> None:
                solvable = _prove_right(task, score_all, result, only_references)
                if not only_references:
                    _prove_wrong(task, score_all, result)
                    if solvable:
                        _prove_checks(task, score_all, result, most_mutants)

            def check_rules() -> None:
                with reading:
                    modules = suite.libraries[task.library].modules
                    broken_rules.extend(rule_problems(task, modules, partial(corpus, task.library)))

            steps = [score_solutions] if only_references else [score_solutions, check_rules]
            in_parallel(lambda step: step(), steps, len(steps), host.stop)
            result.problems += broken_rules
            if solution is not None:
                result.solution = Attempt.of(score_all([(task, solution)])[0])
            show(result)

        in_parallel(prove, sorted(tasks, key=lambda task: task.library), jobs, host.stop)
    return [found[task.id] for task in tasks]


def _prove_right(task: Task, score_all: _ScoreAll, result: Validation, only_reference: bool) -> bool:
    """Score what must pass. Return whether the reference does."""
    if not task.has_reference:
        result.problems.append(
            f"there is no reference/{task.file}, so nothing shows that the task can be solved"
        )
        return False
    right = {"the reference": (task, task.reference)}
    if not only_reference:
        right["again"] = (_only_checks(task), task.reference)
        right |= {f"right/{name}": (task, files) for name, files in task.right.items()}
    scorings = dict(zip(right, score_all(list(right.values())), strict=True))
    again, solvable = scorings.pop("again", None), bool(scorings["the reference"].passed)
    for name, scoring in scorings.items():
        for metric, measure in () if scoring.passed else scoring.losses.items():
            why = measure.error or "\n".join(measure.evidence.strip().splitlines()[-25:])
            cause = f"{measure.failure.type}: {measure.failure.message[:300]}\n" if measure.failure else ""
            result.problems.append(f"{name} fails {metric}: {cause}{why}")
    if solvable and again and not again.passed:
        result.problems.append("the reference passed once and then failed, so the task is not repeatable")
        return False
    return solvable


def _prove_wrong(task: Task, score_all: _ScoreAll, result: Validation) -> None:
    """Score what must fail: each `wrong/`, and no work at all."""
    others = {f"wrong/{name}": files for name, files in task.wrong.items()}
    if task.file:
        others["an empty file"] = {task.file: b""}
    if task.starter or not task.file:
        # A trial that changes nothing always fails, so this one adds a file that does not matter.
        others["the untouched starter"] = {"unrelated-note.txt": b"\n"}
    for name in [name for name in others if task.file and task.file not in others[name] and not task.starter]:
        result.problems.append(f"there is no {name}/{task.file}")
        del others[name]
    for name, scoring in zip(others, score_all([(task, files) for files in others.values()]), strict=True):
        if scoring.passed is not False:
            unscored = f"{name} cannot be scored: {scoring.errors}"
            result.problems.append(f"{name} passes" if scoring.passed else unscored)
        if name.startswith("wrong/"):
            result.wrong[name.removeprefix("wrong/")] = Attempt.of(scoring)


def _prove_checks(task: Task, score_all: _ScoreAll, result: Validation, most_mutants: int) -> None:
    """Score code that is made from the reference: junk, the reference without its feature, and mutants."""
    checks, checked = _only_checks(task), "behaviour" in task.metrics

    def passing(scored_as: Task, solutions: Sequence[tuple[str, Files]]) -> list[tuple[str, Files]]:
        scorings = score_all([(scored_as, files) for _, files in solutions])
        return [one for one, scoring in zip(solutions, scorings, strict=True) if scoring.passed is not False]

    # The checks alone reject most, for a fraction of the time.
    junk = [f"{name} passes" for name, _ in passing(task, passing(checks, [*junk_solutions(task).items()]))]
    # A task without checks claims only that the code runs and uses the API.
    (result.problems if checked else result.weaknesses).extend(junk)
    for feature in dict(passing(checks, list(_without_features(task)))) if checked else ():
        problem = f"the checks still pass when {feature} is taken out of the reference. Test what it does"
        result.problems.append(problem)
    made = mutants(task.starter, task.reference, most_mutants)
    tried = [(str(mutant), task.reference | {mutant.file: mutant.source.encode()}) for mutant in made]
    missed = passing(task, passing(checks, tried))
    result.weaknesses += [f"not caught: {mutant}" for mutant, _ in missed]
    result.caught, result.mutants = len(tried) - len(missed), len(tried)


def _without_features(task: Task) -> Iterator[tuple[str, Files]]:
    for feature in task.api.features:
        for file, content in task.reference.items():
            text = content.decode("utf-8-sig", "replace")
            versions = (
                language.without_feature(text, *split_feature(feature))
                if (language := for_file(file))
                else ()
            )
            for changed in dict.fromkeys(versions):
                yield feature, task.reference | {file: changed.encode()}


def _only_checks(task: Task) -> Task:
    """Return the task as one that is scored by its checks and commands alone, if it has checks."""
    metrics = tuple(metric for metric in task.metrics if metric in ("behaviour", "commands"))
    return task.model_copy(update={"metrics": metrics}) if "behaviour" in metrics else task
