import asyncio
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import folkmoot
from folkmoot.graphs.judging import minutes as graph
from folkmoot.records.text import sentences_with

TALK = [
    ("Ana", "Good evening. I don’t think we should close the street. Trade needs cars."),
    ("Ben", "We must close it for the children. I propose a *trial* in <b>May</b>."),
    ("Cy", "Who would pay for the signs?"),
    ("Ana", "After hearing Ben, I can accept a trial."),
]
ASKS = {
    "agreed": "agree on",
    "disputed": "disagree about",
    "proposal": "main proposals",
    "moved": "changed their",
    "unanswered": "nobody replied",
    "against": "given against",
}


def point(summary, *quotes, **more):
    return {"summary": summary, "quotes": [{"speaker": who, "quote": words} for who, words in quotes], **more}


@pytest.fixture
def take(server, said):
    def run(points, talk=TALK, **changes):
        def reply(request):
            task = request.text.partition("You are taking the minutes")[2]
            found = next((points[k] for k in points if ASKS[k] in task), [])
            return {"points": found} if task else "No" if "pay for the signs" in request.text else "Yes"

        server.reply = reply
        return folkmoot.minutes(said(*talk), judge_check=False, **changes)

    return run


def test_items_rest_on_whole_sentences_that_code_has_found(take):
    before, after = ("Ana", "we should CLOSE the street"), ("Ana", "[4] Ana: I can accept a trial")
    run = take({
        "disputed": [point("Whether to close.", before, ("Ben", "We must close ... for the children"))],
        "proposal": [point("A <i>trial</i>.", ("Ben", "I propose a trial"), fate="accepted")],
        "moved": [point("Ana came round.", after, before)],
    })  # fmt: skip
    disputed, proposal, moved = json.loads((run.folder / "run.json").read_text())["minutes"]
    assert (disputed["kind"], disputed["speakers"], proposal["fate"]) == (
        "disputed",
        ["Ana", "Ben"],
        "accepted",
    )
    assert moved["quotes"] == [
        {"turn": 1, "text": "I don’t think we should close the street."},
        {"turn": 4, "text": TALK[3][1]},
    ]
    for page in (run.folder / "report.html", folkmoot.report(run.folder, public=True).page):
        html = page.read_text()
        assert (
            html.index("A &lt;i&gt;trial") < html.index('id="transcript"')
            and "They miss 1 speaker: Cy." in html
        )
    markdown = (run.folder / "minutes.md").read_text()
    assert (
        "## In dispute\n\n- Whether to close. (between Ana and Ben)" in markdown and r"\*trial\*" in markdown
    )
    assert markdown == folkmoot.report(run.folder, export="md").exports[-1].read_text()


@pytest.mark.parametrize(
    ("kind", "quotes"),
    [
        ("proposal", []),
        ("against", [("Ben", "We must close it")]),
        ("unanswered", [("Ana", "Trade needs cars")]),
        ("proposal", [("Cy", "Who would pay")]),
        ("proposal", [("Ben", "We must … it … trial")]),
        ("proposal", [("Ben", "I propose a trial in June")]),
        ("proposal", [("Ana", "I propose a trial")]),
        ("proposal", [("Ben", "trial")]),
        ("proposal", [("Ben", "e must close it")]),
        ("agreed", [("Ben", "I propose a trial"), ("Ana", "I gladly accept a trial")]),
        ("disputed", [("Ana", "Trade needs cars"), ("Ana", "I can accept a trial")]),
        ("moved", [("Ana", "Trade needs cars"), ("Ben", "I propose a trial")]),
        ("moved", [("Ana", "Trade needs cars"), ("Ana", "close the street")]),
    ],
)
def test_an_item_without_its_quotes_is_dropped_and_counted(take, kind, quotes):
    run = take({kind: [point("Made up.", *quotes, fate="accepted")]})
    assert run.minutes == [] and [score.value for score in run.scores] == [0, 1]
    assert "Made up" not in (run.folder / "run.json").read_text() and "1 item" in run.judgings[0].note


@given(
    st.lists(
        st.sampled_from(["Yes", "no", "we", "can't", "été", "中", "3.5", ".", "?", "\n", "…", "(", "*"])
    ),
    st.data(),
)
def test_whatever_is_quoted_stands_in_the_turn(pieces, data):
    text, quote = (
        " ".join(pieces),
        " ".join(data.draw(st.lists(st.sampled_from(pieces or ["x"]), max_size=5))),
    )
    assert (sentences_with(text, quote) or "") in text
    assert sentences_with(f"{text} so we go on", "so we go") is not None


@pytest.mark.parametrize(
    ("sentence", "quote"),
    [
        ("Niemand will, dass z. B. am 3. Mai die Stadt gesperrt wird.", "die Stadt gesperrt"),
        ("I oppose amendment No. 5, and do not think that\nwe should close.", "we should close"),
        ("İstanbul için bu plan yanlış.", "İstanbul için bu"),
        ("我反对2025年关闭市中心。", "年关闭市中心"),
    ],
)
def test_a_quote_keeps_its_negation(sentence, quote):
    assert sentences_with(f"Good evening. {sentence} Thank you.", quote) == sentence


def test_proposals_that_differ_in_a_word_stay_apart(take):
    days = {"Saturdays": "accepted", "Sundays": "rejected"}
    points = [
        point(f"Close the centre on {day}.", ("Ben", "I propose a trial"), fate=days[day]) for day in days
    ]
    assert [item.fate for item in take({"proposal": points}).minutes] == [*days.values()]


def test_the_file_follows_the_record_and_keeps_a_persons_edits(server, town):
    def reply(request):
        if "main proposals" in request.text:
            return {"points": [point("Do it.", ("Ana Ruiz", "we should act"), fate="accepted")]}
        return None if request.schema else "Yes" if request.body.get("logprobs") else "So we should act."

    server.reply, file = reply, Path("run/minutes.md")
    folkmoot.deliberate(town, minutes=True, judge_check=False, out="run")
    file.write_text("Corrected.")
    folkmoot.judge("run", judges="dqi", judge_check=False)
    assert file.read_text() == "Corrected."
    folkmoot.deliberate(town, rounds=3, out="run")
    assert [each.read_text() for each in Path("run").glob("minutes*")] == ["Corrected."] and not file.exists()


def test_a_model_that_fails_the_check_takes_none(cli, said):
    said(*TALK).save("run")
    done = cli("minutes", "run")
    assert done.returncode == 1 and "No minutes were taken" in done.stdout


def test_a_long_meeting_is_read_in_parts_and_merged(take, server, monkeypatch):
    monkeypatch.setenv("FOLKMOOT_CONTEXT", "600")
    talk = [("Ben", f"I propose a trial. {f'word{n} ' * 150}") for n in range(4)]
    run = take({"proposal": [point("A trial.", ("Ben", "I propose a trial"), fate="amended")]}, talk)
    [item] = run.minutes
    assert [quote.turn for quote in item.quotes] == [1, 2, 3, 4] and "4 parts" in run.judgings[0].note


def test_a_failure_is_named_and_keeps_earlier_minutes(take, server):
    run = take({"proposal": [point("A trial.", ("Ben", "I propose a trial"), fate="amended")]})
    server.reply = lambda request: "No."
    assert folkmoot.minutes(run, judge_check=False, seed=1).minutes == run.minutes
    other = folkmoot.minutes(run, judge_check=False, judge_model="openai:other")
    assert "lack 'against' in turns 1 to 4" in other.judgings[1].note and other.minutes == run.minutes


def test_a_scenario_the_command_and_the_graph_take_minutes(cli, competent, server, town):
    def reply(request):
        if "main proposals" in request.text:
            who, words = request.text.partition("[1] ")[2].splitlines()[0].split(": ", 1)
            return {"points": [point("Do it.", (who, words[:60].rpartition(" ")[0]), fate="left open")]}
        return "Yes" if request.body.get("logprobs") else None

    competent.reply = reply
    run = folkmoot.deliberate(town, minutes=True, out="run")
    assert [item.speakers for item in run.minutes] == [["Ana Ruiz"]] and run.judgings[0].check == "passed"
    Path("meeting.txt").write_text("".join(f"{who}: {text}\n" for who, text in TALK))
    done = cli("minutes", "meeting.txt", "--judge-model", server.model, "--out", "out")
    assert "Proposals\n  - Do it. (Ana; left open)" in done.stdout and Path("out/minutes.md").exists()
    found = asyncio.run(graph.ainvoke({"source": "meeting.txt"}, context={"judge_model": server.model}))
    assert found["run"].minutes == folkmoot.load("out").minutes
