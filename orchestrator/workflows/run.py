"""The main job: plan, prepare, ask, and run a study into a new folder."""

import hashlib
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from branches.repository import GitError, git_program
from orchestrator.analysis.stopping import Rule, leaving_out
from orchestrator.cache import cache_folder
from orchestrator.engine.budget import Budget
from orchestrator.errors import BadInput
from orchestrator.execution.cluster import fitted_to_cluster
from orchestrator.execution.pending_trials import execute_pending, sandbox_for
from orchestrator.planning import consent
from orchestrator.planning.announcement import announce, cost_with_a_key
from orchestrator.planning.context_services import ContextServices
from orchestrator.planning.disguise.disguising import disguised
from orchestrator.planning.model_checks import check_priced, check_reachable
from orchestrator.planning.plan import Plan, plan_study
from orchestrator.planning.preparation import freeze, prepare, warm_servers, with_answers
from orchestrator.planning.reuse import baseline_id, reusable
from orchestrator.planning.suite_check import check_suite
from orchestrator.report.console import say
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.spend import STAND_IN
from orchestrator.store.records import Purpose, Trial
from orchestrator.store.run_folder import RunFolder
from orchestrator.store.spend_log import SpendLog
from orchestrator.store.writer import check_free, create_run, writing
from orchestrator.study import Study


def run_study(
    study: Study,
    path: Path,
    *,
    yes: bool = False,
    purpose: Purpose = "study",
    reuse: RunFolder | None = None,
    rule: Rule | None = None,
    report: bool = True,
    before_spending: Callable[[Sequence[Trial]], None] = lambda trials: None,
) -> RunFolder:
    """Trials of the run `reuse` are taken over where nothing that they could see has changed.

    The trials that `reuse` did not need are left out, and only a `rule` stops such a run earlier.
    `before_spending` gets the trials that are to be run. Without `report`, no pairs are compared.
    """
    if reuse and rule is None:
        study, rule = study.model_copy(update={"until_decided": False}), leaving_out(reuse.not_needed)
    plan, sandbox = _checked_plan(study, path)
    with ContextServices(plan, Budget(study.budget)) as services:
        prepared = prepare(plan, services)
        warm_servers(prepared)
        kept = reusable(reuse, path.parent, prepared) if reuse else {}
        paid = announce(prepared, kept, services, say, compared=report and rule is None)
        before_spending([trial for trial in prepared.trials if trial.trial not in kept])
        notes = consent.agree_to_sandbox(sandbox, trusted=plan.models == (STAND_IN,))
        if study.score and plan.models != (STAND_IN,):
            check_suite(plan.suite, plan.tasks, prepared.environments, sandbox, jobs=plan.study.jobs)
        if paid:
            consent.agree_to_pay(yes)
        check_reachable(services.gateway, plan.gateway_models, plan.scoring_models)
        with _spend_before_run(plan.study, path, services.budget):
            prepared = with_answers(prepared, services)
            inputs = freeze(
                prepared,
                path.name,
                sandbox,
                [*services.warnings, *notes],
                {"purpose": purpose, "baseline": baseline_id(reuse) if reuse else None},
            )
            try:
                run = create_run(path, inputs)
            except OSError as error:
                raise BadInput(
                    f"cannot make {path}: {error}. Fix that, or choose another --runs-dir."
                ) from None
    say(f"Run: {path}")
    with writing(run) as writer:
        for trial in run.plan:
            if earlier := kept.get(trial.trial):
                writer.take_over(trial, earlier.run, earlier.record)
                if earlier.scoring:
                    writer.add_scoring(trial.trial, earlier.scoring)
        manual = any(configured.profile.manual for configured in plan.assistants)
        execute_pending(
            writer,
            sandbox,
            jobs=plan.study.jobs,
            cluster=study.cluster,
            manual=manual,
            rule=rule,
            report=report,
        )
    return run


@contextmanager
def _spend_before_run(study: Study, path: Path, budget: Budget) -> Iterator[None]:
    """Keep what is paid before the run's folder exists. If this try stops, the study's next run books it."""
    key = hashlib.sha256(repr((path.absolute().parent, study.fingerprint())).encode()).hexdigest()[:32]
    folder = cache_folder() / "spend-before-run" / key
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        budget.keep_in(log := SpendLog(folder))
        try:
            yield
        except KeyboardInterrupt:
            if budget.spent:
                say(f"Interrupted after ${budget.spent:.2f} was spent. This study's next run counts that.")
            raise
        for spend in log.read():
            SpendLog(path).add(spend)
        shutil.rmtree(folder, ignore_errors=True)


def dry_run(study: Study, path: Path, show: Callable[[str], None], *, list_trials: bool) -> None:
    """Everything that is free and comes before the first trial. It makes no run folder."""
    plan, sandbox = _checked_plan(study, path)
    with ContextServices(plan, Budget(None)) as services:
        prepared = prepare(plan, services)
        announce(prepared, {}, services, show)
        if estimate := cost_with_a_key(prepared):
            show(estimate)
    show(f"Sandbox: {sandbox.name}" + (f" ({sandbox.problem})" if sandbox.problem else ""))
    show("Nothing was run or spent.")
    for trial in prepared.trials if list_trials else ():
        show(trial.trial)


def _checked_plan(study: Study, path: Path) -> tuple[Plan, Sandbox]:
    plan = plan_study(study)
    check_free(path)
    try:
        git_program()
    except GitError as error:
        raise BadInput(str(error)) from None
    check_priced(plan.study, [*plan.gateway_models, *plan.scoring_models])
    if study.cluster:
        plan = fitted_to_cluster(plan)
    sandbox = sandbox_for(plan.study, path)
    return disguised(plan, sandbox) if study.disguise else plan, sandbox
