"""Where a named model is served, and with which key. Only the environment says so, never a scenario."""

import ipaddress
import os
import re
from urllib.parse import parse_qsl, urlsplit

from folkmoot.models.errors import ModelUnusable
from folkmoot.models.providers.catalogue import OPENAI_URL, PROVIDERS, Provider, provider_of
from folkmoot.records.errors import InputError

_OLLAMA_PORT = 11434


def from_environment(variables: tuple[str, ...]) -> str:
    return next((value for name in variables if (value := os.environ.get(name, "").strip())), "")


def url_of(name: str) -> str:
    """Empty where the provider's own client finds the address."""
    provider = provider_of(name)
    if not (address := from_environment(provider.addresses) or provider.url):
        return ""
    if provider is PROVIDERS["ollama"] and "://" not in address:  # mostly a bare host, host:port or :port
        host = f"127.0.0.1{address}" if re.match(r":\d", address) else address
        address = f"http://{host}" if re.search(r":\d+/?$", host) else f"http://{host}:{_OLLAMA_PORT}"
    try:
        parts = urlsplit(address)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise InputError(
            f"{provider.addresses[0]} is not a web address. Write it like {provider.url or OPENAI_URL}."
        )
    path = re.sub(r"/(chat/completions|responses)$", "", parts.path.rstrip("/"))
    return parts._replace(
        path=path.removesuffix("/v1") + "/v1" if provider.on_this_machine else path
    ).geturl()


def key_of(name: str, url: str) -> str:
    provider = provider_of(name)
    key = from_environment(provider.keys)
    if not key and url == OPENAI_URL:
        raise ModelUnusable(
            "OPENAI_API_KEY is not set. Set it, or set OPENAI_BASE_URL to use another server."
        )
    if not key and provider is PROVIDERS["anthropic"]:  # its client would only say so at the first call
        raise ModelUnusable(f"{provider.keys[0]} is not set.")
    if not (key.isascii() and key.isprintable()):
        raise ModelUnusable(f"{provider.keys[0]} holds characters that no key has. Copy it again.")
    return key


def serving(name: str, url: str) -> Provider:
    """Ollama's OpenAI endpoint cannot set the context and cuts long prompts, so its own API is used."""
    provider = provider_of(name)
    return (
        PROVIDERS["ollama"]
        if provider is PROVIDERS["openai"] and urlsplit(url).port == _OLLAMA_PORT
        else provider
    )


def apart(url: str) -> tuple[str, dict[str, str]]:
    """An address without its query, and the query, in which Azure has its `api-version`."""
    parts = urlsplit(url)
    return parts._replace(query="").geturl(), dict(parse_qsl(parts.query))


def is_this_machine(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
