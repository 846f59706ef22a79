"""Finding where a text points to a speaker, for the anonymiser and for the judges' blinding."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from folkmoot.transcripts.lexicon import (
    CALENDAR,
    DETERMINERS,
    GRAMMAR,
    PARTICLES,
    PEERAGES,
    TITLES,
    WORD_NAMES,
)
from folkmoot.transcripts.mentions import NO_NAMES, Kind, mentions
from folkmoot.transcripts.people import Person
from folkmoot.transcripts.speech import UNSPACED, Phrase, Speech, Vocabulary, phrase

Meanings = dict[Person, Kind]

SOMEONE = Person("[name]")  # for a name that may not be a speaker's
NEVER_NAMES = GRAMMAR | NO_NAMES | TITLES
_NAMES: tuple[Kind, ...] = ("name", "given", "surname", "qualifier")
_LINKS = PARTICLES - {"of", "the", "and", "y"}
_SPEAKS = re.compile(
    r" (?:said|says|thinks|asked|made|makes|mentioned|raised|wants|agrees|and I|has a point"
    r"|(?:argu|rais|propos|believ)e[sd]|(?:claim|suggest|point)(?:s|ed)|(?:is|was) (?:right|wrong))\b"
)
_OBJECT = re.compile(r" (?:I|we|you|he|she|it|they|the|an?|this|that|there|my|our|your|me|us|so|to|of)\b")
_BEFORE_A_DATE = {"in", "of", "on", "by", "last", "next", "this", "until", "since", "early", "late", "mid"}
_ADVERB = re.compile(r"\w{3,}(?:[^r]ly|ing)")
_MOST_PARTS = 3  # of a name, beyond those that are known


def is_never_a_name(word: str) -> bool:
    return word in NEVER_NAMES or word.removesuffix("s") in TITLES


def blinding(labels: Mapping[str, str], texts: Iterable[str]) -> Callable[[str], str]:
    """Puts each speaker's label in place of their name, and where in doubt leaves a word alone."""
    people = {Person(name, spellings=[name.partition(" (")[0]]): label for name, label in labels.items()}
    return Matcher(people, "\n".join(texts), hides_in_doubt=False).replace


class Mention(NamedTuple):
    first: int  # token
    end: int
    label: str
    person: Person | None = None  # whose name it holds, with no part that contradicts their label


class Matcher:
    def __init__(self, labels: Mapping[Person, str], text: str, *, hides_in_doubt: bool) -> None:
        """`text` is all that was said, which shows what else the names may mean."""
        self._labels = {**labels, SOMEONE: SOMEONE.name}
        self._in_doubt = hides_in_doubt
        self.vocabulary = Vocabulary(text)
        self.meanings: dict[Phrase, Meanings] = {}
        self._longest: defaultdict[str, int] = defaultdict(int)
        self.kinds: defaultdict[Person, set[Kind]] = defaultdict(set)  # the parts of a name in their label
        for person in labels:
            forms = [form for form in mentions(person) if hides_in_doubt or form[1] != "place"]
            self.learn(person, forms)
            self.kinds[person] = {kind for _, kind in forms if kind in ("given", "surname")}
        self.everyday = {*WORD_NAMES, *GRAMMAR, *NO_NAMES, *PARTICLES - {"ben", "al"}, *self.vocabulary.nouns}

    def learn(self, person: Person, forms: Iterable[tuple[Phrase, Kind]]) -> None:
        for words, kind in forms:
            if len("".join(words)) > 1 and not "".join(words).isdigit():
                meanings = self.meanings.setdefault(words, {})
                self._longest[words[0]] = max(self._longest[words[0]], len(words))
                if list(meanings.values()).count(kind) < 2:  # two make it ambiguous; more add nothing
                    meanings.setdefault(person, kind)

    def is_ordinary(self, word: str) -> bool:
        return is_never_a_name(word) or word in self.vocabulary.lower_case or word in self.vocabulary.things

    def speech(self, text: str) -> Speech:
        return Speech(text, self._longest)

    def replace(self, text: str) -> str:
        speech = self.speech(text)
        return speech.replaced((found.first, found.end, found.label) for found in self.find(speech))

    def find(self, speech: Speech) -> Iterator[Mention]:
        done = 0
        for at, word in enumerate(speech.words):
            if at >= done and word in self._longest and (found := self._mention(speech, at)):
                if found.label:
                    yield found._replace(first=max(found.first, done))
                done = found.end

    def _mention(self, speech: Speech, at: int) -> Mention | None:
        """The longest mention that starts here, with its titles. Someone else's name has no label."""
        for end in range(min(at + self._longest[speech.words[at]], len(speech.words)), at, -1):
            if not (meanings := self.meanings.get(speech.words[at:end])):
                continue
            names = {person: kind for person, kind in meanings.items() if kind in _NAMES}
            kind = min((names or meanings).values(), key=lambda kind: kind != "given")
            if not all(speech.joined(i, commas=kind not in _NAMES) for i in range(at + 1, end)):
                continue
            if UNSPACED.match(speech.words[at]):
                if kind == "name" or not any(speech.gap(i) == " " for i in range(at + 1, end)):
                    return Mention(at, end, self._label(names or meanings))
                continue
            if not names and self._is_meant(speech, at, end, kind):
                the = kind == "office" and speech.word_before(at) == "the"
                return Mention(at - the, end, self._label(meanings))
            if found := self._with_middle_names(speech, at, end, names):
                return found
            if names and (speech.title_before(at) or self._is_meant(speech, at, end, kind)):
                return self._whole_name(speech, at, end, names, kind)
        return None

    def _label(self, meanings: Meanings) -> str:
        (person, kind), *others = meanings.items()
        if kind in ("constituency", "place"):
            return f"[{kind}]"
        if others:
            return "[office]" if kind == "office" else SOMEONE.name
        return self._labels[person]

    def _with_middle_names(self, speech: Speech, at: int, end: int, names: Meanings) -> Mention | None:
        """A first name and the same person's surname, with whatever stands between them."""
        for last in range(end + 1, end + 1 + _MOST_PARTS):
            if not (speech.joined(last - 1) and speech.joined(last)):
                break
            middle = speech.words[last - 1]
            unlike = speech.is_lower(last - 1) and middle not in _LINKS and not speech.is_lower(at)
            if unlike or (middle in GRAMMAR and len(middle) > 1) or speech.words[at] in self.vocabulary.nouns:
                break
            for person, kind in self.meanings.get(speech.words[last : last + 1], {}).items():
                if kind == "surname" and names.get(person) == "given":
                    return self._whole_name(speech, at, last + 1, {person: "name"}, "name")
        return None

    def _whole_name(self, speech: Speech, at: int, end: int, names: Meanings, kind: Kind) -> Mention:
        """A known part of a name, with the other parts and the titles that stand beside it."""
        first, last = at, end
        if self._in_doubt or kind != "name":
            while at - first < _MOST_PARTS and self._part_before(speech, first, names, kind):
                first -= 1
            while last - end < _MOST_PARTS and (further := self._part_after(speech, last, kind)):
                last = further
        beside = [self.meanings.get((word,), {}) for word in speech.words[first:at] + speech.words[end:last]]
        whole = {
            person: own
            for person, own in names.items()
            if own == "name" or self.kinds[person] <= {own, *(meanings.get(person) for meanings in beside)}
        }
        stranger = any(names.keys().isdisjoint(meanings) for meanings in beside)
        person = next(iter(whole)) if len(whole) == 1 else None
        label = self._label((whole or names) if beside else names)
        if stranger and not self._in_doubt:
            label = ""
        elif stranger and not (person and "given" in self.kinds[person]):
            label = SOMEONE.name
        while speech.title_before(first):
            first -= 1
        knighted = first < at and speech.words[first] in {*PEERAGES, "sir", "dame"} and kind == "given"
        if label and knighted and not whole and all(phrase(p.name)[0] != speech.words[first] for p in names):
            label = SOMEONE.name  # Sir Brian need not be Brian Hill
        if speech.words[at + 1 : at + 2] == ("of",) and speech.word_before(first) == "the":
            first -= 1
        return Mention(first, last, label, person)

    def _part_before(self, speech: Speech, at: int, names: Meanings, kind: Kind) -> bool:
        if not speech.capital_before(at) or "\n" in speech.gap(at) or not speech.is_name_like(at - 1, at):
            return False
        word = speech.words[at - 1]
        # A label of one word may be a surname.
        surname = kind == "surname" or (self._in_doubt and all(len(self.kinds[p]) == 1 for p in names))
        if len(word) == 1:
            return surname and word != "a"
        if is_never_a_name(word) or (self.is_ordinary(word) and word not in WORD_NAMES):
            return False
        if not speech.opens_sentence(at - 1):
            return surname or self._in_doubt
        if self.is_ordinary(word) or speech.asks(at - 1):
            return False
        if word in self.vocabulary.proper:
            return surname or self._in_doubt
        return surname and self._in_doubt and not _ADVERB.fullmatch(word)

    def _part_after(self, speech: Speech, at: int, kind: Kind) -> int:
        """Where the next part of the name ends, or 0 if none follows."""
        known = at - 1
        while speech.joined(at) and speech.words[at] in _LINKS and speech.is_lower(at) and self._in_doubt:
            at += 1
        if not speech.capital_at(at) or "\n" in speech.gap(at) or not speech.is_name_like(at, known):
            return 0
        word = speech.words[at]
        if len(word) == 1:
            return at + 1 if word != "a" or speech.capital_at(at + 1) else 0
        # After a first name that has no surname yet, even a word such as Stone or Field is one.
        likely = kind == "given" and self._in_doubt and word not in self.vocabulary.things
        is_name = likely or word in WORD_NAMES or (word,) in self.meanings or not self.is_ordinary(word)
        return at + 1 if is_name and not is_never_a_name(word) else 0

    def _is_meant(self, speech: Speech, at: int, end: int, kind: Kind) -> bool:
        """Whether words that are spelt like a mention are one here."""
        words = speech.words[at:end]
        everyday = all(word in self.everyday or len(word) == 1 for word in words)
        if speech.is_lower(at) and speech.is_lower(end - 1):
            if everyday or end - at > 1:
                return not everyday or words[-1].isdigit()
            rest = speech.rest(at)
            if not self._in_doubt:
                return rest.startswith(",") or words[0] in (person.name for person in self.meanings[words])
            careless = speech.is_typed_in_lower_case(at) or speech.gap(at).endswith(("@", "/"))
            called = speech.word_before(at) in ("thanks", "hi") or (speech.word_before(at),) in self.meanings
            return kind in ("given", "name") or careless or called or bool(_SPEAKS.match(rest))
        if speech.word_before(at) in ("st", "saint") and ("st",) not in self.meanings:
            return False
        if end - at > 1:
            return not (everyday and speech.is_lower(end - 1))
        if kind == "qualifier":
            return not (everyday or self.is_ordinary(words[0]) or speech.qualifies(at))
        if not self._in_doubt and words[0] in self.vocabulary.lower_case:
            everyday = True
        return not everyday or kind == "constituency" or self._is_name_here(speech, at, kind)

    def _is_name_here(self, speech: Speech, at: int, kind: Kind) -> bool:
        """For a name that is also a word, and has a capital."""
        word, before, rest = speech.words[at], speech.word_before(at), speech.rest(at)
        numbered = rest.lstrip()[:1].isdigit()
        dated = word in CALENDAR and (before in _BEFORE_A_DATE or before[:1].isdigit() or numbered)
        asks = speech.asks(at) and speech.joined(at + 1) and not speech.acts(at)  # Will people come?
        if dated or asks or before in DETERMINERS or before == "this":
            return False
        is_thing = word in self.vocabulary.things or not self._in_doubt
        shouted = speech.written[at].isupper()
        if speech.capital_at(at + 1) and not shouted:  # Green Paper, but Grace Kelly
            return kind == "given" and not (is_thing or word in GRAMMAR or _OBJECT.match(rest))
        if speech.capital_before(at) and not speech.opens_sentence(at - 1) and before not in NEVER_NAMES:
            surely_thing = not self._in_doubt or (is_thing and kind == "given")  # the Fisheries Bill
            return not surely_thing and before not in self.vocabulary.lower_case  # Michael Pence
        if speech.opens_sentence(at) or shouted:
            return self._is_subject(speech, at, kind)
        if _SPEAKS.match(rest):
            return True
        described = before in ("s", "that", "each", "which") or speech.gap(at).startswith(")")
        described |= before not in GRAMMAR and speech.word_before(at - 1) in DETERMINERS  # a new Bill
        if is_thing and (described or numbered or (word in self.vocabulary.things and speech.qualifies(at))):
            return False
        return not rest.startswith((" party", " paper", " belt"))

    def _is_subject(self, speech: Speech, at: int, kind: Kind) -> bool:
        """Where a capital shows nothing, as at the start of a sentence, what follows has to."""
        word, rest = speech.words[at], speech.rest(at)
        if word in GRAMMAR or _OBJECT.match(rest):
            return False
        if _SPEAKS.match(rest) or rest.startswith((",", "?", ":", " -", " –", "—", "'s ", "’s ")):
            return True
        if not self._in_doubt:
            return kind == "given" and speech.acts(at) and word not in self.vocabulary.lower_case
        return (kind == "given" and word not in self.vocabulary.things) or not speech.qualifies(at)
