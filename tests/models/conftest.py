import asyncio
import runpy
from pathlib import Path

import pytest

from folkmoot.models import sending
from folkmoot.models.caller import Caller
from folkmoot.prompts.templates import Templates
from folkmoot.records.journal import Journal
from folkmoot.records.scenario import Sampling

MESSAGES = [{"role": "system", "content": "A debate on cars."}, {"role": "user", "content": "Your turn."}]


class Run:
    """A caller with defaults for everything that a test does not care about."""

    def __init__(self, folder=None, seed=42, **options):
        self.caller = Caller(seed, Journal(folder), templates=Templates(), **options)

    def saying(self, place="turn/1", messages=MESSAGES, model="openai:scripted", **sampling):
        people = {"speaker": "Ana Ruiz", "others": ["Ben Okafor", "Moderator"]}
        return self.caller.say(messages, model=model, place=place, sampling=Sampling(**sampling), **people)

    def say(self, *arguments, **options):
        return asyncio.run(self.saying(*arguments, **options))

    def ask(self, schema, check=None, model="openai:scripted", place="vote", **sampling):
        where = {"model": model, "place": place, "sampling": Sampling(**sampling)}
        return asyncio.run(self.caller.ask(MESSAGES, schema, check=check, **where))

    def say_together(self, count, **gather):
        async def together():
            return await asyncio.gather(*(self.saying(f"turn/{n}") for n in range(count)), **gather)

        return asyncio.run(together())


@pytest.fixture
def run():
    return Run


@pytest.fixture
def services():
    with runpy.run_path(str(Path(__file__).with_name("services.py")))["serving"]() as server:
        yield server


@pytest.fixture
def in_order():
    """A script that gives these replies one after another, and then the default."""

    def script(*replies):
        remaining = iter(replies)
        return lambda request: next(remaining, None)

    return script


@pytest.fixture(autouse=True)
def _quick_and_clean(monkeypatch):
    monkeypatch.setattr(sending, "FIRST_WAIT", 0.001)
    for name in ("FOLKMOOT_PRICE", "FOLKMOOT_TIMEOUT", "FOLKMOOT_CONTEXT", "OLLAMA_HOST", "OLLAMA_API_KEY"):
        monkeypatch.delenv(name, raising=False)
