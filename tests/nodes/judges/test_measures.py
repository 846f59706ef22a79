from hypothesis import given
from hypothesis import strategies as st
from langchain_core.embeddings import DeterministicFakeEmbedding

from folkmoot.memory.embedder import Embedder
from folkmoot.nodes.judges.measures import measure
from folkmoot.records.turn import PublicTurn

SHOPS = "Closing the centre to cars would cost the shops their customers."
AIR = "Children with asthma deserve cleaner air on the way to school."
BINS = "The bins in the park have not been emptied since Easter."
THEMES = {"trade": "shops and business", "health": "illness and pollution"}


def measured(*said, embeddings=None):
    turns = [
        PublicTurn(n + 1, n // 2 + 1, speaker, kind[0] if kind else "speech", text)
        for n, (speaker, text, *kind) in enumerate(said)
    ]
    scores = measure(turns, ["Ana", "Ben", "Cy"], THEMES, Embedder(embeddings))
    keyed = {
        " ".join(str(key) for key in (s.dimension, s.subject, s.round, s.label) if key): s for s in scores
    }
    assert len(keyed) == len(scores)
    return keyed


def values(scores, *keys):
    return [scores[key].value for key in keys]


def test_the_floor_leaves_out_the_moderator_and_closings():
    scores = measured(("Ana", "a b c"), ("Chair", AIR, "moderator"), ("Ben", "d"), ("Ben", AIR, "closing"))
    assert values(scores, "turns", "words", "share_of_floor Ana", "share_of_floor Cy") == [2, 4, 0.75, 0]
    assert values(scores, "floor_inequality", "repeated_points", "repeated_points Cy") == [0.75, None, None]


def test_a_loop():
    scores = measured(*[("Ana", SHOPS), ("Ben", AIR)] * 3)
    assert values(scores, "loops", "most_repeated", "novelty 1", "novelty 2") == [1, 3, 1, 0]
    assert values(scores, "repeated_points", "repeated_phrases", "reach") == [0.6667, 0.6667, None]
    assert scores["loops"].turns == [3, 4, 5, 6]
    assert {"theme Ana 1 trade", "theme Ben 3 health"} <= set(scores)


def test_reach():
    start = ("Ana", SHOPS), ("Ben", BINS), ("Ana", AIR)
    assert values(measured(*start, ("Ben", AIR)), "reach", "reaches_back") == [1, 0]
    assert values(measured(*start, ("Ben", SHOPS)), "reach", "reaches_back") == [3, 1]


def test_openings_and_who_answers_whom():
    scores = measured(
        ("Ana", SHOPS),
        ("Ben", "I see your point. However, the air is bad."),
        ("Cy", "Ana, I see your point and share it."),
    )
    assert [scores[key].turns for key in ("formulaic_openings", "repeated_openings")] == [[2], [3]]
    assert [key for key in scores if key.startswith("answers")] == ["answers Ben Ana", "answers Cy Ana"]


def test_the_counts_come_out_without_embeddings():
    class Down(DeterministicFakeEmbedding):
        def embed_documents(self, texts):
            raise ConnectionError("refused")

    scores = measured(("Ana", SHOPS), ("Ben", SHOPS), embeddings=Down(size=4))
    assert values(scores, "words", "repeated_phrases", "repeated_points", "theme") == [22, 0.5, None, None]
    assert "refused" in scores["loops"].reason


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["Ana", "Ben"]),
            st.sampled_from([SHOPS, AIR, "", "Ben?"]),
            st.sampled_from(["speech", "speech", "pass", "moderator"]),
        ),
        max_size=8,
    )
)
def test_any_transcript_is_measured_within_range(said):
    for score in measured(*said).values():
        assert score.reason
        assert all(1 <= turn <= len(said) for turn in score.turns)
        if score.value is not None and score.reason.startswith(("The share", "The Gini")):
            assert 0 <= score.value <= 1


def test_scores_do_not_depend_on_how_many_points_are_held_at_once(monkeypatch):
    monkeypatch.setattr("folkmoot.nodes.judges.measures.resemblance.LOOKBACK", 2)
    said = [("Ana", f"{SHOPS} {AIR}"), ("Ben", "No."), ("Cy", AIR), ("Ben", f"{SHOPS} {BINS}"), ("Ana", BINS)]
    whole = measured(*said)
    assert whole["repeated_points"].turns == [3, 5]  # the shops came too long before the fourth
    for size in (1, 2, 4):
        monkeypatch.setattr("folkmoot.nodes.judges.measures.resemblance.POINTS_AT_ONCE", size)
        assert measured(*said) == whole


def test_only_a_long_transcript_reports_progress(monkeypatch, caplog):
    said = [("Ana", SHOPS), ("Ben", AIR), ("Ana", BINS)]
    measured(*said)
    monkeypatch.setattr("folkmoot.nodes.judges.measures.resemblance.REPORT_EVERY", 0)
    monkeypatch.setattr("folkmoot.nodes.judges.measures.resemblance.POINTS_AT_ONCE", 2)
    measured(*said)
    assert caplog.messages == [f"measures: {done} of 3 sentences compared" for done in (0, 2)]
