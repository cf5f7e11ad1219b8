"""Which models a study calls, and whether each can be called, priced and trusted to exist."""

from collections.abc import Iterable, Sequence
from datetime import date

from assistants.assistant import Api
from orchestrator.errors import BadInput
from orchestrator.gateway.client import OPENAI_PREFIX, ModelClient
from orchestrator.gateway.models import DEFAULT_JUDGE, api_of, find_model, retired
from orchestrator.gateway.prices import Prices
from orchestrator.gateway.providers import KEY_VARIABLES, Providers
from orchestrator.gateway.server import Gateway
from orchestrator.spend import STAND_IN
from orchestrator.study import Study
from prompts.suite import Suite


def api_for(model: str, apis: Sequence[Api], providers: Providers, who: str) -> Api:
    """The protocol by which `who` will call a real model."""
    if api := providers.api_for(model, apis):
        return api
    own = api_of(model)
    if own and own not in apis:
        raise BadInput(f"{who} cannot call {model}. Give it a model of its own: {{name: ..., model: ...}}.")
    variable = KEY_VARIABLES[own or apis[0]]
    raise BadInput(f"{who} needs {variable} to call {model}, and it is not set. Set it, or use the stand-in.")


def client_api(model: str, providers: Providers, who: str) -> Api:
    """As `api_for`, for a model that we call ourselves."""
    if model.startswith(OPENAI_PREFIX):
        return api_for(model.removeprefix(OPENAI_PREFIX), ["openai"], providers, who)
    if api_of(model) not in (None, "anthropic"):
        raise BadInput(f"{who} is an Anthropic model or {OPENAI_PREFIX}NAME, such as {OPENAI_PREFIX}{model}.")
    return api_for(model, ["anthropic"], providers, who)


def client_name(model: str) -> str:
    return OPENAI_PREFIX + model if api_of(model) == "openai" else model


def scoring_choices(study: Study, providers: Providers, models: Sequence[str]) -> tuple[str, bool]:
    """The judge or `none`, and whether scripts call a real model. A stand-in run is free unless told."""
    if not study.score:
        return study.judge or "none", False
    real = [model for model in models if model != STAND_IN]
    # An endpoint that serves some local model has neither our judge nor the model that the scripts name.
    foreign = study.base_url is not None and any(api_of(model) is None for model in real)
    by_default = (bool(real) or not models) and not foreign and providers.has("anthropic")
    judge = study.judge or (DEFAULT_JUDGE if by_default else "none")
    if judge == STAND_IN:
        raise BadInput("the stand-in never judges. Name a real model, or use --judge none.")
    if judge != "none":
        client_api(judge, providers, "the judge")
    if study.script_model not in (None, STAND_IN):
        api_for(str(study.script_model), ["anthropic", "openai"], providers, "--script-model")
        return judge, True
    return judge, by_default and study.script_model is None


def check_script_model(study: Study, suite: Suite, providers: Providers, live: bool) -> None:
    """Asked to call a model that does not exist, every script would fail for no fault of its author's."""
    model = suite.parameters.get("model")
    if not model or not study.score or study.script_model not in (None, STAND_IN):
        return
    day, known = study.as_of or date.today(), find_model(model)
    fix = "Set `parameters: {model: ...}`, or stand a live one in with --script-model."
    if gone := retired(model, day):
        raise BadInput(f"the tasks ask for {model}, which was retired on {gone}. {fix}")
    if known and day < known.released:
        raise BadInput(f"the tasks ask for {model}, which came out after {day}. {fix}")
    api = api_of(model)
    if not known and api in ("anthropic", "openai") and not (live and providers.has(api)):
        raise BadInput(f"the tasks ask for {model}, which the stand-in does not know and would refuse. {fix}")


def scoring_models(study: Study, suite: Suite, metrics: Iterable[str], live_scripts: bool) -> list[str]:
    """The real models that scoring will call, as far as is known beforehand."""
    if not study.score:
        return []
    judge = study.judge if study.judge != "none" and "judge" in metrics else None
    script = (study.script_model or suite.parameters.get("model")) if live_scripts else None
    return [model for model in (judge, script and client_name(script)) if model]


def check_priced(study: Study, models: Iterable[str]) -> None:
    prices = Prices(study.prices)
    for model in (model.removeprefix(OPENAI_PREFIX) for model in models):
        if study.budget is not None and not prices.known(model):
            example = "{input: 3, output: 15, cache_read: 0.3, cache_write: 3.75}"
            fix = (
                f"In a study file, set its prices for a million tokens, as in prices: {{{model}: {example}}}"
            )
            raise BadInput(f"the price of {model} is unknown, so it cannot be budgeted. {fix}")


def check_reachable(gateway: Gateway, assistant_models: Iterable[str], own_models: Iterable[str]) -> None:
    """Find a retired model or a refused key before the first trial. It costs nothing."""
    for model in assistant_models:
        ModelClient(gateway, model, "assistant").check()
    for model in dict.fromkeys(own_models):
        ModelClient(gateway, model, "judge").check()
