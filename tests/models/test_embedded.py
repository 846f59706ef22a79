import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
from typing import Literal

import gguf
import numpy as np
import pytest
from pydantic import BaseModel, Field

from folkmoot.models.errors import ContextFull, ModelUnusable
from folkmoot.models.local.convert import check_convertible, convert
from folkmoot.models.local.embedded import serve
from folkmoot.models.local.llama_process import undated_template
from folkmoot.models.local.weights import choose_gguf, find_weights
from folkmoot.models.scripted import ScriptedServer

FILES = ["README.md", "mmproj-F16.gguf", "m-Q8_0.gguf", "m-q4_k_m.gguf", "m-UD-Q4_K_XL.gguf"]
PARTS = ["BF16/m-BF16-00001-of-00002.gguf", "BF16/m-BF16-00002-of-00002.gguf"]
QUESTION = [{"role": "user", "content": "What is the capital of France?"}]

# Says one thing, then waits in a long call. Any connection that leaves this machine is an error.
SPEAKER = f"""
import asyncio, json, sys
from folkmoot.records.scenario import Sampling
from folkmoot.models.caller import Caller
from folkmoot.records.scenario import Sampling
from folkmoot.models.local.embedded import serve
from folkmoot.records.scenario import Sampling
from folkmoot.prompts.templates import Templates
from folkmoot.records.scenario import Sampling
from folkmoot.records.journal import Journal
from folkmoot.records.scenario import Sampling
from folkmoot.records.scenario import Sampling

def stay_home(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo") and "127.0.0.1" not in repr(arguments[:2]):
        raise SystemExit(f"left the machine: {{arguments}}")

async def main():
    caller = Caller(42, Journal(), templates=Templates())
    asked = dict(model="local:tiny", place="turn/1", sampling=Sampling(temperature=1.5, max_tokens=16))
    reply = await caller.say({QUESTION}, **asked)
    print(json.dumps([reply.text, (await serve("tiny")).url]), flush=True)
    await caller.say([{{"role": "user", "content": "word " * 6000}}], **asked)

sys.addaudithook(stay_home)
try:
    asyncio.run(main())
except KeyboardInterrupt:
    sys.exit(130)
"""


def test_choosing_a_quantisation():
    assert choose_gguf(FILES + PARTS, "") == ["m-q4_k_m.gguf"]
    assert choose_gguf(FILES + PARTS, "q8_0") == ["m-Q8_0.gguf"]
    assert choose_gguf(FILES + PARTS, "bf16") == PARTS
    assert choose_gguf(["only.gguf"], "") == ["only.gguf"]
    with pytest.raises(ValueError, match="Did you mean 'Q8_0'"):
        choose_gguf(FILES, "Q8")


def test_another_architecture_is_refused_before_its_weights_are_fetched(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(ValueError, match="Name a GGUF repository"):
        check_convertible(tmp_path)


def test_smollm3_converts_to_four_bits_and_is_served_without_todays_date(tmp_path):
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2, "num_hidden_layers": 1}
    more = {"vocab_size": 2, "max_position_embeddings": 64, "rms_norm_eps": 1e-6}
    splitting = {"pretokenizers": [{"type": "Split"}, {"type": "ByteLevel"}]}
    files = {
        "config": {"model_type": "smollm3", **sizes, **more},
        "tokenizer": {"model": {"vocab": {"a": 0, "b": 1}}, "added_tokens": [], "pre_tokenizer": splitting},
        "tokenizer_config": {"chat_template": "Today: {{ strftime_now('%d %B %Y') }}"},
    }
    for name, content in files.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(content))
    table = {"dtype": "F32", "shape": [2, 32], "data_offsets": [0, 256]}
    header = json.dumps(
        dict.fromkeys(["model.embed_tokens.weight", "model.layers.0.mlp.up_proj.weight"], table)
    )
    tensors = tmp_path / "model.safetensors"
    tensors.write_bytes(len(header).to_bytes(8, "little") + header.encode() + np.ones(64, "f4").tobytes())

    check_convertible(tmp_path)
    convert(tmp_path, [tensors], target := tmp_path / "small.gguf", "Q4_0")
    read = gguf.GGUFReader(target)
    assert read.fields["general.architecture"].contents() == "smollm3"
    assert [tensor.tensor_type.name for tensor in read.tensors] == ["Q8_0", "Q4_0"]
    assert undated_template(target) == 'Today: {{ "01 January 2026" }}'


def test_a_missing_or_broken_file(run, tmp_path):
    with pytest.raises(ModelUnusable, match="there is no file"):
        run().say(model="local:broken.gguf")
    (tmp_path / "broken.gguf").write_text("not a model")
    with pytest.raises(ModelUnusable, match="whole GGUF file"):
        run().say(model="local:broken.gguf")


def test_a_failed_download_names_the_alternatives(tmp_path):
    code = "from folkmoot.models.providers import catalogue as names; "
    code += "from folkmoot.models.local import weights; weights.find_weights(names.DEFAULT[6:])"
    with ScriptedServer() as hub:  # which answers 404
        nowhere = {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
        done = subprocess.run(
            [sys.executable, "-c", code], env=os.environ | nowhere, capture_output=True, text=True
        )
    message = done.stderr.splitlines()[-1]
    assert all(
        part in message for part in ("ModelUnusable", "The default model", "404", "local:tiny", "ollama:")
    )


@pytest.mark.real_model
def test_the_converted_model_knows_something_and_reuses_its_prefix(run):
    tiny = run()
    assert "Paris" in tiny.say(messages=QUESTION, model="local:tiny", temperature=0, max_tokens=12).text
    before = tiny.caller.usage
    longer = [{"role": "user", "content": f"{QUESTION[0]['content']} And of Spain?"}]
    tiny.say("turn/2", messages=longer, model="local:tiny", max_tokens=4)
    assert tiny.caller.usage.cached_tokens - before.cached_tokens >= before.input_tokens - 8
    assert tiny.caller.usage.cost == 0


@pytest.mark.real_model
def test_a_yes_or_no_is_read_from_real_probabilities(run):
    question = [{"role": "user", "content": "Is Paris in France?"}]
    weighed = asyncio.run(run().caller.weigh(question, ["answer"], model="local:tiny", place="1"))
    assert 0 < weighed["answer"] < 1


@pytest.mark.real_model
def test_the_tiny_model_closes_its_json(run):
    class Verdict(BaseModel):
        reason: str
        speaker: Literal["Ana Ruiz", "李明"]
        score: int = Field(ge=0, le=3)
        stance: float = Field(ge=-1, le=1)
        points: list[str]

    tiny = run()
    tiny.ask(Verdict, model="local:tiny", max_tokens=120)
    assert tiny.caller.usage.calls == 1


@pytest.mark.real_model
def test_a_long_prompt_and_a_stranger_are_refused(run):
    with pytest.raises(ContextFull, match="8192"):
        run().say(messages=[{"role": "user", "content": "word " * 9000}], model="local:tiny")
    with pytest.raises(urllib.error.HTTPError, match="401"):
        urllib.request.urlopen(f"{asyncio.run(serve('tiny')).url}/chat/completions", b"{}")


@pytest.mark.real_model
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_another_process_says_the_same_offline_and_takes_its_server_with_it(run, stop):
    find_weights("tiny")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SPEAKER], **pipes) as process:
        try:
            text, url = json.loads(process.stdout.readline())
            process.send_signal(stop)
            assert process.communicate(timeout=60) == ("", "")
        finally:
            process.kill()
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    with pytest.raises(ConnectionError):
        for _ in range(600):
            socket.create_connection(("127.0.0.1", urllib.parse.urlsplit(url).port)).close()
            time.sleep(0.05)
    assert run().say(messages=QUESTION, model="local:tiny", temperature=1.5, max_tokens=16).text == text
