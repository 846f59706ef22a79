"""Aliases for the speakers, in their labels and in what is said."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from folkmoot.transcripts.lexicon import CALENDAR, DETERMINERS, PARTICLES, SENTENCE_WORDS, WORD_NAMES
from folkmoot.transcripts.mentions import TOKEN, Kind, Phrase, fold, mentions, seat_mentions, spoken_seats
from folkmoot.transcripts.people import Person
from folkmoot.transcripts.pieces import Transcript
from folkmoot.transcripts.speech import Speech

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]{2,}")
_SPEAKS = re.compile(
    r" (?:said|thinks|asked|made|mentioned|raised|wants|agrees|and I|(?:is|was) (?:right|wrong))\b"
)
_OPENERS = {"so", "good", "true", "still", "he", "it", "say", "wait", "dear"}
_BEFORE_A_DATE = {"in", "of", "on", "by", "last", "next", "this", "until", "since", "early", "late", "mid"}
_NAMES: tuple[Kind, ...] = ("name", "given", "surname")


def alias(number: int) -> str:
    """Person A for 0, then on through Z to AA, as a spreadsheet's columns go."""
    letters = ""
    while number >= 0:
        number, last = divmod(number, 26)
        letters, number = chr(ord("A") + last) + letters, number - 1
    return f"Person {letters}"


class Anonymiser:
    def __init__(self, people: Sequence[Person], transcript: Transcript) -> None:
        self.aliases = {person: alias(number) for number, person in enumerate(dict.fromkeys(people))}
        self._meanings: defaultdict[Phrase, dict[Person, Kind]] = defaultdict(dict)
        for person in self.aliases:
            self._learn(person, mentions(person))
        text = " ".join(piece.text for found in transcript.conversations for piece in found.pieces)
        for seat, name in spoken_seats(text):
            for person in list(self._meanings.get(name, ())):
                self._learn(person, seat_mentions(seat))
        self._longest: defaultdict[str, int] = defaultdict(int)
        for words in self._meanings:
            self._longest[words[0]] = max(self._longest[words[0]], len(words))

        # Names in scripts without spaces have no word boundaries to look for.
        self._unspaced = {"".join(w): w for w in self._meanings if _UNSPACED.search(_composed("".join(w)))}
        by_length = sorted(map(_composed, self._unspaced), key=len, reverse=True)
        self._unspaced_names = re.compile("|".join(map(re.escape, by_length)) or "(?!)")

        said = TOKEN.findall(text)
        self._lower_case = {word for word in set(said) if word.islower()}
        nouns = {word for before, word in pairwise(said) if before in DETERMINERS and word.islower()}
        self._everyday = WORD_NAMES | SENTENCE_WORDS | DETERMINERS | PARTICLES - {"ben", "al"} | nouns

    def _learn(self, person: Person, forms: Iterable[tuple[Phrase, Kind]]) -> None:
        for words, kind in forms:
            if len("".join(words)) > 1 and not "".join(words).isdigit():
                meanings = self._meanings[words]
                if list(meanings.values()).count(kind) < 2:  # two make it ambiguous; more add nothing
                    meanings.setdefault(person, kind)

    def scrub(self, text: str) -> str:
        text = _EMAIL.sub("[email]", text)
        speech = Speech(text)
        parts, done, at = [], 0, 0
        while at < len(speech.words):
            if speech.words[at] not in self._longest or not (found := self._mention(speech, at)):
                at += 1
                continue
            first, at, replacement = found
            parts += [text[done : speech.tokens[first].start()], replacement]
            done = speech.tokens[at - 1].end()
        return self._unspaced_names.sub(
            lambda name: self._replacement(self._meanings[self._unspaced[fold(name[0])]]),
            "".join(parts) + text[done:],
        )

    def _mention(self, speech: Speech, at: int) -> tuple[int, int, str] | None:
        """The tokens of the longest mention that starts here, with its titles, and what replaces them."""
        for end in range(min(at + self._longest[speech.words[at]], len(speech.words)), at, -1):
            if not (meanings := self._meanings.get(speech.words[at:end])):
                continue
            names = {person: kind for person, kind in meanings.items() if kind in _NAMES}
            kind = next(iter((names or meanings).values()))
            if not all(speech.joined(i, commas=kind not in _NAMES) for i in range(at + 1, end)):
                continue
            first = at
            while names and speech.title_before(first):
                first -= 1
            if first == at and not self._is_meant(speech, at, end, kind):
                continue
            if kind == "given" and self._surname_follows(speech, end):
                if all(" " in person.name for person in names):
                    continue  # someone else, of the same first name
                end += 1
            elif kind == "surname" and first == at and self._first_name_precedes(speech, at):
                return first, end, "[name]"  # perhaps someone else
            elif kind == "given" and first < at and not _bears_title(names, speech.words[first]):
                return first, end, "[name]"
            titled = kind == "office" or (first == at and speech.words[at + 1 : at + 2] == ("of",))
            if titled and speech.word_before(first) == "the":
                first -= 1
            return first, end, self._replacement(names or meanings)
        return None

    def _replacement(self, meanings: dict[Person, Kind]) -> str:
        (person, kind), *others = meanings.items()
        if kind in ("constituency", "place"):
            return f"[{kind}]"
        if others:
            return "[office]" if kind == "office" else "[name]"
        return self.aliases[person]

    def _is_meant(self, speech: Speech, at: int, end: int, kind: Kind) -> bool:
        """Whether words that are spelt like a mention are one here."""
        everyday = all(word in self._everyday for word in speech.words[at:end])
        if speech.tokens[at][0].islower() and speech.tokens[end - 1][0].islower():
            if end - at > 1:
                return not everyday
            return not everyday and (kind == "given" or not speech.text[0].isupper())
        if not everyday or kind == "constituency":
            return True
        if end - at > 1:
            return not speech.tokens[end - 1][0].islower()
        before, rest = speech.word_before(at), speech.text[speech.tokens[at].end() :][:20]
        dated = before in _BEFORE_A_DATE or before[:1].isdigit() or rest.lstrip()[:1].isdigit()
        if before in DETERMINERS or (speech.words[at] in CALENDAR and dated):
            return False
        if speech.capital_at(end):
            return False  # Green Paper
        if self._first_name_precedes(speech, at):  # Michael Pence, but not the Finance Bill
            return kind == "surname" and before not in self._lower_case
        if _SPEAKS.match(rest):
            return True
        if (
            before == "s"
            or speech.gap(at).startswith(")")
            or (before and speech.word_before(at - 1) in DETERMINERS)
        ):
            return False  # the Government's Bill, a new Bill
        if speech.opens_sentence(at) or speech.tokens[at][0].isupper():
            return rest.startswith((",", "?", "'s ", "’s ")) and speech.words[at] not in _OPENERS
        return not rest.startswith((" party", " paper", " belt"))

    def _surname_follows(self, speech: Speech, at: int) -> bool:
        if not speech.capital_at(at) or speech.tokens[at][0].isupper():
            return False
        word = speech.words[at]
        return word not in self._lower_case and word not in SENTENCE_WORDS and word not in self._longest

    def _first_name_precedes(self, speech: Speech, at: int) -> bool:
        return speech.capital_before(at) and not speech.opens_sentence(at - 1)


def _composed(word: str) -> str:
    return unicodedata.normalize("NFC", word)


def _bears_title(people: Iterable[Person], title: str) -> bool:
    return any(fold(person.name).startswith(title) or " " not in person.name for person in people)
