"""Tell the user what a run will do, what may go wrong with it, and what it is likely to cost."""

from collections.abc import Callable, Iterator, Mapping

from assistants.transcript import Tokens
from contexts.splitting import count_tokens
from orchestrator.gateway.models import DEFAULT_MODELS, window
from orchestrator.gateway.prices import plain_name
from orchestrator.planning import consent
from orchestrator.planning.context_services import ContextServices
from orchestrator.planning.endpoints import price_warnings
from orchestrator.planning.outlook import outlook
from orchestrator.planning.preparation import Prepared
from orchestrator.planning.reuse import Reusable
from orchestrator.report.figures import counted
from orchestrator.spend import STAND_IN, STAND_IN_NOTICE


def announce(
    prepared: Prepared,
    kept: Mapping[str, Reusable],
    services: ContextServices,
    show: Callable[[str], None],
    *,
    compared: bool = True,
) -> bool:
    """Returns whether any of it costs money. `compared` is off where the pairs are not what is compared."""
    plan, study = prepared.plan, prepared.plan.study
    factors = {
        "pair": len({trial.pair for trial in plan.trials}),
        "task": len(plan.tasks),
        "repetition": study.reps,
    }
    shape = " × ".join(counted(count, noun) for noun, count in factors.items())
    show(
        f"{counted(len(plan.trials), 'trial')}: {shape}"
        + (
            f", less {spared} that cannot see the change"
            if (spared := len(plan.trials) - len(prepared.trials))
            else ""
        )
        + (", or fewer once the answer is settled" if study.until_decided else "")
        + (f", of which {len(kept)} are reused" if kept else "")
    )
    for line in outlook(plan) if compared else ():
        show(line)
    own_programs = plan.models == (STAND_IN,) and all(e.declared.kind == "command" for e in plan.assistants)
    show(f"Model: {', '.join(plan.models)}" + ", if your program calls one" * own_programs)
    if STAND_IN in plan.models and not own_programs:
        show(STAND_IN_NOTICE.replace("The model was", "The model is"))
    for warning in (*price_warnings(study), *_fit_warnings(prepared)):
        services.warn(warning)
    for model in plan.gateway_models:
        if (limits := study.limits.get(model)) and limits.window:
            show(f"Window of {model}: {limits.window:,} tokens")
        if plan.prices.free(model):
            show(f"Cost of {model}: $0, as for any local model. If it is not free, set `prices`.")
    if plan.scoring_models:
        show(f"Scoring calls: {', '.join(plan.scoring_models)}")
    own = [*plan.scoring_models, *([str(services.rewriter)] if services.unanswered else [])]
    return consent.show_cost(study, _expected_uses(prepared, kept, services), consent.payers(plan, own), show)


def cost_with_a_key(prepared: Prepared) -> str | None:
    """For a plan on the stand-in: the estimate for the models that its assistants default to."""
    plan = prepared.plan
    defaults = {e.declared.name: DEFAULT_MODELS[e.profile.apis[0]] for e in plan.assistants if e.profile.apis}
    if plan.models != (STAND_IN,) or not defaults:
        return None
    trials = [t.model_copy(update={"model": defaults.get(t.assistant, STAND_IN)}) for t in plan.trials]
    uses = consent.expected_uses(plan, trials, prepared.attachment)
    models = ", ".join(dict.fromkeys(defaults.values()))
    return (
        f"Estimate with a key, for {models}: {consent.estimate(plan.prices, uses)}. Scoring calls are extra."
    )


def _fit_warnings(prepared: Prepared) -> Iterator[str]:
    """Contexts that a model will not get whole, as far as is known before the run."""
    plan = prepared.plan
    for name in sorted(plan.study.limits.keys() - {*plan.models, *map(plain_name, plan.scoring_models)}):
        yield f'`limits` names "{name}", which this run does not use. It uses {", ".join(plan.models)}.'
    for model in plan.gateway_models:
        limit = window(model, plan.study.limits.get(model))
        for (context, _), made in prepared.attachments.items():
            if (size := count_tokens(made.instruction + made.stuffed + made.memory)) > limit:
                problem = f'"{context}" holds about {size:,} tokens, and the window of {model} is {limit:,}'
                yield f"{problem}, so its trials will end in errors. Give the model a larger window."


def _expected_uses(
    prepared: Prepared, kept: Mapping[str, Reusable], services: ContextServices
) -> Iterator[tuple[str, Tokens]]:
    to_run = (trial for trial in prepared.trials if trial.trial not in kept)
    to_score = len(prepared.trials) - sum(earlier.scoring is not None for earlier in kept.values())
    yield from consent.expected_uses(prepared.plan, to_run, prepared.attachment, to_score)
    for prompt in services.unanswered:
        yield str(services.rewriter), Tokens(input=count_tokens(prompt), output=150)
