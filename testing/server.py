"""A scripted OpenAI-compatible server, for tests and benchmarks.

Use it as `with ScriptedServer() as server:`, or run `python -m folkmoot.models.scripted --help`.
"""

import argparse
import asyncio
import contextlib
import json
import os
import secrets
import socket
import threading
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import pairwise
from random import Random
from typing import Any, Self

from aiohttp import web

from folkmoot.records.text import estimate_tokens
from folkmoot.testing.caches import Cache
from folkmoot.testing.invented import invent_instance, invent_text
from folkmoot.testing.script import Completion, Failure, Raw, Request, Scripted

PRICE = "1,4,0.25"  # US dollars a million input, output and cached tokens
_TOTALS = ("calls", "input_tokens", "cached_tokens", "cache_write_tokens", "output_tokens")


@dataclass
class ScriptedServer:
    reply: Callable[[Request], Scripted] | None = None
    _: KW_ONLY
    words: int = 30  # in a default reply
    alternate: bool = False  # demand user, assistant, user, ... after any system message
    system_role: bool = True
    fail: float = 0  # the share of calls that get a 500 or a 503
    thinking: bool = False
    prefix: str | Callable[[Request], str] = ""  # before each free-text reply, such as "**Ana:** "
    reject: Sequence[str] = ()  # parameters that get a 400
    context: int | None = None  # tokens
    capacity: int | None = None  # calls in flight past this get a 429
    latency: float = 0  # seconds a call
    input_latency: float = 0  # seconds an uncached input token
    output_latency: float = 0  # seconds an output token
    keep_requests: bool = True
    port: int = 0

    requests: list[Request] = field(default_factory=list, init=False, repr=False)
    totals: dict[str, int] = field(default_factory=lambda: dict.fromkeys(_TOTALS, 0), init=False)
    most_in_flight: int = field(default=0, init=False)

    model = "openai:scripted"

    def __post_init__(self) -> None:
        self.key = f"sk-{secrets.token_hex(12)}"
        self._cache = Cache()
        self._failures: Counter[int] = Counter()
        self._in_flight = 0
        self._script_error: Exception | None = None

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/v1"

    @property
    def environment(self) -> dict[str, str]:
        """The variables that point Folkmoot at this server."""
        return {"OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": self.key, "FOLKMOOT_PRICE": PRICE}

    def __enter__(self) -> Self:
        listener = socket.create_server(("127.0.0.1", self.port), backlog=2048)
        self.port = listener.getsockname()[1]
        self._loop = asyncio.new_event_loop()
        self._stop = asyncio.Event()
        self._thread = threading.Thread(target=self._run, args=(listener,), daemon=True)
        self._thread.start()
        self._replaced = {name: os.environ.get(name) for name in self.environment}
        os.environ.update(self.environment)
        return self

    def __exit__(self, *exception: object) -> None:
        for name, value in self._replaced.items():
            os.environ.pop(name, None)
            if value is not None:
                os.environ[name] = value
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()
        if self._script_error:
            raise self._script_error

    def default(self, request: Request) -> str | dict[str, Any]:
        """The reply when none is scripted. The same request always gets the same one."""
        random = Random(_fingerprint(request))
        if schema := request.schema:
            return dict(invent_instance(random, schema, schema))
        return (
            random.choice(("Yes", "No")) if request.body.get("logprobs") else invent_text(random, self.words)
        )

    def _run(self, listener: socket.socket) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(listener))

    async def _serve(self, listener: socket.socket) -> None:
        app = web.Application(client_max_size=2**28)
        app.router.add_post("/v1/chat/completions", self._handle)
        app.router.add_get("/v1/totals", self._report)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01, handler_cancellation=True)
        await runner.setup()
        await web.SockSite(runner, listener, backlog=2048).start()
        await self._stop.wait()
        await runner.cleanup()

    async def _report(self, http: web.Request) -> web.Response:
        return web.json_response(self.totals)

    async def _handle(self, http: web.Request) -> web.StreamResponse:
        request = Request(json.loads(await http.read()))
        if self.keep_requests:
            self.requests.append(request)
        answer = self._objection(request) or self._answer(request)
        if isinstance(answer, Failure):
            error = {"message": answer.message, "type": "error", "code": answer.code}
            wait = {} if answer.retry_after is None else {"Retry-After": str(answer.retry_after)}
            answer = Raw({"error": error}, answer.status, wait)
        if isinstance(answer, Raw):
            headers = {"Content-Type": "application/json"} | answer.headers
            return web.Response(body=answer.text.encode(), status=answer.status, headers=headers)
        self._in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self._in_flight)
        try:
            usage = await self._work(request, answer)
        finally:
            self._in_flight -= 1
        return await _respond(http, request, answer, usage if answer.usage else None)

    def _objection(self, request: Request) -> Failure | None:
        roles = [message["role"] for message in request.messages]
        turns = roles[1:] if roles[0] == "system" else roles
        if rejected := next((name for name in self.reject if name in request.body), None):
            return Failure(400, f"Unsupported parameter: '{rejected}'.", "unsupported_parameter")
        if not self.system_role and "system" in roles:
            return Failure(400, "System role not supported")
        if self.alternate and (
            turns[:1] != ["user"] or "system" in turns or any(a == b for a, b in pairwise(turns))
        ):
            return Failure(400, "Conversation roles must alternate user/assistant/user/assistant/...")
        if self.context and len(request.prompt) // 4 > self.context:
            message = f"This model's maximum context length is {self.context} tokens."
            return Failure(400, message, "context_length_exceeded")
        if self.capacity and self._in_flight >= self.capacity:
            return Failure(429, "Rate limit reached.", "rate_limit_exceeded", retry_after=self.latency)
        if self.fail:
            # Drawn from the request and its count of failures, so the order of calls does not matter.
            failures = self._failures[key := _fingerprint(request)]
            if (draw := Random(f"{key} {failures}").random()) < self.fail and (
                failures < 5 or self.fail >= 1
            ):
                self._failures[key] += 1
                return Failure(500 if draw < self.fail / 2 else 503)
            self._failures.pop(key, None)
        return None

    def _answer(self, request: Request) -> Completion | Failure | Raw:
        try:
            answer = self.reply(request) if self.reply else None
        except Exception as error:  # noqa: BLE001 (raised again on leaving the `with`, where a test sees it)
            self._script_error = self._script_error or error
            return Failure(418, f"The script raised {error!r}")
        answer = self.default(request) if answer is None else answer
        if isinstance(answer, dict):
            text = json.dumps(answer, ensure_ascii=False)
        elif isinstance(answer, str):
            text = (self.prefix(request) if callable(self.prefix) else self.prefix) + answer
        else:
            return answer
        return Completion(
            f"<think>\nLet me weigh this {{first}}.\n</think>\n\n{text}" if self.thinking else text
        )

    async def _work(self, request: Request, answer: Completion) -> dict[str, Any]:
        read = len(request.prompt) // 4
        cached, stored = self._cache.use(request)
        written = estimate_tokens(answer.text or "")
        for name, count in zip(_TOTALS, (1, read, cached, stored, written), strict=True):
            self.totals[name] += count
        seconds = self.latency + (read - cached) * self.input_latency + written * self.output_latency
        await asyncio.sleep(seconds + answer.delay)
        return {
            "prompt_tokens": read,
            "completion_tokens": written,
            "total_tokens": read + written,
            "prompt_tokens_details": {"cached_tokens": cached, "cache_write_tokens": stored},
        }


async def _respond(
    http: web.Request, request: Request, answer: Completion, usage: dict[str, Any] | None
) -> web.StreamResponse:
    head = {"id": "chatcmpl-scripted", "created": 0, "model": request.model}
    message: dict[str, Any] = {"role": "assistant", "content": answer.text, "refusal": answer.refusal}
    for at, (name, arguments) in enumerate(answer.tool_calls):
        call = {"name": name, "arguments": json.dumps(arguments)}
        message.setdefault("tool_calls", []).append(
            {"index": at, "id": f"call_{at}", "type": "function", "function": call}
        )
    if not request.body.get("stream"):
        choice = {"index": 0, "message": message, "finish_reason": answer.finish_reason}
        if answer.cut and http.transport:
            http.transport.abort()
        return web.json_response(head | {"object": "chat.completion", "choices": [choice], "usage": usage})

    text = answer.text or ""
    deltas = [message | {"content": ""}, *({"content": text[at : at + 16]} for at in range(0, len(text), 16))]
    chunks: list[dict[str, Any]] = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
    chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": answer.finish_reason}]})
    if usage and (request.body.get("stream_options") or {}).get("include_usage"):
        chunks.append({"choices": [], "usage": usage})
    events = [json.dumps(head | {"object": "chat.completion.chunk"} | chunk) for chunk in chunks]
    events = events[: len(deltas) // 2 + 1] if answer.cut else [*events, "[DONE]"]
    return web.Response(text="".join(f"data: {e}\n\n" for e in events), content_type="text/event-stream")


def _fingerprint(request: Request) -> int:
    return zlib.crc32(f"{request.model} {request.seed}".encode() + request.prompt)


def main() -> None:
    parser = argparse.ArgumentParser(description="Serve scripted replies on loopback, and print the address.")
    for option in ("port", "words", "context", "capacity"):
        parser.add_argument(f"--{option}", type=int, default=argparse.SUPPRESS)
    for option in ("fail", "latency", "input-latency", "output-latency"):
        parser.add_argument(f"--{option}", type=float, default=argparse.SUPPRESS)
    for option in ("alternate", "thinking"):
        parser.add_argument(f"--{option}", action="store_true")
    parser.add_argument("--no-system-role", dest="system_role", action="store_false")
    parser.add_argument("--prefix", default="")
    parser.add_argument("--reject", nargs="+", default=())
    with ScriptedServer(keep_requests=False, **vars(parser.parse_args())) as server:
        print(server.url, flush=True)
        with contextlib.suppress(KeyboardInterrupt):
            threading.Event().wait()
