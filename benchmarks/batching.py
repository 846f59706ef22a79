"""Whether the embedded server gains by answering independent calls at once, and keeps a seed's text.

python benchmarks/batching.py [MODEL]
"""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.request import Request, urlopen

from folkmoot.models.local import llama_process
from folkmoot.models.local.weights import find_weights

WHO = ("a baker", "a retired bus driver", "a nurse")
HEARD = (Path(__file__).parents[1] / "examples/meeting.txt").read_text("utf-8")[:1200]
ASK = "You are {}. Should the town centre close to cars? Give your view and your reasons."
# Ballots follow one transcript, which the server has just read. Tables share nothing.
WORK = {"ballots": [f"{HEARD}\n\n{ASK.format(who)}" for who in WHO], "tables": list(map(ASK.format, WHO))}


def ask(url: str, prompt: str, delay: float = 0, tokens: int = 60) -> str:
    time.sleep(delay)
    body = {"messages": [{"role": "user", "content": prompt}], "seed": 1, "temperature": 0.7}
    body |= {"max_tokens": tokens, "ignore_eos": True, "chat_template_kwargs": {"enable_thinking": False}}
    request = Request(
        f"{url}/v1/chat/completions", json.dumps(body).encode(), {"Authorization": "Bearer key"}
    )
    with urlopen(request) as response:
        return json.load(response)["choices"][0]["message"]["content"]


def main(model: str = "small") -> None:
    program = Path(llama_process.__file__).read_text("utf-8")
    assert "n_parallel = 1" in program
    settings = {"key": "key", "context": 12288, "threads": None, "path": str(find_weights(model))}
    alone: dict[str, list[str]] = {}
    for slots, apart in ((1, 0.02), (3, 0.02), (3, 1.5)):
        command = [sys.executable, "-c", program.replace("n_parallel = 1", f"n_parallel = {slots}")]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, text=True, **pipes) as server, ThreadPoolExecutor(3) as threads:
            print(json.dumps(settings), file=server.stdin, flush=True)
            ask(url := server.stdout.readline().strip(), HEARD, tokens=1)
            for name, prompts in WORK.items():
                started = time.perf_counter()
                texts = list(threads.map(ask, [url] * 3, prompts, [0, apart, 2 * apart]))
                seconds = time.perf_counter() - started
                same = sum(map(str.__eq__, texts, alone.setdefault(name, texts), strict=True))
                print(f"{name}, {slots} at once, sent {apart} s apart: {seconds:.0f} s, {same} of 3 the same")


main(*sys.argv[1:])
