"""A reasoning strategy that is a graph of its own: python examples/reasoning_subgraph.py"""

from typing import TypedDict

from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime

from folkmoot import Mind, deliberate


class Doubt(TypedDict, total=False):
    objection: str
    found: dict[str, str]  # what the speaker is shown before the turn


async def object_to_yourself(state: Doubt, runtime: Runtime[Mind]) -> Doubt:
    return {"objection": await runtime.context.say("In one sentence: what is the best case against you?")}


async def answer_it(state: Doubt, runtime: Runtime[Mind]) -> Doubt:
    answer = await runtime.context.say(f"In one sentence, answer this objection: {state['objection']}")
    return {"found": {"objection": state["objection"], "answer": answer}}


doubt = (
    StateGraph(Doubt, context_schema=Mind)
    .add_sequence([object_to_yourself, answer_it])
    .add_edge(START, "object_to_yourself")
    .compile(name="doubt")
)

if __name__ == "__main__":
    for turn in deliberate("town-hall", reasoning=[doubt], turns=2, decision="none", poll=False).turns:
        print(f"{turn.speaker} thinks: {turn.reasoning}\n{turn.speaker} says: {turn.text}\n")
