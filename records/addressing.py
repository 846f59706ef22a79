"""Whom a turn addresses or challenges, from names in any script and cue words in English."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from folkmoot.records.text import sentences, unaccented
from folkmoot.records.turn import PublicTurn

OPEN_FOR = 100  # turns, for which a question or a challenge awaits its answer
QUESTION_MARKS = ("?", "？", "؟")

_TITLE = re.compile(
    r"mr|mrs|ms|miss|dr|prof|professor|sir|dame|lord|lady|baroness|earl|the|jr|sr|mp|phd"
    r"|person|speaker|agent|participant|senator|president|vice|councillor",
    re.IGNORECASE,
)
_ALSO_A_WORD = re.compile(
    r"april|art|august|best|bill|black|brown|chair|chase|dawn|digital|drew|faith|frank|grace|grant|green|he|hope"
    r"|joy|june|law|local|long|mark|max|may|park|pat|policy|power|price|product|public|rich|rose|small|so|sue"
    r"|summer|visual|white|will|wood|young|\w",
    re.IGNORECASE,
)
_AS_A_THING = re.compile(r"\b(?:the|this|a|in|last|next|since|until|early|late|\d\w*)\s+$", re.IGNORECASE)
_AS_A_PERSON = re.compile(
    r"\s*(?:[,:;!?.—–]|$)|['’]s\b|\s(?:and I|is (?:right|wrong|correct|mistaken)|has a point|said|says"
    r"|made|makes|thinks|wants|(?:argu|rais|ignor|propos|not|believ)e[sd]"
    r"|(?:claim|mention|suggest|point|ask)(?:s|ed))\b"
)
_NEXT_WORD = re.compile(r" (\w{2,})")
# Scripts that join a name to the next word.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = re.compile(rf"[^\W{_UNSPACED}]|[\u0900-\u0963]")

_CONTRAST = re.compile(r"\b(?:but|however|whereas|nevertheless)\b", re.IGNORECASE)
_YOU = re.compile(r"\byour?\b(?! know\b)", re.IGNORECASE)
_REPLY = re.compile(r"\W*(?:yes|no,|exactly|true|agreed|I (?:\w+ )?agree|that(?:['’]s| is))\b", re.IGNORECASE)
_OBJECTION = re.compile(
    r"(?<!n['’]t )(?<!not )\b(?:disagree|wrong|mistaken|incorrect|misleading|unrealistic|flawed|nonsense"
    r"|overlook\w*|ignor(?:e[sd]?|ing)|underestimat\w+|overstat\w+|push back|take issue|beg to differ"
    r"|I (?:object|doubt|reject|dispute)|(?:while|although|though) (?:I|you|your))\b"
    r"|(?:n['’]t|not) (?:\w+ly |quite )?(?:agree(?! more)|accept|convinced|true|right|buy)\b|^\W*no,",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Address:
    to: str
    sentence: str  # the one that asks, or else challenges, or else first addresses them
    named: bool  # False where a cue such as "you" points at the speaker before
    challenges: bool
    asks: bool


def addresses(
    turns: Sequence[PublicTurn], names: Iterable[str], last: int | None = None
) -> list[list[Address]]:
    """For each turn, or each of the `last` ones, whom it addresses, in order of first mention."""
    roster = _roster(frozenset(names))
    found = []
    for place in range(0 if last is None else max(len(turns) - last, 0), len(turns)):
        turn = turns[place]
        before = (turns[earlier] for earlier in range(place - 1, -1, -1))
        previous = next((other.speaker for other in before if other.kind != "pass"), None)
        heard = _addresses(turn.text, previous, roster)
        found.append([address for address in heard if address.to != turn.speaker])
    return found


def awaiting_answer(
    turns: Sequence[PublicTurn], names: Iterable[str], name: str
) -> tuple[PublicTurn, Address] | None:
    """The latest question, or else challenge, that was put to them by name since they last spoke."""
    since = list(takewhile(lambda turn: turn.speaker != name, reversed(turns[-OPEN_FOR:])))[::-1]
    put = [
        (turn, address)
        for turn, heard in zip(since, addresses(since, names), strict=True)
        for address in heard
        if address.to == name and address.named and (address.asks or address.challenges)
    ]
    return max(reversed(put), key=lambda each: each[1].asks, default=None)


def named_in(text: str, names: Iterable[str]) -> list[str]:
    """Who is named in a text, in order of first mention."""
    roster = _roster(frozenset(names))
    return list(dict.fromkeys(name for sentence in sentences(text) for name in roster.find(sentence)))


@lru_cache(maxsize=20_000)
def _addresses(text: str, previous: str | None, roster: _Roster) -> tuple[Address, ...]:
    found: dict[str, Address] = {}
    named: list[str] = []  # the last to be named, whom "you" then means
    for place, sentence in enumerate(sentences(text)):
        targets: list[str] = []
        clauses = _CONTRAST.split(sentence)
        for part, clause in enumerate(clauses):
            here = roster.find(clause)
            named = here or named
            counters = part > 0 and not here and " not " not in clauses[part - 1]  # "not only ..., but"
            objects = counters or bool(_OBJECTION.search(clause))
            replies = place == 0 and (_REPLY.match(clause) or _OBJECTION.search(clause))
            if here or _YOU.search(clause) or replies or (place == 1 and named and objects):
                targets = named or ([previous] if previous in roster.names else [])
            for name in targets:
                new = Address(name, sentence, bool(named), objects, sentence.endswith(QUESTION_MARKS))
                found[name] = _joined(found.get(name, new), new)
    return tuple(found.values())


def _joined(old: Address, new: Address) -> Address:
    sentence = max(old, new, key=lambda address: (address.asks, address.challenges)).sentence
    return Address(
        old.to, sentence, old.named or new.named, old.challenges or new.challenges, old.asks or new.asks
    )


class _Roster:
    """The ways to name each person: in full, or by a first or last name that is theirs alone."""

    def __init__(self, names: frozenset[str]) -> None:
        self.names = names
        in_full: dict[str, set[str]] = defaultdict(set)
        in_part: dict[str, set[str]] = defaultdict(set)
        for name in names:
            plain = unaccented(re.sub(r"\s*\(.*\)", "", name) or name)
            in_full[plain.lower()].add(name)
            in_full[re.sub(r"(?<=[a-z])(?=\d)", " ", plain.lower())].add(name)  # Agent1, Agent 1
            parts = [part for part in re.split(r"[\s,.]+", plain) if part and not _TITLE.fullmatch(part)]
            for part in parts[:1] + parts[-1:]:
                if len(part) > 1 and not part.islower() and not part.isdigit():
                    in_part[part.lower()].add(name)
        forms = {form: min(owners) for form, owners in (in_part | in_full).items() if len(owners) == 1}
        self._forms = sorted(forms.items(), key=lambda item: (-len(item[0]), item[0]))

    def find(self, sentence: str) -> list[str]:
        text = unaccented(sentence)
        unread = text.lower()
        found = {}
        for form, name in self._forms:
            if form not in unread:
                continue
            for match in re.finditer(re.escape(form), unread):
                start, end = match.span()
                if _is_name(text[:start], text[start:end], text[end:], name):
                    found[start] = name
                    unread = unread[:start] + "\0" * len(form) + unread[end:]  # "Ann" is not in "Mary Ann"
        return [found[start] for start in sorted(found)]


_roster = lru_cache(maxsize=500)(_Roster)


def _is_name(before: str, word: str, after: str, name: str) -> bool:
    if _LETTER.match(before[-1:]) and _LETTER.match(word):
        return False
    if _LETTER.match(after) and _LETTER.match(word[-1:]):
        return False
    if " " in word:
        return not re.search(r" [a-z]$", word) or name.islower()  # "give the person a chance"
    name, following = unaccented(name), _NEXT_WORD.match(after)
    if following and following[1].istitle() and following[1] not in name:
        return False  # another Ben: Ben Franklin
    if word.islower() and not name.islower():
        return not _ALSO_A_WORD.fullmatch(word) and (name.lower() == word or after.startswith(","))
    if not word.isascii() or not _ALSO_A_WORD.fullmatch(word):
        return True
    if _AS_A_THING.search(before[-20:]) or re.match(r" \d", after):
        return False
    opens = not before.strip(" \"'“‘(*-")
    return not opens or bool(_AS_A_PERSON.match(after))
