"""The compiled graph in a user's hands: streamed, checkpointed, forked and nested."""

import asyncio
from pathlib import Path
from typing import TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, StateGraph

from folkmoot import build_deliberation, deliberate, record_of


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
