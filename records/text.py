"""Words, sentences and tokens, counted the same way everywhere."""

import re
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


def words(text: str) -> list[str]:
    """The words of a text, in lower case."""
    return _WORD.findall(text.lower())


@lru_cache(maxsize=4096)
def stems(text: str) -> dict[str, float]:
    """The starts of its words, each with a weight. Short words are mostly grammar, but numbers are not."""
    return {word[:_STEM]: 1 if word.isdigit() else (len(word[:_STEM]) / _STEM) ** 3 for word in words(text)}


def sentences(text: str) -> list[str]:
    return [sentence for piece in _BETWEEN_SENTENCES.split(text) if (sentence := piece.strip())]


def estimate_tokens(text: str) -> int:
    """Four bytes a token: close for English, and the same for every model, so that runs compare."""
    return (len(text.encode()) + 3) // 4


def encodable(text: str) -> str:
    """The text without the halves of cut-off emoji, which could not be journalled."""
    return text.encode(errors="ignore").decode()


def counted(number: int, noun: str) -> str:
    """For example "1 turn" or "1,200 turns"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
