"""Show the price of an experiment on the docs, and ask before it is paid."""

from collections.abc import Collection, Sequence

from assistants.transcript import Tokens
from contexts.attachment import Attachment
from orchestrator.errors import BadInput
from orchestrator.planning import consent
from orchestrator.planning.model_checks import check_priced
from orchestrator.planning.plan import Plan
from orchestrator.report.console import say
from orchestrator.spend import STAND_IN

Work = tuple[Plan, Sequence[Tokens]]
"""A plan, and the requests that each of its models is likely to get."""


def of_trials(plan: Plan, attachments: Collection[Attachment], times: int) -> Work:
    """Say how many trials there may be, and return their requests. `times` is the most of each pair."""
    say(f"At most {times * len(plan.assistants) * len(attachments)} trials.")
    return plan, [request for given in attachments for request in consent.trial_requests(given)] * times


def agree(command: str, work: Sequence[Work], yes: bool) -> None:
    """Refuse paid work that has no budget. Then show the price, and ask. Raises BadInput."""
    plans = [plan for plan, _ in work]
    # No budget can hold an assistant that reaches its provider directly.
    can_be_held = all(configured.profile.apis for plan in plans for configured in plan.assistants)
    if plans[0].study.budget is None and can_be_held and any(map(_paid_models, plans)):
        raise BadInput(f"with a real model, {command} needs a cap on what it spends. Add --budget USD.")
    for plan in plans:
        check_priced(plan.study, [*plan.gateway_models, *plan.scoring_models])
    uses = [(model, one) for plan, requests in work for model in _paid_models(plan) for one in requests]
    payers = filter(None, (consent.payers(plan, plan.scoring_models) for plan in plans))
    if consent.show_cost(plans[0].study, uses, "; ".join(dict.fromkeys(payers))):
        consent.agree_to_pay(yes)


def _paid_models(plan: Plan) -> list[str]:
    models = [*(one.model for one in plan.assistants if one.model != STAND_IN), *plan.scoring_models]
    return [model for model in models if not plan.prices.free(model)]
