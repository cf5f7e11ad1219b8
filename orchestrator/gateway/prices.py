"""What tokens cost: the study's own prices, or else those that ship with genai-prices."""

from collections.abc import Mapping

from assistants.transcript import Tokens
from orchestrator.gateway.models import LONG_WINDOW_SUFFIX, api_of
from orchestrator.gateway.wire.conversation import Reply
from orchestrator.spend import STAND_IN, Price

# Anthropic's rates, as multiples of the price of input.
_CACHE_READ, _CACHE_WRITE, _HOUR_CACHE_WRITE = 0.1, 1.25, 2.0
_US_ONLY = 1.1


class Prices:
    def __init__(self, overrides: Mapping[str, Price]) -> None:
        self._overrides = {plain_name(model): price for model, price in overrides.items()}

    def cost(self, model: str, tokens: Tokens, hour_cache_write: int = 0) -> float | None:
        """US dollars for one request, or None if the price is unknown."""
        if price := self._overrides.get(plain_name(model)):
            read, write = cache_rates(model, price)
            cached = tokens.cache_read * read + (tokens.cache_write - hour_cache_write) * write
            uncached = (tokens.input + hour_cache_write * _HOUR_CACHE_WRITE) * price.input
            return (uncached + cached + tokens.output * price.output) / 1e6
        return None if model == STAND_IN else _published(plain_name(model), tokens, hour_cache_write)

    def cost_of_reply(self, asked: str, reply: Reply, tokens: Tokens) -> float | None:
        """A provider may answer under another name, often a dated one. The study's price for either wins."""
        if api_of(asked) == "anthropic" and reply.stop == "refusal" and not (reply.parts or tokens.output):
            return 0.0  # Anthropic does not bill a refusal that comes before any output
        names = sorted(
            (reply.model or asked, asked), key=lambda name: plain_name(name) not in self._overrides
        )
        costs = (self.cost(name, tokens, min(reply.hour_cache_write, tokens.cache_write)) for name in names)
        return next((cost * (_US_ONLY if reply.us_only else 1) for cost in costs if cost is not None), None)

    def known(self, model: str) -> bool:
        return self.cost(model, Tokens(input=1, output=1)) is not None

    def free(self, model: str) -> bool:
        return self.cost(model, Tokens(input=1, output=1)) == 0


def cache_rates(model: str, price: Price) -> tuple[float, float]:
    """The prices of reading and of writing the cache, with the defaults filled in."""
    read, write = (_CACHE_READ, _CACHE_WRITE) if api_of(model) == "anthropic" else (1, 1)
    return (
        price.input * read if price.cache_read is None else price.cache_read,
        price.input * write if price.cache_write is None else price.cache_write,
    )


def plain_name(model: str) -> str:
    """The name without the prefixes and suffixes that only choose a protocol or a window."""
    return model.removeprefix("openai:").removeprefix("models/").removesuffix(LONG_WINDOW_SUFFIX)


def _published(model: str, tokens: Tokens, hour_cache_write: int) -> float | None:
    import genai_prices

    # Its input count includes the cached tokens, which ours does not.
    usage = genai_prices.Usage(
        input_tokens=tokens.input + tokens.cache_read + tokens.cache_write,
        cache_read_tokens=tokens.cache_read,
        cache_write_tokens=tokens.cache_write,
        cache_write_1h_tokens=hour_cache_write or None,
        output_tokens=tokens.output,
    )
    try:
        cost = float(genai_prices.calc_price(usage, model).total_price)
    except (LookupError, ValueError):
        return None
    # The library lists some models with no rates, which is not the same as free.
    return cost if cost or not tokens.total else None
