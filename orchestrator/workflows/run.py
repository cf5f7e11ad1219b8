"""The main job: plan, prepare, ask, and run a study into a new folder."""

import hashlib
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from branches.repository import GitError, git_program
from orchestrator.analysis.stopping import Rule
from orchestrator.cache import cache_folder
from orchestrator.disguise.disguising import disguised
from orchestrator.engine.budget import Budget
from orchestrator.engine.pending_trials import execute_pending, sandbox_for
from orchestrator.errors import BadInput
from orchestrator.log import log
from orchestrator.planning import consent
from orchestrator.planning.announcement import announce, cost_with_a_key
from orchestrator.planning.cluster_fit import fitted_to_cluster
from orchestrator.planning.context_services import ContextServices
from orchestrator.planning.labels import without_known
from orchestrator.planning.model_checks import check_priced, check_reachable
from orchestrator.planning.model_fit import check_fit, check_tools_arrive
from orchestrator.planning.plan import Plan, plan_study
from orchestrator.planning.preparation import Prepared, freeze, prepare, warm_servers, with_answers
from orchestrator.planning.reuse import Reusable, baseline_id, reusable
from orchestrator.planning.suite_check import check_suite
from orchestrator.report.console import say
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.spend import STAND_IN
from orchestrator.store.records import Purpose
from orchestrator.store.run_folder import RunFolder
from orchestrator.store.spend_log import SpendLog
from orchestrator.store.writer import check_free, create_run, writing
from orchestrator.study import Study


@dataclass(frozen=True)
class Draft:
    """A run that is prepared, and for which nothing has been asked, spent or stored yet."""

    prepared: Prepared
    services: ContextServices
    sandbox: Sandbox

    @property
    def manual(self) -> bool:
        return any(configured.profile.manual for configured in self.prepared.plan.assistants)


def run_study(
    study: Study,
    path: Path,
    *,
    yes: bool = False,
    purpose: Purpose = "study",
    reuse: RunFolder | None = None,
    rule: Rule | None = None,
    report: bool = True,
) -> RunFolder:
    """Run a study into a new folder.

    Trials of the run `reuse` are taken over where nothing that they could see has changed. `rule` says which
    trials are needed, in place of the study's own questions. Without `report`, no pairs are compared.
    """
    check_free(path)
    with drafted(study, path) as draft:
        kept = reusable(reuse, path.parent, draft.prepared) if reuse else {}
        # A command that makes several runs has shown the price of them all.
        show = say if purpose in ("study", "doctor") else log.info
        paid = announce(draft.prepared, kept, draft.services, show, compared=report and rule is None)
        about = {"purpose": purpose, "baseline": baseline_id(reuse) if reuse else None}
        run = start(draft, path, kept, about, ask=paid and not yes)
    with writing(run) as writer:
        execute_pending(
            writer,
            draft.sandbox,
            jobs=run.study.jobs,
            cluster=study.cluster,
            manual=draft.manual,
            rule=rule,
            report=report,
        )
    return run


@contextmanager
def drafted(study: Study, path: Path) -> Iterator[Draft]:
    """Plan the study and build its inputs."""
    plan, sandbox = _checked_plan(study, path)
    with ContextServices(plan, Budget(study.budget)) as services:
        prepared = prepare(plan, services)
        check_fit(prepared)
        warm_servers(prepared)
        yield Draft(prepared, services, sandbox)


def start(
    draft: Draft, path: Path, kept: Mapping[str, Reusable], about: Mapping[str, object], *, ask: bool
) -> RunFolder:
    """Get the user's consent, and make the run's folder with the trials that are kept from other runs."""
    prepared, services, sandbox, plan = draft.prepared, draft.services, draft.sandbox, draft.prepared.plan
    notes = consent.agree_to_sandbox(sandbox, trusted=plan.models == (STAND_IN,))
    if plan.study.score and plan.models != (STAND_IN,):
        check_suite(plan.suite, plan.tasks, prepared.environments, sandbox, jobs=plan.study.jobs)
    consent.agree_to_pay(not ask)
    if plan.gateway_models or plan.scoring_models:  # or else no gateway need be started yet
        check_reachable(services.gateway, plan.gateway_models, plan.scoring_models)
    with _spend_before_run(plan.study, path, services.budget):
        if plan.gateway_models and len(kept) < len(prepared.trials):
            check_tools_arrive(prepared, services.gateway)
        prepared = with_answers(prepared, services)
        inputs = freeze(prepared, path.name, sandbox, [*services.warnings, *notes], about)
        try:
            run = create_run(path, inputs)
        except OSError as error:
            raise BadInput(f"cannot make {path}: {error}. Fix that, or choose another --runs-dir.") from None
    say(f"Run: {path}")
    with writing(run) as writer:
        for trial in run.plan:
            if earlier := kept.get(trial.trial):
                writer.take_over(trial, earlier.run, earlier.record)
                if earlier.scoring:
                    writer.add_scoring(trial.trial, earlier.scoring)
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
    check_free(path)
    plan, sandbox = _checked_plan(study, path)
    with ContextServices(plan, Budget(None)) as services:
        prepared = prepare(plan, services)
        check_fit(prepared)
        announce(prepared, {}, services, show)
        if estimate := cost_with_a_key(prepared):
            show(estimate)
    show(f"Sandbox: {sandbox.name}" + (f" ({sandbox.problem})" if sandbox.problem else ""))
    show("Nothing was run or spent.")
    for trial in prepared.trials if list_trials else ():
        show(trial.trial)


def _checked_plan(study: Study, path: Path) -> tuple[Plan, Sandbox]:
    plan = plan_study(study)
    if not study.tasks and not study.all_tasks:
        plan = without_known(plan)
    try:
        git_program()
    except GitError as error:
        raise BadInput(str(error)) from None
    check_priced(plan.study, [*plan.gateway_models, *plan.scoring_models])
    if study.cluster:
        plan = fitted_to_cluster(plan)
    sandbox = sandbox_for(plan.study, path)
    return disguised(plan, sandbox) if study.disguise else plan, sandbox
