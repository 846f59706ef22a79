"""Making the LangChain chat model for a name. All of this blocks."""

import os
from functools import cache
from typing import Any

from langchain_core.language_models import BaseChatModel
from pydantic import ValidationError

from folkmoot.models.errors import ModelUnusable
from folkmoot.models.faults import redact
from folkmoot.models.providers.addresses import apart, is_this_machine, serving
from folkmoot.models.providers.catalogue import OPENAI_URL, PROVIDERS, is_embedded

_CONNECT_SECONDS = 10
_AZURE_VERSION = "2024-10-21"  # the first general release with structured outputs


def chat_model(name: str, url: str, key: str) -> BaseChatModel:
    """Folkmoot retries by itself, under its shared limit, and the journal is its cache."""
    prefix, _, model = name.partition(":")
    provider = serving(name, url)
    try:
        if provider is PROVIDERS["ollama"]:
            return _ollama(model, url)
        if provider.url or is_embedded(name):
            return _openai_compatible(model, url, key)
        from langchain.chat_models import init_chat_model

        options = _azure(model, url) if prefix == "azure_openai" else {}
        options |= {"max_retries": 0} if prefix in PROVIDERS else {}
        chat: BaseChatModel = init_chat_model(model, model_provider=prefix, cache=False, **options)
    except Exception as error:  # noqa: BLE001 (each package has exceptions of its own)
        said = error.errors()[0]["msg"] if isinstance(error, ValidationError) else str(error)
        raise ModelUnusable(f"{name} cannot be set up: {redact(' '.join(said.split()), key)[:300]}") from None
    return chat


def _http(url: str) -> dict[str, Any]:
    """A proxy has no business with this machine, and a redirect would take a prompt to an unnamed address."""
    return {"trust_env": not is_this_machine(url), "follow_redirects": False}


@cache
def _tls(trust_env: bool, *where: str | None) -> Any:
    """Reading the certificates is slow, so it is done again only when `where` they are has changed."""
    import httpx2

    return httpx2.create_ssl_context(trust_env=trust_env)


def _openai_http(url: str, headers: dict[str, str] | None = None) -> Any:
    import httpx2
    import openai

    http = _http(url)
    tls = _tls(http["trust_env"], os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))
    return openai.DefaultAsyncHttpxClient(
        **http, verify=tls, headers=headers, limits=httpx2.Limits(keepalive_expiry=4)
    )


def _openai_compatible(model: str, url: str, key: str) -> BaseChatModel:
    import openai

    from folkmoot.models.providers.compatible import ChatDirect

    base, query = apart(url)
    options: dict[str, Any] = {
        "api_key": key or "none",  # or the client would send OPENAI_API_KEY to whichever server this is
        "default_query": query,
        "use_responses_api": None if url == OPENAI_URL else False,
        "timeout": openai.Timeout(None, connect=_CONNECT_SECONDS),
    }
    return ChatDirect(
        model=model,
        base_url=base,
        # For Azure's full URL. In `default_headers` the key would be shown in traces.
        http_async_client=_openai_http(url, {"api-key": key} if "api-version" in query else None),
        http_socket_options=(),
        openai_proxy=None,
        max_retries=0,
        stream_usage=True,
        stream_chunk_timeout=None,
        cache=False,
        **options,
    )


def _azure(model: str, url: str) -> dict[str, Any]:
    """The portal shows a deployment's full URL, and people paste that for the endpoint."""
    if not url:
        raise ValueError("AZURE_OPENAI_ENDPOINT is not set.")
    base, query = apart(url)
    return {
        "azure_endpoint": base.partition("/openai/")[0].removesuffix("/openai"),
        "azure_deployment": model,
        "api_version": os.environ.get("OPENAI_API_VERSION") or query.get("api-version") or _AZURE_VERSION,
        "base_url": None,
        "http_async_client": _openai_http(url),
    }


def _ollama(model: str, url: str) -> BaseChatModel:
    from langchain_ollama import ChatOllama

    return ChatOllama(model=model, base_url=url.removesuffix("/v1"), client_kwargs=_http(url), cache=False)


async def close(chat: BaseChatModel) -> None:
    """Close the sockets of a model that was made here, while their loop still runs."""
    if client := getattr(chat, "http_async_client", None):
        await client.aclose()
    elif hasattr(client := getattr(chat, "_async_client", None), "close"):
        await client.close()  # type: ignore[union-attr]
