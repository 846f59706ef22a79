"""One person is one speaker, under whichever labels the file gives them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from folkmoot.transcripts.labels import Label, has_party, is_office, parse_label, split_title
from folkmoot.transcripts.lexicon import PEERAGES, ROLES


@dataclass(eq=False)
class Person:
    name: str
    detail: str = ""
    party: str = ""
    offices: list[str] = field(default_factory=list)
    spellings: list[str] = field(default_factory=list)  # every name they go by in a label


def _key(name: str) -> str:
    return name.casefold().replace("’", "'").replace(". ", " ").removeprefix("the ").rstrip(".")


def identify(texts: Sequence[str], *, shortens: bool) -> list[Person]:
    """The person behind each label.

    With `shortens`, as in typed text, a name that is given once in full may go on as a part of itself.
    """
    labels = [parse_label(text) for text in texts]
    register = _Register(labels, shortens)
    people = [register.person(label) for label in labels]
    # Namesakes keep what tells them apart.
    everyone = list(dict.fromkeys(people))
    namesakes = Counter(person.name.casefold() for person in everyone)
    for person in everyone:
        if namesakes[person.name.casefold()] > 1 and person.detail:
            person.name = f"{person.name} ({person.detail})"
    return people


class _Register:
    def __init__(self, labels: list[Label], shortens: bool) -> None:
        self.uses = Counter(_key(label.name) for label in labels)
        self.shortens = shortens
        self.parliament = any(map(has_party, set(labels)))
        self.by_detail: dict[tuple[str, str], Person] = {}
        self.latest: dict[str, Person] = {}  # under each name, office and short form
        self.introduced: defaultdict[str, list[Person]] = defaultdict(list)  # by first name and by surname

    def person(self, label: Label) -> Person:
        key = _key(label.name)
        person = self.by_detail.get((key, label.detail.casefold())) or self._known(label, key)
        if person is None or (label.detail and person.detail.casefold() not in ("", label.detail.casefold())):
            person = Person(label.name)
            self._introduce(person, key)
        if label.detail:
            person.detail = label.detail
            self.by_detail[key, label.detail.casefold()] = person
        person.party = label.party or person.party
        if label.office:
            self.latest[_key(label.office)] = person
            if label.office not in person.offices:
                person.offices.append(label.office)
        if label.name not in person.spellings:
            person.spellings.append(label.name)
        self.latest[key] = person
        title, rest = split_title(_key(person.name))
        if title and title not in PEERAGES and " " in rest and not is_office(rest):
            self.latest[f"{title} {rest.split()[-1]}"] = person
        return person

    def _known(self, label: Label, key: str) -> Person | None:
        if person := self.latest.get(key):
            return person
        title, rest = split_title(key)
        if title in PEERAGES or is_office(key):
            return None
        if " " in rest and (person := self.latest.get(f"untitled {rest}")):
            return person if not (title and split_title(person.name)[0]) else None
        candidates = self.introduced.get(rest.split()[-1] if title else rest, [])
        if title and self.parliament:
            # "Mr Smith" after "John Smith", or "Mr Duncan Smith" after "Mr Iain Duncan Smith".
            candidates = [p for p in candidates if _key(p.name).endswith(f" {rest}")]
        elif (
            not self.shortens
            or " " in rest
            or len(candidates) != 1
            or self.uses[_key(candidates[0].name)] > 1
        ):
            return None
        fitting = [p for p in candidates if not title or split_title(p.name)[0] in ("", title)]
        return fitting[0] if len(fitting) == 1 and not label.detail else None

    def _introduce(self, person: Person, key: str) -> None:
        title, rest = split_title(key)
        words = rest.partition(",")[0].split() or rest.split()
        if len(words) > 1 and title not in PEERAGES and ROLES.isdisjoint(words):
            self.latest[f"untitled {rest}"] = person
            for word in {words[0], words[-1]}:
                self.introduced[word].append(person)
