"""Parts and spellings of the speakers' names that only their speech shows."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from folkmoot.transcripts.lexicon import PARTICLES
from folkmoot.transcripts.matcher import NEVER_NAMES, SOMEONE, Matcher
from folkmoot.transcripts.people import Person
from folkmoot.transcripts.speech import fold, phrase

_INTRODUCTION = re.compile(
    r"\b(?:(?P<sure>my (?:\w+ )?name(?: is|['’]s)|je m['’]appelle|me llamo|mi nombre es|ich hei(?:ß|ss)e"
    r"|mein name ist|mi chiamo|meu nome é|mijn naam is|меня зовут)|i['’]m|i am"
    r"|(?P<on_a_call>this is|(?<=\w)[.,!](?=(?-i: [A-Z]\w+){2} here\b))) "
    r"(?P<name>\w[\w'’-]+(?:(?(sure),?) \w[\w'’-]+){0,3})",
    re.IGNORECASE,
)
_NO_PARTS = NEVER_NAMES | PARTICLES
_ORIGIN = re.compile(r"\w{3,}(?:ish|ese|ian|can|ic)|french|german|dutch|welsh")
_SOUNDS = [("ph", "f"), ("ck|c(?![eiyh])|q", "k"), ("z|c(?=[eiy])", "s"), ("ee|ie$|e?y", "i"), ("oo|ou", "u")]
_SOUNDS += [("^mak", "mk"), (r"(?<=[^cst])h|(?<=...)e$", ""), (r"(.)\1", r"\1")]


def learn_from_speech(matcher: Matcher, said: Sequence[tuple[Person, str]]) -> None:
    spoken: Counter[Person] = Counter()
    for person, text in said:
        spoken[person] += 1
        _learn_introduction(matcher, person, text, is_new=spoken[person] <= 3 and not matcher.kinds[person])
    _learn_spellings(matcher, " . ".join(text for _, text in said))
    for person, word in [part for speaker, text in said for part in _further_parts(matcher, speaker, text)]:
        matcher.learn(person, [((word,), "surname")])


def _learn_introduction(matcher: Matcher, person: Person, text: str, *, is_new: bool) -> None:
    """The only sign of who Speaker 1 is. "I'm" may also lead to "British", so it needs more evidence."""
    for found in _INTRODUCTION.finditer(f"Hi, {text}"):  # "Dave Holt here" may open the turn
        if found["on_a_call"] and not is_new:
            continue
        written = re.sub(r"['’]s\b.*|,", "", found["name"]).split()
        lower = written[0].islower()
        fitting = takewhile(lambda word: fold(word) not in NEVER_NAMES, written[: 2 if lower else None])
        names = [phrase(word) for word in next(groupby(fitting, str.islower), (lower, iter(())))[1]]
        if not names or not names[0]:
            continue
        unusual = written[0].istitle() and not matcher.is_ordinary(names[0][0])
        likely = unusual and (len(names) > 1 or (is_new and not _ORIGIN.fullmatch(names[0][0])))
        if found["sure"] or likely or person in matcher.meanings.get(names[0], ()):
            for at, name in enumerate(names):
                if name not in matcher.meanings:
                    matcher.learn(person, [(name, "surname" if at else "given")])


def _further_parts(matcher: Matcher, speaker: Person, text: str) -> Iterator[tuple[Person, str]]:
    """Whitcombe, from "Sarah Whitcombe" where the label is Sarah. Others may mean another Sarah."""
    speech = matcher.speech(text)
    for first, end, _, person in matcher.find(speech):
        for at, word in enumerate(speech.words[first:end], first) if person else ():
            new = len(word) > 2 and (word,) not in matcher.meanings and word not in _NO_PARTS
            opener = speech.opens_sentence(at) and at == first and word not in matcher.vocabulary.proper
            if new and not opener:
                if word in matcher.vocabulary.lower_case and not speech.is_lower(at):
                    matcher.everyday.add(word)
                if person and word not in phrase(person.name):
                    yield speaker if person is speaker else SOMEONE, word


def _learn_spellings(matcher: Matcher, text: str) -> None:
    """What speech recognition, inflection and handles make of a name: Sydney, Ivanovu, John Smith."""
    alike: defaultdict[str, set[Person]] = defaultdict(set)
    near: set[str] = set()
    stems: set[str] = set()
    plurals: set[str] = set()  # the McDonalds, Jans Vorschlag
    pieces: set[str] = set()  # Sid of Sidney, Murphy of pmurphy
    for (name, *more), meanings in matcher.meanings.items():
        people = {person for person, kind in meanings.items() if kind in ("given", "surname", "name")}
        if people and not more and not re.search(r"\d", name) and name not in matcher.everyday:
            alike[sound := _sound(name)] |= people
            near |= _with_a_slip(sound) if len(sound) > 4 else set()
            stems |= {name, name.rstrip("aeiouyаяйь")} if len(name) > 3 else set()
            plurals.add(f"{name}s")
            if "given" in meanings.values():
                pieces |= {name[:size] for size in range(3, len(name))}
            if any(person.name.islower() for person in people):
                pieces |= {name[-size:] for size in range(4, len(name))}

    def owner(word: str) -> Person | None:
        people = alike.get(_sound(word), ())
        return None if not people else next(iter(people)) if len(people) == 1 else SOMEONE

    for pair in dict.fromkeys(re.findall(r"\b(?=([^\W\d_a-z]\w*\.? [^\W\d_a-z]\w+))", text)):
        words = phrase(pair)
        if pair.istitle() and words not in matcher.meanings and (person := owner("".join(words))):
            matcher.learn(person, [(words, "name"), (words[:1], "given"), (words[1:], "surname")])
    for written in matcher.vocabulary.written:
        if ((word := fold(written)),) in matcher.meanings or len(word) < 3 or word in matcher.everyday:
            continue
        person = owner(word) if len(word) > 4 or not matcher.is_ordinary(word) else None
        if not person and word in plurals and word not in matcher.vocabulary.lower_case:
            person = SOMEONE
        if not (person or matcher.is_ordinary(word) or written.isupper()):
            endings = (1, 2, 3) if len(word) > 8 or not word.isascii() else (1,)
            inflected = any(word[:-size] in stems for size in endings)
            slipped = written.istitle() and (
                word in pieces or not near.isdisjoint(_with_a_slip(_sound(word)))
            )
            person = SOMEONE if inflected or slipped else None
        if person:
            matcher.learn(person, [((word,), "surname")])
            if written.istitle() and word not in matcher.vocabulary.proper:
                matcher.everyday.add(word)  # it only ever opens a sentence


def _sound(word: str) -> str:
    for spelling, sound in _SOUNDS:
        word = re.sub(spelling, sound, word)
    return word


def _with_a_slip(word: str) -> set[str]:
    """Two words share one of these if a letter after the first was added, dropped or changed."""
    return {word[:at] + "?" + word[at + skip :] for at in range(1, len(word) + 1) for skip in (0, 1)}
