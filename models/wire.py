"""The HTTP client for chat completions. OpenAI's own takes several times the CPU under load."""

import ipaddress
import json
import ssl
import urllib.request
from collections.abc import AsyncIterator
from typing import Any, Self
from urllib.parse import urlsplit

import aiohttp
import certifi

from folkmoot.models.faults import Fault, diagnose_response, redact

Json = dict[str, Any]

_CONNECT_SECONDS = 10


class Response:
    """In the shape in which ChatOpenAI reads a completion, or a stream of chunks."""

    def __init__(self, content: Json | AsyncIterator[Json]) -> None:
        self._content = content

    def parse(self) -> Json | Self:
        return self._content if isinstance(self._content, dict) else self

    async def __aenter__(self) -> Json | AsyncIterator[Json]:
        return self._content

    async def __aexit__(self, *exception: object) -> None:
        await self._content.aclose()  # type: ignore[union-attr]


class Completions:
    """Build it in a thread, since it reads certificates. Then `open` it on the loop that will use it."""

    def __init__(self, url: str, key: str, headers: dict[str, str]) -> None:
        self.with_raw_response = self
        self._base = urlsplit(url)
        self._key = key
        self._headers = headers | ({"Authorization": f"Bearer {key}"} if key else {})
        self._proxy = _proxy_for(self._base.scheme, self._base.hostname or "")
        self._tls: ssl.SSLContext | bool = True
        if self._base.scheme == "https":
            self._tls = ssl.create_default_context()
            self._tls.load_verify_locations(certifi.where())  # python.org's macOS build trusts none by itself

    def open(self) -> aiohttp.ClientSession:
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=self._tls, keepalive_timeout=4),
            timeout=aiohttp.ClientTimeout(sock_connect=_CONNECT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers=self._headers,
            proxy=self._proxy,
        )
        return self._session

    async def create(self, *, extra_body: Json, **payload: Any) -> Response:
        """What ChatOpenAI calls."""
        if payload.get("stream"):
            return Response(self._chunks(payload | extra_body))
        return Response(await self.complete(payload, extra_body))

    async def complete(self, payload: Json, settings: Json) -> Json:
        body = payload | settings
        body.pop("stream_options", None)
        completion = await self._fetch("/chat/completions", body)
        try:
            _keep_thinking(completion["choices"][0]["message"])
        except (LookupError, TypeError, AttributeError):
            raise Fault("passing", "the answer holds no completion") from None
        return completion

    async def _fetch(self, path: str, body: Json | None = None) -> Json:
        async with await self._request(path, body) as response:
            return self._read(await response.read())

    async def _chunks(self, body: Json) -> AsyncIterator[Json]:
        async with await self._request("/chat/completions", body) as response:
            finished = False
            async for line in response.content:
                if line.startswith(b"data:") and (data := line[5:].strip()) not in (b"", b"[DONE]"):
                    chunk = self._read(data)
                    finished |= any(choice.get("finish_reason") for choice in chunk.get("choices") or ())
                    yield chunk
            if not finished:
                raise Fault("passing", "the stream ended before the reply did")

    async def _request(self, path: str, body: Json | None) -> aiohttp.ClientResponse:
        url = self._base._replace(path=self._base.path + path).geturl()
        # A redirect would take the prompt to an address that the user never named.
        response = await self._session.request(
            "POST" if body else "GET", url, json=body, allow_redirects=False
        )
        if response.status != 200:
            async with response:
                text = await response.text(errors="replace")
            raise diagnose_response(response.status, redact(text, self._key), response.headers)
        return response

    def _read(self, data: bytes) -> Json:
        try:
            value = json.loads(data)
        except ValueError:
            value = None
        if not isinstance(value, dict):
            raise Fault("passing", "the answer is not JSON")
        # Gateways report faults inside a 200, and so does every server once a stream has begun.
        if error := value.get("error"):
            code = error.get("code") if isinstance(error, dict) else None
            status = code if isinstance(code, int) else 404 if "Unexpected endpoint" in str(error) else 500
            raise diagnose_response(status, redact(json.dumps(value), self._key), {})
        return value


class Ollama(Completions):
    """Ollama's own API, since its OpenAI one cannot set the context, and cuts a long prompt silently."""

    def __init__(self, url: str, key: str, context: int) -> None:
        super().__init__(url, key, {})
        self._context = context
        self._version_checked = False

    async def complete(self, payload: Json, settings: Json) -> Json:
        if not self._version_checked:
            await self._check_version()
        options = {name: value for name, value in settings.items() if not isinstance(value, dict)}
        options["num_predict"] = options.pop("max_tokens", None) or options.pop("max_completion_tokens")
        body = payload | {"options": options | {"num_ctx": self._context}, "truncate": False, "shift": False}
        if wanted := settings.get("response_format"):
            body["format"] = wanted["json_schema"]["schema"]
        answer = await self._fetch("/api/chat", body | {"stream": False})
        if not answer.get("done"):
            raise Fault("passing", "the reply ended early")
        _keep_thinking(answer["message"])
        usage = {
            "prompt_tokens": answer.get("prompt_eval_count", 0),
            "completion_tokens": answer.get("eval_count", 0),
        }
        choice = {"message": answer["message"], "finish_reason": answer.get("done_reason")}
        return {"model": answer["model"], "choices": [choice], "usage": usage}

    async def _check_version(self) -> None:
        version = str((await self._fetch("/api/version")).get("version"))
        parts = tuple(int(part) for part in version.partition("-")[0].split(".") if part.isdigit())
        if (0, 0, 0) < parts < (0, 12, 6):  # a build from source calls itself 0.0.0
            raise Fault("outdated", f"Ollama {version} cuts long prompts silently")
        self._version_checked = True


def _keep_thinking(message: Json) -> None:
    """Put thinking that a server sends apart back in front, for the journal and to see where tokens went."""
    thinking = message.get("reasoning_content") or message.get("reasoning") or message.get("thinking")
    message.setdefault("role", "assistant")
    if isinstance(thinking, str) and isinstance(content := message.get("content") or "", str):
        message["content"] = f"<think>{thinking}</think>{content}"


def _proxy_for(scheme: str, host: str) -> str | None:
    try:
        address = ipaddress.ip_address(host)
        on_this_machine = address.is_loopback or address.is_unspecified
    except ValueError:
        on_this_machine = host == "localhost"
    if on_this_machine or urllib.request.proxy_bypass(host):
        return None
    return urllib.request.getproxies().get(scheme)
