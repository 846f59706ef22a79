"""What a model's tokens cost."""

import math
import os
from collections.abc import Callable

from folkmoot.models.providers.addresses import is_this_machine
from folkmoot.records.errors import InputError
from folkmoot.records.usage import Usage

Price = Callable[[Usage], float]
CACHE_WRITE = 1.25  # of the price of input, at OpenAI and at Anthropic


def per_million(uncached: float, cached: float, output: float, write: float | None = None) -> Price:
    write = uncached * CACHE_WRITE if write is None else write

    def price(usage: Usage) -> float:
        fresh = usage.input_tokens - usage.cached_tokens - usage.cache_write_tokens
        return (
            fresh * uncached
            + usage.cache_write_tokens * write
            + usage.cached_tokens * cached
            + usage.output_tokens * output
        ) / 1e6

    return price


FREE = per_million(0, 0, 0)


def find_price(model: str, url: str | None = None, seller: str | None = None) -> Price | None:
    """The price that the user set, or else the list price at this address. Blocks, but uses no network."""
    return _price_from_environment() or _list_price(model, url, seller)


def _price_from_environment() -> Price | None:
    if not (text := os.environ.get("FOLKMOOT_PRICE", "").strip()):
        return None
    try:
        rates = [float(rate) for rate in text.split(",")]
    except ValueError:
        rates = []
    if len(rates) not in (2, 3, 4) or not all(0 <= rate < math.inf for rate in rates):
        raise InputError(
            f"FOLKMOOT_PRICE is '{text}'. Write INPUT,OUTPUT[,CACHED[,WRITTEN]] in US dollars "
            "a million tokens, such as 0.15,0.6."
        )
    return per_million(rates[0], rates[2] if rates[2:] else rates[0], rates[1], *rates[3:])


def _list_price(model: str, url: str | None, seller: str | None) -> Price | None:
    if url and is_this_machine(url):  # on no list, and the list takes a third of a second to load
        return None
    import genai_prices

    def price(usage: Usage) -> float:
        tokens = genai_prices.Usage(
            input_tokens=usage.input_tokens,
            cache_read_tokens=usage.cached_tokens,
            cache_write_tokens=usage.cache_write_tokens,
            output_tokens=usage.output_tokens,
        )
        if url:
            return float(genai_prices.calc_price(tokens, model, provider_api_url=url).total_price)
        return float(genai_prices.calc_price(tokens, model, provider_id=seller).total_price)

    try:
        price(Usage())
    except LookupError:
        return None
    return price
