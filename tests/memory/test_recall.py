import asyncio
import subprocess
import sys
from dataclasses import replace

import pytest
from chromadb import Collection
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.embeddings import DeterministicFakeEmbedding

from folkmoot.memory import search
from folkmoot.memory.embedder import Embedder
from folkmoot.memory.moment import Moment
from folkmoot.memory.recall import TOKENS, Memory
from folkmoot.memory.sources import Source
from folkmoot.records.journal import Journal
from folkmoot.records.text import estimate_tokens
from folkmoot.records.turn import PublicTurn, Recollection

NAMES = ["Ana", "Ben", "Cy"]
FACT = "The ferry to the island costs ninety euros each way."
CUE = "How expensive is the boat trip across?"
RANDOM = Embedder(DeterministicFakeEmbedding(size=16))


def transcript(*texts):
    return [PublicTurn(n + 1, n // 3 + 1, NAMES[n % 3], "speech", text) for n, text in enumerate(texts)]


def filler(count, word="parking"):
    return [f"We should talk about {word} in street number {n} today." for n in range(count)]


def moment(turns, speaker="Cy", sees_from=None, nudge="", labels=None):
    """The last turn alone is in view, unless told otherwise."""
    labels = labels or dict(zip(NAMES, NAMES, strict=True))
    return Moment(turns, sees_from or len(turns), speaker, "Fewer cars in town.", nudge, labels)


async def recalling(memory, turns, **more):
    return await memory.recall(moment(turns, **more), Journal(), [])


def recall(*arguments, **more):
    return asyncio.run(recalling(*arguments, **more))


def test_a_fact_said_once_comes_back_on_a_paraphrase():
    first = recall(Memory(Embedder()), transcript(FACT, *filler(200), CUE), sees_from=190)[0]
    assert (first.kind, first.text, first.speaker, first.round, first.turn) == ("point", FACT, "Ana", 1, 1)


def test_what_is_recalled_is_what_chroma_finds(monkeypatch):
    turns = transcript(FACT, *filler(200), CUE)
    assert recall(Memory(Embedder()), turns)[0].text == FACT
    query = Collection.query
    monkeypatch.setattr(Collection, "query", lambda self, cues, **more: query(self, -cues, **more))
    assert FACT not in [each.text for each in recall(Memory(Embedder()), turns)]


def test_nothing_in_view_is_recalled_even_if_it_was_also_said_before():
    recalled = recall(Memory(Embedder()), transcript(FACT, *filler(9), FACT, CUE), sees_from=8)
    assert recalled and all(each.turn < 8 and each.text != FACT for each in recalled)
    assert recall(Memory(Embedder()), transcript(FACT, FACT)) == []


def test_an_old_question_is_no_point():
    recalled = recall(Memory(Embedder()), transcript(FACT, "What does it cost to take the ferry?", CUE))
    assert [each.text for each in recalled] == [FACT]


def test_a_nudge_is_a_cue():
    assert recall(Memory(Embedder()), transcript(FACT, *filler(20)), nudge=CUE)[0].text == FACT


def test_own_points_are_labelled_and_copies_are_recalled_once():
    turns = transcript(*[FACT, FACT, "I have cycled to work for years."] * 3, CUE)
    recalled = recall(Memory(Embedder()), turns)
    assert [(each.kind, each.text[:6]) for each in recalled] == [("point", "The fe"), ("own", "I have")]


@pytest.mark.parametrize(
    ("reply", "sees_from", "recalled"),
    [
        ("The school needs a new roof this year.", 5, True),
        ("The school needs a new roof this year.", 4, False),
        ("Ana, we can look at that next week.", 5, False),
        ("Deliveries to the shops would not be ruined by the ban.", 5, False),
    ],
)
def test_an_objection_out_of_view_is_recalled_until_it_is_answered(reply, sees_from, recalled):
    objection = "Cy is wrong: the ban would ruin deliveries to the shops."
    found = recall(
        Memory(Embedder()), transcript(*filler(3), objection, FACT, reply, CUE), sees_from=sees_from
    )
    assert [each.text for each in found if each.kind == "objection"] == [objection] * recalled


QUESTION = (
    "Cy, who will unload the vans at 6 a.m. if the **whole** street is shut all through next September?"
)


@pytest.mark.parametrize(
    ("said", "sees_from", "pointer"),
    [
        ([QUESTION, FACT], 1, ["Cy, who will unload the vans at 6 a.m. if the whole street is shut all…"]),
        ([QUESTION, FACT], 2, [QUESTION.replace("*", "")]),
        ([QUESTION, "Cy, why?"], 1, ["Cy, why?"]),
        ([QUESTION, FACT, "The drivers will.", FACT], 1, []),
        (["Ben, who will unload the vans?", "Cy has a point."], 1, []),
    ],
)
def test_a_question_is_pointed_to_until_they_have_spoken(said, sees_from, pointer):
    assert [each.text for each in moment(transcript(*said), sees_from=sees_from).open_question()] == pointer


def test_a_stranger_is_asked_by_their_label():
    labels = {"Ana": "Speaker A", "Ben": "Speaker B", "Cy": "Speaker C"}
    [question] = moment(transcript("Speaker C, who pays?"), labels=labels).open_question()
    assert (question.kind, question.speaker, question.turn) == ("question", "Ana", 1)


def test_nothing_is_embedded_when_there_is_nothing_to_recall(monkeypatch):
    monkeypatch.delattr(Embedder, "vectors")
    private = Source("fares.md", (Recollection(kind="briefing", text=FACT),), frozenset(["Ana"]))
    assert recall(Memory(RANDOM, [private]), transcript(FACT, *filler(9), CUE), sees_from=1) == []


def test_a_private_source_is_searched_by_its_owner_alone():
    passage = Recollection(kind="briefing", text=FACT, source="fares.md")
    memory = Memory(Embedder(), [Source("fares.md", (passage,), frozenset(["Ana"]))])
    assert recall(memory, [], speaker="Ana") == [passage]
    assert {each.kind for each in recall(memory, transcript(*filler(5), CUE))} == {"point"}


@settings(max_examples=10)
@given(st.integers(4, 300), st.integers(0, 300), st.integers(2, 300))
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


def test_a_journalled_recall_is_not_served_after_an_edit():
    memory, journal, turns = Memory(Embedder()), Journal(), transcript(FACT, *filler(5), CUE)
    for fact in (FACT, FACT.replace("ninety", "twelve")):
        edited = [replace(turns[0], text=fact), *turns[1:]]
        assert asyncio.run(memory.recall(moment(edited), journal, []))[0].text == fact


MANY_INDEXES = """
import resource, numpy
from folkmoot.memory.index import Index
from folkmoot.records.turn import Recollection
resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
among = [Recollection(kind="point", text=str(n)) for n in range(1100)]
vectors = numpy.random.RandomState(0).randn(len(among), 4).astype("f")
indexes = [Index() for _ in range(18)]
for index in indexes:
    index.add([each.text for each in among], vectors)
assert all(len(index.nearest(among, vectors[:1], 5)[0]) == 5 for index in indexes)
"""


def test_no_index_is_lost_under_a_low_limit_on_open_files():
    subprocess.run([sys.executable, "-c", MANY_INDEXES], check=True)


@pytest.mark.parametrize("whole_up_to", [0, 10**6])
def test_search_finds_a_passage_in_short_and_long_transcripts(monkeypatch, whole_up_to):
    monkeypatch.setattr(search, "WHOLE_UP_TO", whole_up_to)
    monkeypatch.setattr(search, "NARROWED_TO", 5)
    found = asyncio.run(Memory(Embedder()).search(transcript(*filler(30), FACT), "the cost of a boat", 2))
    assert [each.turn == 31 for each in found] == [True, False]
