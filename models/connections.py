"""From a model's name, or a user's own model, to a connection. Like a socket, it belongs to one loop."""

import asyncio
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, Any

from folkmoot.models.environment import number
from folkmoot.models.loops import loop_scope
from folkmoot.models.prices import FREE, Price, find_price
from folkmoot.models.providers.addresses import from_environment, key_of, serving, url_of
from folkmoot.models.providers.catalogue import Provider, check_name, is_embedded, provider_of
from folkmoot.models.quirks import Quirks
from folkmoot.models.wrapped import with_each_model

if TYPE_CHECKING:
    from langchain_core.runnables import Runnable

    from folkmoot.models.providers.dialects import Dialect


@dataclass
class Connection:
    """One chat model, and what is known of its server."""

    name: str
    provider: Provider
    dialect: Dialect = field(repr=False)
    price: Price | None
    url: str = field(default="", repr=False)
    key: str = field(default="", repr=False)
    quirks: Quirks = field(default_factory=Quirks)
    wrappers: Runnable[Any, Any] | None = None  # a user's retries and fallbacks, which calls go through

    def __post_init__(self) -> None:
        self.timeout = number("FOLKMOOT_TIMEOUT", float) or self.provider.timeout
        self.quirks.refused |= self.dialect.refuses
        if self.provider.on_this_machine:
            self.quirks.refused |= {"repetition_penalty"}


_quirks: dict[tuple[str, str, str], Quirks] = {}


async def connect(name: str) -> Connection:
    scope, provider = await loop_scope(), provider_of(name)

    async def open_connection() -> Connection:
        await asyncio.to_thread(check_name, name)
        if is_embedded(name):
            from folkmoot.models.local.embedded import serve

            server = await serve(name.partition(":")[2])
            url, key = server.url, server.key
        else:
            key = key_of(name, url := url_of(name))
        connection = await asyncio.to_thread(_named, name, url, key)
        from folkmoot.models.providers.clients import close

        scope.cleanup.push_async_callback(close, connection.dialect.chat)
        return connection

    return await scope.once(
        (name, *map(from_environment, (provider.addresses, provider.keys))), open_connection
    )


def _named(name: str, url: str, key: str) -> Connection:
    from folkmoot.models.providers.clients import chat_model
    from folkmoot.models.providers.dialects import dialect_of

    dialect = dialect_of(chat := chat_model(name, url, key))
    dialect.separates_thinking |= is_embedded(name)
    quirks = _quirks.setdefault((name, url, key), Quirks())
    return Connection(name, serving(name, url), dialect, price_of(name), url, key or _key_in(chat), quirks)


def price_of(name: str) -> Price | None:
    """A named model's price at the address that its calls would go to. Opens no connection."""
    prefix, _, model = name.partition(":")
    provider = provider_of(name)
    if serving(name, url := url_of(name)).on_this_machine:
        return FREE
    if provider.url:
        return find_price(model, url=url)
    return find_price(model or prefix, seller=provider.seller or (prefix if prefix.islower() else None))


async def adopt(name: str, model: Any) -> Connection:
    """The connection of a user's own model, or of the first of those that it wraps."""

    async def open_connection() -> tuple[Connection, object]:
        return await asyncio.to_thread(_adopted, name, model), model  # kept, so that its id stays its own

    return (await (await loop_scope()).once((name, id(model)), open_connection))[0]


def _adopted(name: str, model: Any) -> Connection:
    from langchain_core.runnables import RunnableLambda

    from folkmoot.models.exchange import Asking, exchange
    from folkmoot.models.providers.dialects import dialect_of

    found: list[Connection] = []

    def asked_by_us(chat: Any) -> Any:
        dialect = dialect_of(chat)
        provider = provider_of(type(chat).__name__)
        price = (
            FREE if provider.on_this_machine else find_price(dialect.model or name, url=dialect.seller_url)
        )
        called = f"{type(chat).__name__}:{dialect.model}" if found else name
        found.append(connection := Connection(called, provider, dialect, price, dialect.url, _key_in(chat)))

        async def ask(asking: Asking, **bound: Any) -> Any:
            return await exchange(connection, asking, bound)

        return RunnableLambda(ask, name=called)

    wrappers = with_each_model(model, asked_by_us)
    found[0].wrappers = None if isinstance(wrappers, RunnableLambda) else wrappers
    if any(each.price is None for each in found):  # a cap on cost must know them all
        found[0].price = None
    return found[0]


def _key_in(chat: Any) -> str:
    secrets = (value.get_secret_value() for _, value in chat if hasattr(value, "get_secret_value"))
    headers = getattr(chat, "default_headers", None) or {}
    return next(
        filter(None, chain((headers[name] for name in headers if "key" in name.lower()), secrets)), ""
    )
