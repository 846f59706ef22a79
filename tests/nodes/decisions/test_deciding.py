import re

import pytest

from folkmoot import deliberate, load
from folkmoot.config.forms import Settings
from folkmoot.config.plugins import MODERATORS

OPTIONS = ["Close it", "Keep it open", "A trial"]
METHODS = ["majority", "ranked", "mediated"]


def who(request):
    return re.search(r"You are (\w+)", request.messages[-1]["content"])[1]


def asks_for(request, field):
    return field in (request.schema or {}).get("properties", {})


def voting(**choices):
    def reply(request):
        if asks_for(request, "choice"):
            return {"reason": f"SECRET of {who(request)}", "choice": choices[who(request)]}
        return None

    return reply


@pytest.mark.parametrize("changes", [{}, {"options": OPTIONS}, {"rounds": 0}, {"relationship": "stranger"}])
@pytest.mark.parametrize("method", METHODS)
def test_every_decision_completes_and_is_made_once(server, town, method, changes):
    town |= {"rounds": 1, "decision": method, "poll": True} | changes
    run = deliberate(town, out="run")
    decision, calls = run.decision, len(server.requests)
    assert (run.status, len(run.turns)) == ("complete", 3 * town["rounds"])
    assert decision.outcome or decision.tied
    assert [ballot.voter for ballot in decision.cast()] == ["Ana Ruiz", "Ben Okafor", "Mei Tanaka"]
    assert len(decision.polled) == 3
    assert deliberate(town, out="run").decision == decision == deliberate(town, out="again").decision
    assert len(server.requests) == 2 * calls
    if "relationship" in changes:
        assert all(len(re.findall("Ruiz|Okafor|Tanaka", each.text)) <= 1 for each in server.requests)


def test_studio_offers_every_policy_and_decision():
    form = Settings.model_json_schema()["properties"]
    assert set(form["moderator"]["enum"]) > set(MODERATORS.built_in)
    assert set(form["decision"]["enum"]) > set(METHODS)


@pytest.mark.parametrize(
    ("votes", "outcome", "tied", "correct"),
    [
        ((0, 0, 1), "Close it", [], True),
        ((2, 1, 1), "Keep it open", [], False),
        ((0, 1, 2), None, OPTIONS, False),
    ],
)
def test_a_majority_is_scored_against_the_answer(server, town, votes, outcome, tied, correct):
    server.reply = voting(
        **{name: OPTIONS[at] for name, at in zip(("Ana", "Ben", "Mei"), votes, strict=True)}
    )
    decision = deliberate(town, rounds=0, decision="majority", options=OPTIONS, answer="Close it").decision
    assert (decision.outcome, decision.tied, decision.correct) == (outcome, tied, correct)
    assert decision.support == (2 / 3 if outcome else None)


def test_ballots_are_secret_simultaneous_and_shuffled(server, town):
    server.reply, server.latency = voting(Ana="A trial", Ben="A trial", Mei="Close it"), 0.05
    deliberate(town, rounds=0, decision="majority", options=[*OPTIONS, "A toll"], poll=True)
    orders = {(who(each), *each.schema["properties"]["choice"]["enum"]) for each in server.requests}
    assert len(orders) == 3  # one order for each voter, at every stage
    assert len({order[1:] for order in orders}) > 1
    assert server.most_in_flight == 3
    assert not any("SECRET" in request.text for request in server.requests)


def test_a_long_option_is_voted_for_by_its_number_on_that_paper(server, town):
    options = [f"{option}, for as long as the council and the residents both see fit" for option in OPTIONS]
    server.reply = lambda request: {"reason": "", "choice": re.search(r"(\d)\. A trial", request.text)[1]}
    assert deliberate(town, rounds=0, decision="majority", options=options).decision.counts() == {
        options[2]: 3
    }


def test_a_failed_ballot_is_an_abstention_with_its_reason(server, town):
    server.reply = voting(Ana="Both", Ben="A trial", Mei="A trial")
    decision = deliberate(town, rounds=0, decision="majority", options=OPTIONS).decision
    assert (decision.outcome, decision.abstentions, decision.support) == ("A trial", 1, 1)
    assert "Both" in decision.ballots[0].reason


@pytest.mark.parametrize("options", [{}, {"options": OPTIONS, "answer": "A trial"}])
@pytest.mark.parametrize("method", METHODS)
def test_a_model_that_gives_nothing_gives_no_outcome_and_no_score(server, town, method, options):
    server.reply = lambda request: " "
    decision = deliberate(town, rounds=0, decision=method, **options).decision
    assert (decision.outcome, decision.tied, decision.correct, decision.support) == (None, [], None, None)
    assert re.search("No ballot was valid|nothing to vote on", decision.note)


def test_options_are_drawn_from_the_proposals_word_for_word(server, town):
    proposals = {"Ana": "Keep it open.", "Ben": "Close it.", "Mei": "close it!"}
    server.reply = lambda request: None if request.schema else proposals[who(request)]
    decision = deliberate(town, rounds=0, decision="ranked").decision
    assert sorted(decision.options) == ["Close it.", "Keep it open."]


def test_a_poll_alone_shows_who_moved(server, town):
    def reply(request):
        if not request.schema:
            return "A point was made."
        return {"reason": "", "choice": OPTIONS["was made" in request.text and who(request) == "Ben"]}

    server.reply = reply
    decision = deliberate(town, options=OPTIONS, poll=True).decision
    assert (decision.moved, decision.moved_share) == ({"Ben Okafor": ("Close it", "Keep it open")}, 1 / 3)
    assert (decision.outcome, decision.ballots) == (None, [])


@pytest.mark.parametrize(
    ("revision", "outcome"), [("We try it in May.", "We try it in May."), (" ", "We try.")]
)
def test_mediation(server, town, revision, outcome):
    def reply(request):
        task = request.messages[-1]["content"]
        if asks_for(request, "statement"):
            if "critiques" in task:
                assert "Say when." in task
                return {"option": "A trial", "statement": revision}
            if "compromise" in task:
                return {"option": "A trial", "statement": "We try."}
            return {"option": "Close it", "statement": "We close."}
        if asks_for(request, "ranking"):
            return {"reason": "", "ranking": ["We try.", "We close."]}
        if asks_for(request, "verdict"):
            return {"reason": "My trade.", "verdict": "object" if who(request) == "Ana" else "accept"}
        return "Say when." if "draft statement: We try." in task else None

    server.reply = reply
    decision = deliberate(town, rounds=1, decision="mediated", options=OPTIONS, answer="A trial").decision
    assert (decision.outcome, decision.chosen, decision.correct) == (outcome, "A trial", True)
    assert [(each.author, each.text) for each in decision.said("minority")] == [("Ana Ruiz", "My trade.")]
    assert decision.support == 2 / 3
    assert ("revised" in decision.failures) == (revision == " ")


def test_a_cap_while_deciding_leaves_the_run_to_be_finished(server, town):
    town |= {"decision": "mediated", "rounds": 1}
    run = deliberate(town, max_calls=8, out="run")
    assert (run.status, run.decision) == ("incomplete", None)
    assert "No decision" in load("run").error
    finished = deliberate(town, out="run")
    assert finished.decision.outcome
    assert len(server.requests) == finished.usage.calls == 3 + 4 * 3 + 3 + 1


def test_an_extended_run_decides_again(server, town):
    town |= {"decision": "majority", "options": OPTIONS}
    server.reply = voting(Ana="A trial", Ben="A trial", Mei="A trial")
    deliberate(town, rounds=0, out="run")
    server.reply = voting(Ana="Close it", Ben="Close it", Mei="Close it")
    assert deliberate(town, rounds=1, out="run").decision.outcome == "Close it"


def test_a_voter_recalls_their_briefing(server, town, tmp_path):
    (tmp_path / "notes.txt").write_text("Closing the centre to cars raised footfall by twelve per cent.")
    town["personas"][0]["briefing"] = "notes.txt"
    deliberate(town, rounds=0, memory=True, decision="majority", options=OPTIONS)
    assert [who(request) for request in server.requests if "twelve per cent" in request.text] == ["Ana"]
