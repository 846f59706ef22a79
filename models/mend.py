"""Mending what models write around their words."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from folkmoot.records.text import sentences

_TAG = r"(?:think|thinking|thought|reasoning|seed:think)"
_OPEN = rf"(?:<{_TAG}>|\[THINK\]|◁think▷|<\|channel\|?>(?:analysis|thought))"
_CLOSE = rf"(?:</{_TAG}>|\[/THINK\]|◁/think▷|<\|channel\|>final<\|message\|>|<channel\|>)"
_THINKING = re.compile(rf"{_OPEN}.*?(?:{_CLOSE}|\Z)", re.DOTALL | re.IGNORECASE)
# Some chat templates open the block themselves, so that the reply holds only its end.
_THINKING_END = re.compile(_CLOSE, re.IGNORECASE)
_END_TOKEN = re.compile(r"<\|(?:im_end|im_start|eot_id|end|endoftext|return)\|>|<end_of_turn>")

_ESCAPE = re.compile(r"\\(?=[^\w\s]|_)")
_BAR = re.compile(r"^[ \t]*\|(?: |$)(?!.*\|[ \t]*$)", re.MULTILINE)  # a table's row also ends in a bar
# What stands before a colon at the start of a line or sentence, or alone on a line.
_LABEL = re.compile(
    r"(?:^|(?<=\D[.!?。！？][ \"”]))(?P<label>(?:[^\n:：.!?。]|(?<![^\W\d]{5})\.){1,100})"
    r"[:：](?:[*_]+(?=\s|$))?"
    r"|^(?P<title>[^\n:：]{1,100})(?=\n)",
    re.MULTILINE,
)
_ASIDE = re.compile(r"(?<=\S)\s*[(（\[][^()\[\]]*[)）\]]")
_MARKUP = " \t\n*_`\"'“”‘’«»[]<>#@|"
_QUOTES = {'"': '"', "“": "”", "«": "»", "「": "」"}
_FINISHED = re.compile(r"[.!?…。！？؟।][\"'”’)*_」]*$")
_NOT_AN_END = re.compile(r"(?:^\d+|\b(?:Mrs?|Ms|Dr|Prof|e\.g|i\.e))\.$")
_TITLES = {"mr", "mrs", "ms", "dr", "prof", "the"}


def without_thinking(text: str) -> str:
    answer = _THINKING_END.split(_THINKING.sub("", text))[-1]
    return _END_TOKEN.split(answer, maxsplit=1)[0].strip()


def plain(label: str) -> str:
    """A name or choice without its case, Markdown, escapes and stray spaces."""
    text = _ESCAPE.sub("", unicodedata.normalize("NFKC", label))
    return " ".join(text.strip(_MARKUP).casefold().split())


def mend_speech(text: str, speaker: str, others: Sequence[str]) -> str:
    """The speaker's own words: no thinking, no name in front, and nothing said as someone else."""
    text = _unquoted(_BAR.sub("", without_thinking(text)))
    names = _names(speaker, tuple(others))
    pieces: list[str] = []
    speaking = True
    while True:
        label, own = _next_label(text, names)
        if speaking and (said := text[: label.start() if label else None].strip()):
            pieces.append(_unquoted(said))
        if label is None or (pieces and not own):
            return "\n".join(pieces)
        text, speaking = text[label.end() :].lstrip(), own


def whole_sentences(text: str) -> str:
    """A cut-off text up to the end of its last whole sentence, or all of it if it has none."""
    end = position = 0
    for sentence in sentences(text):
        position = text.index(sentence, position) + len(sentence)
        in_a_number = position == len(text) and sentence[-2:-1].isdigit()
        if _FINISHED.search(sentence) and not _NOT_AN_END.search(sentence) and not in_a_number:
            end = position
    return text[:end] or text


def _next_label(text: str, names: dict[str, bool]) -> tuple[re.Match[str] | None, bool]:
    """The first label that starts someone's turn, and whether that is the speaker."""
    position = 0
    while match := _LABEL.search(text, position):
        position = match.start() + 1
        label = match["label"] or match["title"]
        forms = (label, _ASIDE.sub("", label))
        own = next((names[name] for form in forms if (name := plain(form)) in names), None)
        if match.start() == 0 and match["label"] and names.get(plain(label.partition(",")[0])):
            own = True  # "Ana Ruiz, shop owner:"
        elif match["title"] and not own and label[0] not in "#*[":
            continue  # a bare name may head a letter to that person
        starts_line = match.start() == 0 or text[match.start() - 1] == "\n"
        # "Ben: what would you do?" speaks to Ben, where "Ben: What I would do" speaks as him.
        addressed = not starts_line and text[match.end() : match.end() + 9].lstrip()[:1].islower()
        if own is not None and not addressed:
            return match, own
    return None, False


@lru_cache(maxsize=1024)
def _names(speaker: str, others: tuple[str, ...]) -> dict[str, bool]:
    """Each way to name someone, and whether it is the speaker. A full name beats a part of another."""
    people = [*((plain(name), False) for name in others), (plain(speaker), True)]
    parts = {part: own for name, own in people for part in _short_names(name)}
    return parts | {name: own for name, own in people if name}


def _short_names(name: str) -> list[str]:
    """The first name, and the surname with or without a title."""
    parts = [part for part in name.split() if part.rstrip(".") not in _TITLES and len(part) > 1]
    titled = [f"{title}{stop} {last}" for last in parts[-1:] for title in _TITLES for stop in ("", ".")]
    return [part for part in (*parts[:1], *parts[-1:], *titled) if not part.isdigit()]


def _unquoted(text: str) -> str:
    if len(text) > 1 and (closing := _QUOTES.get(text[0])) and text.find(closing, 1) in (-1, len(text) - 1):
        return text[1:].removesuffix(closing).strip()
    return text
