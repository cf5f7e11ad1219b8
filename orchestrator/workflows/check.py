"""Run a baseline's study again on changed docs or another version, and say whether these tasks got worse."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from orchestrator.analysis.causes import failures, pages_to_fix
from orchestrator.analysis.changed_pages import changed_pages
from orchestrator.analysis.dataset import dataset_of
from orchestrator.analysis.regression import regression
from orchestrator.errors import BadInput, Incomplete
from orchestrator.planning.installing import project_path
from orchestrator.planning.reuse import VERDICT
from orchestrator.report.check import Check, check_blocks, junit
from orchestrator.report.markdown import as_markdown
from orchestrator.store.integrity import disagreements, missing_trials
from orchestrator.store.records import Result, TrialRecord
from orchestrator.store.run_folder import RunFolder
from orchestrator.store.writer import writing
from orchestrator.study import Study
from orchestrator.workflows.run import run_study
from prompts.loader import shipped_suites

JUNIT = "check.xml"


def study_again(baseline: RunFolder, *, package: str | None = None, **changes: Any) -> Study:
    """The baseline's study, with its models and judge as they were recorded."""
    if baseline.meta.origin != "run" or not any(result.passed is not None for result in baseline.results()):
        raise BadInput(f"{baseline.path} has no scored trial of an assistant. Name a run that has.")
    suite = baseline.study.suite
    if "suite" not in changes and suite not in shipped_suites() and not Path(suite).exists():
        changes["suite"] = str((baseline.path / "inputs" / "suite").absolute())
    if package:
        project, libraries = project_path(package), list(baseline.meta.libraries)
        if project and len(libraries) > 1:
            raise BadInput(
                "the baseline has several libraries, so a path does not say which. Name a version."
            )
        name = libraries[0] if len(libraries) == 1 else re.split(r"[^\w.-]", package)[0]
        changes["packages"] = baseline.study.packages | {name: str(project or package)}
    return Study.from_file(baseline.path / "study.yaml", **changes).detached()


def check(baseline: RunFolder, study: Study, path: Path, *, margin: float, lenient: bool, yes: bool) -> Check:
    """`lenient` lets an inconclusive check pass."""
    if problems := disagreements(baseline):
        raise BadInput(f"{baseline.path} is damaged: {problems[0]}. Restore it from a copy.")
    try:
        run = run_study(study, path, yes=yes, reuse=baseline)
    except Incomplete as error:
        if error.run is None:
            raise
        # A library that no longer imports stops the API check, and still fails every trial for certain.
        run = RunFolder(error.run)
        if missing_trials(run) or any(result.passed is None for result in run.results()):
            raise
    before, data = [_as_the_study_scored(baseline, record) for record in baseline.records()], dataset_of(run)
    found = regression(before, data.results, margin=margin)
    dropped = {(change.pair, change.task) for change in found.changes if change.difference < 0}
    were, are = ([r for r in results if (r.pair, r.task) in dropped] for results in (before, data.results))
    failed = failures(run, are)
    outcome = Check(
        baseline=baseline.meta.name,
        regression=found,
        margin=margin,
        failed=found.verdict == "worse" or (found.verdict == "inconclusive" and not lenient),
        trials_run=sum(result.reused_from is None for result in data.results),
        trials=len(data.results),
        pages=changed_pages(baseline, run, [*were, *are], failed),
        to_fix=pages_to_fix(failed),
        notices=data.notices,
        other_changes=tuple(_other_changes(baseline, run)),
    )
    with writing(run) as writer:
        writer.write_derived(VERDICT, as_markdown(check_blocks(outcome)).encode())
        writer.write_derived(JUNIT, junit(outcome))
    return outcome


def _as_the_study_scored(run: RunFolder, record: TrialRecord) -> Result:
    """A later `evaluate` with other packages is not what the study asked for."""
    scorings, packages = run.scorings(record.trial), run.meta.libraries[record.library].packages_digest
    own = [scoring for scoring in scorings if scoring.packages_digest == packages] or scorings
    return Result.of(record, own[-1] if own else None)


def _other_changes(baseline: RunFolder, run: RunFolder) -> Iterator[str]:
    then, now = baseline.meta, run.meta
    for name, library in now.libraries.items():
        old = then.libraries.get(name, library)
        if old.version != library.version:
            yield f"{name} went from {old.version} to {library.version}"
        elif old.packages_digest != library.packages_digest:
            yield f"the code of {name} or the packages beside it changed"
    for name, version in now.assistants.items():
        if then.assistants.get(name) != version:
            yield f"{name} went from {then.assistants.get(name)} to {version}"
    if tasks := [task for task, digest in now.tasks.items() if then.tasks.get(task) != digest]:
        yield f"tasks were edited ({', '.join(tasks)})"
