"""Languages: the one that a scenario asks for, and the one that a text is in."""

import re
from functools import cache
from typing import Any

from folkmoot.records.text import words

_CODE = re.compile(r"([a-z]{2,3})(?:[-_](\w{2,4}))?", re.IGNORECASE)
_FEWEST_WORDS = 10
_SURE = 0.9


@cache
def language_name(given: str) -> str:
    """The English name for an ISO 639 code such as `de` or `pt-BR`. A name stays. Raises ValueError."""
    if not (code := _CODE.fullmatch(given)):
        return given
    from iso639 import Lang, is_language

    if not is_language(code[1].lower()):
        raise ValueError(f"'{given}' is no language's code. Give one such as de or pt-BR, or its name.")
    return Lang(code[1].lower()).name.partition(" (")[0] + (f" ({code[2]})" if code[2] else "")


def is_english(language: str) -> bool:
    return "english" in language.casefold()


def language_of(text: str) -> str | None:
    """Its name, or None where the text does not tell."""
    if len(words(text := text[:20_000])) < _FEWEST_WORDS:
        return None
    code, probability = _identifier().classify(text)
    return language_name(code) if probability >= _SURE else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
