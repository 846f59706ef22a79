"""Courts, parliaments and chats as they are published, in made-up words."""

import json
import shlex
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from folkmoot.records.errors import InputError
from folkmoot.runner.importing import read_transcript

CASES = Path(__file__).parent / "cases"
A, B, C = "We should heat the pool in winter.", "That would cost too much.", "Could we try it for a month?"


def said(text, name="t.txt", **options):
    if not isinstance(text, Path):
        Path(name).write_text(text, encoding="utf-8")
    run = read_transcript(text if isinstance(text, Path) else name, **options)
    return [(turn.speaker, " ".join(turn.text.split())) for turn in run.turns]


def talk(template, names=("Ana", "Ben")):
    turns = [(names[n % len(names)], text) for n, text in enumerate([A, B, C, B, A, C])]
    return "".join(template.format(n=n, who=who, text=text) for n, (who, text) in enumerate(turns)), turns


@pytest.mark.parametrize(("file", "turns"), json.loads((CASES / "turns.json").read_text("utf-8")).items())
def test_cases(file, turns):
    assert said(CASES / file) == list(map(tuple, turns))
    assert not read_transcript(CASES / file).simulated


@pytest.mark.parametrize(
    "template",
    [
        "10:0{n} <@{who}> {text}\n10:0{n} -!- cy [~c@example.org] has joined #pool\n10:0{n}  * cy waves\n",
        "[10:0{n}:00] < {who}> {text}\n[10:0{n}:00] *** Quits: cy (gone)\n",
        "2025-03-01 10:0{n}:00\t+{who}\t{text}\n2025-03-01 10:0{n}:00\t-->\tcy has joined\n",
        "Mar 01 10:0{n}:00 <{who}>\t{text}\n",
        "<{who}> {text}\n* cy waves\n",
        "[1/3/25, 10:0{n}:00\u202fAM] ~\u202f{who}: {text}\n\u200e[1/3/25, 10:09] Cy: \u200eGIF\n",
        "01.03.25, 10:0{n} - {who}: {text}\n01.03.25, 10:09 - Cy ging\n01.03.25, 10:09 - Cy: <Medien>\n",
        "1.3.2025 klo 10.0{n} - {who}: {text}\n",
        "2025. 3. 1. 오전 10:0{n} - {who}: {text}\n",
        "[10:0{n}, 1/3/2025] {who}: {text}\n",
        "{who}, [01.03.2025 10:0{n}]\n{text}\n\n",
        "10:0{n}:00 Von {who} an Alle:\n\t{text}\n10:09:00 Von Cy an Ana(Direktnachricht):\n\tUnter uns.\n",
        "10:0{n}:00\t From {who} : {text}\n10:09:00\t From Cy  to  Ana (Privately) : Between us.\n",
        '00:0{n}:00\t{who}:\tReplying to "We ..."\n\n{text}\n00:09:00\tCy:\tReacted to "We ..." with 👍\n',
        "[1{n}.5 - 2{n}.0] {who}: {text}\n",
        "{who}. {text}\n\n",
        "{who} (PPE). – {text}\n(Applause)\n",
        "○{who}\u3000{text}\n",
        "[{who}] {text}\n",
        "{who} (ABC):\n{text}\n(Beifall bei der ABC – Rita\nFalk [XYZ]: Warum?)\n\n",
        "{who}: {text}\nPresent: Jo Marlow, Kit Lowe and Sam Reed\n",
        "{n}. Who should pay?\n{who}: {text}\n\n",
    ],
)
def test_forms_of_label(template):
    text, turns = talk(template)
    assert said(text) == turns


@pytest.mark.parametrize(
    ("template", "names"),
    [
        ("El señor {who}: {text}\n", ["El señor RUIZ GIL", "El señor PRESIDENTE"]),
        ("{who}, on behalf of the ABC Group. – {text}\n\n", ["Ana Ruiz", "Ben Okafor"]),
        ("{who}, ministre des sports. {text}\n\n", ["Mme Ana Ruiz", "M. Ben Okafor"]),
        ("{who}, Bundesministerin für\nUmwelt:\n{text}\n\n", ["Ana Ruiz", "Dr. Ben Okafor"]),
        (
            "    {who}. {text}\n    [The statement follows:]\n    Never said.\n",
            ["The Chairman", "Admiral Ruiz"],
        ),
        ("1/3/25, 10:0{n} - {who}: {text}\n", ["+44 7700 900123", "mum 🌸"]),
    ],
)
def test_names_and_posts(template, names):
    text, turns = talk(template.removeprefix("El señor "), names)
    assert said(text) == turns


def test_short_answers_and_asides_are_speech():
    turns = [("Jo", "Name?"), ("P1", "Ana Ruiz"), ("Jo", "From?\n(Not that it matters.)"), ("P1", "New York")]
    text = "".join(f"{who}: {line}\n" for who, line in turns)
    assert said(text) == [(who, line.replace("\n", " ")) for who, line in turns]


def test_an_essay_has_no_speakers():
    with pytest.raises(InputError, match="found no speakers"):
        said("Two cities.\n\nNew York. It is big.\n\nLos Angeles. It is wide.\n")


def test_direct_messages_are_counted(caplog):
    said(CASES / "zoom_chat_dm.txt")
    assert "Left out 1 direct message" in caplog.text


COVER = [
    "IN THE TOWN COURT",
    "RUIZ,   :",
    "Petitioner   :  No. 11-398",
    "APPEARANCES:",
    "ALSO PRESENT:  Tom Bell",
]
WORDS = ["the", "pool", "the Court:", "in", "1998", "A", "Mr. Voss.", "because", "it", "as Jo Marlow:", "and"]


def printed(turns, label):
    lines = [*COVER]
    for who, text in turns:
        lines += textwrap.wrap(label.format(who) + text, 56, initial_indent=" " * 8)
    lines += ["        (Whereupon, the case was", "submitted.)", "I certify that this is true."]
    return [
        ["Official", *(f"{n:2}  {line}" for n, line in enumerate(lines[at : at + 25], 1)), "Acme Reporting"]
        for at in range(0, len(lines), 25)
    ]


@given(
    st.lists(st.lists(st.sampled_from(WORDS), max_size=25), min_size=6, max_size=30),
    st.sampled_from(["{}:  ", "{}.  "]),
    st.sampled_from(["\n", "\n\n"]),
)
def test_printing_changes_no_turn(speeches, label, spacing):
    names = ["JUDGE HALDEN", "MS. PERRIN", "THE COURT"]
    turns = [
        (names[n % 3], " ".join(["So we say", *(f"{w} on" for w in ws), "then."]))
        for n, ws in enumerate(speeches)
    ]
    text = "\f".join(spacing.join(page) + "\n" for page in printed(turns, label))
    assert said(text, format="text") == turns  # a quoted name that recurs is a fair doubt, so waive it


def test_pdf():
    turns = [(("JUDGE HALDEN", "MS. PERRIN")[n % 2], f"{A} {B} {C}") for n in range(30)]
    writer = PdfWriter()
    font = DictionaryObject({NameObject("/Subtype"): NameObject("/Type1")})
    font[NameObject("/BaseFont")] = NameObject("/Courier")
    for number, lines in enumerate(printed(turns, "{}:  "), 1):
        page, content = writer.add_blank_page(600, 800), StreamObject()
        fonts = DictionaryObject({NameObject("/F"): font})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        shown = " ".join(f"<{line.encode().hex()}> Tj T*" for line in [*lines, str(number)])
        content.set_data(f"BT /F 12 Tf 14 TL 50 700 Td {shown} ET".encode())
        page.replace_contents(content)
    writer.write("t.pdf")
    assert said(Path("t.pdf")) == turns


@pytest.mark.parametrize(
    "template", ["<p><b>{who}</b>: <i>{text}</i></p>", "<tr><td>{who}</td><td>{text}</td></tr>"]
)
def test_html(template):
    text, turns = talk(template)
    assert said(f"<title>Pool</title><script>a: b</script>{text}", "t.html") == turns


def test_captions_repeat_only_what_was_said_twice():
    cues = ["Ana: No.", "No.", "Ben: Why not?", "Ana: It is dear."]
    text = "WEBVTT\n\n" + "".join(f"id-{n}\n00:0{n}.000\t-->\t00:09.000\n{x}\n\n" for n, x in enumerate(cues))
    assert said(text) == [("Ana", "No. No."), ("Ben", "Why not?"), ("Ana", "It is dear.")]


def refusal(text):
    with pytest.raises(InputError, match="may be misread") as refused:
        said(text)
    return str(refused.value)


def test_labels_that_were_passed_over_stop_the_import_and_the_advice_works():
    text = f"Ana Ruiz: {A}\nBen Okafor: {B}\n[Eva Lind] {A}\n" * 3
    message = refusal(text)
    assert f"    [Eva Lind] {A}" in message
    options = shlex.split(message.partition("give ")[2].partition("\n")[0])
    assert said(text, labels=options[1::2]) == [("Ana Ruiz", A), ("Ben Okafor", B), ("Eva Lind", A)] * 3


def test_turns_that_share_a_line_are_settled_by_the_speakers():
    text, turns = talk("{who}: {text} ", ["RUIZ", "OKAFOR"])
    assert "--speaker" in refusal(text * 2)
    assert said(text * 2, speakers=["RUIZ", "OKAFOR"]) == turns * 2


def test_text_that_nobody_was_given_stops_the_import():
    text, turns = talk("{who} >>> {text}\n")
    text = f"{text * 8}Signed: The clerk."
    assert "above the first speaker" in refusal(text)
    assert said(text, labels="Ana >>>")[:-1] == said(text, speakers=["Ana", "Ben"])[:-1] == (turns * 8)[:-1]


def test_a_form_that_leaves_speakers_out_is_warned_of(caplog):
    said(f"Ana Ruiz: {A}\n[Eva Lind] {B}\n" * 3, labels="Ana Ruiz:")
    assert f"[Eva Lind] {B}" in caplog.text


def test_a_crowd_is_taken_only_on_the_user_s_word():
    text = "".join(f"Term {letter * 3}: Means something.\n" for letter in "ABCDEFGHJKLM")
    assert "speak only once" in refusal(text)
    assert len(said(text, format="text")) == 12


@pytest.mark.parametrize(
    ("template", "label"),
    [
        ("{who} sagt: {text}\n", "NAME sagt:"),
        ("=={who}== {text}\n", "==Ana=="),
        ("{{{who}}} {text}\n", "{Ben}"),
        ("{n}|{who}|{text}\n", "0|Ana|"),
        ("{who}. {text}\n", "Ana."),
        ("turn {n} by {who} {text}\n", r"turn \d by (?P<name>\w+)"),
    ],
)
def test_the_user_gives_the_form(template, label):
    text, turns = talk(template)
    assert said(text, labels=label) == turns


@pytest.mark.parametrize("template", ["<{who}> {text}\n", "{who}. {text}\n", "{who} (x) » {text}\n"])
def test_named_speakers_are_found_in_any_form(template):
    text, turns = talk(template)
    assert said(text, speakers=["ana", "ben"]) == turns


@pytest.mark.parametrize(
    ("label", "fault"), [("(?P<name>", "not a sound regular"), (r"^(\w+):", "in a group"), ("::", "no name")]
)
def test_a_wrong_label_is_explained(label, fault):
    with pytest.raises(InputError, match=fault):
        said("Ana: Hello.", labels=label)
