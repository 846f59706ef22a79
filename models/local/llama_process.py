"""llama.cpp's server as a program: reads its settings, prints its address, and ends when its input does."""

import json
import os
import sys
import threading
from pathlib import Path


def main() -> None:
    settings = json.loads(sys.stdin.readline())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    report = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # llama.cpp prints there too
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
    if len(xllamacpp.get_device_info()) == 1:
        # On a CPU flash attention writes slower, and its text depends on how much of the prompt was cached.
        params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    threads = settings["threads"] or _cores()
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    server = xllamacpp.Server(params)
    print(server.listening_address, file=report, flush=True)
    threading.Event().wait()


def _cores() -> int:
    """Past four, half of the processors are mostly twins or slow ones, which hold the others up."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, max(4, usable // 2), 16)


def _end_with_parent() -> None:
    os.read(0, 1)  # returns when the parent has gone, even by `kill -9`
    os._exit(0)


if __name__ == "__main__":
    main()
