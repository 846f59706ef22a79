"""The unit that recall, repetition and the measures share, so that each is embedded once."""

import re
from functools import lru_cache

from folkmoot.records.text import estimate_tokens, sentences

SHORTEST = 7  # tokens: "I agree." makes no point of its own
LONGEST = 50

_BREAKS = [re.compile(pattern) for pattern in (r"[,;:—–]\s|[，；、]", r"\s", r".")]


@lru_cache(maxsize=20_000)
def passages(text: str) -> tuple[str, ...]:
    """A text's sentences, with a short one joined to the next and a long one cut in parts."""
    joined: list[str] = []
    for sentence in sentences(text):
        if joined and estimate_tokens(joined[-1]) < SHORTEST:
            sentence = f"{joined.pop()} {sentence}"
        joined.append(sentence)
    if len(joined) > 1 and estimate_tokens(joined[-1]) < SHORTEST:
        joined[-2:] = [" ".join(joined[-2:])]
    return tuple(part for sentence in joined for part in _parts(" ".join(sentence.split())))


def _parts(text: str) -> list[str]:
    """Cut near the middle, at a clause if there is one, and mark the cut."""
    if estimate_tokens(text) <= LONGEST:
        return [text]
    middle = len(text) // 2
    reach = min(middle // 2, 60)
    cuts = ([m.end() for m in kind.finditer(text, middle - reach, middle + reach)] for kind in _BREAKS)
    cut = min(next(filter(None, cuts)), key=lambda place: abs(place - middle))
    return _parts(text[:cut].rstrip() + "…") + _parts("…" + text[cut:].lstrip())
