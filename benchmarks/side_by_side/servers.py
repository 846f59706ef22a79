"""The servers that both sides call. Each gives its address, and totals that grow as it is called."""

import asyncio
import json
import re
import threading
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from urllib.request import Request as HttpRequest
from urllib.request import urlopen

from folkmoot.models.local.embedded import serve
from folkmoot.models.scripted import Request, ScriptedServer
from folkmoot.testing.invented import invent_text

Served = AbstractContextManager[tuple[str, Mapping[str, int]]]
TOKENS = 139  # a reply
LLAMA_TOKENS = 100  # fewer, to keep those rows to minutes on two cores


@contextmanager
def simulated(**latencies: float) -> Iterator[tuple[str, Mapping[str, int]]]:
    random = Random(0)

    def reply(request: Request) -> str | None:
        if request.schema:  # the `free` policy's pick
            return None
        # AgentChat's selector gets a valid name at its first try.
        if choices := re.search(r"select the next role from \[(.*?)\]", request.text):
            return random.choice(re.findall(r"\w+", choices[1]))
        return invent_text(random, TOKENS)[: 4 * TOKENS - 1].rstrip() + "."

    with ScriptedServer(reply, keep_requests=False, **latencies) as server:
        yield server.url, server.totals


@contextmanager
def llama_cpp() -> Iterator[tuple[str, Mapping[str, int]]]:
    """`local:tiny` behind a relay that holds every reply to the same length, on one line and in one sentence.

    Neither side can then gain by a model that stops early, or by trimming what it wrote.
    """
    model = asyncio.run(serve("tiny"))
    totals: Counter[str] = Counter()
    equal_output = {
        "max_tokens": LLAMA_TOKENS,
        "ignore_eos": True,
        "grammar": "root ::= [a-z ,]+",
        "temperature": 0.7,
    }

    class Relay(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            body.pop("max_completion_tokens", None)
            headers = {"Authorization": f"Bearer {model.key}", "Content-Type": "application/json"}
            request = HttpRequest(
                f"{model.url}/chat/completions", json.dumps(body | equal_output).encode(), headers
            )
            with urlopen(request) as response:
                reply = json.load(response)
            reply["choices"][0]["finish_reason"] = "stop"  # the length is the relay's doing
            answer, usage = json.dumps(reply).encode(), reply["usage"]
            totals.update(
                calls=1,
                input_tokens=usage["prompt_tokens"],
                cached_tokens=usage["prompt_tokens_details"]["cached_tokens"],
                output_tokens=usage["completion_tokens"],
                reading_ms=round(reply["timings"]["prompt_ms"]),
                writing_ms=round(reply["timings"]["predicted_ms"]),
            )
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(answer)))
            self.end_headers()
            self.wfile.write(answer)

        def log_message(self, *arguments: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{relay.server_port}/v1", totals
        finally:
            relay.shutdown()
            model.process.kill()  # so that the next side starts with an empty cache
            model.process.wait()
