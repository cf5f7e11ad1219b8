"""What tokens cost: the study's own prices, or else those that ship with genai-prices."""

from collections.abc import Mapping

from assistants.transcript import Tokens
from orchestrator.gateway.models import LONG_WINDOW_SUFFIX
from orchestrator.spend import STAND_IN, Price


class Prices:
    def __init__(self, overrides: Mapping[str, Price]) -> None:
        self._overrides = {_plain(model): price for model, price in overrides.items()}

    def cost(self, model: str, tokens: Tokens) -> float | None:
        """US dollars for one request, or None if the price is unknown."""
        if price := self._overrides.get(_plain(model)):
            return _at(price, tokens)
        return None if model == STAND_IN else _published(_plain(model), tokens)

    def cost_of_reply(self, asked: str, served: str, tokens: Tokens) -> float | None:
        """A provider may answer under another name, often a dated one. The study's price for either wins."""
        names = sorted((served, asked), key=lambda name: _plain(name) not in self._overrides)
        return next((cost for name in names if (cost := self.cost(name, tokens)) is not None), None)

    def known(self, model: str) -> bool:
        return self.cost(model, Tokens(input=1, output=1)) is not None


def _plain(model: str) -> str:
    return model.removeprefix("openai:").removeprefix("models/").removesuffix(LONG_WINDOW_SUFFIX)


def _at(price: Price, tokens: Tokens) -> float:
    read = price.input if price.cache_read is None else price.cache_read
    write = price.input if price.cache_write is None else price.cache_write
    cached = tokens.cache_read * read + tokens.cache_write * write
    return (tokens.input * price.input + tokens.output * price.output + cached) / 1e6


def _published(model: str, tokens: Tokens) -> float | None:
    import genai_prices

    # Its input count includes the cached tokens, which ours does not.
    usage = genai_prices.Usage(
        input_tokens=tokens.input + tokens.cache_read + tokens.cache_write,
        cache_read_tokens=tokens.cache_read,
        cache_write_tokens=tokens.cache_write,
        output_tokens=tokens.output,
    )
    try:
        cost = float(genai_prices.calc_price(usage, model).total_price)
    except (LookupError, ValueError):
        return None
    # The library lists some models with no rates, which is not the same as free.
    return cost if cost or not tokens.total else None
