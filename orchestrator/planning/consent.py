"""Estimate the cost, and ask the user before paid work or work without a sandbox."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from assistants.transcript import Tokens
from contexts.attachment import Attachment
from contexts.splitting import count_tokens
from orchestrator.errors import BadInput
from orchestrator.gateway.client import OPENAI_PREFIX
from orchestrator.gateway.prices import Prices
from orchestrator.gateway.providers import Providers
from orchestrator.planning.model_checks import api_for, client_api
from orchestrator.planning.plan import Plan
from orchestrator.report.console import say, warn
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.spend import STAND_IN
from orchestrator.store.records import Trial
from orchestrator.study import Study

# A short task: the assistant's own prompt and tools, a few docs results, six requests and one file.
_HARNESS, _LOOKED_UP, _REQUESTS, _WRITTEN = 20_000, 20_000, 6, 3_000
SCORING_TOKENS = Tokens(input=4_000, output=1_500)

UNCONFINED = "assistants and the code that they write will run with your own rights, files and network"


def trial_requests(attachment: Attachment) -> list[Tokens]:
    """The tokens of each request of a typical trial."""
    looks_up = attachment.servers or attachment.files or attachment.skills or attachment.readable
    held = _HARNESS + count_tokens(attachment.stuffed + attachment.memory) + (_LOOKED_UP if looks_up else 0)
    output = _WRITTEN // _REQUESTS
    return [
        Tokens(cache_write=held, output=output),
        *[Tokens(cache_read=held, output=output)] * (_REQUESTS - 1),
    ]


def expected_uses(
    plan: Plan,
    trials: Iterable[Trial],
    attachment: Callable[[str, str], Attachment | None],
    to_score: int = 0,
) -> Iterator[tuple[str, Tokens]]:
    """Yield the requests of these trials and of scoring so many, each with the real model that gets it."""
    manual = {configured.declared.name for configured in plan.assistants if configured.profile.manual}
    requests = cache(lambda context, library: trial_requests(attachment(context, library) or Attachment()))
    for trial in trials:
        if trial.model != STAND_IN and trial.assistant not in manual:
            yield from ((trial.model, request) for request in requests(trial.context, trial.library))
    yield from [(model, SCORING_TOKENS) for model in plan.scoring_models] * to_score


def estimate(prices: Prices, uses: Iterable[tuple[str, Tokens]]) -> str:
    requests = Counter((model.removeprefix(OPENAI_PREFIX), tokens) for model, tokens in uses)
    totals = dict.fromkeys(model for model, _ in requests)
    unknown = [model for model in totals if not prices.known(model)]
    # Request by request, since some providers charge more for one long request than for many short ones.
    cost = sum((prices.cost(model, tokens) or 0) * count for (model, tokens), count in requests.items())
    known = f"about ${cost:,.2f}, if each trial is a short task with a cold cache"
    if not unknown:
        return known
    return (f"{known}, plus " if len(unknown) < len(totals) else "") + f"unknown for {', '.join(unknown)}"


def show_cost(
    study: Study, uses: Iterable[tuple[str, Tokens]], billed: str, show: Callable[[str], None] = say
) -> bool:
    """Show the estimate for these requests, the budget and who pays. False if they cost nothing."""
    prices = Prices(study.prices)
    free = cache(prices.free)
    if paid := [(model, tokens) for model, tokens in uses if not free(model)]:
        show(f"Estimate: {estimate(prices, paid)}")
        show(f"Budget: {f'${study.budget:g}' if study.budget else 'none; set one with --budget USD'}")
        show(f"Billed to: {billed}")
    return bool(paid)


def payers(plan: Plan, own_models: Sequence[str] = ()) -> str:
    """The credentials that will be billed, for the assistants and for the models that we ask ourselves."""
    providers, found = plan.providers, []
    for each in (each for each in plan.assistants if each.model != STAND_IN and not each.profile.manual):
        name, apis = each.declared.name, each.profile.apis
        direct = f"{each.profile.credential} ({name})"
        found.append(
            providers.billed(api_for(each.model, apis, providers, name), each.model) if apis else direct
        )
    return "; ".join(dict.fromkeys([*found, *(payer(providers, model) for model in own_models)]))


def payer(providers: Providers, model: str) -> str:
    """The credential that is billed for a model that we ask ourselves."""
    return providers.billed(client_api(model, providers, model))


def agree_to_pay(yes: bool) -> None:
    if not yes and not _answers_yes(
        "Go ahead?", "this costs money, and no one answered. Add --yes to go ahead."
    ):
        raise BadInput("cancelled. Nothing was spent.")


def agree_to_sandbox(sandbox: Sandbox, *, trusted: bool) -> Sequence[str]:
    """`--yes` is about money and does not answer this. Returns the notes that mark the run."""
    if sandbox.name != "none":
        return []
    if sandbox.problem:
        warn(f"there is no sandbox: {sandbox.problem}")
    if sandbox.problem and not trusted:
        silent = (
            f"without a sandbox, {UNCONFINED}. Get one as said above, or accept that with --sandbox none."
        )
        if not _answers_yes(f"Without it, {UNCONFINED}. Go ahead?", silent):
            raise BadInput("cancelled. Nothing was run.")
    return [
        "There was no sandbox, so nothing kept a trial from seeing other trials, the checks or the network."
    ]


def _answers_yes(question: str, when_silent: str) -> bool:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline() if sys.stdin else ""
    if not answer:
        print(file=sys.stderr)
        raise BadInput(when_silent)
    return answer.strip().lower() in ("y", "yes")
