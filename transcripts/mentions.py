"""Every way in which speech may point to a speaker: names, parts of names, places and offices."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from folkmoot.transcripts.labels import is_office, split_title
from folkmoot.transcripts.lexicon import JOBS, PARTICLES, PEERAGES, ROLES, TITLES
from folkmoot.transcripts.people import Person

Kind = Literal["name", "given", "surname", "constituency", "place", "office"]
Phrase = tuple[str, ...]

TOKEN = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff])+")
_NO_NAMES = ROLES | JOBS
_SEAT = r"[A-Z][\w’'.-]{1,30}(?:(?:,? and|,| upon| on| of| the| under)? [A-Z][\w’'.-]{1,30}){0,7}"
_SEAT_OF = re.compile(rf"(?:Members?|\),|\),? and) for (?:the )?({_SEAT}) \(([^()]{{3,60}})\)")
_COMPASS = re.compile(r"\b(?:North|South|East|West|Central|Mid|Upper|Greater|City of)\b")
_NEXT_OFFICE = re.compile(
    r" and (?=(?:the )?(?:Minister|Secretary|Lord|Leader|Deputy|Chancellor|First) )|[,/] ?"
)
_PORTFOLIO = re.compile(r"(?:The )?(Secretary|Minister)(?: of State)? for (?:the )?(.+)")
# Many hold these at once, or in turn within one sitting.
_SHARED_OFFICES = re.compile(
    r"(?:the )?(?:minister(?: of state)?|(?:parliamentary )?(?:under-)?secretary(?: of state)?|chair\w*|"
    r"moderator|facilitator|department .*|speaker)",
    re.IGNORECASE,
)


@lru_cache(maxsize=100_000)
def fold(word: str) -> str:
    """Without case or accents, since captions and typists drop both."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word.casefold()))


def phrase(text: str) -> Phrase:
    return tuple(map(fold, TOKEN.findall(text)))


def mentions(person: Person) -> Iterator[tuple[Phrase, Kind]]:
    offices = list(person.offices)
    for name in person.spellings:
        if is_office(name):
            offices.append(name)
        else:
            yield from _names(name.removeprefix("The "))
    for office in offices:
        yield from ((phrase(form), "office") for form in _office_forms(office))
    if person.detail and person.party:
        yield from seat_mentions(person.detail)
    elif person.detail:
        yield phrase(person.detail), "place"


def seat_mentions(seat: str) -> Iterator[tuple[Phrase, Kind]]:
    yield phrase(seat), "constituency"
    for part in re.split(r", | and | upon | on ", seat):
        yield phrase(part), "place"
        yield phrase(_COMPASS.sub("", part)), "place"


def spoken_seats(text: str) -> Iterator[tuple[str, Phrase]]:
    """Each "Member for Eastwick (Ms Marlow)", as the seat and the name. No label gives a minister's seat."""
    return ((seat, phrase(split_title(name)[1])) for seat, name in dict.fromkeys(_SEAT_OF.findall(text)))


def _names(name: str) -> Iterator[tuple[Phrase, Kind]]:
    title, rest = split_title(name)
    if set(phrase(name)) <= _NO_NAMES:
        return
    yield phrase(name), "name" if len(phrase(name)) > 1 else "given"
    if rest.startswith("of "):  # the Earl of Selborne is also Lord Selborne
        yield phrase(f"{title.rpartition(' ')[2]} {rest}"), "name"
        yield phrase(rest[3:]), "surname" if title in PEERAGES else "place"
        return
    if title in PEERAGES and " of " in rest:
        rest, _, seat = rest.partition(" of ")
        yield phrase(f"{rest} of {seat}"), "name"
        yield phrase(seat), "place"
    rest = re.split(r" [-–|@/] |['’]s ", rest)[0]  # "Ana Ruiz | Acme", "Ana's iPad"
    if " " not in rest and ROLES.isdisjoint(phrase(rest)):  # "ana.ruiz@example.org", "Ana_Ruiz"
        rest = re.sub("[._]", " ", rest.lstrip("@").partition("@")[0])
    first, comma, second = rest.partition(", ")
    if comma:  # "Ruiz, Ana", or "Ana Ruiz, Host"
        rest = first if " " in first or second.lower() in ROLES else f"{second} {first}"
    words = [word for word in rest.split() if fold(word.strip(".")) not in _NO_NAMES]
    if len(words) < len(rest.split()) and any(len(word) < 3 or word.isdigit() for word in words):
        return  # "Speaker 1", "Participant B"
    if len(words) > 1:
        yield phrase(" ".join(words)), "name"
        yield phrase(f"{words[0]} {words[-1]}"), "name"
        yield phrase(" ".join(words[1:])), "surname"
        yield ("".join(phrase(f"{words[0]} {words[-1]}")),), "given"  # a handle, as in @anaruiz
    for at, word in enumerate(words):
        kind: Kind = (
            "given" if at == 0 and (len(words) > 1 or not title) and title not in PEERAGES else "surname"
        )
        if at == len(words) - 1 or word.lower() not in (PARTICLES | TITLES) or at == 0:
            yield phrase(word), kind
    if title and words:  # tells Mr Smith from Dr Smith
        yield phrase(f"{title} {words[-1]}"), "name"
        if title == "baroness":
            yield phrase(f"lady {words[-1]}"), "name"


def _office_forms(office: str) -> Iterator[str]:
    for part in (office, *_NEXT_OFFICE.split(office)):
        if is_office(part) and not _SHARED_OFFICES.fullmatch(part):
            yield part.removeprefix("The ")
            if found := _PORTFOLIO.fullmatch(part):
                yield f"{found[2].removesuffix(' Department')} {found[1]}"
