"""From a model's name to a connection: how to call it, and what is known about its server."""

import asyncio
import os
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from folkmoot.models.environment import context_tokens, number
from folkmoot.models.errors import ModelUnusable
from folkmoot.models.loops import loop_scope
from folkmoot.models.names import check_name
from folkmoot.models.prices import FREE, Price, find_price
from folkmoot.models.quirks import Message, Quirks
from folkmoot.records.errors import InputError

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage

    from folkmoot.models.wire import Completions

OPENAI_URL = "https://api.openai.com/v1"
_OLLAMA_PORT = 11434
_ACCOUNT = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
_ADDRESSES = {
    "openai": ("OPENAI_BASE_URL", OPENAI_URL),
    "ollama": ("OLLAMA_HOST", "http://127.0.0.1:11434"),
    "lmstudio": ("LMSTUDIO_BASE_URL", "http://127.0.0.1:1234/v1"),
}
_KEYS = {"openai": "OPENAI_API_KEY", "ollama": "OLLAMA_API_KEY", "lmstudio": "LMSTUDIO_API_KEY"}

Invoke = Callable[[list[Message], dict[str, Any]], Awaitable["AIMessage"]]


@dataclass
class Connection:
    name: str
    provider: str  # empty for a user's own chat model
    invoke: Invoke = field(repr=False)
    price: Price | None
    timeout: float
    url: str = field(default="", repr=False)
    key: str = field(default="", repr=False)
    quirks: Quirks = field(default_factory=Quirks)


_quirks: dict[tuple[str, str, str], Quirks] = {}


async def connect(name: str) -> Connection:
    """One connection for each model, address and event loop, since sockets belong to their loop."""
    provider, _, model = name.partition(":")
    address, key = _address(provider), os.environ.get(_KEYS.get(provider, ""), "").strip()
    scope = await loop_scope()

    async def open_connection() -> Connection:
        check_name(name)
        if provider == "local":
            from folkmoot.models.local.embedded import serve

            server = await serve(model)
            url, secret = server.url, server.key
        else:
            url, secret = _url(provider, address), _checked_key(provider, address, key)
        connection, client = await asyncio.to_thread(_build, name, url, secret)
        await scope.cleanup.enter_async_context(client.open())
        return connection

    return await scope.once((name, address, key), open_connection)


def price_of(name: str) -> Price | None:
    """A named model's price at the address that its calls would go to. Opens no connection."""
    provider, _, model = name.partition(":")
    if provider not in _ADDRESSES:  # embedded, or a user's own chat model
        return FREE if provider == "local" else find_price(model or provider, None)
    url = _url(provider, _address(provider))
    return find_price(model, url) if _serving(provider, url) == "openai" else FREE


def adopt(name: str, chat: "BaseChatModel") -> Connection:
    """A connection for a user's own chat model."""
    from folkmoot.models.chat import OwnModel

    model = getattr(chat, "model_name", None) or getattr(chat, "model", None)
    url = str(getattr(getattr(chat, "root_async_client", None), "base_url", ""))
    secrets = (value.get_secret_value() for _, value in chat if hasattr(value, "get_secret_value"))
    price = find_price(str(model or name), url or None)
    return Connection(name, "", OwnModel(chat).invoke, price, _timeout(""), url, next(secrets, ""))


def _build(name: str, url: str, key: str) -> tuple[Connection, "Completions"]:
    from folkmoot.models.chat import ServedModel
    from folkmoot.models.wire import Completions, Ollama

    provider, _, model = name.partition(":")
    provider = _serving(provider, url)
    if provider == "ollama":
        client: Completions = Ollama(url.removesuffix("/v1"), key, context_tokens())
    else:
        headers = {
            header: value for header, variable in _ACCOUNT.items() if (value := os.environ.get(variable))
        }
        client = Completions(url, key, headers if url == OPENAI_URL else {})
    invoke = ServedModel(model, client).invoke
    quirks = _quirks.setdefault((name, url, key), Quirks(_known_refusals(provider, url)))
    return Connection(name, provider, invoke, price_of(name), _timeout(provider), url, key, quirks), client


def _serving(provider: str, url: str) -> str:
    return "ollama" if provider == "openai" and urlsplit(url).port == _OLLAMA_PORT else provider


def _address(provider: str) -> str:
    variable, default = _ADDRESSES.get(provider, ("", ""))
    # LangChain reads OPENAI_API_BASE too, and whoever set it does not expect their text to go to OpenAI.
    variables = (variable, "OPENAI_API_BASE") if provider == "openai" else (variable,)
    return next((value for name in variables if (value := os.environ.get(name, "").strip())), default)


def _url(provider: str, address: str) -> str:
    if provider == "ollama" and "://" not in address:  # OLLAMA_HOST is mostly a bare host, or host:port
        address = f"http://{address}" if re.search(r":\d+$", address) else f"http://{address}:{_OLLAMA_PORT}"
    try:
        parts = urlsplit(address)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        variable, example = _ADDRESSES[provider]
        raise InputError(f"{variable} is not a web address. Write it like {example}.")
    url = address.rstrip("/").removesuffix("/chat/completions")
    return url if provider == "openai" else url.removesuffix("/v1") + "/v1"


def _checked_key(provider: str, address: str, key: str) -> str:
    if not key and address == OPENAI_URL:
        raise ModelUnusable(
            "OPENAI_API_KEY is not set. Set it, or set OPENAI_BASE_URL to use another server."
        )
    if not (key.isascii() and key.isprintable()):
        raise ModelUnusable(f"{_KEYS[provider]} holds characters that no key has. Copy it again.")
    return key


def _known_refusals(provider: str, url: str) -> frozenset[str]:
    if url == OPENAI_URL:
        return frozenset({"max_tokens", "repetition_penalty"})
    return frozenset() if provider == "openai" else frozenset({"repetition_penalty"})


def _timeout(provider: str) -> float:
    # A laptop answers calls one at a time, so most of a call's time is spent in the queue.
    return number("FOLKMOOT_TIMEOUT", float) or {"local": 3600, "ollama": 900, "lmstudio": 900}.get(
        provider, 180
    )
