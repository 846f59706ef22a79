"""What one participant can see. Every prompt of a deliberation is built from a `View`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from string import ascii_uppercase

from folkmoot.records.persona import Persona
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


def view_of(scenario: Scenario, turns: Sequence[Turn], name: str | None) -> View:
    """The view of the persona with this name, or for None the moderator's."""
    cast = scenario.cast
    hidden = _RICH_IDENTITY if scenario.identity == "role" else ()
    labels = _labels(scenario, cast)
    known = [field for field in _KNOWN_OF_OTHERS[scenario.relationship] if field not in hidden]
    if scenario.identity == "role" and "role" in known:
        known.remove("role")  # it is their label
    roster = {labels[p.name]: {field: fact for field in known if (fact := getattr(p, field))} for p in cast}

    # Closing statements are made apart, and stay unheard when a run is extended.
    heard = [turn.public for turn in turns if turn.kind != "closing"]
    if name is None:
        return View(labels, roster, None, heard)
    if scenario.perspective == "isolated":
        heard = [turn for turn in heard if turn.speaker == name]
    changes: dict[str, object] = dict.fromkeys(hidden)
    if hidden:
        changes["name"] = labels[name]
    if scenario.conviction is not None:
        changes["conviction"] = scenario.conviction
    return View(labels, roster, next(p for p in cast if p.name == name).model_copy(update=changes), heard)


def _labels(scenario: Scenario, cast: Sequence[Persona]) -> dict[str, str]:
    labels: dict[str, str] = {}
    for place, persona in enumerate(cast):
        letter = ascii_uppercase[place] if place < len(ascii_uppercase) else place + 1
        role = " ".join(persona.role.split())
        if scenario.relationship == "stranger" or (scenario.identity == "role" and not role):
            labels[persona.name] = f"Speaker {letter}"
        elif scenario.identity == "role":
            shared = sum(other.role.casefold() == persona.role.casefold() for other in cast) > 1
            labels[persona.name] = role[0].upper() + role[1:] + (f" {letter}" if shared else "")
        else:
            labels[persona.name] = persona.name
    return labels


def moderator_name(scenario: Scenario) -> str:
    """ "Moderator", unless a persona goes by that name."""
    taken = {text.casefold() for persona in scenario.cast for text in (persona.name, persona.role)}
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
