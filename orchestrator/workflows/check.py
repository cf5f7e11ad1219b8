"""Run a baseline's study again on changed docs or another version, and say whether these tasks got worse."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from orchestrator.analysis.causes import failures, pages_to_fix
from orchestrator.analysis.changed_pages import changed_pages
from orchestrator.analysis.dataset import dataset_of
from orchestrator.analysis.regression import regression
from orchestrator.analysis.sequential_regression import SequentialRegression
from orchestrator.ecosystems.packages import project_path, requirement_name
from orchestrator.errors import BadInput, Incomplete
from orchestrator.planning.reuse import VERDICT
from orchestrator.planning.verdict_warning import verdict_warning
from orchestrator.report.check import Check, check_blocks, junit
from orchestrator.report.console import warn
from orchestrator.report.markdown import as_markdown
from orchestrator.store.conditions import differences, listed
from orchestrator.store.integrity import disagreements, missing_trials
from orchestrator.store.records import Result, Trial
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
        name = libraries[0] if len(libraries) == 1 else requirement_name(package)
        changes["packages"] = baseline.study.packages | {name: str(project or package)}
    study = Study.from_file(baseline.path / "study.yaml", **changes).detached()
    return study.model_copy(update={"contexts": baseline.contexts})


def check(
    baseline: RunFolder,
    study: Study,
    path: Path,
    *,
    margin: float,
    lenient: bool,
    yes: bool,
    until_decided: bool = False,
) -> Check:
    """`lenient` lets an inconclusive check pass."""
    if problems := disagreements(baseline):
        raise BadInput(f"{baseline.path} is damaged: {problems[0]}. Restore it from a copy.")
    earlier = cache(lambda: _baseline_results(baseline, RunFolder(path))[0])
    test = SequentialRegression(lambda results: (earlier(), results), margin, baseline.not_needed)
    study = study.model_copy(update={"until_decided": until_decided})
    try:
        rule = test.progress if until_decided else None
        run = run_study(
            study, path, yes=yes, purpose="check", reuse=baseline, rule=rule, before_spending=_warn_if_too_few
        )
    except Incomplete as error:
        if error.run is None:
            raise
        # A library that no longer imports stops the API check, and still fails every trial for certain.
        run = RunFolder(error.run)
        if missing_trials(run) or any(result.passed is None for result in run.results()):
            raise
    (before, left_out), data = _baseline_results(baseline, run), dataset_of(run)
    beside_docs = differences(replace(baseline.conditions, docs=None, contexts=None), run.conditions)
    found = (
        test.verdict(run.plan, data.results)
        if until_decided
        else regression(before, data.results, margin=margin)
    )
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
        notices=(
            *data.notices,
            *left_out,
            *_read_differently(baseline, run),
            *_stopping_notices(baseline, run),
        ),
        other_changes=tuple(map(str, beside_docs)),
    )
    with writing(run) as writer:
        writer.write_derived(VERDICT, as_markdown(check_blocks(outcome)).encode())
        writer.write_derived(JUNIT, junit(outcome))
    return outcome


def _stopping_notices(baseline: RunFolder, run: RunFolder) -> Iterator[str]:
    if baseline.not_needed:
        yield (
            f"The baseline stopped early, so the {len(baseline.not_needed)} trials that it left out are left "
            "out here too. A baseline made with --no-until-decided shows smaller changes."
        )
    if spared := run.not_needed - baseline.not_needed:
        yield f"{len(spared)} trials were not needed for this verdict, which allows for stopping early."


def _warn_if_too_few(trials: Sequence[Trial]) -> None:
    tasks, pairs, reps = (len({getattr(trial, key) for trial in trials}) for key in ("task", "pair", "rep"))
    if trials and (warning := verdict_warning(tasks, pairs, reps)):
        warn(f"{warning} The baseline sets the repetitions: make it with --reps.")


def _baseline_results(baseline: RunFolder, run: RunFolder) -> tuple[list[Result], list[str]]:
    """The baseline's results under the new run's rules, and why any task has none."""
    results, changes, trials = [], [], {trial.task: trial for trial in run.plan}
    for record in baseline.records():
        own = baseline.study_scoring(record)
        rules = run.study_scoring(trials[record.task]) if record.task in trials else own
        # The packages are what is being checked, so each side is scored with its own.
        wanted = replace(rules, packages=own.packages, as_of=own.as_of)
        scoring, latest = baseline.scoring_under(record, wanted), baseline.scoring(record.trial)
        if latest and not scoring:
            changes += differences(latest.conditions or own, wanted)
        else:
            results.append(Result.of(record, scoring))
    command = f"orchestrate evaluate {baseline.path} --suite {run.study.suite}"
    fix = f"To compare them too, score the baseline alike: {command}"
    return results, [
        f"Tasks that were scored under other rules are left out ({listed(changes)}). {fix}"
    ] * bool(changes)


def _read_differently(baseline: RunFolder, run: RunFolder) -> list[str]:
    corpora = {name: (baseline.corpus(name), run.corpus(name)) for name in run.meta.libraries}
    return [
        f"An earlier orchestrate read the baseline's docs of {name}, so pages may differ that you did not "
        "edit. Make a new baseline."
        for name, (then, now) in corpora.items()
        if then and now and then.reader != now.reader and then.digest != now.digest
    ]
