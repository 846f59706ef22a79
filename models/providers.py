"""From a model's name to a LangChain chat model, with what is known about its server."""

import asyncio
import os
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from folkmoot.models.environment import number
from folkmoot.models.errors import ModelUnusable
from folkmoot.models.loops import loop_scope
from folkmoot.models.names import check_name
from folkmoot.models.prices import FREE, Price, find_price
from folkmoot.models.quirks import Message, Quirks
from folkmoot.records.errors import InputError

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage

OPENAI_URL = "https://api.openai.com/v1"
_ADDRESSES = {
    "openai": ("OPENAI_BASE_URL", OPENAI_URL),
    "ollama": ("OLLAMA_HOST", "http://127.0.0.1:11434"),
    "lmstudio": ("LMSTUDIO_BASE_URL", "http://127.0.0.1:1234/v1"),
}
_KEYS = {"openai": "OPENAI_API_KEY", "ollama": "OLLAMA_API_KEY", "lmstudio": "LMSTUDIO_API_KEY"}

# Takes the messages, the settings, and whether usage may be asked for in a stream.
Invoke = Callable[[list[Message], dict[str, Any], bool], Awaitable["AIMessage"]]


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


_quirks: dict[tuple[str, str], Quirks] = {}


async def connect(name: str) -> Connection:
    """One connection for each model, address and event loop, since sockets belong to their loop."""
    provider, _, model = name.partition(":")
    variable, default = _ADDRESSES.get(provider, ("", ""))
    address = os.environ.get(variable, "").strip() or default
    key = os.environ.get(_KEYS.get(provider, ""), "").strip()
    scope = await loop_scope()

    async def open_connection() -> Connection:
        check_name(name)
        if provider == "local":
            from folkmoot.models.embedded import serve

            server = await serve(model)
            url, secret = server.url, server.key
        else:
            url, secret = _url(provider, address), _checked_key(provider, address, key)
        invoke, close = await asyncio.to_thread(_open_ai, model, url, secret)
        scope.cleanup.push_async_callback(close)
        price = await asyncio.to_thread(find_price, model, url) if provider == "openai" else FREE
        quirks = _quirks.setdefault((name, url), Quirks(_known_refusals(provider, url)))
        return Connection(name, provider, invoke, price, _timeout(provider), url, secret, quirks)

    return await scope.once((name, address, key), open_connection)


def adopt(name: str, chat: "BaseChatModel") -> Connection:
    """A user's own chat model. What they set on it stands, and the scenario's sampling fills the rest."""
    fields = type(chat).model_fields
    speaks_openai = "extra_body" in fields and "root_async_client" in fields
    unset = {name for name in fields if name not in chat.model_fields_set or getattr(chat, name) is None}

    async def invoke(messages: list[Message], settings: dict[str, Any], stream_usage: bool) -> "AIMessage":
        update = {
            name: value for name, value in settings.items() if name in unset and name != "response_format"
        }
        if speaks_openai and "response_format" in settings and not getattr(chat, "use_responses_api", False):
            extra = getattr(chat, "extra_body", None) or {}
            update["extra_body"] = {**extra, "response_format": settings["response_format"]}
        return await chat.model_copy(update=update).ainvoke(messages)

    model = getattr(chat, "model_name", None) or getattr(chat, "model", None)
    url = str(getattr(getattr(chat, "root_async_client", None), "base_url", ""))
    secrets = (value.get_secret_value() for _, value in chat if hasattr(value, "get_secret_value"))
    price = find_price(str(model or name), url or None)
    return Connection(name, "", invoke, price, _timeout(""), url, next(secrets, ""))


def _open_ai(model: str, url: str, key: str) -> tuple[Invoke, Callable[[], Awaitable[None]]]:
    from langchain_openai import ChatOpenAI
    from pydantic import SecretStr

    chat = ChatOpenAI(
        model=model,
        base_url=url,
        api_key=SecretStr(key or "none"),
        max_retries=0,
        use_responses_api=False,
        stream_chunk_timeout=None,
        cache=False,  # a global LangChain cache would hide calls from the journal's usage
    )
    without_stream_usage, chat = chat, chat.model_copy(update={"stream_usage": True})
    without_stream_usage.stream_usage = False

    async def invoke(messages: list[Message], settings: dict[str, Any], stream_usage: bool) -> "AIMessage":
        # `extra_body` goes out as it is: `max_tokens` keeps its name, and cut-off JSON keeps its usage.
        return await (chat if stream_usage else without_stream_usage).ainvoke(messages, extra_body=settings)

    return invoke, chat.root_async_client.close


def _url(provider: str, address: str) -> str:
    if provider == "ollama" and "://" not in address:  # OLLAMA_HOST is mostly a bare host, or host:port
        address = f"http://{address}" if re.search(r":\d+$", address) else f"http://{address}:11434"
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
