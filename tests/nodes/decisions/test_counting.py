from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st
from votelib.convert import RankedToCondorcetVotes
from votelib.evaluate.condorcet import Schulze

from folkmoot.nodes.decisions.counting import plurality, schulze
from folkmoot.records.decision import Ballot, Decision


@st.composite
def elections(draw):
    options = list("abcdef"[: draw(st.integers(2, 6))])
    ballot = st.builds(lambda order, cut: order[:cut], st.permutations(options), st.integers(1, 9))
    return options, draw(st.lists(ballot, min_size=1, max_size=15))


@settings(max_examples=200)
@given(elections())
def test_schulze_agrees_with_an_independent_library(election):
    options, rankings = election
    ballots = Counter((*ranking, frozenset(options) - set(ranking)) for ranking in rankings)
    pairs = RankedToCondorcetVotes().convert(ballots)
    paths = Schulze.widest_paths(pairs)
    unbeaten = [a for a in options if all(paths.get((a, b), 0) >= paths.get((b, a), 0) for b in options)]
    assert schulze(options, rankings) == unbeaten
    if len(unbeaten) == 1:
        assert Schulze().evaluate(pairs) == unbeaten


def test_schulze_elects_the_compromise_that_plurality_misses():
    rankings = ["abc"] * 4 + ["cba"] * 3 + ["bca"] * 2
    assert (plurality("abc", rankings), schulze("abc", rankings)) == (["a"], ["b"])


def test_a_compromise_says_how_it_won():
    def summary(*rankings):
        ballots = [Ballot(voter=ranking, ranking=list(ranking)) for ranking in rankings]
        return Decision(method="ranked", outcome="b", options=list("abc"), ballots=ballots).summary

    assert summary("abc", "bac", "cba") == "First choice of 1 of 3. It won on the voters' later choices."
    assert summary("abc", "bac", "bca") == "First choice of 2 of 3."


def test_ties_are_reported():
    assert schulze("abc", ["abc", "bca", "cab"]) == ["a", "b", "c"]
    assert plurality("abc", ["a", "c"]) == ["a", "c"]
