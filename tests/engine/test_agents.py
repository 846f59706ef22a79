"""A user's own agent at the table."""

import asyncio
import json
from pathlib import Path

import pytest
from langchain.agents import create_agent
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.runnables import RunnableLambda
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.runtime import get_runtime
from langgraph.types import interrupt

from folkmoot import (
    FolkmootError,
    InputError,
    Persona,
    Scenario,
    build_deliberation,
    deliberate,
    fork,
    report,
)


def agent_of(step):
    return StateGraph(MessagesState).add_node("step", step).add_edge(START, "step").compile(name="clerk")


def seat(town, agent, **changes):
    return deliberate(town, **{"personas.Ben Okafor.agent": agent}, **changes)


def test_an_agent_sees_its_personas_view_alone_and_is_recorded_as_what_it_is(server):
    seen = []

    def step(state):
        seen.append((" ".join(message.text for message in state["messages"]), get_runtime().context))
        call = {"name": "rolls", "args": {"year": 2026}, "id": "1"}
        found = [AIMessage("", tool_calls=[call]), ToolMessage("412 pupils", tool_call_id="1")]
        return {"messages": [*found, AIMessage("Ben: The rolls are full.")]}

    cast = [Persona(name="Ana", secret="I am broke."), Persona(name="Ben", goal="Win.", agent=agent_of(step))]
    scenario = Scenario(topic="A new school?", personas=cast, rounds=1, reasoning=["bdi"], model=server.model)
    run = deliberate(scenario, out="run")
    [(prompt, context)], turn = seen, run.turns[1]

    assert "Win." in prompt and run.turns[0].text in prompt and "broke" not in prompt and context is None
    assert (turn.text, turn.reasoning, turn.tool_calls[0].result) == ("The rolls are full.", {}, "412 pupils")
    assert json.loads(Path("run/run.json").read_text())["scenario"]["personas"][1]["agent"] == "agent:clerk"
    full, public = (report("run", public=each).page.read_text() for each in (False, True))
    assert "412 pupils" in full and "412 pupils" not in public and "and agent:clerk" in public

    for name in ("run.json", "report.html"):  # the journal is enough
        Path("run", name).unlink()
    assert deliberate(scenario, out="run").turns == run.turns
    assert len(seen) == 1


@pytest.mark.parametrize("answer", ["keep it", '{"reason": "Trade.", "choice": "Keep it"}'])
def test_an_agent_votes_in_words_or_in_json(town, answer):
    agent = RunnableLambda(lambda given: {"messages": [*given["messages"], AIMessage(answer)]})
    run = seat(town, agent, rounds=0, options=["Close it", "Keep it"], decision="majority")
    assert run.decision.ballots[1].choice == "Keep it"


def test_an_agents_plain_words_are_a_speech_among_actions(town):
    turn = seat(
        town, RunnableLambda(lambda _: AIMessage("Ben: No.")), actions=True, order="Ben Okafor", turns=1
    ).turns[0]
    assert (turn.kind, turn.text) == ("speech", "No.")


def test_a_prompt_that_is_handed_back_is_never_spoken(town):
    turn = seat(town, RunnableLambda(lambda given: given), rounds=1).turns[1]
    assert (turn.kind, turn.text, list(turn.failures)) == ("pass", "", ["speech"])


def test_its_models_tokens_are_counted_and_no_cost_is_made_up(server, town):
    agent = RunnableLambda(lambda given: given["messages"]) | ChatOpenAI(model="inner")
    run = seat(town, agent)
    assert (run.usage.input_tokens, run.usage.cost) == (server.totals["input_tokens"], None)
    with pytest.raises(InputError, match="Use max_calls"):
        seat(town, agent, max_cost=1)


def test_an_agent_may_ask_a_person_and_may_be_async_under_invoke(town):
    async def step(state):
        await asyncio.sleep(0)
        return {"messages": [AIMessage(interrupt("What shall I say?") if asks else "Yes.")]}

    asks = True
    assert (
        seat(town, agent_of(step), moderator="simultaneous", ask=lambda _: "Trams.").turns[4].text == "Trams."
    )
    asks = False
    graph = build_deliberation(town, **{"personas.1.agent": agent_of(step)})
    assert graph.invoke({})["turns"][1].text == "Yes."


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        (agent_of(lambda state: 1 / 0), r"The agent clerk raised ZeroDivisionError at .*test_agents.py"),
        (RunnableLambda(lambda _: {"answer": "Yes"}), 'Return {"messages"'),
        (lambda _: "Yes", "not a runnable"),
        ("clerk", "never runs code"),
    ],
)
def test_a_faulty_agent_is_named(town, agent, message):
    with pytest.raises(FolkmootError, match=message):
        seat(town, agent)


@pytest.mark.parametrize("wrap", [agent_of, RunnableLambda])
def test_agents_that_pause_together_each_get_their_own_answer_once(town, wrap):
    asked = []

    def asking(name):
        return wrap(lambda state: {"messages": [AIMessage(interrupt(name))]})

    agents = {"personas.0.agent": asking("Ana"), "personas.1.agent": asking("Ben")}
    run = deliberate(
        town,
        moderator="simultaneous",
        rounds=1,
        closing=True,
        ask=lambda question: asked.append(question["text"]) or f"For {question['text']} {len(asked)}.",
        **agents,
    )
    assert asked == ["Ana", "Ben"] * 2
    assert [run.turns[at].text for at in (0, 1, 3, 4)] == [
        "For Ana 1.",
        "For Ben 2.",
        "For Ana 3.",
        "For Ben 4.",
    ]


def test_an_agent_of_langchains_serves_run_after_run(server, town):
    agent = create_agent(ChatOpenAI(model="inner"), [])
    run = seat(town, agent, **{"personas.0.human": True}, ask=lambda _: "No.")
    again = fork(run, 4, **{"personas.1.agent": agent})
    assert all(turn.kind == "speech" for turn in [*run.turns, *again.turns])
