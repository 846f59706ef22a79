"""The compiled graph in a user's hands: streamed, checkpointed, forked and nested."""

import asyncio
from pathlib import Path
from typing import TypedDict

import pytest
from langchain_core.language_models import FakeListChatModel
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

from folkmoot import (
    DeliberationState,
    FolkmootError,
    Journal,
    Move,
    RunContext,
    build_deliberation,
    deliberate,
    deliberation_builder,
    fork,
    load,
    record_of,
)
from folkmoot.graphs import steps


def test_it_gives_the_runners_transcript(town):
    run = record_of(asyncio.run(build_deliberation(town).ainvoke({})))
    assert (run.status, run.usage.calls, run.turns) == ("complete", 6, deliberate(town).turns)


def test_tokens_stream(town):
    async def tokens():
        stream = build_deliberation(town, rounds=1).astream({}, stream_mode="messages", subgraphs=True)
        return [chunk.text async for _, (chunk, _) in stream]

    pieces = asyncio.run(tokens())
    assert len(pieces) > 6
    assert "".join(pieces) == "".join(turn.text for turn in deliberate(town, rounds=1).turns)


def test_a_checkpoint_forks_and_a_thread_starts_afresh(server, town, caplog):
    async def branches():
        async with AsyncSqliteSaver.from_conn_string("checkpoints.db") as saver:
            graph, thread = build_deliberation(town, checkpointer=saver), {"configurable": {"thread_id": "1"}}
            first = await graph.ainvoke({}, thread)
            history = [state async for state in graph.aget_state_history(thread)]
            midway = next(
                s for s in history if len(s.values.get("turns", [])) == 2 and s.next == ("moderate",)
            )
            server.reply = lambda request: "Forked."
            return (
                first,
                await graph.ainvoke(None, midway.config),
                await graph.ainvoke({"topic": "New"}, thread),
            )

    first, fork, fresh = asyncio.run(branches())
    assert [turn.text for turn in fork["turns"]] == [turn.text for turn in first["turns"][:2]] + [
        "Forked."
    ] * 4
    assert (fresh["scenario"].topic, len(fresh["turns"]), fresh["usage"].calls) == ("New", 6, 6)
    assert "unregistered type" not in caplog.text and "Blocked" not in caplog.text
    assert server.key.encode() not in Path("checkpoints.db").read_bytes()


def test_it_nests_in_another_graph(town):
    class Outer(TypedDict, total=False):
        topic: str
        turns: list

    outer = StateGraph(Outer).add_node("debate", build_deliberation(town)).add_edge(START, "debate").compile()
    assert len(asyncio.run(outer.ainvoke({"topic": "Trams?"}))["turns"]) == 6
    assert len(outer.invoke({"topic": "Trams?"})["turns"]) == 6


def test_it_runs_without_async_too(town):
    graph, thread = (
        build_deliberation(town, checkpointer=InMemorySaver()),
        {"configurable": {"thread_id": "1"}},
    )
    assert next(graph.stream({}, thread)).keys() == {"prepare"}
    assert (
        graph.invoke({}, thread)["turns"] == graph.get_state(thread).values["turns"] == deliberate(town).turns
    )


def test_each_builder_is_fresh_and_its_steps_can_be_replaced(server, town):
    def mei(state):
        return {"move": "Mei Tanaka"}

    def canned(state):
        return {"turns": [{"speaker": state["move"].speakers[0], "text": "Buses."}]}

    def length(state):
        return {
            "scores": [{"judge": "own", "dimension": "turns", "value": len(state["turns"]), "reason": "."}]
        }

    run = deliberate(town, graph=deliberation_builder(town, rounds=1).replace_node("moderate", mei))
    assert [turn.speaker for turn in run.turns] == ["Mei Tanaka"] * 3
    assert load(run.folder).usage.calls == 3

    builder = deliberation_builder(town).replace_node("take_turns", canned).replace_node("judge", length)
    run = deliberate(town, graph=builder)
    assert [(turn.round, turn.speaker[0]) for turn in run.turns] == [(r, s) for r in (1, 2) for s in "ABM"]
    assert (run.status, run.usage.calls, run.scores[0].value) == ("complete", 0, 6)


@pytest.mark.parametrize(
    "call", [lambda g, *a, **k: g.invoke(*a, **k), lambda g, *a, **k: asyncio.run(g.ainvoke(*a, **k))]
)
def test_the_nodes_work_in_a_users_graph_with_their_context(town, call):
    class State(DeliberationState):
        words: int

    def count(state):
        return {"words": sum(len(turn.text.split()) for turn in state["turns"])}

    builder = StateGraph(State).add_sequence([steps.prepare, steps.moderate, steps.take_turns, count])
    builder.add_edge(START, "prepare").add_conditional_edges(
        "count", lambda s: "moderate" if s["words"] < 6 else "__end__"
    )
    context = RunContext(
        models={"mine": FakeListChatModel(responses=["Two words."])},
        plugins={"last": lambda table: table.names[-1]},
        journal=Journal(),
    )
    state = call(
        builder.compile(), {"scenario": town | {"model": "mine", "moderator": "last"}}, context=context
    )
    assert [turn.speaker for turn in state["turns"]] == ["Mei Tanaka"] * 3
    assert state["usage"].calls == context.journal.usage.calls == 3


def test_a_function_in_the_context_moderates(town):
    state = build_deliberation(town).invoke(
        {}, context={"moderator": lambda table: table.names[-1], "turns": 2}
    )
    assert [turn.speaker for turn in state["turns"]] == ["Mei Tanaka"] * 2


def test_an_outer_graphs_context_and_checkpoints_are_not_taken_for_ours(town):
    def node(state):
        return {"turns": deliberate(town, moderator="human", turns=1, ask=lambda _: "Ben").turns}

    class Outer(TypedDict, total=False):
        turns: list

    outer = (
        StateGraph(Outer).add_sequence([node, ("debate", build_deliberation(town))]).add_edge(START, "node")
    )
    thread = {"configurable": {"thread_id": "1"}}
    state = outer.compile(InMemorySaver()).invoke({}, thread, context={"model": "theirs"})
    assert [turn.speaker[0] for turn in state["turns"]] == list("BAMBAM")


def test_a_users_interrupts_are_put_to_ask_once_even_across_days(server, town):
    async def asking(table):
        return Move(
            remark=await table.say("Sum up."), speakers=interrupt("Who?"), nudges=interrupt({"whisper": 1})
        )

    def answering(*answers):
        left = list(answers)

        def ask(question):
            if not left:
                raise EOFError
            return left.pop(0)

        return ask

    town |= {"moderator": asking, "turns": 2}
    with pytest.raises(FolkmootError, match="Left while waiting"):
        deliberate(town, out="run", ask=answering("Mei Tanaka", {}, "Ben Okafor"))
    run = deliberate(town, out="run", ask=answering({"Ben Okafor": "Be brief."}))
    assert [(turn.speaker[:3], turn.nudge) for turn in run.turns[1::2]] == [
        ("Mei", None),
        ("Ben", "Be brief."),
    ]
    assert len(server.requests) == run.usage.calls == 4


def test_a_starting_word_from_the_chair_is_seen_and_silences_no_remark(town):
    graph = build_deliberation(
        town, turns=1, moderator=lambda t: Move(speakers=t.names[0], remark=t.turns[0].text)
    )
    state = graph.invoke({"turns": [{"speaker": "Chair", "kind": "moderator", "text": "Order."}]})
    assert [turn.text for turn in state["turns"][:2]] == ["Order.", "Order."]


def test_a_run_on_a_users_graph_resumes_and_forks_only_with_it(server, town):
    def builder():
        own = deliberation_builder(town).add_node("veer", lambda state: {"topic": "Cats?"})
        own.edges.remove(("take_turns", "moderate"))
        return own.add_edge("take_turns", "veer").add_edge("veer", "moderate")

    deliberate(town, graph=builder(), rounds=1, out="run")
    run = deliberate(town, graph=builder(), out="run")
    assert (len(run.turns), run.usage.calls, run.scenario.topic, len(run.amendments)) == (6, 6, "Cats?", 1)
    assert fork(run, 2, graph=builder()).usage.calls == 4
    for without in (lambda: deliberate(town, out="run"), lambda: fork(run, 2)):
        with pytest.raises(FolkmootError, match="again"):
            without()


def test_an_edit_after_the_end_reaches_a_judge_of_ones_own(town):
    def longest(state):
        return {
            "scores": [{"judge": "j", "dimension": "d", "value": len(state["turns"][0].text), "reason": "."}]
        }

    graph = deliberation_builder(town).replace_node("judge", longest).compile(InMemorySaver())
    graph.invoke({}, thread := {"configurable": {"thread_id": "1"}})
    graph.update_state(thread, {"turns": [{"id": 1, "text": "No."}], "scenario": {"rounds": 3}})
    run = record_of(graph.invoke(None, thread))
    assert (run.scores[0].value, len(run.turns), run.status) == (3, 9, "complete")
