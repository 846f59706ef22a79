"""The scenarios that a study names."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from folkmoot.config.forks import ForkPoint, OpenFork
from folkmoot.config.scenarios import Change, ScenarioSource, set_up
from folkmoot.presets.catalogue import open_scenarios
from folkmoot.records.document import Document
from folkmoot.records.errors import InputError
from folkmoot.records.run import RUN_FILE, Run
from folkmoot.records.scenario import Scenario
from folkmoot.records.study import Study
from folkmoot.studies.cells import Cell
from folkmoot.studies.reading import StudyFile


@dataclass(frozen=True)
class Named:
    name: str
    source: ScenarioSource | OpenFork

    def cell(self, levels: dict[str, str], changes: Sequence[Change]) -> Cell:
        source = self.source
        setup = source.set_up(*changes) if isinstance(source, OpenFork) else set_up(source, *changes)
        if setup.scenario.moderator.name == "human" or any(each.human for each in setup.scenario.cast):
            raise InputError(f"{self.name}: a study cannot wait for a person. Use `folkmoot run` for this.")
        return Cell(self.name, None, levels, setup)


def read_scenarios(study: Study, file: StudyFile) -> list[Named]:
    found = list(_scenarios(study, file))
    name, count = Counter(each.name for each in found).most_common(1)[0]
    if count > 1:
        raise file.document.error(f"two scenarios are called '{name}'. Drop or rename one.", "scenario")
    return found


def _scenarios(study: Study, file: StudyFile) -> Iterator[Named]:
    document = file.document
    for place, given in enumerate(study.scenario):
        at = ("scenario", place) if isinstance(document.data["scenario"], list) else ("scenario",)
        own_name = f"scenario-{place + 1}" if place else "scenario"
        if fork := _fork(given, file, at):
            if fork.parent.own_graph:
                raise document.error("that run had a graph of your own, which a study cannot use.", *at)
            yield Named(fork.name, fork)
        elif isinstance(given, str | Path):
            try:
                opened = open_scenarios(given, file.folder_of(*at))
            except InputError as error:
                raise document.error(str(error), *at) from None
            yield from (Named(each.id or Path(each.name).stem, each) for each in opened)
        elif isinstance(given, Scenario | dict | Document) and file.trusts(*at):
            yield Named(Path(given.name).stem if isinstance(given, Document) else own_name, given)
        elif isinstance(given, dict):
            origins = {path[len(at) :]: to for path, to in document.origins.items() if path[: len(at)] == at}
            yield Named(own_name, Document(given, document.origin(*at), document.folder, origins))
        else:
            raise document.error(f"a scenario is a preset's name or a file, not {given!r:.60}.", *at)


def _fork(given: object, file: StudyFile, at: tuple[str | int, ...]) -> OpenFork | None:
    """A point in a saved run: given as `fork` and `at`, or as a fork, whose own point it is."""
    start, origin = file.folder_of(*at), file.document.origin(*at)
    if isinstance(given, dict) and "fork" in map(str.lower, map(str, given)):
        return Document(given, origin).validate(ForkPoint).opened(start)
    if not (
        isinstance(given, Run) or (isinstance(given, str | Path) and (start / given / RUN_FILE).is_file())
    ):
        return None
    point = ForkPoint(fork=given, at=0).opened(start)
    if not point.parent.parent:
        raise InputError(f"{origin}: say where to go on from, as in {{fork: {point.folder}, at: 12}}.")
    return replace(point, at=point.parent.parent.at)
