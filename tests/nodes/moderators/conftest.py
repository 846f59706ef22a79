import asyncio

import pytest

from folkmoot.nodes.moderating import next_move
from folkmoot.nodes.session import Session
from folkmoot.nodes.setup import changes_from, set_up
from folkmoot.nodes.turns import floors_of, turn_from
from folkmoot.records.journal import Journal

NAMES = ["Ana", "Ben", "Mei", "Omar", "Ruth", "Tomas", "Priya"]


@pytest.fixture(scope="session")
def play():
    """Moderate a run whose speeches come from `speak(name, number)`, which spares a call for each."""

    async def run(speak, session):
        turns, taken = [], 0
        while True:
            update = await next_move(session, turns)
            turns += update.get("turns", [])
            if "ended_by" in update:
                return turns, update["ended_by"]
            for floor in floors_of(session, turns, update["move"]):
                said = speak(floor.seat.name, taken)
                draft = {"kind": said[1:], "text": ""} if said.startswith("/") else {"text": said}
                turns.append(turn_from(draft, floor, update["move"], len(turns) + 1))
                taken += 1

    def start(speak, size=3, **changes):
        personas = [{"name": name} for name in NAMES[:size]]
        scenario = {"topic": "Should the town centre close to cars?", "personas": personas, "judges": []}
        setup = set_up(scenario, *changes_from(changes))
        return asyncio.run(run(speak, Session(setup.scenario, setup.objects, Journal())))

    return start
