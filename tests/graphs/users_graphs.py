"""Graphs as a user would write them, for the tests to open both here and in `langgraph dev`."""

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
