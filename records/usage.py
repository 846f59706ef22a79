"""What calls to models have used."""

from folkmoot.records.base import Record


class Usage(Record):
    calls: int = 0
    input_tokens: int = 0  # those read from a cache and written to one included
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0  # US dollars; None once a call's price is unknown

    def __add__(self, other: Usage, sign: int = 1) -> Usage:
        return Usage(
            calls=self.calls + sign * other.calls,
            input_tokens=self.input_tokens + sign * other.input_tokens,
            cached_tokens=self.cached_tokens + sign * other.cached_tokens,
            cache_write_tokens=self.cache_write_tokens + sign * other.cache_write_tokens,
            output_tokens=self.output_tokens + sign * other.output_tokens,
            cost=None if self.cost is None or other.cost is None else self.cost + sign * other.cost,
        )

    def __sub__(self, other: Usage) -> Usage:
        return self.__add__(other, -1)
