"""Prompts stay bounded, and so does what a long run stores."""

import runpy
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.embeddings import DeterministicFakeEmbedding

from folkmoot import FolkmootError, deliberate
from folkmoot.engine.visibility import window_start
from folkmoot.records.turn import PublicTurn

LONG_RUN = Path(__file__).parents[2] / "benchmarks" / "long_run.py"
MEMORY = {
    "memory": True,
    "embeddings": DeterministicFakeEmbedding(size=8),
}  # what is recalled is no matter here


@given(st.lists(st.integers(0, 900), min_size=1, max_size=40), st.integers(100, 600))
def test_the_window_holds_the_last_turn_and_is_cut_only_when_full(lengths, window):
    turns = [PublicTurn(at, 1, "Ana", "speech", "x" * length) for at, length in enumerate(lengths, 1)]
    start, before = window_start(turns, window), window_start(turns[:-1], window)
    held = sum(turn.tokens for turn in turns[start:])

    assert before <= start < len(turns)
    assert held <= (window if start == before else window / 3) or start == len(turns) - 1
    assert start == before or sum(turn.tokens for turn in turns[before:]) > window


def test_without_memory_the_whole_transcript_is_seen(server, town):
    run = deliberate(town, rounds=4, window=100)
    assert all(turn.text in server.requests[-1].text for turn in run.turns[:-1])
    assert not any(turn.recalled or turn.sees_from > 1 for turn in run.turns)


@pytest.mark.parametrize("changes", [{}, MEMORY, {"perspective": "mirrored"}, {"reasoning": "bdi"}])
def test_a_full_context_shrinks_the_window_and_the_run_goes_on(server, town, changes):
    server.context = 1200
    run = deliberate(town, rounds=12, **changes)
    first = next(turn for turn in run.turns if turn.window)

    assert run.status == "complete" and not any(turn.failures for turn in run.turns)
    assert first.sees_from > 1 and all(turn.window for turn in run.turns[first.id :])
    assert len(server.requests) - run.usage.calls <= 2  # the lesson is learnt once
    start = run.turns[-1].sees_from
    assert all(turn.text in server.requests[-1].text for turn in run.turns[start - 1 : -1])
    dropped = run.turns[start - 2]
    recalled = {note.turn for note in run.turns[-1].recalled}
    assert dropped.text not in server.requests[-1].text or dropped.id in recalled


def test_a_context_too_small_for_one_turn_is_an_error(server, town):
    server.context = 20
    with pytest.raises(FolkmootError, match="context"):
        deliberate(town)


def test_the_prefix_holds_between_cuts(server, town):
    run = deliberate(town, rounds=10, window=600, **MEMORY)
    cuts = sum(earlier.sees_from != later.sees_from for earlier, later in pairwise(run.turns))
    assert 1 <= cuts <= 4


def test_a_long_run_costs_the_same_for_each_turn():
    benchmark = runpy.run_path(LONG_RUN)
    half, full = (benchmark["measure"](rounds, window=1000, **MEMORY) for rounds in (3, 6))

    assert full.largest_prompt < 2000
    assert full.input_tokens < 2.3 * half.input_tokens
    assert not list(benchmark["misses"](half, full, False))
