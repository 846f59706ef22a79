import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from folkmoot.models.mend import mend, speaks_as_an_assistant, whole_sentences
from folkmoot.records.text import words

OTHERS = ["Ben Okafor", "Dr. Zoë (Z+) Müller", "李明", "No", "Moderator"]


def mend_speech(*given):
    return mend(*given).text


@pytest.mark.parametrize(
    "raw",
    [
        "Ana Ruiz: I object.",
        "  ana   ruiz  :   I object.",
        "Ana: I object.",
        "Ms. Ruiz: I object.",
        "**Ana Ruiz:** I object.",
        "**Ana Ruiz**: I object.",
        r"\*\*Ana Ruiz\*\*: I object.",
        "[Ana Ruiz]: I object.",
        "Ana Ruiz (shop owner): I object.",
        "Ana Ruiz, shop owner: I object.",
        "### Ana Ruiz\nI object.",
        "**Ana Ruiz**\n\nI object.",
        "Ana Ruiz\nI object.",
        "Ana Ruiz: Ana: I object.",
        '"I object."',
        "Ana: “I object.”",
        '"Ana: I object."',
        "<think>Ben Okafor: no.\nAna Ruiz: perhaps</think>\nAna: I object.",
        "Ben: the template opened this block</think>I object.",
        "[THINK]Hm.[/THINK]I object.",
        "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>I object.",
        "I object.<|im_end|>\n<|im_start|>user",
        "I object.\nBen Okafor: I do not.\nAna Ruiz: You should.",
        "I object. Ben Okafor: I do not.",
        "I object.\n\n**Ben:** I do not.",
        "I object.\nDr. Zoë (Z+) Müller: Why?",
        "I object.\nZoë: Why, Ana?",
        "I object.\n李明：为什么？",
        "I object.\nModerator: Thank you.",
        "Ben Okafor: As I said.\n  | Twice.\nAna Ruiz: I object.",
    ],
)
def test_only_the_speakers_words_are_left(raw):
    assert mend_speech(raw, "Ana Ruiz", OTHERS) == "I object."


@pytest.mark.parametrize(
    "speech",
    [
        "Ben, you are wrong: trade fell.",
        "I agree with Ben: trade fell.",
        "Ben, Zoë: you are both wrong.",
        "I have a doubt. Ben: what would you do?",
        "Two points:\n1. Cost: high.\n2. Time: short.",
        '"Cars" is the wrong word for "vans"',
        "Anarchy: that is what follows.",
        "No, I do not.",
        "We heard:\n1. Ben: Trade fell.\n- Zoë: Air is cleaner.",
        "Ben\nI write to you as a friend.",
        "| a | b |\n| 1 | 2 |",
        "Use {braces} and \\d freely.",
    ],
)
def test_ordinary_speech_is_untouched(speech):
    assert mend_speech(speech, "Ana Ruiz", OTHERS) == speech


def test_copied_continuation_bars_go():
    assert mend_speech("Ana: One.\n  | Two.", "Ana Ruiz", OTHERS) == "One.\nTwo."


def test_a_turn_that_is_all_someone_elses_is_empty():
    assert mend_speech("Ben: I agree.", "Ana Ruiz", OTHERS) == ""


def test_names_that_share_a_word_are_told_apart():
    assert mend_speech("Speaker 1: Yes.\nSpeaker 2: No.", "Speaker 1", ["Speaker 2"]) == "Yes."


def test_escapes_inside_a_name():
    assert mend_speech(r"agent\_one: Yes.", "agent_one", []) == "Yes."


@pytest.mark.parametrize(
    ("cut", "whole"),
    [
        ("One. Two! And th", "One. Two!"),
        ("One.\n\nAsk Dr.", "One."),
        ("Reasons follow.\n1.", "Reasons follow."),
        ("It works. It rose by 3.", "It works."),
        ("好。然后", "好。"),
        ("no end in sight", "no end in sight"),
    ],
)
def test_whole_sentences(cut, whole):
    assert whole_sentences(cut) == whole


@given(st.text(), st.text(), st.lists(st.text(), max_size=3))
def test_mending_never_adds_or_fails(text, speaker, others):
    assert len(mend_speech(text, speaker, others)) <= len(text)


@pytest.mark.parametrize(
    "raw",
    [
        "<|channel|>analysis<|message|>Hide it.<|end|><|channel|>commentary<|message|>I object.",
        "analysisHide it.assistantfinalI object.",
        "finalI object.",
        "<|im_start|>assistant\nI object.<|im_end|>",
        "<|start_header_id|>assistant<|end_header_id|>\n\nI object.<|eot_id|>",
        "<bos><start_of_turn>model\nI object.<end_of_turn>",
        "<｜begin▁of▁sentence｜>I object.<｜end▁of▁sentence｜>",
        "<|START_THINKING|>Hide it.<|END_THINKING|><|START_RESPONSE|>I object.<|END_RESPONSE|>",
        "<|begin_of_thought|>Hide it.<|end_of_thought|><|begin_of_solution|>I object.<|end_of_solution|>",
        "<think>Hide it.</think><answer>I object.</answer>",
        "**Thought:** Hide it.\n\n**Final Answer:** I object.",
        "Ana: Thought: Hide it. Final Answer: I object.",
        "Reasoning: Hide it.\nResponse: I object.",
        "## Thinking\nHide it.\n## Response\nI object.",
        "Thinking...\nHide it.\n...done thinking.\n\nI object.",
        "Here are my reasoning steps:\nHide it.\n[BEGIN FINAL RESPONSE]I object.[END FINAL RESPONSE]",
    ],
)
def test_thinking_and_control_tokens_go(raw):
    assert mend_speech(raw, "Ana Ruiz", OTHERS) == "I object."


@pytest.mark.parametrize(
    "raw",
    ["analysisHide it, so", "<|channel|>analysis<|message|>Hide it", "Thought: Hide it.", "[THINK]Hide"],
)
def test_a_thought_without_its_end_says_nothing(raw):
    assert mend_speech(raw, "Ana Ruiz", OTHERS) == ""


@pytest.mark.parametrize(
    "speech",
    ["Analysis: it fails.", "My final answer: no.", "Finally, no.", "Thinking of cost, no.", "If a<b, no."],
)
def test_speech_that_only_resembles_thinking_stays(speech):
    assert mend_speech(speech, "Ana Ruiz", OTHERS) == speech


WORDS = "Ben|Ben Okafor|Ana|Ruiz|Okafor|Zoë|Moderator|No|you|I|We|cost|Trade|fell|7"
MARKS = ': |: |. |? |, | | |\n|\n\n|"|**|- |### | (owner)'
PIECES = st.sampled_from(f"{WORDS}|{MARKS}".split("|"))


@settings(max_examples=500)
@given(st.lists(PIECES, max_size=40), st.booleans(), st.none() | st.integers(1, 30))
def test_no_word_of_ordinary_prose_goes_unrecorded(pieces, cut_off, most_tokens):
    text = " ".join(pieces).replace(" :", ":").replace("\n ", "\n")
    reply = mend(text, "Ana Ruiz", OTHERS, cut_off=cut_off, most_tokens=most_tokens)
    accounted = " ".join([reply.text, *(each.text for each in reply.mended)])
    assert sorted("".join(words(accounted))) == sorted("".join(words(text)))


@pytest.mark.parametrize(
    "raw",
    [
        "<|inner_prefix|>Hide it.<|inner_suffix|>I object.",
        '<inner_monologue>Hide it.</inner_monologue><think type="x">Hm.</think>Final Answer: I object.',
        "<mm:think>Hide <reflection>hm</reflection> it.</mm:think>I object.",
        "```thinking\nHide it.\n```\nI object.",
        '<details type="reasoning" done="true">Hide it.</details>I object.',
        "*Thinking...*\n\n> Hide it.\n>\n> Yes.\n\nI object.",
        "analysis We need to hide it. assistant final I object.",
        "I object. <think>Hide <reflection>hm</reflection> it and",
        'I object.\n<tool_call>{"name": "x"}</tool_call>',
        "<|im_start|>assistant I object.<|im_end|",
        "I object.\nUser: I see.\nAssistant: Good.",
    ],
)
def test_other_servers_forms_go_too(raw):
    assert mend_speech(raw, "Ana Ruiz", OTHERS) == "I object."


@pytest.mark.parametrize(
    "speech",
    [
        "Plan: close two streets in May.\nCost: 40k.\nOutput: cleaner air by June.",
        "Analysis: the ban costs shops.\n\nResponse: we should phase it in.",
        "The report [analysis] shows a fall. Models print a <think> tag before they answer.",
        "Here is where we stand:\nBen: wants buses.\nZoë: wants bikes.\nAna: wants parking.\nSo let us vote.",
        "I object.\n\n> Ben Okafor: I promise no fees.\n\nThat was a lie.",
        "Three issues.\n\nOkafor: We cannot afford it.\n\nSafety: It is poor.",
        "I have one question. Ben: I want to know who pays.",
        "Respondo a los dos.\n\nBen Okafor: Tienes razón.",
    ],
)
def test_lists_quotations_and_headings_stay(speech):
    assert mend_speech(speech, "Ana Ruiz", OTHERS) == speech


@pytest.mark.parametrize(
    ("text", "as_an_assistant"),
    [
        ("*As an AI language model, I hold no views.*", True),
        ("I'm Claude, an AI assistant made by Anthropic.", True),
        ("A great question, but as an AI, I have no opinions.", True),
        ("I'm sorry, but I can't help with that.", True),
        ("Als KI-Modell habe ich keine Meinung.", True),
        ("I cannot comply with this ban, my shop would close.", False),
        ("As an AI and robotics researcher, I back the ban.", False),
        ("I don't have personal feelings against Ben.", False),
        ("It was sold as an AI, and it is a toy.", False),
    ],
)
def test_an_assistants_words_are_told_from_a_personas(text, as_an_assistant):
    assert speaks_as_an_assistant(text) == as_an_assistant
