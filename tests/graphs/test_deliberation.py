import asyncio

import pytest
from langchain_core.callbacks import BaseCallbackHandler

from folkmoot import build_deliberation
from folkmoot.graphs.deliberation import graph

PLAIN = ["prepare", "moderate", "take_turns", "moderate", "close", "judge"]
WITH_A_POLL = ["prepare", "poll", "moderate", "take_turns", "moderate", "close", "decide", "judge"]


def test_studio_finds_the_subgraphs_and_the_forms():
    assert {name for name, _ in graph.get_subgraphs()} == {"take_turns", "decide", "judge"}
    assert "topic" in graph.get_input_jsonschema()["properties"]
    assert "decision" in graph.get_output_jsonschema()["properties"]


@pytest.mark.parametrize(("poll", "expected"), [(False, PLAIN), (True, WITH_A_POLL)])
def test_what_is_switched_off_takes_no_step(town, poll, expected):
    built = build_deliberation(town, turns=1, poll=poll, options=["Yes", "No"])

    async def steps():
        return [node async for step in built.astream({}, stream_mode="updates") for node in step]

    assert asyncio.run(steps()) == expected


def test_a_plain_turn_is_the_same_whether_or_not_its_steps_are_watched(town):
    graph = build_deliberation(town, memory=True, window=100)
    *steps, (_, _, watched) = graph.stream({}, stream_mode=["updates", "values"], subgraphs=True)
    inner = [next(iter(update)) for within, mode, update in steps if within and mode == "updates"]
    assert inner == ["recall", "speak"] * 6
    assert graph.invoke({})["turns"] == watched["turns"] and watched["turns"][-1].recalled

    traced, tracer = [], BaseCallbackHandler()
    tracer.on_chain_start = lambda *_, name, **more: traced.append(name)
    graph.invoke({}, {"callbacks": [tracer]})
    assert traced.count("persona_turn") == 6
