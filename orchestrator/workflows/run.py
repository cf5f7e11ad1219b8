"""The main job: plan, prepare, ask, and run a study into a new folder."""

import hashlib
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from assistants.transcript import Tokens
from branches.repository import GitError, git_program
from orchestrator.cache import cache_folder
from orchestrator.engine.budget import Budget
from orchestrator.errors import BadInput
from orchestrator.execution.cluster import fitted_to_cluster
from orchestrator.execution.pending_trials import execute_pending, sandbox_for
from orchestrator.gateway.client import ModelClient
from orchestrator.gateway.models import window
from orchestrator.gateway.prices import Prices
from orchestrator.gateway.standin.counting import count_tokens
from orchestrator.planning import consent
from orchestrator.planning.context_services import ContextServices
from orchestrator.planning.endpoints import price_warnings
from orchestrator.planning.model_checks import check_priced
from orchestrator.planning.plan import Plan, plan_study
from orchestrator.planning.preparation import Prepared, freeze, prepare, warm_servers
from orchestrator.planning.reuse import Reusable, baseline_id, reusable
from orchestrator.planning.suite_check import check_suite
from orchestrator.report.console import say
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.spend import STAND_IN, STAND_IN_NOTICE
from orchestrator.store.run_folder import RunFolder
from orchestrator.store.spend_log import SpendLog
from orchestrator.store.writer import check_free, create_run, writing
from orchestrator.study import Study


def run_study(study: Study, path: Path, *, yes: bool = False, reuse: RunFolder | None = None) -> RunFolder:
    """Trials of the run `reuse` are taken over where nothing that they could see has changed."""
    plan, sandbox, budget = _begin(study, path)
    with ContextServices(plan, budget) as services:
        prepared = prepare(plan, services)
        warm_servers(prepared)
        kept = reusable(reuse, path.parent, prepared) if reuse else {}
        paid = _announce(prepared, kept, services, say)
        notes = consent.agree_to_sandbox(sandbox, trusted=all(e.model == STAND_IN for e in plan.assistants))
        if plan.study.score and any(configured.model != STAND_IN for configured in plan.assistants):
            check_suite(plan.suite, plan.tasks, prepared.environments, sandbox, jobs=plan.study.jobs)
        if paid:
            consent.agree_to_pay(yes)
        _check_models(plan, services)
        with _spend_before_run(plan.study, path, budget):
            if services.unanswered:
                services.agreed = True
                prepared = prepare(plan, services)
            inputs = freeze(prepared, path.name, sandbox, [*services.warnings, *notes])
            if reuse:
                inputs = replace(inputs, meta=inputs.meta.model_copy(update={"baseline": baseline_id(reuse)}))
            try:
                run = create_run(path, inputs)
            except OSError as error:
                raise BadInput(
                    f"cannot make {path}: {error}. Mend that, or choose another --runs-dir."
                ) from None
    say(f"Run: {path}")
    with writing(run) as writer:
        for trial in run.plan:
            if earlier := kept.get(trial.trial):
                writer.take_over(trial, earlier.run, earlier.record)
                if earlier.scoring:
                    writer.add_scoring(trial.trial, earlier.scoring)
        manual = any(configured.profile.manual for configured in plan.assistants)
        execute_pending(writer, sandbox, jobs=plan.study.jobs, cluster=study.cluster, manual=manual)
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


def dry_run(study: Study, path: Path, show: Callable[[str], None]) -> None:
    """Everything that is free and comes before the first trial. It makes no run folder."""
    plan, sandbox, budget = _begin(study, path)
    with ContextServices(plan, budget) as services:
        prepared = prepare(plan, services)
        for trial in prepared.trials:
            show(trial.trial)
        _announce(prepared, {}, services, show)
    show(f"Sandbox: {sandbox.name}" + (f" ({sandbox.problem})" if sandbox.problem else ""))
    show("Nothing was run or spent.")


def _begin(study: Study, path: Path) -> tuple[Plan, Sandbox, Budget]:
    plan = plan_study(study)
    check_free(path)
    try:
        git_program()
    except GitError as error:
        raise BadInput(str(error)) from None
    check_priced(plan.study, [*plan.gateway_models, *plan.scoring_models])
    for configured in plan.assistants:
        if study.budget is not None and not configured.profile.apis and not configured.profile.manual:
            name = configured.declared.name
            raise BadInput(
                f'"{name}" reaches its provider directly, so no budget can hold it. Drop the budget.'
            )
    if study.cluster:
        plan = fitted_to_cluster(plan)
    return plan, sandbox_for(plan.study, path), Budget(study.budget)


def _announce(
    prepared: Prepared, kept: Mapping[str, Reusable], services: ContextServices, show: Callable[[str], None]
) -> bool:
    """Say what will be done. Returns whether any of it costs money."""
    plan = prepared.plan
    pairs = len({trial.pair for trial in plan.trials})
    factors = [(pairs, "pair"), (len(plan.tasks), "task"), (plan.study.reps, "repetition")]
    shape = " × ".join(f"{count} {noun}{'s' * (count != 1)}" for count, noun in factors)
    reused = f", of which {len(kept)} are reused" if kept else ""
    show(f"{len(plan.trials)} trial{'s' * (len(plan.trials) != 1)}: {shape}{reused}")
    show(f"Model: {', '.join(dict.fromkeys(configured.model for configured in plan.assistants))}")
    if any(configured.model == STAND_IN for configured in plan.assistants):
        show(STAND_IN_NOTICE.replace("The model was", "The model is"))
    for warning in (*price_warnings(plan.study), *_fit_warnings(prepared)):
        services.warn(warning)
    prices = Prices(plan.study.prices)
    for model in plan.gateway_models:
        if (limits := plan.study.limits.get(model)) and limits.window:
            show(f"Window of {model}: {limits.window:,} tokens")
        if prices.free(model):
            show(f"Cost of {model}: $0, as for any local model. If it is not free, set `prices`.")
    uses = [use for use in _expected_uses(prepared, kept, services) if not prices.free(use[0])]
    if uses:
        if scoring := plan.scoring_models:
            show(f"Scoring calls: {', '.join(scoring)}")
        show(f"Estimate: {consent.estimate(prices, uses)}")
        show(
            f"Budget: {f'${plan.study.budget:g}' if plan.study.budget else 'none; set one with --budget USD'}"
        )
        own = [*scoring, *([str(services.rewriter)] if services.unanswered else [])]
        show(f"Billed to: {consent.payers(plan, own)}")
    return bool(uses)


def _fit_warnings(prepared: Prepared) -> Iterator[str]:
    """Contexts that a model will not get whole, as far as is known before the run."""
    plan = prepared.plan
    for model in plan.gateway_models:
        limit = window(model, plan.study.limits.get(model))
        for (context, _), made in prepared.attachments.items():
            if (size := count_tokens(made.instruction + made.stuffed + made.memory)) > limit:
                problem = f'"{context}" holds about {size:,} tokens, and the window of {model} is {limit:,}'
                yield f"{problem}, so its trials will end in errors. Give the model a larger window."
            if model in plan.without_tools and (made.tools or made.servers):
                fix = "Set `tools: none`, or --no-tools, with a context that needs none, such as llms-full."
                yield f'{model} cannot call tools, so trials with "{context}" will end in errors. {fix}'


def _expected_uses(
    prepared: Prepared, kept: Mapping[str, Reusable], services: ContextServices
) -> Iterator[tuple[str, Tokens]]:
    plan = prepared.plan
    manual = {configured.declared.name for configured in plan.assistants if configured.profile.manual}
    tokens = {key: consent.trial_requests(attachment) for key, attachment in prepared.attachments.items()}
    for trial in (trial for trial in plan.trials if trial.trial not in kept):
        if trial.model != STAND_IN and trial.assistant not in manual:
            yield from ((trial.model, request) for request in tokens[trial.context, trial.library])
    to_score = len(plan.trials) - sum(earlier.scoring is not None for earlier in kept.values())
    for model in plan.scoring_models:
        yield from [(model, consent.SCORING_TOKENS)] * to_score
    for prompt in services.unanswered:
        yield str(services.rewriter), Tokens(input=count_tokens(prompt), output=150)


def _check_models(plan: Plan, services: ContextServices) -> None:
    """A model that is gone, or a key that is refused, is found before the first trial."""
    for model in plan.gateway_models:
        ModelClient(services.gateway, model, "assistant").check()
    for model in dict.fromkeys(plan.scoring_models):
        ModelClient(services.gateway, model, "judge").check()
