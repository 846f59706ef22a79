"""What a model's tokens cost."""

import math
import os
from collections.abc import Callable

from folkmoot.records.errors import InputError
from folkmoot.records.usage import Usage

Price = Callable[[Usage], float]


def per_million(uncached: float, cached: float, output: float) -> Price:
    def price(usage: Usage) -> float:
        fresh = usage.input_tokens - usage.cached_tokens
        return (fresh * uncached + usage.cached_tokens * cached + usage.output_tokens * output) / 1e6

    return price


FREE = per_million(0, 0, 0)


def find_price(model: str, url: str | None) -> Price | None:
    """The price that the user set, or else the list price at this address. Blocks, but uses no network."""
    return _price_from_environment() or _list_price(model, url)


def _price_from_environment() -> Price | None:
    if not (text := os.environ.get("FOLKMOOT_PRICE", "").strip()):
        return None
    try:
        rates = [float(rate) for rate in text.split(",")]
    except ValueError:
        rates = []
    if len(rates) not in (2, 3) or not all(0 <= rate < math.inf for rate in rates):
        raise InputError(
            f"FOLKMOOT_PRICE is '{text}'. Write INPUT,OUTPUT[,CACHED] in US dollars a million tokens, "
            "such as 0.15,0.6."
        )
    return per_million(rates[0], rates[2] if len(rates) == 3 else rates[0], rates[1])


def _list_price(model: str, url: str | None) -> Price | None:
    import genai_prices

    def price(usage: Usage) -> float:
        tokens = genai_prices.Usage(
            input_tokens=usage.input_tokens,
            cache_read_tokens=usage.cached_tokens,
            output_tokens=usage.output_tokens,
        )
        if url:
            return float(genai_prices.calc_price(tokens, model, provider_api_url=url).total_price)
        return float(genai_prices.calc_price(tokens, model).total_price)

    try:
        price(Usage())
    except LookupError:
        return None
    return price
