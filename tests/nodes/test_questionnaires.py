import csv
from pathlib import Path

import pytest

from folkmoot import NoAnswer, Persona, build_deliberation, deliberate, fork, read_journal, record_of

ITEMS = {
    "close": "Close the centre to cars.",
    "trial": "Hold a trial first.",
    "sure": {"text": "How sure are you?", "scale": ["unsure", "fairly sure", "certain"], "no_opinion": True},
    "first": {"text": "What comes first?", "choices": ["buses", "bikes", "parking"]},
}


@pytest.fixture
def asking(town):
    Path("brief.txt").write_text("Footfall rose by a ZEBRA.")
    return town | {"questionnaire": {"items": ITEMS}, "briefing": "brief.txt", "memory": True, "rounds": 1}


def test_each_wave_knows_only_what_came_before_it(asking, server):
    Path("own.txt").write_text("The YAK report.")
    asking["personas"][0]["briefing"] = "own.txt"
    server.reply = lambda request: None if request.schema else "I spoke of a WALRUS."
    run = deliberate(asking | {"poll": True, "options": ["Yes", "No"]})
    assert [each.wave for each in run.answers] == ["before"] * 3 + ["briefed"] * 3 + ["after"] * 3
    seen = {}
    for call in read_journal(run.folder):
        if call.place.startswith("decision/") and "Ana" in call.place:
            told = str(call.request["messages"])
            seen.setdefault(call.place.split("/")[3], set()).add(
                tuple(w in told for w in ("ZEBRA", "YAK", "WALRUS"))
            )
    assert seen == {"before": {(False,) * 3}, "briefed": {(True, True, False)}, "after": {(True,) * 3}}
    assert not any("Hold a trial" in request.text for request in server.requests if not request.schema)
    with (run.folder / "responses.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0])[:6] == ["participant", "table", "wave", "item", "value", "role"]
    polled = {(row["participant"], row["wave"]): row["value"] for row in rows if row["item"] == "poll"}
    assert polled == {(each.voter, each.stage): each.choice for each in run.decision.polls}
    assert len(rows) == 3 * (3 * 4 + 2)


def test_a_known_answer_is_shown_but_the_model_gives_the_answer(town, server):
    town["personas"][0]["answers"] = {"close": 9}
    server.reply = lambda request: {"q1": 2, "reason": "So.", "answer": 2} if request.schema else None
    run = deliberate(town | {"questionnaire": {"items": {"close": "Close it."}}})
    assert {each.values["close"] for each in run.answers} == {2}
    shown = [each.text for each in server.requests if each.schema and "You are Ana" in each.text]
    assert "earlier answer: 9" in shown[0] and "earlier answer: 2" in shown[1]
    assert sum("earlier answer: 9" in each.text for each in server.requests) == 1


def test_no_opinion_and_a_failure_are_told_apart_and_neither_is_a_number(asking, server):
    def reply(request):
        if request.schema and "to 10" in request.text and "You are Ben" in request.text:
            return '{"reason": "So.", "answer": 11}'
        return '{"reason": "So.", "answer": "no opinion"}' if "How sure" in request.text else None

    server.reply = reply
    run = deliberate(asking)
    ben = run.answers[1]
    assert (ben.values["sure"], sorted(ben.failures)) == (None, ["close", "trial"])
    assert run.responses.query("participant == 'Ben Okafor' and item != 'first'").value.isna().all()
    assert run.changes().set_index("item").n.to_dict().items() >= {"close": 2, "sure": 0}.items()
    assert "6 answers failed" in (run.folder / "report.html").read_text()


def test_a_longer_run_and_a_fork_keep_the_first_answers_and_ask_the_last_again(asking, server):
    asking["guidance"] = False
    first = deliberate(asking, out="run")
    assert deliberate(asking, out="run").usage == first.usage
    longer = deliberate(asking, out="run", rounds=2)
    assert longer.usage.calls - first.usage.calls == 3 + 3 * 4
    assert longer.answers[:6] == first.answers[:6] and longer.answers[6:] != first.answers[6:]
    assert longer.earlier[0].answers == first.answers
    other = fork("run", at=5, out="fork", edit={5: "Never."}, conviction=20)
    assert other.answers[:6] == first.answers[:6] and other.usage.calls == 1 + 3 * 4


def test_a_cap_leaves_it_incomplete_until_it_is_raised(asking, server):
    capped = deliberate(asking, out="run", max_calls=30)
    assert capped.status == "incomplete" and "No questionnaire after" in capped.error
    run = deliberate(asking, out="run", max_calls=99)
    assert (run.status, run.usage.calls, len(server.requests)) == ("complete", 39, 39)


def test_a_person_answers_item_by_item(town):
    town["personas"] = [Persona(name="Ana", human=True), Persona(name="Ben")]
    typed = iter(["eleven", "7", "/abstain", "Certain", "bikes"])
    questionnaire = {"items": ITEMS, "waves": "before"}
    run = deliberate(town, questionnaire=questionnaire, rounds=0, ask=lambda _: next(typed))
    assert run.answers[0].values == {"close": 7, "trial": None, "sure": 3, "first": "bikes"}


def test_the_bare_graph_asks_too(asking):
    run = record_of(build_deliberation(asking).invoke({}))
    assert (run.status, len(run.answers)) == ("complete", 9)


def test_an_outage_during_a_wave_is_asked_again_and_the_talk_is_kept(asking, server):
    server.reply = lambda request: "" if "discussion is over" in request.text else None
    with pytest.raises(NoAnswer, match="Most answers"):
        deliberate(asking, out="run")
    server.reply, before = None, len(server.requests)
    assert deliberate(asking, out="run").responses.query("item != 'sure'").value.notna().all()
    assert len(server.requests) - before == 3 * 4
