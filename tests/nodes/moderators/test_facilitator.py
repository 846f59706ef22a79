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
def facilitate(reviewed, server, town):
    def run(replaced, answers=lambda question, speech: None, **changes):
        reviewed([replaced.get(number, FRESH[number]) for number in range(len(FRESH))], answers)
        return deliberate(town, **{"moderator": TALK, "rounds": 3} | changes).turns

    run.requests = server.requests
    return run


def triggers(turns):
    return [(turn.speaker.split()[0], turn.trigger) for turn in turns if turn.trigger]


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
    speaking = [request.text for request in server.requests if "speak to the others" in request.text]
    assert not any(turn.text in text for turn in run.turns for text in speaking[:3])
    assert [text.count("Share every fact") for text in speaking] == [0, 0, 0, 1, 1, 1]


def test_an_extended_run_does_not_go_back_in_the_agenda(town):
    deliberate(town, moderator="facilitator", rounds=4, out="run")
    run = deliberate(town, moderator="facilitator", rounds=9, out="run")
    assert phases(run.turns) == ["opening", "facts", "proposals"] + ["amendments"] * 6


def test_an_agenda_of_ones_own(facilitate):
    agenda = ["opening", {"name": "costs", "ask": "Name a cost.", "rounds": 2, "together": True}, "proposals"]
    turns = facilitate({}, moderator={"name": "facilitator", "agenda": agenda}, rounds=4)
    assert phases(turns) == ["opening", "costs", "costs", "proposals"]
    assert all(turn.nudge.endswith("Name a cost.") for turn in turns if turn.phase == "costs" and turn.nudge)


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


QUESTION = "Ana, who would pay for all the new signs?"
REWORDED = "Without motorists, downtown retail has no trade."


def answering(question, answer, to):
    return lambda asked, speech: answer if asked == question and speech in to else None


@pytest.mark.parametrize(
    ("replaced", "answers", "expected"),
    [
        ({3: FRESH[0]}, answering("", None, []), ("Ana", "repetition")),
        ({3: REWORDED}, answering("same_point", True, [REWORDED]), ("Ana", "repetition")),
        ({}, answering("same_point", True, FRESH[3:6]), ("Moderator", "stall")),
        (dict(enumerate(OFF_TOPIC, 3)), answering("on_topic", False, OFF_TOPIC), ("Moderator", "drift")),
        ({}, answering("all_agree", True, FRESH[2:3]), ("Ana", "early_agreement")),
        ({}, answering("all_agree", True, FRESH[5:6]), ("Moderator", "agreement")),
        ({4: "No."}, answering("", None, []), ("Ben", "silent")),
        ({5: " ".join([*OFF_TOPIC, FRESH[5]])}, answering("", None, []), ("Mei", "dominant")),
        ({1: QUESTION}, answering("answers_question", False, FRESH), ("Ana", "unanswered")),
    ],
)
def test_each_trigger_is_recorded(facilitate, replaced, answers, expected):
    assert triggers(facilitate(replaced, answers))[0] == expected


def test_a_turn_that_brings_a_private_fact_is_no_repeat(facilitate, town):
    town["personas"][0]["knows"] = [FRESH[3]]
    turns = facilitate({}, answering("same_point", True, FRESH[3:5]))
    assert [turn.review.get("same_point") for turn in turns[3:5]] == [None, 1]


def test_a_question_that_was_answered_triggers_nothing(facilitate):
    turns = facilitate({1: QUESTION})
    assert turns[3].review["answers_question"] == 1
    assert not triggers(turns)


def test_an_announcement_that_the_cap_bars_is_given_in_private_until_it_can_be_made(facilitate):
    turns = facilitate({}, moderator="facilitator", rounds=2)
    announcement = "let us hear any facts"
    assert [turn.kind == "moderator" for turn in turns] == [False] * 4 + [True] + [False] * 2
    assert announcement in turns[3].nudge and announcement in turns[4].text
    assert announcement not in turns[5].nudge


@pytest.mark.parametrize("sum_up", [True, False])
def test_it_names_the_dispute_as_it_moves_on(facilitate, sum_up):
    turns = facilitate({}, moderator={"name": "facilitator", "sum_up": sum_up}, rounds=3)
    first, second = (turn.text for turn in turns if turn.kind == "moderator")
    assert first.startswith("They differ on deliveries. Before" if sum_up else "Before")
    assert second.startswith("It is time for proposals")  # the same summary is not given twice


def test_where_all_agree_it_says_so_and_invents_no_dispute(facilitate, town):
    town["personas"].append({"name": "Omar"})
    turns = facilitate({}, lambda question, _: question == "all_agree" or None, moderator="facilitator")
    assert turns[4].trigger == "early_agreement"
    assert turns[4].text.startswith("You all seem to favour") and "let us hear any facts" in turns[4].text


def test_the_facts_phase_asks_only_for_what_is_unsaid(facilitate, town):
    told, kept = "Footfall rose 12% in the trial week.", "The landlord doubles the rent in May."
    town["personas"][0]["knows"] = [told, kept]
    facilitate(dict.fromkeys(range(3), f"Listen. {told}"), moderator="facilitator", rounds=2)
    [asked] = [request.text for request in facilitate.requests if "not yet told" in request.text]
    assert kept in asked.partition("not yet told")[2] and told not in asked.partition("You are Ana")[2]


def test_isolated_personas_are_told_nothing_of_each_other(facilitate):
    turns = facilitate({1: "Ana, you are wrong that the shops need cars."}, perspective="isolated")
    assert {turn.nudge for turn in turns} == {"Speak."}


def test_plain_acceptance_is_no_stall_and_breaks_no_rule(reviewed, town):
    reviewed(["I accept the proposal as it is."])
    moderator = {"name": "facilitator", "agenda": ["amendments"]}
    turns = deliberate(town, moderator=moderator, rules="no_repeats", enforce=True).turns
    assert not triggers(turns) and not any(turn.breaches for turn in turns)
