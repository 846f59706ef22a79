"""Every way in which speech may point to a speaker: names, parts of names, places and offices."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Literal

from folkmoot.transcripts.labels import is_office, split_title
from folkmoot.transcripts.lexicon import AFFIXES, GENDERED_AFFIXES, JOBS, PARTICLES, PEERAGES, ROLES, TITLES
from folkmoot.transcripts.people import Person
from folkmoot.transcripts.speech import UNSPACED, Phrase, phrase

# A qualifier stands beside a role or a name, and may be no name itself: City Clerk, Ana Host, Ben | Acme.
Kind = Literal["name", "given", "surname", "qualifier", "constituency", "place", "office"]
Forms = Iterator[tuple[Phrase, Kind]]

NO_NAMES = ROLES | JOBS
_AFFIX = "|".join(sorted((affix for affix in AFFIXES if len(affix) > 1), key=len, reverse=True))
_AFFIXED = re.compile(rf"^(?:{_AFFIX})|(?:副|부)?(?:{_AFFIX})님?$")
_HAN_OR_HANGUL = re.compile("[\u3005\u3400-\u9fff\uac00-\ud7af]{2,5}")
_IN_A_HANDLE = re.compile(r"[._]|(?<=[^\W\dA-Z])(?<!^Mc)(?<!^Mac)(?=[A-Z])|(?<=\D)(?=\d+$)")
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


def mentions(person: Person) -> Forms:
    offices = [*person.offices, *filter(is_office, person.spellings)]
    for spelling in person.spellings:
        name, *others = re.split(r" [-–|@/] |['’]s ", spelling.removeprefix("The "))  # Ana's iPad
        yield from _names(name)
        for other in others:
            yield from ((words, "name" if kind == "name" else "qualifier") for words, kind in _names(other))
    for office in offices:
        yield from ((phrase(form), "office") for form in _office_forms(office))
    if person.detail and person.party:
        yield from seat_mentions(person.detail)
    elif person.detail:
        yield phrase(person.detail), "place"
        if len(phrase(person.detail)) > 1:  # "iPhone (Ana Ruiz)"
            yield from ((words, "qualifier") for words, kind in _names(person.detail) if kind != "name")


def seat_mentions(seat: str) -> Forms:
    yield phrase(seat), "constituency"
    for part in re.split(r", | and | upon | on ", seat):
        yield phrase(part), "place"
        yield phrase(_COMPASS.sub("", part)), "place"


def spoken_seats(text: str) -> Iterator[tuple[str, Phrase]]:
    """Each "Member for Eastwick (Ms Marlow)", as the seat and the name. No label gives a minister's seat."""
    return ((seat, phrase(split_title(name)[1])) for seat, name in dict.fromkeys(_SEAT_OF.findall(text)))


def is_role(label: str) -> bool:
    return set(phrase(label)) <= NO_NAMES or not _AFFIXED.sub("", label)


def _names(name: str) -> Forms:
    title, rest = split_title(name)
    if is_role(name):
        if " " in name and not name.endswith("s") and not is_office(name):  # City Clerk, but not Noble Lords
            yield phrase(name), "office"
        return
    if rest.startswith("of ") and not is_office(name):  # the Earl of Selborne is also Lord Selborne
        yield phrase(f"{title.rpartition(' ')[2]} {rest}"), "name"
        yield phrase(rest[3:]), "surname" if title in PEERAGES else "place"
        return
    rest, *seat = re.split(r"(?:^| )(?:of|for|from|to) ", rest, maxsplit=1)
    if seat and not is_office(name):
        yield phrase(f"{rest} of {seat[0]}"), "name"
        yield phrase(f"{title} {rest} of {seat[0]}"), "name"
        yield phrase(seat[0]), "place"
    if " " not in rest:  # "ana.ruiz@example.org", "Ana_Ruiz", "AnaRuiz92"
        if (spaced := " ".join(_IN_A_HANDLE.split(rest.lstrip("@").partition("@")[0]))) != rest:
            yield phrase(rest), "name"
        rest = spaced
    first, comma, second = rest.partition(", ")
    if comma:  # "Ruiz Gómez, Ana", or "Ana Ruiz, Head of Finance"
        yield phrase(first), "name" if " " in first else "surname"
        rest = f"{second} {first}" if NO_NAMES.isdisjoint(phrase(second)) else first
    yield from _parts(title, re.findall(r"(?:عبد |أبو |ابو )?\S+", rest), name)


def _parts(title: str, label: list[str], name: str) -> Forms:
    words = [word for word in label if not is_role(word)]
    if len(words) < len(label) or re.search(r"\d", name):
        yield phrase(name), "office"
        # Not the B of "Participant B", nor "pro tempore".
        words = [word for word in words if len(word.strip(".")) > 1 and not word.strip("#").isdigit()]
        words = [word for word in words if name.islower() or not word.islower()]
        if words and words[0] == label[0] and label[1:] and is_role(label[1]) and not UNSPACED.search(name):
            yield from ((phrase(word), "qualifier") for word in (words.pop(0), label[1]))
    if UNSPACED.search(name):
        yield phrase(name), "office"  # with its title
        words = [bare for word in words if (bare := _AFFIXED.sub("", word))]
        yield from _unspaced("".join(words), words[0]) if words else ()
    if len(words) > 1:
        yield phrase(" ".join(words)), "name"
        yield phrase(f"{words[0]} {words[-1]}"), "name"
        yield phrase(" ".join(words[1:])), "surname"
        yield _as_one_word("".join(words[1:])), "surname"  # Vanderberg
        yield _as_one_word(words[0] + words[-1]), "name"  # @anaruiz
        yield _as_one_word(words[0][0] + words[-1]), "qualifier"  # @aruiz
    for at, word in enumerate(words):
        given = at == 0 and (len(words) > 1 or not title) and title not in PEERAGES
        if at in (0, len(words) - 1) or word.lower() not in PARTICLES | TITLES:
            halves = [half for half in re.split("[-‐–・·'’]", word) if len(half) > 2]
            for part in (word, *halves, "".join(phrase(word)), word.removeprefix("ال")):
                yield phrase(part), "given" if given else "surname"
    if title and words:  # tells Mr Smith from Dr Smith
        yield phrase(f"{title} {words[-1]}"), "name"
        if title == "baroness":
            yield phrase(f"lady {words[-1]}"), "name"


def _as_one_word(name: str) -> Phrase:
    return ("".join(phrase(name)),)


def _unspaced(name: str, first_word: str) -> Forms:
    """王小明 is also 小明, 王先生 and 老王. Nothing shows where the surname ends, so each place is tried."""
    if not _HAN_OR_HANGUL.fullmatch(name) or name[-1] in "局司部署處处院會会省":  # a ministry, not a name
        return
    surnames = {name[0], name[:2], first_word}
    parts = {name, name[-2:], *((name[:2], name[2:], name[:-2]) if len(name) > 3 else ())}
    familiar = map("".join, product("老小阿", name if len(name) == 2 else name[0]))
    yield from ((phrase(part), "given") for part in (*parts, *familiar))
    yield from ((phrase(surname + affix), "name") for surname, affix in product(surnames - parts, AFFIXES))
    yield from ((phrase(part + affix), "name") for part, affix in product(parts, GENDERED_AFFIXES))


def _office_forms(office: str) -> Iterator[str]:
    for part in (office, *_NEXT_OFFICE.split(office)):
        if is_office(part) and not _SHARED_OFFICES.fullmatch(part):
            yield part.removeprefix("The ")
            if found := _PORTFOLIO.fullmatch(part):
                yield f"{found[2].removesuffix(' Department')} {found[1]}"
