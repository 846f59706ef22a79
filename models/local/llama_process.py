"""llama.cpp's server as a program: reads its settings, prints its address, and ends when its input does."""

import json
import mmap
import os
import re
import sys
import threading
from datetime import datetime
from pathlib import Path

TODAY = datetime(2026, 1, 1)  # for chat templates that tell the model the date
SPINS = 300


def main() -> None:
    settings = json.loads(sys.stdin.readline())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    report = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # llama.cpp prints there too
    # Threads wait for each other hundreds of times a token. By default they spin for milliseconds, on the
    # core that the awaited thread needs as soon as another program has taken its own.
    os.environ.setdefault("GOMP_SPINCOUNT", str(SPINS))
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = settings["path"]
    params.model_alias = {Path(settings["path"]).name}
    params.api_keys = [settings["key"]]
    params.hostnames = ["127.0.0.1"]
    params.n_ctx = settings["context"]
    # One slot: calls are never batched together, so a seed decides the text, and each call finds the
    # prefix of the last. Other runs' and judges' prefixes wait in the cache in RAM.
    params.n_parallel = 1
    params.cache_ram_mib = 2048
    params.ctx_shift = params.ui = params.endpoint_slots = params.warmup = False
    params.offline = True
    params.chat_template = undated_template(Path(settings["path"]))
    if len(xllamacpp.get_device_info()) == 1:
        # On a CPU flash attention writes slower, and its text depends on how much of the prompt was cached.
        params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    threads = settings["threads"] or _cores()
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    server = xllamacpp.Server(params)
    print(server.listening_address, file=report, flush=True)
    threading.Event().wait()


def undated_template(weights: Path) -> str:
    """The file's chat template with a fixed date, so that a seed's text is the same on any day.

    Empty where the file's own will do. The gguf package would take seconds to read past the vocabulary.
    """
    key = b"tokenizer.chat_template\x08\0\0\0"  # and the code for a string
    with weights.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if (found := data.find(key, 0, 50_000_000)) < 0:
            return ""
        data.seek(found + len(key))
        template = data.read(int.from_bytes(data.read(8), "little")).decode()
    today = re.compile(r"""strftime_now\(\s*(["'])(.*?)\1\s*\)""")
    undated, dates = today.subn(lambda call: json.dumps(TODAY.strftime(call[2])), template)
    return undated if dates else ""


def _cores() -> int:
    """Past four, half of the processors are mostly twins or slow ones, which hold the others up."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, max(4, usable // 2), 16)


def _end_with_parent() -> None:
    os.read(0, 1)  # returns when the parent has gone, even by `kill -9`
    os._exit(0)


if __name__ == "__main__":
    main()
