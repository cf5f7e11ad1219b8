"""Run a baseline's study again on changed docs or another version, and say whether these tasks got worse."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from contexts.errors import ContextError
from orchestrator.analysis.dataset import dataset_of
from orchestrator.analysis.regression import Regression, regression
from orchestrator.analysis.sequential_regression import SequentialRegression
from orchestrator.analysis.stopping import leaving_out
from orchestrator.cache import write_atomically
from orchestrator.diagnosis.causes import failures
from orchestrator.diagnosis.changed_pages import changed_pages
from orchestrator.diagnosis.findings import pages_to_fix
from orchestrator.ecosystems.packages import pinned, project_path, requirement_name, requirement_of
from orchestrator.engine.pending_trials import execute_for, execute_pending, resume_command
from orchestrator.errors import BadInput, Incomplete
from orchestrator.planning.announcement import announce
from orchestrator.planning.baseline import announce_baseline_work, baseline_work
from orchestrator.planning.preparation import Prepared
from orchestrator.planning.reuse import baseline_id, is_cut_off, reusable
from orchestrator.planning.verdict_warning import verdict_warning
from orchestrator.report.check import (
    JUNIT,
    VERDICT,
    Check,
    check_blocks,
    junit,
    no_verdict_blocks,
    no_verdict_junit,
)
from orchestrator.report.console import say, warn
from orchestrator.report.figures import counted
from orchestrator.report.markdown import as_markdown
from orchestrator.report.names import PairNames
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.store.conditions import differences, listed
from orchestrator.store.integrity import disagreements, missing_trials
from orchestrator.store.records import CheckSettings, Result, Trial
from orchestrator.store.run_folder import RunFolder, stored_runs
from orchestrator.store.writer import RunWriter, check_free, writing
from orchestrator.study import Study
from orchestrator.workflows.resume import ready_to_resume
from orchestrator.workflows.run import Draft, drafted, start
from prompts.loader import shipped_suites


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
        if spec := baseline.suite.libraries.get(name):
            package = pinned(requirement_of(package), spec.ecosystem, baseline.study.as_of, spec.python)
        changes["packages"] = baseline.study.packages | {name: package}
    study = Study.from_file(baseline.path / "study.yaml", **changes).detached()
    return study.model_copy(update={"contexts": baseline.contexts})


def check(baseline: RunFolder, study: Study, path: Path, asked: CheckSettings, *, yes: bool) -> Check:
    """Run the check into `path`, or finish the one that was cut off there."""
    _require_whole(baseline)
    cut_off = RunFolder(path) if (path / "meta.json").is_file() else None
    if not cut_off or cut_off.meta.baseline != baseline_id(baseline) or not is_cut_off(cut_off):
        if not cut_off and {file.name for file in path.glob("*")} == {VERDICT, JUNIT}:
            _remove_verdict(path)  # an earlier try stopped before it had a run
        check_free(path)
        cut_off = None
    with _reporting_failure(path, baseline), drafted(study.model_copy(update={"score": True}), path) as draft:
        if run := cut_off:
            _require_same(run, draft.prepared)
            lacking = {"baseline_trials", "left_out"}
            asked = asked.model_copy(update=run.meta.check.model_dump(include=lacking))
        else:
            run = _start(baseline, draft, path, asked, yes=yes)
            asked = run.meta.check
    with writing(run) as writer:
        if study.budget and study.budget != run.study.budget:
            writer.update_budget(study.budget)
        return _finish(writer, baseline, asked, draft.sandbox, jobs=study.jobs, manual=draft.manual)


def resume_check(run: RunFolder, *, jobs: int | None, budget: float | None, cluster: str | None) -> Check:
    """Finish a check as it was asked."""
    beside = (
        other
        for folder in (Path(run.meta.check.baseline_path), run.path)
        for other in stored_runs(folder.parent)
    )
    baseline = next((other for other in beside if baseline_id(other) == run.meta.baseline), None)
    if baseline is None:
        raise BadInput(
            f"the baseline of {run.path} ({run.meta.baseline}) is gone. Put it in {run.path.parent}."
        )
    _require_whole(baseline)
    with writing(run) as writer:
        sandbox, manual = ready_to_resume(writer, budget)
        run.study = run.study.model_copy(update={"cluster": cluster or run.study.cluster})
        return _finish(writer, baseline, run.meta.check, sandbox, jobs=jobs or run.study.jobs, manual=manual)


def _require_whole(baseline: RunFolder) -> None:
    """Trials that errored are no reason to refuse a baseline: those that matter are tried again."""
    if not_run := [trial for trial in baseline.needed if not baseline.record(trial.trial)]:
        lacks = f"{counted(len(not_run), 'trial')} did not run"
        raise BadInput(f"{baseline.path} is unfinished: {lacks}. Finish it with: {resume_command(baseline)}")
    if disagreements(baseline):
        with writing(baseline) as writer:  # completes what a crash left half done
            writer.merge()
    if problems := disagreements(baseline):
        raise BadInput(f"{baseline.path} is damaged: {problems[0]}. Restore it from a copy.")


def _require_same(run: RunFolder, prepared: Prepared) -> None:
    if not prepared.is_same_as(run):
        raise BadInput(
            f"{run.path} is a check that was cut off, and what it checks has changed since. "
            "Choose another --run-name: the trials that still hold are kept."
        )


def _start(baseline: RunFolder, draft: Draft, path: Path, asked: CheckSettings, *, yes: bool) -> RunFolder:
    prepared = draft.prepared
    kept, work = reusable(baseline, path.parent, prepared), baseline_work(baseline, prepared)
    left_out = tuple(trial.trial for trial in work.left_out)
    needed = [trial for trial in prepared.trials if trial.trial not in left_out]
    paid = announce(replace(prepared, trials=needed), kept, draft.services, say, compared=False)
    paid |= announce_baseline_work(work, baseline, prepared)
    _warn_if_too_few([trial for trial in needed if trial.trial not in kept])
    planned = {
        "baseline_path": str(baseline.path.absolute()),
        "baseline_trials": tuple(trial.trial for trial in (*work.to_score, *work.to_run)),
        "left_out": left_out,
    }
    about = {"purpose": "check", "baseline": baseline_id(baseline), "check": asked.model_copy(update=planned)}
    return start(draft, path, kept, about, ask=paid and not yes)


def _finish(
    writer: RunWriter, baseline: RunFolder, asked: CheckSettings, sandbox: Sandbox, *, jobs: int, manual: bool
) -> Check:
    run = writer.run
    _remove_verdict(run.path)
    with _reporting_failure(run.path, baseline):
        _complete_baseline(writer, baseline, asked, sandbox, jobs=jobs, manual=manual)
        before, notices = _baseline_results(baseline, run)
        test = SequentialRegression(lambda results: (before, results), asked.margin, asked.left_out)
        rule = test.progress if run.study.until_decided else leaving_out(asked.left_out)
        try:
            execute_pending(writer, sandbox, jobs=jobs, cluster=run.study.cluster, manual=manual, rule=rule)
        except Incomplete:
            # A library that no longer imports stops the API check, and still fails every trial for certain.
            if missing_trials(run) or any(result.passed is None for result in run.results()):
                raise
    after = run.results()
    found = (
        test.verdict(run.plan, after)
        if run.study.until_decided
        else regression(before, after, margin=asked.margin)
    )
    outcome = _outcome(baseline, run, asked, found, before, notices)
    writer.write_derived(JUNIT, junit(outcome))
    writer.write_derived(VERDICT, as_markdown(check_blocks(outcome)).encode())
    return outcome


def _complete_baseline(
    writer: RunWriter, baseline: RunFolder, asked: CheckSettings, sandbox: Sandbox, *, jobs: int, manual: bool
) -> None:
    """Run and score the trials that the baseline still needs, and hand the new scores on to reused trials."""
    run, planned = writer.run, (baseline.planned[name] for name in asked.baseline_trials)
    if trials := [t for t in planned if not baseline.scoring_under(t, baseline.study_scoring(t))]:
        say(f"First {counted(len(trials), 'trial')} of the baseline, {baseline.meta.name}.")
        with writing(baseline) as baseline_writer:
            execute_for(run, baseline_writer, trials, sandbox, jobs=jobs, manual=manual)
    for record in run.records():
        unscored = record.reused_from and not run.scoring(record.trial)
        if unscored and (scoring := baseline.scoring_under(record, run.study_scoring(record))):
            writer.add_scoring(record.trial, scoring)


@contextmanager
def _reporting_failure(path: Path, baseline: RunFolder) -> Iterator[None]:
    """Write why a check has no verdict, since a CI job shows these two files and nothing else."""
    try:
        yield
    except (Incomplete, ContextError) as error:
        results = RunFolder(path).results() if (path / "meta.json").is_file() else []
        blocks = no_verdict_blocks(baseline.meta.name, str(error), results)
        write_atomically(path / JUNIT, no_verdict_junit(blocks))
        write_atomically(path / VERDICT, as_markdown(blocks).encode())
        raise


def _remove_verdict(path: Path) -> None:
    for name in (VERDICT, JUNIT):
        (path / name).unlink(missing_ok=True)


def _outcome(
    baseline: RunFolder,
    run: RunFolder,
    asked: CheckSettings,
    found: Regression,
    before: Sequence[Result],
    notices: Sequence[str],
) -> Check:
    data = dataset_of(run)
    dropped = {(change.pair, change.task) for change in found.changes if change.difference < 0}
    were, are = ([r for r in results if (r.pair, r.task) in dropped] for results in (before, data.results))
    failed = failures(run, are)
    # A check that could compare nothing guards nothing, so it never passes.
    strict = asked.fail_if_inconclusive or not found.changes
    beside_docs = differences(replace(baseline.conditions, docs=None, contexts=None), run.conditions)
    return Check(
        baseline=baseline.meta.name,
        regression=found,
        margin=asked.margin,
        failed=found.verdict == "worse" or (found.verdict == "inconclusive" and strict),
        trials_run=sum(result.reused_from is None for result in data.results),
        trials=len(data.results),
        pages=changed_pages(baseline, run, [*were, *are], failed),
        to_fix=pages_to_fix(failed),
        notices=(
            *data.notices,
            *data.about_tasks,
            *notices,
            *_read_differently(baseline, run),
            *_size_notices(baseline, run),
        ),
        other_changes=tuple(map(str, beside_docs)),
        named=PairNames(run.plan),
    )


def _size_notices(baseline: RunFolder, run: RunFolder) -> Iterator[str]:
    if lacking := [t for t in run.needed if t.trial in baseline.planned and not baseline.finished(t.trial)]:
        yield (
            f"The baseline lacks {counted(len(lacking), 'trial')} that could not be run as it was then, so "
            "only a larger change shows. Make a new one with --no-until-decided."
        )
    if spared := run.not_needed.difference(run.meta.check.left_out):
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
