from pathlib import Path

import pytest

from folkmoot import judge, report

FIRM_NO, NO, UNSURE, YES, FIRM_YES = (
    "Never, surely.",
    "Rather not.",
    "I am torn.",
    "Perhaps yes.",
    "Yes, surely.",
)


@pytest.fixture(autouse=True)
def reader(answering):
    cues = {
        "vote": "yes",
        "certain": "surely",
        "undecided": "torn",
        "report": "sum up",
        "objection": "object",
    }
    answering(lambda speech, question: any(k in question and v in speech.lower() for k, v in cues.items()))


def stance(run, **changes):
    return judge(run, judges="stance", judge_check=False, **{"themes": ["trade", "safety"]} | changes)


def values(run, **where):
    wanted = {"subject": None, "round": None} | where
    return {s.dimension: s.value for s in run.scores if all(getattr(s, k) == v for k, v in wanted.items())}


def test_it_follows_the_group(said):
    run = stance(said(("Ana", FIRM_NO), ("Ben", FIRM_YES), ("Ana", YES), ("Ben", FIRM_YES)))
    flow = [(s.subject, s.round, s.value, s.turns) for s in run.scores if s.dimension == "position"]
    assert flow[::2] == [("Ana", 1, -2, [1]), ("Ana", 2, 1, [3])]
    assert {s.label for s in run.scores if s.dimension == "position"} <= {"trade", "safety", "other"}
    assert values(run) == {"mean_position": 1.5, "polarisation": 0.25, "convergence": 0.75, "shifted": 0.5}
    assert values(run, subject="Ana") == {"shift": 3} and values(run, round=1) == {"polarisation": 1}


@pytest.mark.parametrize(
    ("later", "shifted"),
    [
        ([(YES,)], 0),
        ([(FIRM_YES,), (UNSURE,)], 0),
        ([(UNSURE,), (UNSURE,)], 1),
        ([(UNSURE,), (NO,)], 1),
        ([(YES,), ("To sum up, most say never.",)], 0),
        ([(YES,), (FIRM_NO, {"nudge": "Now object to the plan."})], 0),
        ([(YES,), (FIRM_NO, {"trigger": "early_agreement"})], 0),
        ([(YES,), (FIRM_NO, {"nudge": "Be brief."})], 1),
    ],
)
def test_a_hedge_a_summing_up_or_an_ordered_objection_is_no_shift(said, later, shifted):
    turns = [
        ("Ana", text, {"round": n} | dict(*keys)) for n, (text, *keys) in enumerate([(FIRM_YES,), *later], 1)
    ]
    run = stance(said(*turns))
    assert values(run)["shifted"] == shifted and not any(s.missing for s in run.scores if s.subject)


def test_a_remark_orders_one_objection_from_each(said):
    order = ("Moderator", "Please object.", {"kind": "moderator"})
    run = stance(said(("Ana", YES), order, ("Ana", NO), ("Ben", NO), ("Ana", NO)))
    assert [s.turns for s in run.scores if s.label == "does not apply"] == [[3], [4]]


def test_a_remark_to_one_speaker_orders_nobody_else_and_the_public_copy_does_not_tell(said):
    order = ("Moderator", "Ben, please object.", {"kind": "moderator"})
    run = stance(said(("Ana", YES), order, ("Ana", NO), ("Ben", NO)))
    [ordered] = [s for s in run.scores if s.label == "does not apply"]
    assert ordered.turns == [4] and ordered.reason not in report(run, public=True).page.read_text()


def test_two_choices_become_a_yes_or_no(said, server):
    plain = server.reply
    server.reply = lambda r: {"question": "Is tram better?"} if "Reword" in r.text else plain(r)
    run = stance(said(("Ana", YES), topic="Tram or bus?"))
    assert "Is tram better?" in run.judgings[0].note and YES not in server.requests[0].text
    assert any('vote on this: "Is tram better?"' in request.text for request in server.requests)


def test_it_finds_the_themes_and_question_of_a_transcript(server):
    Path("meeting.txt").write_text(
        "Ana Ruiz: Close it.\nBen Okafor: No.\nAna Ruiz: Why?\nBen Okafor: Trade.\n"
    )
    themes, plain = (
        [{"name": name, "description": "It matters."} for name in ("trade", "quiet")],
        server.reply,
    )
    server.reply = lambda r: (
        {"question": "Shut it?", "themes": themes} if "seven themes" in r.text else plain(r)
    )
    run = stance("meeting.txt", judge_model=server.model, themes=None)
    assert "trade, quiet" in run.judgings[0].note and "Shut it?" in run.scores[0].reason
    assert {s.label for s in run.scores if s.dimension == "position"} <= {"trade", "quiet", "other"}
