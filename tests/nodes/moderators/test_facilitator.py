import pytest

from folkmoot import InputError, deliberate

FRESH = [
    "Shops in the town centre depend on customers who come by car.",
    "Children walking to school are in danger from the traffic downtown.",
    "Buses would run on time if the streets were clear of vehicles.",
    "Delivery vans need to reach the high street early every morning.",
    "Exhaust fumes in the old town are making asthma much worse.",
    "A park and ride site could be built by the ring road.",
    "Disabled drivers must keep their parking bays near the town hall.",
    "Cyclists would return if there were protected lanes through the city.",
    "Parking fees bring the council a tenth of its whole income.",
]
OFF_TOPIC = [
    "My favourite recipe for bread uses rye flour and honey.",
    "Jupiter has dozens of moons made mostly of frozen water.",
    "The violin sonata was composed in a minor key originally.",
]
TALK = {"name": "facilitator", "agenda": [{"name": "talk", "ask": "Speak."}]}


@pytest.fixture
def facilitate(play):
    def run(replaced, **changes):
        speak = lambda name, number: replaced.get(number, FRESH[number % len(FRESH)])  # noqa: E731
        return play(speak, **{"moderator": TALK, "rounds": 3} | changes)[0]

    return run


def triggers(turns):
    return [(turn.speaker, turn.trigger) for turn in turns if turn.trigger]


def phases(turns):
    return list({turn.round: turn.phase for turn in turns}.values())


@pytest.mark.parametrize(
    ("rounds", "expected"),
    [
        (2, "opening facts"),
        (4, "opening facts proposals amendments"),
        (6, "opening facts facts proposals proposals amendments"),
    ],
)
def test_the_agenda_shares_out_the_rounds(facilitate, rounds, expected):
    assert phases(facilitate({}, moderator="facilitator", rounds=rounds)) == expected.split()


def test_openings_are_independent_and_instructions_private(server, town):
    run = deliberate(town, moderator="facilitator")
    assert not any(turn.text in request.text for turn in run.turns for request in server.requests[:3])
    assert "Share every fact" in server.requests[3].text
    assert server.requests[5].text.count("Share every fact") == 1


def test_an_extended_run_does_not_go_back_in_the_agenda(town):
    deliberate(town, moderator="facilitator", rounds=4, out="run")
    run = deliberate(town, moderator="facilitator", rounds=9, out="run")
    assert phases(run.turns) == ["opening", "facts", "proposals"] + ["amendments"] * 6


def test_an_agenda_of_ones_own(facilitate):
    agenda = ["opening", {"name": "costs", "ask": "Name a cost.", "rounds": 2, "together": True}, "proposals"]
    turns = facilitate({}, moderator={"name": "facilitator", "agenda": agenda}, rounds=4)
    assert phases(turns) == ["opening", "costs", "costs", "proposals"]
    assert {turn.nudge for turn in turns if turn.phase == "costs"} == {"Name a cost."}


@pytest.mark.parametrize(
    ("agenda", "message"),
    [
        (["fact"], "Did you mean 'facts'"),
        (["facts", "facts"], "same name"),
        ([{"name": "facts", "round": 2}], "Did you mean 'rounds'"),
        ([], "at least 1"),
    ],
)
def test_a_faulty_agenda_is_refused_before_any_call(server, town, agenda, message):
    with pytest.raises(InputError, match=message):
        deliberate(town, moderator={"name": "facilitator", "agenda": agenda})
    assert not server.requests


def test_it_keeps_out_of_a_healthy_discussion(facilitate):
    turns = facilitate({})
    assert len(turns) == 9
    assert not triggers(turns)


@pytest.mark.parametrize(
    ("replaced", "expected"),
    [
        ({3: FRESH[0]}, ("Ana", "repetition")),
        ({3: FRESH[0], 4: FRESH[1], 5: FRESH[2]}, ("Moderator", "stall")),
        (dict(enumerate(OFF_TOPIC, 3)), ("Moderator", "drift")),
        ({number: f"I agree. {FRESH[number]}" for number in (1, 2, 3)}, ("Moderator", "early_agreement")),
        ({4: "/pass"}, ("Ben", "silent")),
        ({5: " ".join([*OFF_TOPIC, FRESH[5]])}, ("Mei", "dominant")),
        ({1: "Ana, you are wrong that the shops need cars."}, ("Ana", "unanswered")),
    ],
)
def test_each_trigger_is_measured_and_recorded(facilitate, replaced, expected):
    assert triggers(facilitate(replaced))[0] == expected


def test_a_point_that_was_answered_triggers_nothing(facilitate):
    replaced = {1: "Ana, you are wrong that the shops need cars.", 3: f"Ben, think of this. {FRESH[3]}"}
    assert not triggers(facilitate(replaced))


def test_isolated_personas_are_told_nothing_of_each_other(facilitate):
    turns = facilitate({1: "Ana, you are wrong that the shops need cars."}, perspective="isolated")
    assert {turn.nudge for turn in turns} == {"Speak."}
