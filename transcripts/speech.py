"""A text's words, for the anonymiser to look at in their context."""

import re

from folkmoot.transcripts.lexicon import TITLES
from folkmoot.transcripts.mentions import TOKEN, fold

_WITHIN_NAME = re.compile(r"[^\S\n]*\n?[^\S\n]*|[-‐‑–'’_]")


class Speech:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = list(TOKEN.finditer(text))
        self.words = tuple(fold(token[0]) for token in self.tokens)

    def gap(self, at: int) -> str:
        return self.text[self.tokens[at - 1].end() if at else 0 : self.tokens[at].start()]

    def joined(self, at: int, *, commas: bool = False) -> bool:
        """Whether a word and the one before it can be parts of one name."""
        if not 0 < at < len(self.tokens):
            return False
        gap, before = self.gap(at), self.words[at - 1]
        if len(before) <= 2 or before in ("mrs", "prof", "rev", "sen", "rep", "gov", "cllr"):
            gap = gap.removeprefix(".")
        return len(gap) < 10 and bool(_WITHIN_NAME.fullmatch(gap.lstrip(",/") if commas else gap))

    def word_before(self, at: int) -> str:
        return self.words[at - 1] if self.joined(at) else ""

    def title_before(self, at: int) -> bool:
        return self.word_before(at) in TITLES and not self.tokens[at - 1][0].islower() and self.capital_at(at)

    def capital_at(self, at: int) -> bool:
        return self.joined(at) and self.tokens[at][0][0].isupper() and self.words[at] != "i"

    def capital_before(self, at: int) -> bool:
        return self.joined(at) and self.tokens[at - 1][0][0].isupper() and self.words[at - 1] != "i"

    def opens_sentence(self, at: int) -> bool:
        return at == 0 or any(mark in self.gap(at) for mark in '.?!:\n“"')
