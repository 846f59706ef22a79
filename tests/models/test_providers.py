import asyncio
import json
import os
import subprocess
import sys
import urllib.request

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as LoopbackServer
from pydantic import create_model

from folkmoot.models.connections import connect
from folkmoot.models.errors import ContextFull, ModelUnusable
from folkmoot.models.prices import find_price
from folkmoot.models.providers.catalogue import DEFAULT, OPENAI_URL, check_name, default_model
from folkmoot.models.scripted import Raw, ScriptedServer
from folkmoot.records.errors import InputError
from folkmoot.records.scenario import Sampling
from folkmoot.records.usage import Usage


@pytest.mark.parametrize(
    "name", ["openai:a/b:free", "ollama:qwen3:4b", "lmstudio:x", "local:tiny", "local:C:\\my m.GGUF", DEFAULT]
)
def test_good_names(name):
    assert check_name(name) is None


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("olama:qwen3", "Did you mean 'ollama'"),
        ("gpt-4o", "openai:gpt-4o"),
        ("tiny", "local:tiny"),
        ("qwen3:4b", "ollama:NAME"),
        ("openai:", "openai:NAME"),
        ("openai: gpt-4o", "'openai:gpt-4o'"),
        ("local:tinny", "local:tiny"),
        ("local:../x", "local:OWNER"),
    ],
)
def test_bad_names(name, advice):
    with pytest.raises(InputError, match=advice):
        check_name(name)


def test_the_default_is_embedded(monkeypatch):
    assert default_model().startswith("local:")
    monkeypatch.setenv("FOLKMOOT_MODEL", "ollama:qwen3")
    assert default_model() == "ollama:qwen3"


def test_a_missing_key_is_found_before_any_call():
    with pytest.raises(ModelUnusable, match="OPENAI_API_KEY is not set"):
        asyncio.run(connect("openai:gpt-4o"))


@pytest.mark.parametrize(
    ("variable", "value"),
    [("OPENAI_BASE_URL", "localhost:8000"), ("FOLKMOOT_PRICE", "cheap"), ("FOLKMOOT_TIMEOUT", "-1")],
)
def test_a_bad_variable_is_named(run, variable, value, monkeypatch):
    monkeypatch.setenv("FOLKMOOT_TIMEOUT", "5")
    with ScriptedServer():
        os.environ[variable] = value
        with pytest.raises(InputError, match=variable):
            run().say()


def test_list_prices_go_by_address():
    price = find_price("gpt-4o-mini", OPENAI_URL)
    assert 0 < price(Usage(input_tokens=1000, cached_tokens=900)) < price(Usage(input_tokens=1000))
    assert find_price("gpt-4o-mini", "http://127.0.0.1:8000/v1") is None


def test_a_proxy_never_sees_a_call_to_this_machine(run, monkeypatch):
    with ScriptedServer() as proxy, ScriptedServer() as server:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY", "OPENAI_PROXY"):
            monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
        run().say()
    assert (len(proxy.requests), len(server.requests)) == (0, 1)


def test_lm_studio_is_free_and_may_not_swap_models(run, monkeypatch):
    with ScriptedServer() as server:
        monkeypatch.setenv("LMSTUDIO_BASE_URL", server.url.removesuffix("/v1"))
        local = run()
        local.say(model="lmstudio:qwen/qwen3-4b")
        assert local.caller.usage.cost == 0
        server.reply = lambda request: Raw({"model": "gemma-3", "choices": [{"message": {"content": "Hi."}}]})
        with pytest.raises(ModelUnusable, match="answered with gemma-3"):
            run().say(model="lmstudio:qwen/qwen3-4b")


def with_ollama(monkeypatch, work, version="0.12.6"):
    """Run against a stand-in for Ollama's own API, whose context holds 500 characters."""
    seen = []

    async def chat(request):
        seen.append((body := await request.json(), request.headers))
        if len(json.dumps(body["messages"])) > 500 and body.get("truncate") is False:
            return web.json_response({"error": "the input length exceeds the context length"}, status=400)
        message = {"role": "assistant", "content": '{"score": 2}', "thinking": "Hm."}
        counts = {"prompt_eval_count": 20, "eval_count": 5}
        return web.json_response(
            {"model": "q", "message": message, "done": True, "done_reason": "stop", **counts}
        )

    async def tell_version(request):
        return web.json_response({"version": version})

    async def serve():
        app = web.Application()
        app.add_routes([web.post("/api/chat", chat), web.get("/api/version", tell_version)])
        async with LoopbackServer(app) as server:
            monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{server.port}")
            return await work, seen

    return asyncio.run(serve())


def test_ollama_gets_its_context_and_settings_but_not_openais_key(run, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "not-for-ollama")
    where = {"model": "ollama:q", "place": "p", "sampling": Sampling(top_k=5)}
    asking = run().caller.ask(
        [{"role": "user", "content": "Rate it."}], create_model("S", score=int), **where
    )
    answer, [(body, headers)] = with_ollama(monkeypatch, asking)
    assert answer.score == 2
    assert body["options"].items() >= {"top_k": 5, "num_predict": 300, "num_ctx": 12288}.items()
    assert body["format"]["required"] == ["score"]
    assert "Authorization" not in headers


def test_ollama_may_not_cut_a_prompt(run, monkeypatch):
    long = [{"role": "user", "content": "word " * 200}]
    with pytest.raises(ContextFull, match="FOLKMOOT_CONTEXT"):
        with_ollama(monkeypatch, run().saying(messages=long, model="ollama:q"))
    with pytest.raises(ModelUnusable, match="Update"):
        with_ollama(monkeypatch, run().saying(messages=long, model="ollama:q"), version="0.9.0")


def test_the_scripted_server_as_a_process_counts_its_cached_prefix(run, monkeypatch):
    command = [sys.executable, "-m", "folkmoot.models.scripted", "--words", "12"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            monkeypatch.setenv("OPENAI_API_BASE", url := process.stdout.readline().strip())
            monkeypatch.setenv("FOLKMOOT_PRICE", "0,0")
            counted = run()
            for text in ("x" * 4000, "x" * 4000 + "y" * 4000, "z" + "x" * 4000):
                assert len(counted.say(messages=[{"role": "user", "content": text}]).text.split()) == 12
            totals = json.load(urllib.request.urlopen(f"{url}/totals"))
        finally:
            process.kill()
    assert totals == counted.caller.usage.model_dump(exclude={"cost"})
    assert 980 < totals["cached_tokens"] < 1010


def test_a_mistake_in_a_script_reaches_the_test(run):
    with pytest.raises(ZeroDivisionError), ScriptedServer(lambda request: 1 / 0):
        run().say()
    assert "OPENAI_BASE_URL" not in os.environ
