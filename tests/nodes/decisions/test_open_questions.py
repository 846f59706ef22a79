import re

import pytest

from folkmoot import deliberate
from folkmoot.records.errors import InputError
from folkmoot.records.outcome import Outcome
from folkmoot.records.text import same_answer


@pytest.fixture
def asked(server, town):
    def run(*answers, **changes):
        said = dict(zip(("Ana", "Ben", "Mei"), answers, strict=True))
        server.reply = lambda r: {"reason": "So.", "answer": said[re.search(r"You are (\w+)", r.text)[1]]}
        return deliberate(town | {"rounds": 0, "decision": "reasoned", "answer": "1,200"} | changes)

    return run


@pytest.mark.parametrize(
    "pair",
    [
        "1,200=1200",
        "$18.00=18",
        "18 eggs=18.",
        "1/2=.5",
        "−3=-3",
        "-$3=-3",
        "The U.S.=us",
        "True=yes",
        "O’Neil=oneil",
        "COVID-19=covid 19",
        "A=a",
    ],
)
def test_answers_that_say_the_same(pair):
    assert same_answer(*pair.split("="))


@pytest.mark.parametrize(
    "pair",
    [
        "3=-3",
        "1.5=15",
        "3=3 million",
        "5 am=5 pm",
        "18=18 or 19",
        "Vitamin A=vitamin",
        "A=the",
        "<=>",
        "1/0=1",
        "1,2=12",
    ],
)
def test_answers_that_differ(pair):
    assert not same_answer(*pair.split("="))


def test_spellings_count_together_and_the_working_comes_first(asked, server, town):
    decision = asked("7", "$1200.00", 1200, poll=True).decision
    assert (decision.counts(), decision.correct) == ({"$1200.00": 2, "7": 1}, True)
    assert "First choice of 2 of 3" in decision.note and "already right" in decision.note
    assert len(decision.polled) == 3 and not decision.moved
    for request in server.requests:
        assert list(request.schema["properties"]) == ["reason", "answer"]
        assert f"The question: {town['topic']}\n\nAnswer with one JSON" in request.text


def test_a_tie_is_scored_as_a_share(asked):
    run = asked("7", "1200 apples", "8")
    assert (run.decision.outcome, Outcome.of(run).scores["decision.correct"]) == (None, pytest.approx(1 / 3))


def test_no_answer_is_no_score(asked):
    decision = asked("", " ", "very long " * 20).decision
    assert decision.correct is None and "No ballot was valid. 3 ballots failed." in decision.note


def test_options_are_matched_exactly(asked):
    assert asked("C", "C", "C++", options=["C", "C++"], answer="C++").decision.correct is False


def test_a_person_types_an_answer(server, town):
    town |= {"personas": [{"name": "Ana", "human": True}], "rounds": 0, "decision": "reasoned", "answer": 18}
    assert deliberate(town, ask=lambda question: "18 eggs").decision.correct


def test_other_decisions_still_need_options_for_an_answer(town):
    with pytest.raises(InputError, match="decision: reasoned"):
        deliberate(town, decision="ranked", answer="18")
