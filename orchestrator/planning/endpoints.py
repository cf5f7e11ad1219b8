"""Fill in a study's limits and prices from what a local or company endpoint states about its models."""

from collections.abc import Iterable
from dataclasses import dataclass

from orchestrator.gateway.client import OPENAI_PREFIX
from orchestrator.gateway.models import api_of
from orchestrator.gateway.prices import cache_rates
from orchestrator.gateway.providers import Providers
from orchestrator.spend import STAND_IN, Price
from orchestrator.study import ModelLimits, Study


@dataclass(frozen=True)
class Endpoints:
    study: Study
    """What the user set is kept, except a window that is larger than a local server's."""
    without_tools: frozenset[str]
    """Models that their server says cannot call tools."""


def ask_endpoints(study: Study, providers: Providers, models: Iterable[str]) -> Endpoints:
    limits, prices, without_tools = dict(study.limits), dict(study.prices), set()
    for model in dict.fromkeys(name.removeprefix(OPENAI_PREFIX) for name in models):
        api = providers.api_for(model, ("anthropic", "openai"))
        provider = providers.route(api, model) if api else None
        if model == STAND_IN or not provider or provider.is_own or api_of(model):
            continue
        from orchestrator.gateway.server_info import server_info

        info, given = server_info(provider, model), limits.get(model, ModelLimits())
        stated = {"window": given.window or info.window, "max_output": given.max_output or info.max_output}
        if info.local and info.window and given.window:
            stated["window"] = min(given.window, info.window)  # it would cut what does not fit
        if any(stated.values()):
            limits[model] = given.model_copy(update=stated)
        if info.local:
            prices.setdefault(model, Price(input=0, output=0))
        if info.takes_tools is False:
            without_tools.add(model)
    return Endpoints(study.model_copy(update={"limits": limits, "prices": prices}), frozenset(without_tools))


def price_warnings(study: Study) -> Iterable[str]:
    """Most of an agent's input is read from the cache, so a wrong rate for that makes every cost wrong."""
    for model, price in study.prices.items():
        if price.input and price.cache_read is None:
            assumed = f"${cache_rates(model, price)[0]:g} a million is assumed"
            yield f"the price of {model} has no cache_read, so {assumed}. Set it, if the provider's differs."
