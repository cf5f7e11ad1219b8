"""A ticket's tokens and cost, as billed and as they would be from an empty cache."""

from assistants.assistant import Api
from assistants.transcript import Tokens
from orchestrator.gateway.place import Place
from orchestrator.gateway.prices import Prices
from orchestrator.gateway.wire.conversation import Reply
from orchestrator.spend import Spend


class Meter:
    def __init__(self, prices: Prices) -> None:
        self._prices = prices
        self.estimated = False
        self._tokens: list[Tokens | None] = []
        self._costs: list[float | None] = []
        self._cold_costs: list[float | None] = []
        self._cached: dict[tuple[str, frozenset[str]], int] = {}

    def add_free(self, tokens: Tokens | None) -> None:
        self._tokens.append(tokens)

    def add_paid(self, api: Api, place: Place, reply: Reply, spend: Spend) -> None:
        """A reply with no usage makes the totals unknown. One that broke off makes them an estimate."""
        tokens = reply.tokens and spend.tokens
        self.estimated |= spend.estimated
        self._tokens.append(tokens)
        self._costs.append(spend.cost_usd if tokens or self._prices.free(place.model) else None)
        cold = (
            self._prices.cost_of_reply(place.model, reply, self._cold(api, place, tokens)) if tokens else None
        )
        self._cold_costs.append(self._costs[-1] if cold is None else cold)

    @property
    def tokens(self) -> Tokens | None:
        known = [tokens for tokens in self._tokens if tokens is not None]
        return sum(known, Tokens()) if known and len(known) == len(self._tokens) else None

    @property
    def cost_usd(self) -> float | None:
        return _total(self._costs)

    @property
    def cold_cost_usd(self) -> float | None:
        return _total(self._cold_costs)

    def _cold(self, api: Api, place: Place, tokens: Tokens) -> Tokens:
        """Cache reads beyond what this ticket had put there were another trial's gift."""
        prefix = (place.model, place.tools)
        own = self._cached.get(prefix, 0)
        gift = max(tokens.cache_read - own, 0)
        # Anthropic caches what is marked and charges for it. The others cache all input, for nothing.
        marked = api == "anthropic" or tokens.cache_write > 0
        self._cached[prefix] = max(own, tokens.cache_read + (tokens.cache_write if marked else tokens.input))
        moved = Tokens(cache_write=gift) if marked else Tokens(input=gift)
        return tokens.model_copy(update={"cache_read": tokens.cache_read - gift}) + moved


def _total(costs: list[float | None]) -> float | None:
    """A sum with an unknown term is unknown."""
    return sum(cost or 0.0 for cost in costs) if costs and None not in costs else None
