"""Words, sentences and tokens, counted the same way everywhere."""

import re
import unicodedata
from fractions import Fraction
from functools import lru_cache

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # kana and ideographs: each counts as a word
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff"  # accents and Indic vowel signs, which \w leaves out
_LETTER = rf"(?:[^\W{_UNSPACED}]|[{_MARKS}])"
_WORD = re.compile(rf"[{_UNSPACED}]|{_LETTER}+(?:['’]{_LETTER}+)*")

_STEM = 5  # letters, so that "collisions" matches "collided"

_ABBREVIATIONS = ("Mr", "Mrs", "Ms", "Dr", "Prof", "St", "vs", "[Hh]on", r"e\.g", r"i\.e", r"U\.[SK]")
_NOT_ABBREVIATED = "".join(rf"(?<!\b{short}\.)" for short in _ABBREVIATIONS)
_BETWEEN_SENTENCES = re.compile(
    rf"(?:(?<=[.!?…؟।])|(?<=[.!?…][\"'”’)]))(?=\s){_NOT_ABBREVIATED}(?<!^\d\.)"
    r"(?!(?<=\.\w\.) [a-z\d])\s+|(?<=[。！？])|\n",  # "6 a.m. to noon" goes on
    re.MULTILINE,
)
SHORTEST_QUOTE = 3  # words
_MOST_ADDED = 400  # characters on either side of a quote, since some transcripts have no full stops
_SURE_END = re.compile(r"""(?:[^\W\d]{4}\.|[!?])["'”’)]?(?=\s)|[。！？]""")  # not "No.", "z. B." or "3."
LONGEST_ANSWER = 100  # characters
_NUMBER = re.compile(r"(?:(?<!\w)-)?(?:\d{1,99}/[1-9]\d{0,99}|\d{0,99}\.?\d{1,99})")
_IDLE = re.compile(r"(?<=\d),(?=\d{3}\b)|\b(?:an?|the) (?=.)|['’$€£]")
_SCALE = re.compile(r"hundred|thousand|illion")
_LINE_BREAKS = re.compile(r"\r\n?|[\v\f\x85]")
_CONTROL_CODES = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]")


def words(text: str) -> list[str]:
    """The words of a text, in lower case."""
    return _WORD.findall(text.lower())


def sentences_with(text: str, quote: str) -> str | None:
    """The sentences of a text that hold a quote word for word. Words that are cut loose can mislead."""
    start, end, edge = -1, 0, rf"(?:(?<!{_LETTER})|(?!{_LETTER}))"
    for fragment in filter(None, map(_WORD.findall, re.split(r"…|\.{3}", quote))):
        pattern = r"[\W_]*".join(re.sub("['’]", "['’]", word) for word in fragment)
        found = re.compile(f"{edge}{pattern}{edge}", re.IGNORECASE).search(text, end)
        if not found or len(fragment) < min(SHORTEST_QUOTE, len(words(text))):
            return None
        start, end = start if start >= 0 else found.start(), found.end()
    if start < 0:
        return None
    breaks = [each.end() for each in _SURE_END.finditer(text)]
    first = max([0, *(at for at in breaks if at <= start)])
    last = min([len(text), *(at for at in breaks if at >= end)])
    start = first if start - first < _MOST_ADDED else start
    end = last if last - end < _MOST_ADDED else end
    return text[start:end].strip()


@lru_cache(maxsize=4096)
def stems(text: str) -> dict[str, float]:
    """The starts of its words, each with a weight. Short words are mostly grammar, but numbers are not."""
    return {word[:_STEM]: 1 if word.isdigit() else (len(word[:_STEM]) / _STEM) ** 3 for word in words(text)}


def same_answer(one: str, other: str) -> bool:
    """Numbers by their value, with or without a unit. Words without case, articles and punctuation."""
    (numbers, text), (other_numbers, other_text) = _numbers_and_words(one), _numbers_and_words(other)
    bare = len(numbers) == 1 and not (text and other_text) and not _SCALE.search(text + other_text)
    return numbers == other_numbers and (bare or text == other_text)


def _numbers_and_words(answer: str) -> tuple[list[Fraction], str]:
    plain = _IDLE.sub("", answer.casefold().replace("−", "-"))
    numbers, text = list(map(Fraction, _NUMBER.findall(plain))), "".join(words(_NUMBER.sub(" ", plain)))
    return numbers, {"true": "yes", "false": "no"}.get(text, text) if numbers or text else answer


def sentences(text: str) -> list[str]:
    return [sentence for piece in _BETWEEN_SENTENCES.split(text) if (sentence := piece.strip())]


def estimate_tokens(text: str) -> int:
    """Four bytes a token: close for English, and the same for every model, so that runs compare."""
    return (len(text.encode()) + 3) // 4


def encodable(text: str) -> str:
    """The text without the halves of cut-off emoji, which could not be journalled."""
    return text.encode(errors="ignore").decode()


def printable(value: object) -> str:
    """Text that cannot move the cursor or recolour a terminal, for whatever is printed or exported."""
    return _CONTROL_CODES.sub("", _LINE_BREAKS.sub("\n", str(value)))


def unaccented(text: str, marks: str = "\u0300-\u036f") -> str:
    """Without the accents, or other such `marks`, that people leave out of names."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", re.sub(f"[{marks}]", "", unicodedata.normalize("NFD", text)))


def counted(number: int, noun: str) -> str:
    """For example "1 turn" or "1,200 turns"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
