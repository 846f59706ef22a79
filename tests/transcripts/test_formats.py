import json
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from folkmoot.records.errors import InputError
from folkmoot.records.text import words
from folkmoot.runner.importing import read_transcript, read_transcripts
from folkmoot.transcripts.formats import MAX_BYTES

A, B, C = "We should close the road.", "I disagree: trade would fall.", "Then try it for a month."
TURNS = [("Ana Ruiz", A), ("Ben Okafor", B), ("Ana Ruiz", C)]


def read(text, name="t.txt", **options):
    Path(name).write_bytes(text.encode())
    return read_transcript(name, **options)


def said(run):
    return [(turn.speaker, " ".join(turn.text.split())) for turn in run.turns]


def written(template, head=""):
    return head + "".join(template.format(n=n, who=who, text=text) for n, (who, text) in enumerate(TURNS, 1))


UNTIMED = [
    "{who}: {text}\n",
    "  {who} :\t{text}\n\n",
    "{who}：{text}\n",
    "{who}\t{text}\n",
    "{who} – {text}\n",
    "{who}:\n{text}\n\n",
    "{who}\n{text}\n\n",
    "{who}\n{text}\n",
    "**{who}:** {text}\n\n",
    "- **{who}**: {text}\n",
    "*{who}:* {text}\n",
    "**{who}**\n\n{text}\n\n",
    "### {who}\n{text}\n\n",
    ">> {who}: {text}\n",
    "{n}. {who}: {text}\n",
    "[{who}]: {text}\n",
    "{who} (she/her): {text} [laughter]\n(Applause)\n[The door opens]\n---\n## Next item\n",
]
TIMED = [
    "[00:0{n}] {who}: {text}\n",
    "00:00:0{n} {who}: {text}\n",
    "[00:00:0{n}.000] - {who}\n{text}\n\n",
    "{who} [00:0{n}]: {text}\n",
    "{who}: [00:00:0{n}] {text}\n",
    "**{who}** (0:0{n}): {text}\n",
    "**[0:0{n}] {who}:** {text}\n",
    "{who}  0:0{n}  \n{text}\n\n",
    "{who}   0:0{n}   {text}\n",
    "{who}: (00:0{n})\n{text}\n\n",
    "{who} (00:0{n}):\n{text}\n\n",
    "[{who}] 00:00:0{n}\n{text}\n\n",
    "00:00:0{n} {who}\n{text}\n",
    "00:00:0{n}\n{who}: {text}\n",
    "{who}\n0:0{n}\n{text}\n\n",
    "00:00:0{n} From {who} to Everyone:\n\t{text}\n",
    "{n}\n00:00:0{n},000 --> 00:00:09,000\n{who}: <i>{text}</i>\n\n",
    "{who}:\t00:0{n}\t{text}\n",
    "{who} ([00:0{n}](https://example.org/a?ts={n})):\n{text}\n\n",
    "![](a.png) **{who}** 0:0{n}\n{text}\n\n![](a.png) **{who}** left the meeting\n\n",
    "{who[0]}X \n\n{who}\n0 minutes {n} seconds0:0{n}\n{who} 0 minutes {n} seconds\n{text}\n",
    "| 00:0{n} | {who} | {text} |\n|---|:--|---|\n",
    "0:0:{n}.0 --> 0:0:9.5\n{who}\n{text}\n",
]


@pytest.mark.parametrize("template", UNTIMED + TIMED)
@pytest.mark.parametrize("head", ["", "\ufeffThe High Street\nDate: 3 May\n\n"])
def test_layouts(template, head):
    run = read(written(template, head).replace("\n", "\r\n" if head else "\n"))
    assert said(run) == TURNS
    assert [turn.start for turn in run.turns] == ([1, 2, 3] if template in TIMED else [None] * 3)
    assert [turn.round for turn in run.turns] == [1, 1, 2]
    assert not run.simulated


@pytest.mark.parametrize(
    "line",
    [
        "The problem is this: money.",
        "Note: It costs money.",
        "Money: that is all.",
        "Road: Closed.",
        "See https://example.org/a",
        "We meet at 10:30",
        "Monday 10:30",
        "As Ben said: Never.",
        "- Cost: High.",
        "**Cost:** High.",
        "Option 2: Wait.",
        "My Three Reasons:",
        "(I mean the whole of it)",
    ],
)
def test_a_colon_in_speech_makes_no_speaker(line):
    run = read(f"Ana Ruiz: {A}\n{line}\nBen Okafor: {B}\nAna Ruiz: {C}")
    assert said(run) == [("Ana Ruiz", f"{A} {line}"), *TURNS[1:]]


@pytest.mark.parametrize(
    "name",
    [
        "Will",
        "Dr. O'Neill",
        "Ruiz, Eva",
        "Jan van der Berg",
        "SPEAKER_02",
        "Q",
        "田中太郎",
        "Иван",
        "سارة",
        "nflaig",
    ],
)
def test_someone_who_speaks_once(name):
    assert said(read(written("{who}: {text}\n") + f"{name}: I will go."))[-1] == (name, "I will go.")


def test_one_person_is_one_speaker():
    run = read("ANA RUIZ: One.\nBen (Sales): Two.\nRUIZ: Three.\nBen (Legal): Four.\nRuiz: Five.\nRUIZ: Six.")
    assert [turn.speaker for turn in run.turns] == [
        "ANA RUIZ",
        "Ben (Sales)",
        "ANA RUIZ",
        "Ben (Legal)",
        "ANA RUIZ",
    ]


def test_naming_the_speakers_settles_a_file():
    run = read("the man in blue: Hello.\nParis: A city.\nBen: Hi.", speakers=["The man in blue", "ben"])
    assert said(run) == [("the man in blue", "Hello. Paris: A city."), ("Ben", "Hi.")]


def test_topic_is_the_heading_and_never_the_file_name():
    assert read(written("{who}: {text}\n", "# Roads\n")).scenario.topic == "Roads"
    assert read(written("{who}: {text}\n", "# Roads\n"), topic="Cars").scenario.topic == "Cars"
    assert "hush" not in read(written("{who}: {text}\n"), "hush.txt").model_dump_json()


@pytest.mark.parametrize(
    ("head", "template"),
    [
        ("Town Meeting: The High Street\nMinute Taker: Jo Marlow\n\n", "{who}: {text}\n"),
        (
            "Call\nMarch 3, 2024, 2:00PM\n45m 12s\nAna Ruiz started transcription\n",
            "{who}   0:0{n}\n{text}\n",
        ),
        (
            "Call\nMon, Mar 04, 2024 10:00AM • 45:12\nSPEAKERS\nAna Ruiz, Ben Okafor\n",
            "{who}  0:0{n}\n{text}\n",
        ),
    ],
)
def test_what_stands_above_is_no_speaker(head, template):
    assert said(read(written(template, head))) == TURNS


@pytest.mark.parametrize("line", ["Ana, please [crosstalk 00:30:54]", "Monday 10:30", "Paris: Yes."])
def test_a_short_reply_is_not_taken_for_a_speaker(line):
    run = read(written("{who}: (00:0{n})\n{text}\n\n") + f"Ben Okafor: (00:09)\n{line}\n")
    assert said(run)[3:] == [("Ben Okafor", line.partition(" [")[0])]


@pytest.mark.parametrize(("name", "text"), [("Eva", "Hi Ana"), ("Eva Lind", "Hello there everyone")])
def test_a_short_opening_is_no_title(name, text):
    assert said(read(written("{who}: {text}\n", f"{name}: {text}\n"))) == [(name, text), *TURNS]


def test_teams_captions():
    run = read(
        "WEBVTT\n\nNOTE made: today\n\nab/1-0\n00:01.000 --> 00:02.000 align:start\n<v Ruiz, Ana>Note: fish\n"
        "&amp; chips</v>\n\nNOTE a remark\n\nab/2-0\n00:02.000 --> 00:03.500\n42\n\n"
        "00:04.000 --> 00:05.000\n<v.loud Ben>No.</v> <v Ruiz, Ana>Yes.\n"
    )
    assert said(run) == [("Ruiz, Ana", "Note: fish & chips 42"), ("Ben", "No."), ("Ruiz, Ana", "Yes.")]
    assert (run.imported_from, run.turns[0].start, run.turns[0].end) == ("vtt", 1, 3.5)


def test_zoom_names_may_be_anything():
    names = ["Ana"] * 6 + ["ben's old phone", "Ana | Acme (she/her)"]
    run = read("WEBVTT\n\n" + "".join(f"00:01.000 --> 00:02.000\n{name}: Hello.\n\n" for name in names))
    assert [turn.speaker for turn in run.turns] == ["Ana", "ben's old phone", "Ana | Acme"]


def test_captions_without_speakers_need_a_name():
    text = "WEBVTT\n\n00:01.000 --> 00:02.000\nThe point is: roads\n\n00:02.000 --> 00:03.000\nfirst: cars.\n"
    with pytest.raises(InputError, match=r"no speakers.*--speaker"):
        read(text)
    assert said(read(text, speakers=["Ana"])) == [("Ana", "The point is: roads first: cars.")]


@pytest.mark.parametrize("name", ["t.csv", "t.txt"])
def test_table(name):
    run = read(written("0:0{n};{who};{text}\n;;\n", "Our meeting\nTime;SPEAKER;Text\n") + ";;Please.", name)
    assert said(run) == [*TURNS[:2], ("Ana Ruiz", f"{C} Please.")]
    assert run.turns[1].start == 2


def test_unknown_columns_are_asked_for():
    text = written("{who},{text}\n", "wer,was\n")
    with pytest.raises(InputError, match="--speaker-column` one of: wer, was"):
        read(text, "t.csv")
    assert said(read(text, "t.csv", speaker_column="Wer", text_column="was")) == TURNS


@pytest.mark.parametrize(
    "template",
    [
        "<p><r><t>{who}</t></r><r><t>:</t><tab/><t>{text}</t></r></p>",
        "<p><r><t>{who}   0:0{n}</t><br/><t>{text}</t></r></p>",
        "<tbl><tr><tc><p><r><t>{who}</t></r></p></tc><tc><p><r><t>{text}</t></r></p></tc></tr></tbl>",
    ],
)
def test_word(template):
    root = '<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
    with zipfile.ZipFile("t.docx", "w") as archive:
        archive.writestr("word/document.xml", written(template, root) + "</document>")
    assert said(read_transcript("t.docx")) == TURNS


def test_convokit_gives_a_record_for_each_conversation():
    rows = [
        {"conversation_id": talk, "speaker": who, "text": text, "timestamp": 1_700_000_000 + n}
        for n, (who, text) in enumerate(TURNS)
        for talk in "xy"
    ]
    with pytest.raises(InputError, match="holds 2 conversations"):
        read("\n".join(map(json.dumps, rows)), "utterances.jsonl")
    assert [said(run) for run in read_transcripts(".")] == [TURNS, TURNS]
    assert [turn.start for turn in read_transcript(".", conversation="y").turns] == [0, 1, 2]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(
            [{"role": "system", "content": "Be brief."}] + [{"name": n, "content": t} for n, t in TURNS]
        ),
        json.dumps({"a": {"message_thread": [{"source": n, "content": [{"text": t}]} for n, t in TURNS]}}),
        written("[0{n}] {who}: {text}\n"),
        written("\x1b[33m{who}\x1b[0m (to manager):\n\n{text}\n\n" + "-" * 80 + "\nNext speaker: X\n"),
        written("---------- TextMessage ({who}) ----------\n{text}\n"),
    ],
)
def test_autogen_is_simulated(text):
    run = read(text)
    assert (said(run), run.simulated, run.imported_from) == (TURNS, True, "autogen")


def test_a_file_past_the_limit_is_refused():
    with Path("t.txt").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit of 50 MB"):
        read_transcript("t.txt")


SENTENCES = st.lists(
    st.sampled_from(["we", "Road", "close:", "10:30", "it,", "No.", "é", "\n", "\n\n"]), max_size=12
)


@given(st.lists(SENTENCES, min_size=4, max_size=6))
def test_no_word_is_dropped(speeches):
    texts = [f"So {' '.join(f'{word} and' for word in speech)} on." for speech in speeches]
    run = read("\n".join(f"{('Ana', 'Ben')[n % 2]}: {text}" for n, text in enumerate(texts)))
    assert [words(turn.text) for turn in run.turns] == [words(text) for text in texts]


@given(st.text("Ab :\n[]()*0#-><v,\t", max_size=60), st.sampled_from(["t.txt", "t.csv"]))
def test_any_text_is_read_or_refused(text, name):
    try:
        run = read(text, name)
    except InputError as error:
        assert name in str(error)
    else:
        assert all(turn.text for turn in run.turns)


@pytest.mark.parametrize("bold", ["Ana Ruiz", "Ben Okafor"])
def test_an_interview_may_have_one_side_in_bold(bold):
    turns = [*TURNS, ("Ben Okafor", A), ("Cy Lee", B)]
    text = "".join(f"{'**' * (who == bold)}{who}:{'**' * (who == bold)} {line}\n\n" for who, line in turns)
    assert said(read(text)) == turns


def test_zoom_names_need_not_be_rare():
    names = ["Ana", "ben's iPhone", "Ana", "+1 415 555 0100", "Ana", "Product design", "Ana"]
    run = read("WEBVTT\n\n" + "".join(f"00:01.000 --> 00:02.000\n{name}: Hello.\n\n" for name in names))
    assert [turn.speaker for turn in run.turns] == names


def test_an_empty_voice_is_not_the_last_speaker():
    run = read("WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ana>Hi.</v>\n\n00:02.000 --> 00:03.000\n<v >Ho.</v>\n")
    assert said(run) == [("Ana", "Hi."), ("Unknown Speaker", "Ho.")]


@pytest.mark.parametrize(
    "template",
    [
        "---------- ToolCallRequestEvent (Cy) ----------\n[FunctionCall(id='1')]\n"
        "---------- ModelClientStreamingChunkEvent ({who}) ----------\n{text}\n",
        "{who} (to all):\n\n{text}\n***** Suggested tool call (c1): find *****\nArguments:\n{{}}\n"
        + f"{'*' * 42}\n\n{'-' * 80}\n[autogen.oai.client: 03-05 10:00:01] WARNING - No price.\n",
    ],
)
def test_tool_calls_and_warnings_in_a_log_are_not_speech(template):
    assert said(read(written(template))) == TURNS
