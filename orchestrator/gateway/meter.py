"""Add up one trial's tokens and cost, both as billed and as they would be with an empty cache."""

from assistants.assistant import Api
from assistants.transcript import Tokens
from orchestrator.gateway.prices import Prices
from orchestrator.gateway.turn_position import TurnPosition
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

    def add_paid(self, api: Api, position: TurnPosition, reply: Reply, spend: Spend) -> None:
        """A reply with no usage makes the totals unknown. One that broke off makes them an estimate."""
        tokens = reply.tokens and spend.tokens
        self.estimated |= spend.estimated
        self._tokens.append(tokens)
        self._costs.append(spend.cost_usd if tokens or self._prices.free(position.model) else None)
        cold = (
            self._prices.cost_of_reply(position.model, reply, self._cold(api, position, tokens))
            if tokens
            else None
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

    def _cold(self, api: Api, position: TurnPosition, tokens: Tokens) -> Tokens:
        """Cache reads beyond what this trial had put there were written by another trial."""
        prefix = (position.model, position.tools)
        own = self._cached.get(prefix, 0)
        from_other_trials = max(tokens.cache_read - own, 0)
        # Anthropic caches what is marked and charges for it. The others cache all input, for nothing.
        marked = api == "anthropic" or tokens.cache_write > 0
        self._cached[prefix] = max(own, tokens.cache_read + (tokens.cache_write if marked else tokens.input))
        moved = Tokens(cache_write=from_other_trials) if marked else Tokens(input=from_other_trials)
        return tokens.model_copy(update={"cache_read": tokens.cache_read - from_other_trials}) + moved


def _total(costs: list[float | None]) -> float | None:
    """A sum with an unknown term is unknown."""
    return sum(cost or 0.0 for cost in costs) if costs and None not in costs else None
