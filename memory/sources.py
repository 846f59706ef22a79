"""What personas know from outside this run: briefings, and earlier runs."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import takewhile
from pathlib import Path

from folkmoot.memory.passages import passages
from folkmoot.records.base import digest
from folkmoot.records.documents import check_document, read_document
from folkmoot.records.errors import InputError
from folkmoot.records.run import Run
from folkmoot.records.scenario import Scenario
from folkmoot.records.text import estimate_tokens
from folkmoot.records.turn import Recollection, Turn


@dataclass(frozen=True, eq=False)
class Source:
    title: str
    passages: tuple[Recollection, ...]
    owners: frozenset[str] | None = None  # None: everyone
    text: str = ""  # of a briefing, as it was written

    def known_to(self, name: str) -> bool:
        return self.owners is None or name in self.owners

    @cached_property
    def tokens(self) -> int:
        return estimate_tokens(self.text)

    @cached_property
    def identity(self) -> str:
        return digest([self.title, [(each.speaker, each.round, each.text) for each in self.passages]])


def load_sources(scenario: Scenario) -> list[Source]:
    """Read what the scenario names. It blocks: in async code, run it in a thread."""
    readers: dict[str, frozenset[str] | None] = dict.fromkeys(scenario.briefing)
    for persona in scenario.cast:
        for file in persona.briefing:
            if (so_far := readers.get(file, frozenset())) is not None:
                readers[file] = so_far | {persona.name}
    sources = []
    for file, owners in readers.items():
        check_document(path := Path(file))
        status = path.stat()
        sources.append(replace(_briefing(path, status.st_mtime_ns, status.st_size), owners=owners))
    for folder in dict.fromkeys(scenario.follows):
        sources += _earlier(Path(folder), scenario)
    return sources


@lru_cache(maxsize=32)
def _briefing(path: Path, *_version: int) -> Source:
    """Read once, however many runs of a study name it."""
    text = read_document(path)
    parts = tuple(Recollection(kind="briefing", text=part, source=path.name) for part in passages(text))
    return Source(path.name, parts, text=text)


def _earlier(path: Path, scenario: Scenario) -> Iterator[Source]:
    """An earlier run, as each of those who took part heard it."""
    run = Run.read(path)
    then = [persona.name for persona in run.scenario.cast]
    now = {persona.name.casefold(): persona.name for persona in scenario.cast}
    returning = {name: now.get(name.casefold(), name) for name in then if not now or name.casefold() in now}
    if not returning:
        raise InputError(
            f"{path}: none of these personas took part in that run, so nobody would remember it. "
            f"Use its names ({', '.join(then[:10])}), or take it out of `follows`."
        )
    topic, strangers = run.scenario.topic, run.scenario.relationship == "stranger"
    hearers: dict[tuple[tuple[int, bool], ...], set[str]] = defaultdict(set)
    for name, current in returning.items():
        own = [turn for turn in run.turns if turn.speaker == name]
        heard = own if run.scenario.perspective == "isolated" else _until_leaving(run.turns, name)
        said = (turn for turn in heard if turn.kind in ("speech", "action"))
        hearers[tuple((turn.id, not strangers or turn.speaker == name) for turn in said)].add(current)
        hearers[tuple((turn.id, True) for turn in own if turn.kind == "closing")].add(current)
    by_id = {turn.id: turn for turn in run.turns}
    for view, owners in hearers.items():
        parts = tuple(part for place, named in view for part in _remembered(by_id[place], topic, named))
        if parts:
            yield Source(topic, parts, frozenset(owners))


def _until_leaving(turns: list[Turn], name: str) -> list[Turn]:
    return list(takewhile(lambda turn: (turn.speaker, turn.kind) != (name, "leave"), turns))


def _remembered(turn: Turn, topic: str, named: bool) -> Iterator[Recollection]:
    speaker = turn.speaker if named else None
    for text in passages(turn.text):
        yield Recollection(kind="earlier", text=text, speaker=speaker, round=turn.round, source=topic)
