import asyncio

import pytest
from langchain_core.language_models import FakeListChatModel

from folkmoot.config.scenarios import changes_from, set_up
from folkmoot.engine.context import Engine, RunContext
from folkmoot.nodes.moderating import moderate
from folkmoot.nodes.turns import contexts_of, turn_from
from folkmoot.records.journal import Journal

NAMES = ["Ana", "Ben", "Mei", "Omar", "Ruth", "Tomas", "Priya"]


@pytest.fixture(scope="session")
def play():
    """Moderate a run whose speeches come from `speak(name, number)`, which spares a call for each."""

    async def run(speak, engine):
        turns, taken = [], 0
        while True:
            update = await moderate(
                {"turns": turns, "ended_by": None, "move": None, "amendments": []}, engine
            )
            turns += update.get("turns", [])
            if "ended_by" in update:
                return turns, update["ended_by"]
            for context in contexts_of(engine, turns, update["move"]):
                said = speak(context.participant.name, taken)
                draft = {"kind": said[1:], "text": ""} if said.startswith("/") else {"text": said}
                turns.append(turn_from(draft, context, update["move"], len(turns) + 1))
                taken += 1

    def start(speak, size=3, **changes):
        personas = [{"name": name} for name in NAMES[:size]]
        scenario = {"topic": "Should the town centre close to cars?", "personas": personas, "judges": []}
        moderator = FakeListChatModel(responses=['{"all_agree": "no"}'])
        setup = set_up(scenario, *changes_from({"model": moderator} | changes))
        return asyncio.run(run(speak, Engine(setup.scenario, RunContext(**vars(setup.objects)), Journal())))

    return start
