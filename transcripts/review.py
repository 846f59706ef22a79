"""The private list of what may still identify someone, and the marks that the user sets in it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from folkmoot.records.tables import read_table, table_text
from folkmoot.transcripts.lexicon import AFFIXES, GRAMMAR, TITLES
from folkmoot.transcripts.matcher import NEVER_NAMES, Matcher
from folkmoot.transcripts.speech import Phrase, Speech, phrase

SUFFIX = ".review.csv"
_ALIAS = re.compile(r"Person [A-Z]+\b")
_SHAPES = {
    "address": re.compile(r"(?:https?://|(?<!\w)@|\b(?=[\w-]{2,63}\.[a-z]{2,}\b))[^\s\[]*[\w/]", re.ASCII),
    "name": re.compile(
        rf"[\u3400-\u9fff\uac00-\ud7af]{{1,3}}(?= ?(?:{'|'.join(sorted(AFFIXES))}))|[ァ-ー]{{3,}}"
    ),
    "place": re.compile(r"[\u3400-\u9fff]{2}[市区區县縣県村镇鎮町路街]"),
    "number": re.compile(r"[A-Z]*\d[\dA-Z]*(?:(?:[ ,./:-]|\) )\d[\dA-Z]*){0,7}(?<=\S\S)"),
}
_KINDS = ("speaker's name?", "name", "place", "address", "number", "term")
_BEFORE_A_PLACE = {"in", "at", "near", "from", "across", "en", "aus", "em"}


class Additions:
    """The rows that are marked under `hide`, and those that the user added."""

    def __init__(self, path: Path) -> None:
        table = read_table(path, ["text", "hide"])
        marks, counts = (
            table.texts(n) if table.find(n) else [""] * len(table.rows) for n in ("hide", "count")
        )
        self.marks = {
            text: mark or "x"
            for text, mark, count in zip(table.texts("text"), marks, counts, strict=True)
            if phrase(text) and (mark or not count) and mark.lower() not in ("no", "n", "false", "0")
        }
        self.found: Counter[str] = Counter()
        self._texts = {_unpadded(phrase(text)): text for text in self.marks}
        self._sizes = sorted({len(words) for words in self._texts}, reverse=True)

    def hide(self, text: str) -> str:
        speech = Speech(text, {words[0] for words in self._texts})
        return speech.replaced(self._find(speech))

    def _find(self, speech: Speech) -> Iterator[tuple[int, int, str]]:
        words = _unpadded(speech.words)
        for at in range(len(words)):
            for size in self._sizes:
                if at + size <= len(words) and (text := self._texts.get(words[at : at + size])):
                    self.found[text] += 1
                    mark = self.marks[text]
                    yield at, at + size, mark if _ALIAS.fullmatch(mark) else "[hidden]"


def _unpadded(words: Phrase) -> Phrase:
    """A spreadsheet drops a telephone number's first zero."""
    return tuple(word.lstrip("0") for word in words)


def review_list(texts: Sequence[str], matcher: Matcher, additions: Additions | None) -> str:
    """As CSV with a byte-order mark, without which Excel would garble the names."""
    counts: Counter[str] = Counter()
    first_seen: dict[str, tuple[str, str]] = {}
    for text in texts:
        for start, end, kind in _remaining(_ALIAS.sub(lambda found: "·" * len(found[0]), text), matcher):
            counts[found := " ".join(text[start:end].split())] += 1
            first_seen.setdefault(found, (kind, " ".join(text[max(start - 40, 0) : end + 40].split())))
    order = sorted(counts, key=lambda found: (_KINDS.index(first_seen[found][0]), -counts[found]))
    rows = []
    if additions:
        rows += [(text, mark, "yours", additions.found[text], "") for text, mark in additions.marks.items()]
    rows += [(found, "", first_seen[found][0], counts[found], first_seen[found][1]) for found in order]
    return "\ufeff" + table_text(["text", "hide", "kind", "count", "example"], rows)


def _remaining(text: str, matcher: Matcher) -> Iterator[tuple[int, int, str]]:
    for kind, shape in _SHAPES.items():
        yield from ((*found.span(), kind) for found in shape.finditer(text))
    speech, end = Speech(text), 0
    for at, word in enumerate(speech.words):
        written = speech.written[at]
        if at < end or written.islower() or word in NEVER_NAMES or len(word) < 2:
            continue
        if not (written[0].isupper() or speech.word_before(at) in TITLES):
            continue
        known = (word,) in matcher.meanings
        if speech.opens_sentence(at) and not known and matcher.is_ordinary(word):
            continue
        end = at + 1
        while speech.capital_at(end) and speech.words[end] not in GRAMMAR and "\n" not in speech.gap(end):
            end += 1
        kind = "place" if speech.word_before(at) in _BEFORE_A_PLACE else "name"
        if known and end == at + 1:
            kind = _KINDS[0]
        elif all(matcher.is_ordinary(part) for part in speech.words[at:end]):
            kind = "term"  # the Home Office, which would bury the names
        yield speech.start(at), speech.end(end - 1), kind
