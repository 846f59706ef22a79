"""The embedded model: llama.cpp's server, started on demand in a process that ends with this one."""

import asyncio
import atexit
import json
import secrets
import subprocess
import sys
import threading
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

from folkmoot.models.environment import context_tokens, number
from folkmoot.models.errors import ModelUnusable


@dataclass
class Embedded:
    url: str
    key: str
    process: subprocess.Popen[str]


_servers: dict[str, Embedded] = {}
_starting = threading.Lock()


async def serve(model: str) -> Embedded:
    """The running server for `local:MODEL`, after fetching and starting it if need be."""
    result: Future[Embedded] = Future()
    result.set_running_or_notify_cancel()

    def work() -> None:
        try:
            with _starting:
                if model not in _servers or _servers[model].process.poll() is not None:
                    _servers[model] = _start(model)
                result.set_result(_servers[model])
        except Exception as error:  # noqa: BLE001 (handed on to whoever waits)
            result.set_exception(error)

    # Not `to_thread`: Python waits for those threads at exit, so Ctrl-C would hang until a download ends.
    threading.Thread(target=work, daemon=True).start()
    return await asyncio.wrap_future(result)


def _start(model: str) -> Embedded:
    from folkmoot.models.local.weights import find_weights

    key = secrets.token_urlsafe(24)
    settings = {"key": key, "context": context_tokens(), "threads": number("FOLKMOOT_THREADS", int)}
    settings["path"] = str(path := find_weights(model))
    # llama.cpp takes over Ctrl-C, writes to the terminal and aborts on a bad file, so it lives apart.
    process = subprocess.Popen(
        [sys.executable, "-P", Path(__file__).with_name("llama_process.py")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        start_new_session=True,
    )
    atexit.register(_stop, process)
    assert process.stdin and process.stdout
    print(json.dumps(settings), file=process.stdin, flush=True)
    with process.stdout:
        address = process.stdout.readline().strip()
    if not address.startswith("http://127.0.0.1:"):
        _stop(process)
        raise ModelUnusable(
            f"local:{model} cannot be loaded. Check that {path} is a whole GGUF file of a chat model, "
            "and that it fits in memory (a lower FOLKMOOT_CONTEXT takes less)."
        )
    return Embedded(f"{address}/v1", key, process)


def _stop(process: subprocess.Popen[str]) -> None:
    process.kill()
    process.wait()
