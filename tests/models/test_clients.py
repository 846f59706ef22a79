"""The real LangChain chat models, named or given as objects, against each provider's API on loopback."""

import json

import pytest
from langchain.chat_models import init_chat_model
from langchain_anthropic import ChatAnthropic
from langchain_core.runnables import RunnableLambda
from langchain_core.tracers.context import collect_runs
from langchain_google_genai import ChatGoogleGenerativeAI
from langchain_ollama import ChatOllama
from langchain_openai import AzureChatOpenAI, ChatOpenAI
from pydantic import create_model

from folkmoot import InputError, deliberate, read_journal
from folkmoot.models.errors import ModelUnusable
from folkmoot.models.providers import catalogue
from folkmoot.models.providers.addresses import url_of
from folkmoot.models.scripted import Failure
from folkmoot.records.base import derive_seed

Score = create_model("Score", score=int)
SEED = derive_seed(42, "turn/1")
AZURE = "/openai/deployments/mine/chat/completions?api-version=2025-04-01"

OBJECTS = {
    "chat": lambda url, key, **own: ChatOpenAI(model="x", base_url=url, api_key=key, **own),
    "responses": lambda url, key, **own: ChatOpenAI(
        model="gpt-6-luna", base_url=url, api_key=key, use_responses_api=True, **own
    ),
    "azure": lambda url, key, **own: AzureChatOpenAI(
        azure_endpoint=url, azure_deployment="mine", api_key=key, api_version="1", **own
    ),
    "anthropic": lambda url, key, **own: ChatAnthropic(
        model="claude-sonnet-4-6", base_url=url, api_key=key, **own
    ),
    "gemini": lambda url, key, **own: ChatGoogleGenerativeAI(
        model="gemini-3.5-flash", base_url=url, api_key=key, **own
    ),
    "ollama": lambda url, key, **own: ChatOllama(
        model="q", base_url=url, client_kwargs={"headers": {"authorization": key}}, **own
    ),
}
# The variables of the address and of the key, and what follows the address.
NAMED = {
    "openai:x": ("OPENAI_BASE_URL", "OPENAI_API_KEY", "/v1/chat/completions"),
    "openai:mine": ("OPENAI_BASE_URL", "OPENAI_API_KEY", AZURE),
    "azure_openai:mine": ("AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_API_KEY", AZURE),
    "anthropic:claude-sonnet-5-6": ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", ""),
    "google_genai:gemini-2.5-pro": ("GOOGLE_GEMINI_BASE_URL", "GOOGLE_API_KEY", ""),
    "ollama:q": ("OLLAMA_HOST", "OLLAMA_API_KEY", ""),
}
# What the request holds for 77 tokens, the call's seed and no thinking.
SENT = {
    "chat": ['"max_tokens": 77', f'"seed": {SEED}', '"reasoning_effort": "none"'],
    "responses": ['"max_output_tokens": 77', '"effort": "none"'],
    "azure": ['"max_completion_tokens": 77', f'"seed": {SEED}'],
    "anthropic": ['"max_tokens": 77', '"type": "disabled"'],
    "gemini": ['"maxOutputTokens": 77', f'"seed": {SEED}', "MINIMAL"],
    "ollama": [
        '"num_predict": 77',
        f'"seed": {SEED}',
        '"num_ctx": 12288',
        '"think": false',
        '"truncate": false',
    ],
}
WRAPPED = {
    "plain": lambda chat: chat,
    "retrying": lambda chat: chat.with_retry(stop_after_attempt=1),
    "bound, with fallbacks": lambda chat: (
        chat.bind(stop=["ZZ"]).with_fallbacks([chat]).with_config(tags=["mine"])
    ),
}


@pytest.mark.parametrize("wrap", WRAPPED)
@pytest.mark.parametrize("kind", OBJECTS)
def test_an_object_speaks_answers_and_gets_the_scenarios_settings(run, services, kind, wrap):
    def using(key):
        return run(objects={"mine": WRAPPED[wrap](OBJECTS[kind](services.url, key))})

    own = using(services.key)
    assert own.say(model="mine", max_tokens=77, temperature=0.25).text == "Trams it is."
    [request] = services.seen
    for setting in [*SENT[kind], '"temperature": 0.25']:
        assert setting in json.dumps(request.body)
    assert own.ask(Score, model="mine").score == 2
    assert (own.caller.usage.input_tokens, own.caller.usage.output_tokens) == (60, 10)
    with pytest.raises(ModelUnusable, match="refused the key") as raised:
        using("wrong-key-0123456789").say(model="mine")
    assert "wrong-key" not in str(raised.value) and "{" not in str(raised.value)


@pytest.mark.parametrize("kind", OBJECTS)
def test_what_a_user_set_stands_and_thinking_can_be_asked_for(run, services, kind):
    chat = OBJECTS[kind](services.url, services.key, temperature=0.125)
    assert run(objects={"mine": chat}).say(model="mine", reasoning="high").text == "Trams it is."
    sent = json.dumps(services.seen[-1].body)
    assert '"temperature": 0.125' in sent and "16684" in sent
    assert '"high"' in sent.lower() or '"think": true' in sent


@pytest.mark.parametrize("name", NAMED)
def test_a_named_model_speaks_answers_and_names_its_key(run, services, monkeypatch, name):
    address, key, path = NAMED[name]
    monkeypatch.setenv(address, services.url + path)
    monkeypatch.setenv(key, services.key)
    assert run().say(model=name).text == "Trams it is."
    assert run().ask(Score, model=name).score == 2
    assert path != AZURE or services.seen[-1].path == AZURE
    monkeypatch.setenv(key, "wrong")
    with pytest.raises(ModelUnusable, match=f"Check {key}"):
        run().say(model=name)


def test_cache_writes_are_counted_and_priced(run, services):
    own = run(objects={"mine": OBJECTS["anthropic"](services.url, services.key)})
    own.say(model="mine")
    usage = own.caller.usage
    assert (usage.cached_tokens, usage.cache_write_tokens) == (12, 8)
    assert usage.cost == pytest.approx((10 * 3 + 12 * 0.3 + 8 * 3.75 + 5 * 15) / 1e6)


def test_a_fallback_takes_over_and_a_bound_setting_stands(server, town, services):
    server.reply = lambda request: Failure(401)
    first = init_chat_model("openai:first", configurable_fields=["temperature"])
    second = OBJECTS["anthropic"](services.url, services.key).bind(max_tokens=50)
    run = deliberate(town, model=first.with_fallbacks([second]), turns=1)
    assert (run.scenario.model, run.turns[0].text) == ("ChatOpenAI:first", "Trams it is.")
    assert (services.seen[0].body["max_tokens"], next(read_journal(run.folder)).model) == (
        50,
        "claude-sonnet-4-6",
    )
    with pytest.raises(InputError, match="no chat model"):
        deliberate(town, model=RunnableLambda(str))


def test_a_proxy_never_sees_the_key(run, services, monkeypatch):
    """The host is in a domain that is reserved, and only the proxy on loopback is ever reached."""
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    for name in ("https_proxy", "HTTPS_PROXY"):
        monkeypatch.setenv(name, services.url)
    monkeypatch.setenv("OPENAI_BASE_URL", "https://models.invalid/v1")
    monkeypatch.setenv("OPENAI_API_KEY", services.key)
    with pytest.raises(ModelUnusable, match="cannot be reached"):
        run().say()
    assert {request.path for request in services.seen} == {"models.invalid:443"}
    assert not any(services.key in request.headers for request in services.seen)


def test_a_missing_package_gives_its_command(monkeypatch):
    monkeypatch.setattr(catalogue, "find_spec", lambda package: None)
    for name, package in (("anthropic:x", "langchain-anthropic"), ("mistralai:x", "langchain-mistralai")):
        with pytest.raises(InputError, match=f"pip install {package}$"):
            catalogue.check_name(name)


@pytest.mark.parametrize("host", [":11434", "127.0.0.1", "127.0.0.1:11434/", "http://127.0.0.1:11434/v1"])
def test_ollamas_host_as_people_write_it(monkeypatch, host):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert url_of("ollama:q") == "http://127.0.0.1:11434/v1"


def test_a_403_for_a_model_does_not_blame_the_key(run, server):
    server.reply = lambda request: Failure(403, "Project `p` does not have access to model `x`")
    with pytest.raises(ModelUnusable, match="is not available"):
        run().say()


@pytest.mark.parametrize("perspective", ["shared", "mirrored"])
@pytest.mark.parametrize("model", ["gpt-6-luna", "openai/gpt-5.6", "anthropic/claude-sonnet-5"])
def test_shared_text_is_marked_at_sending_only(server, town, model, perspective):
    server.words = 200
    town |= {"rounds": 8, "perspective": perspective}
    plain, run = (deliberate(town, model=f"openai:{name}") for name in ("gpt-5.5", model))
    unmarked, sent = server.requests[:24], server.requests[24:]

    assert all(isinstance(message["content"], str) for request in unmarked for message in request.messages)
    assert plain.usage.cache_write_tokens == 0 < run.usage.cache_write_tokens
    assert run.usage.cached_tokens > 0.7 * run.usage.input_tokens
    for call, request in zip(read_journal(run.folder), sent, strict=True):
        assert "\n\n".join(message["content"] for message in call.request["messages"]) == request.text
        marks = [
            block
            for m in request.messages
            if isinstance(m["content"], list)
            for block in m["content"]
            if len(block) > 2
        ]
        assert perspective == "mirrored" or not any("You are" in block["text"] for block in marks)
        assert "claude" not in model or len(marks) <= 4


@pytest.mark.parametrize(
    ("kind", "mark"), [("responses", "prompt_cache_breakpoint"), ("anthropic", "cache_control")]
)
def test_the_marks_reach_the_providers_own_api(town, services, kind, mark):
    deliberate(town, model=OBJECTS[kind](services.url, services.key), turns=2)
    body = services.seen[-1].body
    *_, turn, tail = (body.get("input") or body["messages"])[-1]["content"]
    assert "Trams it is." in turn["text"] and mark in turn and mark not in tail


def test_no_key_is_in_a_trace(run, services, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", services.url + AZURE)
    monkeypatch.setenv("OPENAI_API_KEY", services.key)
    with collect_runs() as collected:
        run().say()
    [traced] = collected.traced_runs
    assert "Trams it is." in str(traced.outputs) and services.key not in str(
        [traced.serialized, traced.extra]
    )


def test_keywords_that_are_bound_to_a_model_keep_their_meaning(run, services):
    ollama = OBJECTS["ollama"](services.url, services.key).bind(temperature=0.1, stop=["ZZ"])
    claude = OBJECTS["anthropic"](services.url, services.key).bind(
        thinking={"type": "enabled", "budget_tokens": 9000}
    )
    for chat in (ollama, claude):
        run(objects={"mine": chat}).say(model="mine")
    assert services.seen[0].body["options"].items() >= {"temperature": 0.1, "stop": ["ZZ"]}.items()
    assert services.seen[1].body["max_tokens"] == 9300
