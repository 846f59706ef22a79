"""What whole exports and trial records hold besides their speech, in made-up words."""

from pathlib import Path

import pytest

from folkmoot.records.errors import InputError
from folkmoot.runner.importing import read_transcript

A, B, C = "We should heat the pool in winter.", "That would cost too much.", "Could we try it for a month?"
TURNS = [("Ana Ruiz", A), ("ben okafor", B), ("Ana Ruiz", C)]


def said(text, name="t.txt", **options):
    Path(name).write_text(text, encoding="utf-8")
    return [(turn.speaker, " ".join(turn.text.split())) for turn in read_transcript(name, **options).turns]


def written(template):
    return "".join(template.format(n=n, who=who, text=text) for n, (who, text) in enumerate(TURNS))


@pytest.mark.parametrize(
    ("public", "private"),
    [
        ("From {who} to Everyone:\n\t", "From Cy to Dee Lowe:\n\t"),
        ("From {who} to Everyone (in Meeting):\n\t", "From Cy to Alle Jansma(Direct Message):\n\t"),
        ("From {who} To All Panelists:\n\t", "From Cy To Host:\n\t"),
        ("From {who} to Hosts and panelists:\n\t", "From Cy to Participant 7:\n\t"),
        ("\t From {who} : ", "\t From Cy  to  Dee : "),
        ("De {who} à Tout le monde:\n\t", "De Cy à Dee:\n\t"),
        ("開始 {who} 終了 皆様 : ", "開始 Cy 終了 Dee（ダイレクトメッセージ） : "),
        ("Lähettäjä {who} kohteelle Kaikki:\n\t", "Lähettäjä Cy kohteelle Dee:\n\t"),
        ("{who}:\t", "Cy  to  Dee(Direct:\t"),
    ],
)
@pytest.mark.parametrize("speakers", [[], ["Ana Ruiz", "ben okafor", "Cy"]])
def test_zoom_keeps_what_is_public_and_nothing_else(public, private, speakers, caplog):
    text = written(f"10:00:0{{n}} {public}{{text}}\n") + f"10:00:09 {private}Between us.\n\tTruly.\n"
    assert said(text.replace(" \t ", "\t "), speakers=speakers) == TURNS
    assert "Left out 1 direct message" in caplog.text


def test_a_name_is_not_an_addressee():
    assert said(f"10:00:01\t From Jo a Parent : {A}\n10:00:02\t From Cy : {B}\n")[0] == ("Jo a Parent", A)
    text = f"10:00:01 Dr. Ana van Ruiz: {A}\n10:00:02 Dr. Ben van Dam: {B}\n"
    assert said(text) == [("Dr. Ana van Ruiz", A), ("Dr. Ben van Dam", B)]


@pytest.mark.parametrize(
    "head",
    [
        "[17/10/2020, 1:50:3{n}\u202fpm] {who}: ",
        "1/3/25, 9:0{n}\u202fPM - {who}: ",
        "3/1/25, 9:0{n}\u202fp.\xa0m. - {who}: ",
        "10:00:0{n} From {who} to Everyone:\n\t",
        "00:00:0{n}\t{who}:\t",
    ],
)
def test_a_message_keeps_all_its_lines(head):
    more = "\n10:30 suits me\n\nPlan: Swim.\n* towels\n--- and soap"
    assert said(written(f"{head}{{text}}{more}\n")) == [(w, " ".join((t + more).split())) for w, t in TURNS]


@pytest.mark.parametrize(
    "nothing",
    [
        "Cy: <attached: 00000008-PHOTO-2025-01-03-21-00-00.jpg>",
        "Cy: IMG-20250103-WA0001.jpg (file attached)",
        "Cy: null",
        "Pool Club: Messages and calls are end-to-end encrypted. Tap to learn more.",
        'Cy created group "Pool: winter"',
    ],
)
def test_whatsapp_s_own_words(nothing):
    assert said(written(f"1/3/25, 9:00 - {nothing}\n1/3/25, 9:0{{n}} - {{who}}: {{text}}\n")) == TURNS


def test_an_area_code_tells_two_numbers_apart():
    numbers = ["+1 (415) 555-0100", "+1 (212) 555-0100"]
    text = "".join(f"[1/3/25, 9:00:00\u202fPM] \u202a{number}\u202c: {A}\n" for number in numbers)
    assert said(text) == [(number, A) for number in numbers]


def test_an_irc_proxy_s_log():
    text = f"[14 Jan 10:36] *** You connected\n[14 Jan 10:37] <ana!n=a@pool/ana> {A}\n"
    assert said(f"{text}[14 Jan 10:38] * ben waves\n[14 Jan 10:39] <ben!b@x.example> {B}\n") == [
        ("ana", A),
        ("ben", B),
    ]
    assert read_transcript("t.txt").scenario.topic == "A recorded discussion"


EXAMINATION = "DIRECT EXAMINATION\nBY MS. PERRIN:\nQ. Was it shut?\nA. It was.\n"


@pytest.mark.parametrize(
    "oath",
    [
        "{}, having been duly sworn, testified as follows:",
        "{},\nhaving been first duly\nsworn, was examined and testified as follows:",
        "{}, PH.D., PLAINTIFF'S WITNESS\nPREVIOUSLY SWORN",
        "Whereupon,\n{}\nwas called as a witness and testified as follows:",
    ],
)
def test_each_witness_is_a_speaker(oath):
    text = "APPEARANCES:\nFOR THE TOWN:  MS. JO PERRIN\n" + "".join(
        f"THE COURT: Do you swear?\nTHE WITNESS: I do.\n{oath.format(name)}\n{EXAMINATION}THE WITNESS: Bye.\n"
        for name in ("JOHN DOE", "M A R Y   L O W E")
    )
    assert said(text) == [
        turn
        for name in ("JOHN DOE", "MARY LOWE")
        for turn in [
            ("THE COURT", "Do you swear?"),
            (name, "I do."),
            ("MS. PERRIN", "Was it shut?"),
            (name, "It was. Bye."),
        ]
    ]


def test_witnesses_without_names_are_numbered():
    cross = "CROSS-EXAMINATION\nBY MR. VOSS:\nQ. Now,\nMr. Doe, you have been sworn?\nA. Yes.\n"
    assert [who for who, _ in said(EXAMINATION + cross + EXAMINATION)][1::2] == ["A", "A", "WITNESS 2"]


@pytest.mark.parametrize(
    "options", [{}, {"labels": "Mr. Halden."}, {"speakers": ["Mr. Halden", "The Chair"]}]
)
def test_a_known_label_needs_no_full_stop_above_it(options):
    long = "So we think that the town should heat the pool in winter as"
    turns = [
        (("Mr. Halden", "The Chair")[n % 2], f"{long}\n{long.lower()}{'.' * (n != 2)}") for n in range(6)
    ]
    text = "".join(f"{who}. {line}\n" for who, line in turns)
    assert said(text, **options) == [(who, line.replace("\n", " ")) for who, line in turns]


def test_repeated_columns_that_are_not_used():
    assert said(written("{who},{text},x,y\n").join(["speaker,text,comment,comment\n", ""]), "t.csv") == TURNS
    with pytest.raises(InputError, match="two columns are called 'text'"):
        said("speaker,text,text,comment\nAna,a,b,c\n", "t.csv")


def test_subtitles_that_seldom_name_the_speaker():
    lines = [f"[Ana] {A}", f"[Ben] {B}", f"[Ana] {C}", f"-{B}\n-{C}", f"-{A}\n-{B}"]
    text = "WEBVTT\n\n" + "".join(f"00:01.000 --> 00:02.000\n{line}\n\n" for line in lines)
    with pytest.raises(InputError, match=r"(?s)name nobody.*--format vtt"):
        said(text)
    assert said(text, format="vtt")[2:] == [("Ana", C), ("Unknown Speaker", f"{B} {C} {A} {B}")]


def test_a_time_with_an_exponent():
    said("speaker,start,text\nAna,1.5E+01,Hello.\n", "t.csv")
    assert read_transcript("t.csv").turns[0].start == 15


def test_names_above_their_paragraphs_may_be_seen_once():
    turns = [("Cy Lee", A), ("Ana Ruiz", "So we"), ("Jo Marlow", B), ("Ana Ruiz", C)]
    assert said("".join(f"{who}\n{text}\n\n" for who, text in turns)) == turns


def test_a_given_label_passes_over_the_cover():
    text = "APPEARANCES:\nJo Perrin, for the town\n" + written("{who}: {text}\n")
    assert said(text, labels="Ana Ruiz:")[0][0] == "Ana Ruiz"


def test_sbv():
    assert said(written("0:00:0{n}.378,0:00:09.378\n{who}: {text}\n\n"), "t.sbv") == TURNS


def test_the_last_page_s_foot():
    page = "".join(f"Ana: {A} {n}.\nBen: {B} {n}.\n" for n in range(15)) + "Acme Reporting\n"
    assert "Acme" not in str(said("\f".join([page] * 3)))


def test_a_given_label_lets_no_direct_message_through():
    chat = Path(__file__).parent / "cases" / "zoom_chat_dm.txt"
    assert read_transcript(chat, labels=["From NAME to Everyone:"]).turns == read_transcript(chat).turns


def test_a_label_that_stands_alone_like_the_others_may_have_any_words_of_address():
    labels = ["De voorzitter", "Mevrouw De Vries (ABC)", "De heer Van Dam (XYZ)", "Mevrouw De Vries (ABC)"]
    Path("t.txt").write_text("".join(f"{label}:\nDat klopt niet.\n\n" for label in [*labels, labels[0]]))
    speakers = [turn.speaker for turn in read_transcript("t.txt").turns]
    assert speakers[1:4] == ["Mevrouw De Vries", "De heer Van Dam", "Mevrouw De Vries"]
