import re
from pathlib import Path

import pytest

from folkmoot.records.errors import InputError
from folkmoot.runner.importing import read_transcript

HANSARD = """Rural Buses

2.30 pm

Ms Jo Marlow (Eastwick and Dunmere) (Lab)
T1.  What steps he is taking on buses.

The Secretary of State for Transport (Mr Tom Ashby)
We have three aims:

More routes for villages

and lower fares. [Interruption.] That is the plan.

Several hon. Members rose—

Madam Deputy Speaker (Dame Ida Penn)
Order.

Ms Marlow
Eastwick has no bus.

14:45:00

The Transport Secretary knows it.

Hon. Members
Hear, hear!

Madam Deputy Speaker
I call the Minister.

Mr Ashby
I will write to the Member for Eastwick and Dunmere (Ms Marlow).

Question put and agreed to.

Resolved,

That this House has considered buses.

Coastal Railways

Sam Reed (Northby) (Con) [V]
And trains?

Harbour Dues

Mr Ashby
Soon.

Kit Lowe
When?
"""
TURNS = [
    ("Ms Jo Marlow", "What steps he is taking on buses."),
    ("Mr Tom Ashby", "We have three aims: More routes for villages and lower fares. That is the plan."),
    ("Several hon. Members", "rose—"),
    ("Dame Ida Penn", "Order."),
    ("Ms Jo Marlow", "Eastwick has no bus. The Transport Secretary knows it."),
    ("Hon. Members", "Hear, hear!"),
    ("Dame Ida Penn", "I call the Minister."),
    ("Mr Tom Ashby", "I will write to the Member for Eastwick and Dunmere (Ms Marlow)."),
    ("Sam Reed", "And trains?"),
    ("Mr Tom Ashby", "Soon."),
    ("Kit Lowe", "When?"),
]


def read(text, name="t.txt", **options):
    Path(name).write_text(text, encoding="utf-8")
    return read_transcript(name, **options)


@pytest.mark.parametrize(
    "text",
    [
        HANSARD,
        HANSARD.replace("\n\n", "\n"),
        HANSARD.replace("\n", "\n\n"),
        re.sub(r" (\(\w[\w ]+\) \(Lab\))", r"\n\1\nShare this specific contribution\nColumn 12", HANSARD),
    ],
    ids=["downloaded", "no gaps", "all gaps", "web page"],
)
def test_hansard(text):
    run = read(text)
    assert [(turn.speaker, " ".join(turn.text.split())) for turn in run.turns] == TURNS
    assert (run.imported_from, run.scenario.topic) == ("hansard", "Rural Buses")
    assert (run.turns[0].start, run.turns[2].kind) == (14.5 * 3600, "action")
    assert run.scenario.cast[0].place == "Eastwick and Dunmere"


def test_older_hansard_runs_the_speech_on():
    run = read(
        "Mr. Tom Ashby (Northby) (Con): I beg to move.\n12 Jan 2004 : Column 55\n"
        "The Minister of State, Home Office (Jo Marlow): No.\nMr. Ashby: Why?\nQuestion put and agreed to."
    )
    assert [(turn.speaker, turn.text) for turn in run.turns] == [
        ("Mr. Tom Ashby", "I beg to move."),
        ("Jo Marlow", "No."),
        ("Mr. Tom Ashby", "Why?"),
    ]


def test_peers_of_one_surname_stay_apart():
    labels = ["Lord Hay of Ely (Con)", "Lord Hay of Rye (Lab)", "The Lord Bishop of Ely", "Lord Hay of Ely"]
    run = read("".join(f"{label}\nMy Lords—\n\n" for label in labels))
    assert [turn.speaker for turn in run.turns] == [label.split(" (")[0] for label in labels]


def test_anonymised_hansard():
    run = read(HANSARD, anonymise=True)
    assert not re.search("Marlow|Ashby|Penn|Eastwick|Dunmere|Northby|Transport", run.model_dump_json())
    assert run.turns[4].text == "[place] has no bus.\n\nPerson B knows it."
    assert run.turns[7].text == "I will write to the Member for [constituency] (Person A)."


PARLPARSE = """<!DOCTYPE publicwhip [<!ENTITY mdash {}>]><publicwhip><major-heading>Buses</major-heading>
<speech nospeaker="true"><p>Motion made.</p></speech>
<speech speakername="Jo Marlow" time="14:30:00"><p>Buses&mdash;<i>now</i>.</p><p class="italic">Sitting
suspended.</p></speech><speech speakername="Tom Ashby"><p class="italic">rose</p></speech></publicwhip>"""


def test_parlparse():
    run = read(PARLPARSE.format('"&#8212;"'), "t.xml")
    assert [(turn.speaker, turn.kind, turn.text, turn.start) for turn in run.turns] == [
        ("Jo Marlow", "speech", "Buses—now.", 52200),
        ("Tom Ashby", "action", "rose", None),
    ]
    assert run.scenario.topic == "Buses"


def test_xml_reads_no_other_file(tmp_path):
    (tmp_path / "other.txt").write_text("private")
    with pytest.raises(InputError, match="not sound XML") as refused:
        read(PARLPARSE.format(f'SYSTEM "{(tmp_path / "other.txt").as_uri()}"'), "t.xml")
    assert "private" not in str(refused.value).replace(str(tmp_path), "")


def test_a_web_page_has_no_speech_in_its_title_date_or_columns():
    run = read(
        "Rural Buses\nVolume 745: debated on Tuesday 6 February 2024\nFeb 6 2024\n11.30am\n"
        "Jo Marlow\n(Eastwick) (Lab)\nWe wait.\nColumn 123WH is located here\n\n"
        "Sir Al Hendry\n(in the Chair)\nOrder.\n"
    )
    assert run.scenario.topic == "Rural Buses"
    assert [(t.speaker, t.text) for t in run.turns] == [
        ("Jo Marlow", "We wait."),
        ("Sir Al Hendry", "Order."),
    ]


def test_a_numbered_question_opens_a_turn():
    run = read("Ms Jo Marlow: Yes.\nMr. Tom Ashby: Why?\nMs Jo Marlow: Because.\n2. Mr. Sam Reed: When?\n")
    assert run.turns[-1].speaker == "Mr. Sam Reed"
