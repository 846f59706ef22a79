import asyncio
import gc
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.embeddings import DeterministicFakeEmbedding

from folkmoot.memory import search
from folkmoot.memory.embedder import Embedder
from folkmoot.memory.passages import LONGEST, passages
from folkmoot.memory.recall import TOKENS, Memory
from folkmoot.memory.sources import Source
from folkmoot.memory.store import STORE
from folkmoot.records.text import estimate_tokens
from folkmoot.records.turn import PublicTurn

NAMES = ["Ana", "Ben", "Cy"]
FACT = "The ferry to the island costs ninety euros each way."
CUE = "How expensive is the boat trip across?"
RANDOM = Embedder(DeterministicFakeEmbedding(size=16))


def transcript(*texts):
    return [PublicTurn(n + 1, n // 3 + 1, NAMES[n % 3], "speech", text) for n, text in enumerate(texts)]


def filler(count, word="parking"):
    return [f"We should talk about {word} in street number {n} today." for n in range(count)]


async def recalling(memory, turns, speaker="Cy", sees_from=1, **more):
    more = {"interest": "Fewer cars in town.", "before_round": len(turns) // 3 + 1} | more
    return await memory.recall(turns, speaker=speaker, sees_from=sees_from, **more)


def recall(*arguments, **more):
    return asyncio.run(recalling(*arguments, **more))


def test_a_fact_said_once_comes_back_on_a_paraphrase():
    first = recall(Memory(Embedder()), transcript(FACT, *filler(200), CUE), sees_from=190)[0]
    assert (first.kind, first.text, first.speaker, first.round, first.turn) == ("point", FACT, "Ana", 1, 1)


def test_a_nudge_is_a_cue():
    assert recall(Memory(Embedder()), transcript(FACT, *filler(20)), nudge=CUE)[0].text == FACT


def test_own_points_are_labelled_and_copies_are_recalled_once():
    recalled = recall(
        Memory(Embedder()), transcript(*[FACT, FACT, "I have cycled to work for years."] * 3, CUE)
    )
    assert [(each.kind, each.text[:6]) for each in recalled] == [("point", "The fe"), ("own", "I have")]


@pytest.mark.parametrize(
    ("reply", "still_open"),
    [
        ("The school needs a new roof this year.", True),
        ("Ana, we can look at that next week.", False),
        ("Deliveries to the shops would not be ruined by the ban.", False),
    ],
)
def test_an_objection_is_recalled_until_it_is_answered(reply, still_open):
    objection = "Cy is wrong: the ban would ruin deliveries to the shops."
    recalled = recall(Memory(Embedder()), transcript(*filler(3), objection, FACT, reply, CUE))
    assert [each.text for each in recalled if each.kind == "objection"] == [objection] * still_open


def test_nothing_is_embedded_when_there_is_nothing_to_recall(monkeypatch):
    monkeypatch.delattr(Embedder, "vectors")
    memory = Memory(RANDOM, [Source.briefing("private.md", FACT, ["Ana"])])
    assert recall(memory, transcript(FACT, CUE)) == []


def test_a_private_briefing_reaches_only_its_owner():
    memory = Memory(Embedder(), [Source.briefing("fares.md", FACT, ["Ana"])])
    [own] = recall(memory, [], speaker="Ana")
    assert (own.kind, own.source, own.text) == ("briefing", "fares.md", FACT)
    assert {each.kind for each in recall(memory, transcript(*filler(5), CUE))} <= {"point", "own"}


@settings(max_examples=10)
@given(st.integers(4, 300), st.integers(0, 300), st.integers(1, 300))
def test_recall_depends_on_the_turns_given_and_nothing_else(length, fork, sees_from):
    turns = transcript(*filler(length))
    abandoned = turns[:fork] + [replace(turn, text=f"Abandoned: {turn.text}") for turn in turns[fork:]]
    expected = recall(Memory(RANDOM), turns, sees_from=sees_from)

    async def among_others():
        used = Memory(RANDOM)
        await recalling(used, abandoned)
        others = [recalling(Memory(RANDOM), transcript(*filler(30, word))) for word in ("trams", "bins")]
        return await asyncio.gather(
            recalling(used, turns, sees_from=sees_from), recalling(used, abandoned), *others
        )

    assert asyncio.run(among_others())[0] == expected
    assert expected
    assert all(each.text == turns[each.turn - 1].text for each in expected)
    assert sum(estimate_tokens(each.text) for each in expected) <= TOKENS


def test_rows_are_shared_and_freed_by_the_last_holder():
    gc.collect()
    before, turns = len(STORE), transcript(*filler(9, "bollards"))
    closed, dropped = Memory(RANDOM), Memory(RANDOM)
    expected = recall(closed, turns)
    recall(dropped, turns)
    assert len(STORE) == before + 9
    del closed
    recall(Memory(RANDOM), transcript(*filler(9, "kerbs")))
    assert recall(dropped, turns) == expected
    del dropped
    assert len(STORE) == before


@pytest.mark.parametrize("whole_up_to", [0, 10**6])
def test_search_finds_a_passage_in_short_and_long_transcripts(monkeypatch, whole_up_to):
    monkeypatch.setattr(search, "WHOLE_UP_TO", whole_up_to)
    monkeypatch.setattr(search, "NARROWED_TO", 5)
    found = asyncio.run(Memory(Embedder()).search(transcript(*filler(30), FACT), "the cost of a boat", 2))
    assert [each.turn == 31 for each in found] == [True, False]


@given(
    st.lists(st.sampled_from(["word ", "Yes. ", "a, ", "\n", "語" * 30, "x" * 90]), max_size=80).map("".join)
)
def test_passages_are_short_and_lose_nothing(text):
    assert all(estimate_tokens(part) <= LONGEST for part in passages(text))
    assert "".join("".join(passages(text)).replace("…", "").split()) == "".join(text.split())
