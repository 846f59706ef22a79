"""What one participant can see. Every prompt of a deliberation is built from a `View`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from string import ascii_uppercase

from folkmoot.records.persona import Persona, tidy_name
from folkmoot.records.scenario import Scenario
from folkmoot.records.turn import PublicTurn, Turn

_RICH_IDENTITY = ("age", "gender", "pronouns", "place", "background", "values")
_ACQUAINTANCE_KNOWS = ("role", "age", "gender", "pronouns", "background")
_FRIEND_KNOWS = (*_ACQUAINTANCE_KNOWS, "personality", "values")
_KNOWN_OF_OTHERS = {
    None: ("role",),
    "stranger": (),
    "name": (),
    "acquaintance": _ACQUAINTANCE_KNOWS,
    "friend": _FRIEND_KNOWS,
    "partner": _FRIEND_KNOWS,
    "family": _FRIEND_KNOWS,
}


@dataclass(frozen=True)
class View:
    labels: dict[str, str]  # name: what that persona is called in prompts
    roster: dict[str, dict[str, object]]  # label: what everyone knows of them
    me: Persona | None  # None for the moderator
    turns: list[PublicTurn]

    def label(self, name: str) -> str:
        return self.labels.get(name, name)

    @cached_property
    def labelled_turns(self) -> list[PublicTurn]:
        """The turns, with each speaker named as the participants know them."""
        if all(name == label for name, label in self.labels.items()):
            return self.turns
        return [replace(turn, speaker=self.label(turn.speaker)) for turn in self.turns]


class Visibility:
    """Who takes part, and what they know of each other. It stays the same for a whole run."""

    def __init__(self, scenario: Scenario) -> None:
        cast = scenario.cast
        hidden = _RICH_IDENTITY if scenario.identity == "role" else ()
        known = [field for field in _KNOWN_OF_OTHERS[scenario.relationship] if field not in hidden]
        if hidden and "role" in known:
            known.remove("role")  # it is their label
        self.labels = labels = _labels(scenario, cast)
        self.roster = {
            labels[p.name]: {key: fact for key in known if (fact := getattr(p, key))} for p in cast
        }
        self.moderator = _moderator_name(cast)
        self._isolated = scenario.perspective == "isolated"
        self._cards: dict[str, Persona] = {}
        for persona in cast:
            changes: dict[str, object] = dict.fromkeys(hidden)
            if hidden:
                changes["name"] = labels[persona.name]
            if scenario.conviction is not None:
                changes["conviction"] = scenario.conviction
            self._cards[persona.name] = persona.model_copy(update=changes)

    def view(self, turns: Sequence[Turn], name: str | None) -> View:
        """What the persona with this name can see, or for None the moderator."""
        # Closing statements are made apart, and stay unheard when a run is extended.
        heard = [turn.public for turn in turns if turn.kind != "closing"]
        if name and self._isolated:
            heard = [turn for turn in heard if turn.speaker == name]
        return View(self.labels, self.roster, self._cards[name] if name else None, heard)


def seat_letter(place: int) -> str:
    """A to Z, and then numbers."""
    return ascii_uppercase[place] if place < len(ascii_uppercase) else str(place + 1)


def _labels(scenario: Scenario, cast: Sequence[Persona]) -> dict[str, str]:
    labels: dict[str, str] = {}
    holders = Counter(tidy_name(persona.role).casefold() for persona in cast)
    for place, persona in enumerate(cast):
        letter = seat_letter(place)
        role = tidy_name(persona.role)
        if scenario.relationship == "stranger" or (scenario.identity == "role" and not role):
            labels[persona.name] = f"Speaker {letter}"
        elif scenario.identity == "role":
            labels[persona.name] = (
                role[0].upper() + role[1:] + (f" {letter}" if holders[role.casefold()] > 1 else "")
            )
        else:
            labels[persona.name] = persona.name
    return labels


def _moderator_name(cast: Sequence[Persona]) -> str:
    taken = {text.casefold() for persona in cast for text in (persona.name, persona.role)}
    name = "Moderator"
    while name.casefold() in taken:
        name = f"Lead {name.lower()}"
    return name


def window_start(turns: Sequence[PublicTurn], window: int | None) -> int:
    """The index of the first turn that a prompt holds verbatim.

    A full window is cut to a third, not by a turn, so that a server's cached prefix holds in between.
    """
    start = held = 0
    if window is None:
        return start
    for place, turn in enumerate(turns):
        held += turn.tokens
        if held > window:
            while held > window / 3 and start < place:
                held -= turns[start].tokens
                start += 1
    return start
