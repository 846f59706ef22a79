import random
import re
from pathlib import Path

import pytest

from folkmoot.records.tables import write_table
from folkmoot.runner.importing import read_transcript
from folkmoot.transcripts.anonymiser import alias

SPEAKERS = [
    "Dr Zoë O'Neill",
    "Will Green",
    "May Okafor",
    "Ben",
    "Okafor, Eva",
    "田中太郎",
    "김민수",
    "Speaker 1",
    "Product Designer",
]


def scrubbed(text):
    Path("t.txt").write_text("".join(f"{name}: Hello.\n" for name in SPEAKERS) + f"Chair: {text}", "utf-8")
    return read_transcript("t.txt", anonymise=True).turns[-1].text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. O’Neill's point, and ZOE O'NEILL's.", "Person A's point, and Person A's."),
        ("Thanks zoe, and zoe o'neill.", "Thanks Person A, and Person A."),
        ("Will, I agree with Mr Green and with May.", "Person B, I agree with Person B and with Person C."),
        ("Will Green said so. Green made that point.", "Person B said so. Person B made that point."),
        ("The point Will raised.", "The point Person B raised."),
        ("Ask Will. Green taxes work.", "Ask Person B. Green taxes work."),
        ("I met Eva Okafor, or was it Okafor?", "I met Person E, or was it [name]?"),
        ("I am Ben Kowalski.", "I am Person D."),
        ("I am William Green.", "I am [name]."),
        ("Eva Longoria, and Sir Will.", "[name], and [name]."),
        ("Write to eva.okafor@example.org.", "Write to [email]."),
        ("田中太郎さんに賛成です。김민수는 반대.", "Person Fさんに賛成です。Person G는 반대."),
        ("See _Eva_ in Eva_Okafor_notes.", "See _Person E_ in Person E_notes."),
        ("Follow @willgreen.", "Follow @Person B."),
        (
            "The Member for Dunmere and Eastwick (Mr. Green) left Dunmere, not the Member for Rye (Mr. Fox).",
            "The Member for [constituency] (Person B) left [place], not the Member for Rye (Mr. Fox).",
        ),
        ("As Speaker 1 said.", "As Person H said."),
    ],
)
def test_mentions_are_replaced(text, expected):
    assert scrubbed(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Will you come? May I ask? We will go green, and may win.",
        "In May, or on 3 May, the Green Paper comes. Green energy is cheap.",
        "Product design matters, says any Designer.",
        "The benefit is that she was a speaker, in a chair.",
    ],
)
def test_ordinary_words_are_spared(text):
    assert scrubbed(text) == text


@pytest.mark.parametrize("heading", ["Clinic 7", "CLINIC 7-20240305_100212-Meeting Recording"])
def test_a_heading_that_is_the_file_name_is_left_out(heading):
    Path("Clinic 7.txt").write_text(f"{heading}\n\nana.ruiz: Hello.\nBen: Hello, Ana.\nana.ruiz: Bye.")
    run = read_transcript("Clinic 7.txt", anonymise=True)
    assert (run.scenario.topic, run.turns[1].text) == ("A recorded discussion", "Hello, Person A.")


def said_by_first(labels, *texts):
    rows = [*((label, "Hello.") for label in [*labels, "Chair"]), (labels[0], "\n".join(texts))]
    write_table(Path("t.csv"), ["speaker", "text"], rows)
    return re.sub(r"Person ([A-Z])", r"<\1>", read_transcript("t.csv", anonymise=True).turns[-1].text)


@pytest.mark.parametrize(
    ("labels", "text", "expected"),
    [
        (["EDITH MARLOW KANE"], "I am Edith Rosalind Marlow Kane. Why Rosalind?", "I am <A>. Why <A>?"),
        (["Sarah"], "I'm Sarah Whitcombe, or Ms Whitcombe.", "I'm <A>, or <A>."),
        (["Sarah"], "hi i'm sarah whitcombe and i swim", "hi i'm <A> and i swim"),
        (["Sarah", "Ben"], "Honestly Ben, I'm Sarah van der Berg.", "Honestly <B>, I'm <A>."),
        (["KANE", "QUILL"], "Edith Kane here. Thanks, Nora J. Quill.", "<A> here. Thanks, [name]."),
        (["Speaker 1"], "I'm British. My name is Priya Raman.", "I'm British. My name is <A>."),
        (["Speaker 1"], "Morning, this is Priya Raman. Ask Priya.", "Morning, this is <A>. Ask <A>."),
        (["Speaker 1"], "Dave Holt here. Come here, and ask Holt.", "<A> here. Come here, and ask <A>."),
        (["Ana"], "This is Leeds Market. Taxis here are dear.", "This is Leeds Market. Taxis here are dear."),
        (["Jan van der Berg", "Una O'Connor"], "Ask Vanderberg, or Connor.", "Ask <A>, or <B>."),
        (["Tom McDonald"], "Ask MacDonald, or the McDonalds.", "Ask <A>, or the [name]."),
        (["Ana Ruiz"], "See in/anaruiz, or #AnaRuiz now.", "See in/<A>, or #<A> now."),
        (["Anne-Marie Lloyd-Jones"], "Marie, Annemarie or Mrs Lloyd.", "<A>, <A> or <A>."),
        (["JohnSmith", "pmurphy"], "John Smith, Mr Smith and Pat Murphy.", "<A>, <A> and [name]."),
        (["Nora Quill (she/her) Parks Lab / PoolWatch Network"], "Nora Quill, Ms Quill.", "<A>, <A>."),
        (["Acme - Li Wei", "iPhone (Eva Stein)"], "Ask Li Wei, or Eva.", "Ask <A>, or <B>."),
        (["Chairman Powell", "Secretary Voss"], "Powell and Voss.", "<A> and <B>."),
        (["王小明", "郭志明議員"], "小明、王先生和郭議員在王国。", "<A>、<A>和<B>在王国。"),
        (["田中太郎", "Ana"], "田中さんとAnaさん", "<A>さんと<B>さん"),
        (["김민수 의원"], "민수씨와 김 의원, 국민 수가", "<A>씨와 <A>, 국민 수가"),
        (["الدكتور أحمد الخطيب"], "شكرا لأحمد وللخطيب", "شكرا ل<A> ولل<A>"),
        (["राहुल शर्मा"], "शर्माजी ने", "[name] ने"),
        (["Анна Иванова"], "Спасибо Ивановой.", "Спасибо [name]."),
        (
            ["Grace Hope"],
            "Grace has two. Hope is late. Hope you come.",
            "<A> has two. <A> is late. Hope you come.",
        ),
        (["Ali", "Katherine Whitcombe"], "So Allie met Catherine Whitcomb.", "So <A> met <B>."),
        (["Kamala Harris"], "I asked Camilla.", "I asked [name]."),
        (
            ["City Clerk", "Fire Chief"],
            "Pay City employees and Fire crews.",
            "Pay City employees and Fire crews.",
        ),
        (["Bill Esterson"], "Bill, the Bill is a new Bill.", "<A>, the Bill is a new Bill."),
    ],
)
def test_each_form_of_a_name(labels, text, expected):
    assert said_by_first(labels, text) == expected


@pytest.mark.parametrize("seed", range(20))
def test_no_part_of_a_speakers_name_survives(seed):
    chance = random.Random(seed)
    first, middle, last, second = parts = [
        (start + "".join(chance.choices(["ra", "lé", "ni", "vo", "ßu"], k=2))).title() for start in "bkmz"
    ]
    label = chance.choice(
        [first, f"{first} {last}", f"{last}, {first}", f"{first}{last}", f"Dr {last}", f"{first}_{last}7"]
    )
    forms = [*parts, f"Ms {last}", f"{first} {last}", f"{last}-{second}", last.upper()]
    frames = [
        "{} has a dog.",
        "I agree with {}.",
        "Thanks, {}!",
        "It is {}'s turn.",
        "({})",
        "Did {} say so?",
    ]
    texts = [frame.format(form) for form in forms for frame in chance.sample(frames, 2)]
    left = said_by_first([label], *texts, f"They call me {first} {middle} {last}-{second}.")
    assert [part for part in parts if part.casefold() in left.casefold()] == []
    assert left.count("has a dog") == sum("has a dog" in text for text in texts)


def test_aliases_go_on_past_z():
    assert [alias(n)[7:] for n in (0, 25, 26, 701, 702)] == ["A", "Z", "AA", "ZZ", "AAA"]
