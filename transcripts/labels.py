"""A speaker's label: whether it looks like one, and what it says about the person."""

import re
from dataclasses import dataclass
from functools import lru_cache

from folkmoot.records.persona import tidy_name
from folkmoot.transcripts.lexicon import NOT_SPEAKERS, PARTICLES, SENTENCE_WORDS, TITLES

MAX_LABEL = 250
_BRACKETS = re.compile(r"\((?!\d+\) ?\d)((?:[^()]|\([^()]*\))*)\)|\[[^\[\]]*\]")  # but for an area code
_PARTY = re.compile(
    r"(?:Con|Lab|LD|Lib Dem|SNP|PC|DUP|UUP|SDLP|TUV|CB|GP|Green|Ind|Alliance|Alba|UKIP|Reform|Non-Afl|"
    r"Your Party|Labour|Conservative|Liberal Democrats?|Sinn Féin)(?:[ /](?:Co-op|UK|Lab|Con|Ind|LD|UU))?",
    re.IGNORECASE,
)
_OFFICE = re.compile(
    r"\b(?:minister|secretary|chancellor|speaker|chair(?:man|woman)?|convener|presiding officer|leader|whip|"
    r"(?:attorney|solicitor|advocate|paymaster)[ -]general|commissioner|treasurer|comptroller|"
    r"lord president|privy seal|in waiting|moderator|facilitator)\b(?![ _]?\d)",
    re.IGNORECASE,
)
_AFTER_PRONOUNS = re.compile(r"(?<=\w) ?\((?i:s?he|they) ?/[\w/ ]{2,20}\).*")
_PRONOUN = re.compile(r"\b(?:I|we|you|my|our|your|is|was|ich|wir|je|nous|vous)\b")
_NOT_IN_NAMES = re.compile(r"[!?;“”\"=<>{}\[\]…。，、！？؟।]|://")


@dataclass(frozen=True, slots=True)
class Label:
    name: str
    office: str = ""
    detail: str = ""  # a constituency, or whatever else tells namesakes apart
    party: str = ""


@lru_cache(maxsize=4096)
def parse_label(text: str) -> Label:
    """Split "The Minister (Ana Ruiz) (Lab)", "Ana Ruiz (Leeds) (Lab)" or "Ana (she/her)"."""
    text = tidy_name(text)
    name = tidy_name(_BRACKETS.sub(" ", _AFTER_PRONOUNS.sub("", text))) or text
    person, _, post = name.partition(", ")  # "Ana Ruiz, ministre de la santé"
    named = " " in split_title(person)[1] and is_capitalised(person) and not is_office(person)
    if named and post and not is_capitalised(post) and not _PRONOUN.search(post):
        return Label(person, office=post.strip())
    notes = [note.strip() for note in _BRACKETS.findall(text) if note.strip()[:1].isupper()]
    party = notes.pop() if notes and (len(notes) > 1 or _PARTY.fullmatch(notes[-1])) else ""
    if len(notes) == 0 or (not party and "/" in notes[0]):
        return Label(name, party=party)
    if is_office(name):
        if not _PARTY.fullmatch(party) and party:  # the office has brackets of its own
            return Label(party, office=name)
        return Label(notes[-1], office=name, party=party)
    if is_office(notes[0]):
        return Label(name, office=notes[0], party=party)
    return Label(name, detail=notes[0], party=party)


def is_office(name: str) -> bool:
    return bool(_OFFICE.search(name))


def has_party(label: Label) -> bool:
    return bool(_PARTY.fullmatch(label.party))


def split_title(name: str) -> tuple[str, str]:
    """ "Dr. Ana Ruiz" gives ("dr", "Ana Ruiz")."""
    words = name.split()
    count = 0
    while count < len(words) - 1 and words[count].lower().rstrip(".") in TITLES:
        count += 1
    return " ".join(words[:count]).lower().replace(".", ""), " ".join(words[count:])


def could_be_name(name: str) -> bool:
    """Short, with a letter, and neither a heading of minutes nor the start of a sentence."""
    words = name.split()
    if not 0 < len(words) <= 7 or _NOT_IN_NAMES.search(name) or not any(map(str.isalpha, name)):
        return False
    if name.lower() in NOT_SPEAKERS or not (name[0].isalnum() or name[0] == "@"):
        return False
    return len(words) == 1 or not any(word in SENTENCE_WORDS for word in words)


def is_capitalised(name: str) -> bool:
    """Whether every word is written as in a name. Scripts without letter case pass."""
    first, *rest = name.split() or [""]
    return not first.islower() and all(not word.islower() or word in PARTICLES for word in rest)
