"""Show the price of an experiment on the docs, and ask before it is paid."""

from collections.abc import Mapping, Sequence

from assistants.transcript import Tokens
from contexts.attachment import Attachment
from orchestrator.errors import BadInput
from orchestrator.planning import consent
from orchestrator.planning.model_checks import check_priced
from orchestrator.planning.plan import Plan
from orchestrator.report.console import say
from orchestrator.spend import STAND_IN

_WRITER_TOKENS = Tokens(input=30_000, output=3_000)


def check_budget(plans: Sequence[Plan], command: str) -> None:
    # No budget can hold an assistant that reaches its provider directly.
    can_be_held = all(configured.profile.apis for plan in plans for configured in plan.assistants)
    if plans[0].study.budget is None and can_be_held and any(map(paid_models, plans)):
        raise BadInput(f"with a real model, {command} needs a cap on what it spends. Add --budget USD.")
    for plan in plans:
        check_priced(plan.study, [*plan.gateway_models, *plan.scoring_models])


def paid_models(plan: Plan) -> list[str]:
    models = [*(one.model for one in plan.assistants if one.model != STAND_IN), *plan.scoring_models]
    return [model for model in models if not plan.prices.free(model)]


def agree(
    plan: Plan,
    attachments: Mapping[str, Attachment],
    times: int,
    yes: bool,
    writer: Plan | None = None,
    rounds: int = 0,
) -> None:
    """`times` is the most trials of each pair, and `rounds` the most requests to the writer."""
    say(f"At most {times * len(plan.assistants) * len(attachments)} trials.")
    requests = [request for given in attachments.values() for request in consent.trial_requests(given)]
    uses = [(model, request) for model in paid_models(plan) for request in requests] * times
    uses += [(model, _WRITER_TOKENS) for model in paid_models(writer)] * rounds if writer else []
    payers = [consent.payers(plan, plan.scoring_models), consent.payers(writer) if writer else ""]
    if consent.show_cost(plan.study, uses, "; ".join(dict.fromkeys(filter(None, payers)))):
        consent.agree_to_pay(yes)
