"""A persona with a tool, and your own agent with the same one: python examples/agent_with_a_tool.py"""

from langchain_core.tools import tool
from langgraph.graph import START, MessagesState, StateGraph

from folkmoot import Persona, Scenario, deliberate


@tool
def footfall(street: str) -> str:
    """How many shoppers a day a street had before last year's car-free trial, and during it."""
    return f"{street} had 4,120 shoppers a day before the trial, and 5,300 during it."


def read_out_the_figures(state: MessagesState) -> MessagesState:
    return {"messages": [("assistant", f"For the record: {footfall.invoke({'street': 'High Street'})}")]}


# Any graph from messages to messages will do, such as one from LangChain's `create_agent`.
clerk = (
    StateGraph(MessagesState)
    .add_node(read_out_the_figures)
    .add_edge(START, "read_out_the_figures")
    .compile(name="clerk")
)

scenario = Scenario(
    topic="Should High Street close to cars?",
    personas=[
        Persona(name="Ana Ruiz", role="shop owner", position="It would cost me customers."),
        Persona(name="Mei Tanaka", role="bus planner", position="It would help trade.", tools=[footfall]),
        Persona(name="Town Clerk", agent=clerk),
    ],
    rounds=1,
)

if __name__ == "__main__":
    for turn in deliberate(scenario).turns:
        for call in turn.tool_calls:
            print(f"({turn.speaker} looked up {call.arguments}: {call.result})")
        print(f"{turn.speaker}: {turn.text}\n")
