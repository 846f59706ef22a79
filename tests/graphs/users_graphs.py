"""Graphs as a user would write them, for the tests to open both here and in `langgraph dev`."""

from typing import TypedDict

from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import interrupt

from folkmoot import build_deliberation

TOWN = {
    "topic": "Should the town centre close to cars?",
    "personas": ["Ana", "Ben", "Mei"],
    "rounds": 2,
    "memory": False,
    "judges": [],
    "model": "openai:scripted",
}


def clerk(state):
    return {"turns": [{"speaker": "Clerk", "kind": "moderator", "text": f"{len(state['turns'])} turns."}]}


async def ask_who(table):
    return interrupt(f"{await table.say('Sum up.')} Who is next?")


plain = build_deliberation(TOWN)
extended = build_deliberation(TOWN).builder.add_node(clerk).add_edge("judge", "clerk").compile()
asking = build_deliberation(TOWN, moderator=ask_who, turns=2)


class Answer(TypedDict, total=False):
    place: int
    move: str
    found: str
    scores: dict


def buses(hour: int):
    return "Six buses."


def one_step(name, step, state=Answer):
    return StateGraph(state).add_node(name, step).add_edge(START, name).compile(name=name)


chair = one_step("chair", lambda state, runtime: {"move": runtime.context.names[state["place"]]})
doubt = one_step("doubt", lambda state, runtime: {"found": f"{runtime.context.me.name} may be wrong."})
tally = one_step("tally", lambda state, runtime: {"scores": {"turns": len(runtime.context.turns)}})
parrot = one_step("parrot", lambda state: {"messages": [("ai", "Pieces of eight.")]}, MessagesState)
of_graphs = build_deliberation(
    TOWN,
    moderator={"name": chair, "place": 1},
    reasoning=[lambda mind: "First.", doubt, "bdi"],
    judges=[tally, "measures"],
    rounds=1,
    **{"personas.Mei.agent": parrot, "personas.Ana.tools": [buses]},
)
