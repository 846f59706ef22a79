"""From a model's reply to a speaker's own words, with a note of whatever was left out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from folkmoot.models.thinking import spoken_part
from folkmoot.models.voices import labels_in, speaks_as, starts_a_turn
from folkmoot.records.text import estimate_tokens, sentences
from folkmoot.records.turn import Mending, ToolCall

_BAR = re.compile(r"^[ \t]*\|(?: |$)(?!.*\|[ \t]*$)", re.MULTILINE)  # a table's row also ends in a bar
_QUOTES = {'"': '"', "“": "”", "«": "»", "「": "」"}
_FINISHED = re.compile(r"[.!?…。！？؟।][\"'”’)*_」]*$")
_NOT_AN_END = re.compile(r"(?:^\d+|\b(?:Mrs?|Ms|Dr|Prof|e\.g|i\.e))\.$")

_MACHINE = r"(?:(?:AI |large |virtual )*(?:language model|chatbot)|(?:AI|artificial intelligence)"
_MACHINE += r"(?: (?:assistant|model|system))?)"
IS_A_MACHINE = re.compile(rf"\b(?:{_MACHINE}|robot|assistant)\W*$", re.IGNORECASE)
_AS_AN_ASSISTANT = re.compile(
    # Outside quotation marks, and not as in "an AI and robotics researcher".
    rf"(?<![\"“„«])\b(?:as|being|I(?: am|['’]m)(?: [\w-]+,)?) (?:just |only |merely )?an? {_MACHINE}"
    r"(?=,? I\b|, my\b|,? (?:and I|developed|created|trained|made)\b)"
    rf"|\bI(?: am|['’]m) (?:just |only |merely )?an? {_MACHINE}[,.]"
    r"|^\W*(?:(?:I['’]m |I am )?sorry, (?:but )?)?"
    r"I can(?:['’]t|not) (?:help|assist|comply) with th\w+(?: request)?\W*\Z"
    r"|\bHow (?:can|may) I (?:assist|help) you today\?"
    r"|\bAls (?:KI|KI-\w*modell|Sprachmodell) (?:habe|kann) ich"
    r"|\bEn tant (?:qu['’]IA|que modèle de langage), je"
    r"|\bComo (?:una? )?(?:IA|modelo de (?:lenguaje|linguagem)[^,]{0,20}), n[oã]"
    r"|作为(?:一个)?(?:AI|人工智能)(?:语言模型|助手)?，我",
    re.IGNORECASE,
)


@dataclass
class Reply:
    text: str
    truncated: bool = False
    mended: list[Mending] = field(default_factory=list, compare=False)
    unclear: str = field(default="", compare=False)  # a label that may start another's turn, or address them
    tool_calls: list[ToolCall] = field(default_factory=list)


def mend(
    raw: str,
    speaker: str,
    others: Sequence[str],
    *,
    cut_off: bool = False,
    most_tokens: int | None = None,
    prompt: str = "",
) -> Reply:
    """No thinking, no name in front, nothing said as someone else, and no half sentence at a cut."""
    text, thought, after = spoken_part(raw)
    reply = _own_words(_unquoted(_BAR.sub("", text)), speaker, others, prompt)
    # A reply that ran on was cut off in another's turn, not in this one.
    cut_off = cut_off and not after and text.rstrip('"”»」').endswith(reply.text[-20:])
    reply.mended[:0] = [Mending(why="thinking")] * thought
    reply.mended += [Mending(why="after the end of the turn", text=after)] * bool(after)
    too_long = most_tokens is not None and estimate_tokens(reply.text) > most_tokens
    if reply.text and (cut_off or too_long):
        within = _within(reply.text, most_tokens) if most_tokens and too_long else reply.text
        kept = whole_sentences(within)
        rest = reply.text[len(kept) :].strip()
        reply.mended += [Mending(why="past the limit of length", text=rest)] * bool(rest)
        reply.text, reply.truncated = kept, True
    return reply


def speaks_as_an_assistant(text: str) -> bool:
    return bool(_AS_AN_ASSISTANT.search(text))


def _own_words(text: str, speaker: str, others: Sequence[str], prompt: str) -> Reply:
    reply, kept, position = Reply(""), list[str](), 0
    labels = list(labels_in(text, speaker, others))
    for at, label in enumerate(labels):
        later = labels[at + 1 :]
        if label.start < position:
            continue
        before = text[position : label.start].strip()
        if label.own:
            # Further on, a surname alone may be a heading, and any name may be part of a sentence.
            if (kept or before) and not starts_a_turn(label, text):
                continue
            end, why = label.end, "the speaker's name"
        else:
            resumes = next((each.start for each in later if each.own and starts_a_turn(each, text)), None)
            said = text[label.end : later[0].start if later else None]
            theirs, clear = speaks_as(label, said, speaker, own_turn_follows=resumes is not None)
            if not clear:
                reply.unclear = reply.unclear or text[label.start : label.end].strip()
            if not theirs:
                continue
            if resumes is None and (copied := _copied_question(said, prompt)):
                resumes = label.end + copied
            # A reply may begin by copying the transcript. Once the speaker has spoken, the rest is invented.
            end = resumes if resumes is not None and not (kept or before) else len(text)
            why = "said as someone else"
        kept += [_unquoted(before)] * bool(before)
        reply.mended.append(Mending(why=why, text=text[label.start : end].strip()))
        position = end
    rest = text[position:].strip()
    reply.text = "\n".join([*kept, *[_unquoted(rest)] * bool(rest)])
    return reply


def _copied_question(said: str, prompt: str) -> int:
    """The length of a first line that puts again a question from the prompt, so that the answer follows."""
    line, _, rest = said.partition("\n")
    copied = line.rstrip().endswith("?") and line.strip() in prompt and rest.strip() not in prompt
    return len(line) if copied else 0


def _within(text: str, tokens: int) -> str:
    start = text.encode()[: 4 * tokens].decode(errors="ignore")
    return start if text[len(start)].isspace() else start.rpartition(" ")[0] or start


def whole_sentences(text: str) -> str:
    """A cut-off text up to the end of its last whole sentence, or all of it if it has none."""
    end = position = 0
    for sentence in sentences(text):
        position = text.index(sentence, position) + len(sentence)
        in_a_number = position == len(text) and sentence[-2:-1].isdigit()
        if _FINISHED.search(sentence) and not _NOT_AN_END.search(sentence) and not in_a_number:
            end = position
    return text[:end] or text


def _unquoted(text: str) -> str:
    if len(text) > 1 and (closing := _QUOTES.get(text[0])) and text.find(closing, 1) in (-1, len(text) - 1):
        return text[1:].removesuffix(closing).strip()
    return text
