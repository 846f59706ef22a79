"""The cells of a reflection study: a speaker in a transcript, under one condition."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from folkmoot.config.finished_runs import read_source
from folkmoot.config.reflection import find_speaker, set_up_reflection
from folkmoot.config.scenarios import Change
from folkmoot.records.errors import InputError
from folkmoot.records.persona import Persona
from folkmoot.records.run import RUN_FILE, Run
from folkmoot.records.study import Study
from folkmoot.records.text import words
from folkmoot.studies.cells import Cell
from folkmoot.studies.reading import StudyFile
from folkmoot.studies.work import StudyReflection


@dataclass(frozen=True)
class ReflectionCell(Cell):
    source: Run
    changes: Sequence[Change]

    def work(self, replicate: int, cast: list[Persona] | None = None) -> StudyReflection:
        seed = Change("seed", self.seed(replicate), "the replicate")
        setup, blank = set_up_reflection(self.source, *self.changes, seed)
        return StudyReflection(setup, self.source, blank)

    @property
    def needs_cast(self) -> bool:
        return False

    @property
    def settings(self) -> dict[str, Any]:
        conditions = set_up_reflection(self.source, *self.changes)[1].conditions
        return conditions | self.setup.scenario.model_dump(include={"prompts", "judge_check"})


@dataclass(frozen=True)
class Subject:
    """One speaker in one transcript."""

    name: str  # the transcript's
    source: Run
    speaker: str

    def cell(self, levels: dict[str, str], changes: Sequence[Change]) -> Cell:
        changes = [*changes, Change("speaker", self.speaker, "speakers")]
        setup, blank = set_up_reflection(self.source, *changes)
        if blank.rater is None:
            raise InputError("A study cannot wait for a person. Use `folkmoot reflect --interactive`.")
        return ReflectionCell(self.name, self.speaker, levels, setup, self.source, changes)


def read_subjects(study: Study, file: StudyFile) -> list[Subject]:
    subjects: list[Subject] = []
    for place, given in enumerate(study.transcripts):
        try:
            path = file.folder_of("transcripts", place) / Path(str(given)).expanduser()
            name = _name_of(path)
            if any(subject.name == name for subject in subjects):
                raise InputError(f"two transcripts are called '{name}'. Drop or rename one.")
            source = read_source(path)
            subjects += [Subject(name, source, speaker) for speaker in _speakers(source, study.speakers)]
        except InputError as error:
            raise file.document.error(f"{given}: {error}", "transcripts", place) from None
    return subjects


def _name_of(path: Path) -> str:
    if path.name == RUN_FILE:
        path = path.parent
    return path.resolve().name if path.is_dir() else path.stem


def _speakers(source: Run, wanted: int | list[str]) -> list[str]:
    if isinstance(wanted, list):
        return list(dict.fromkeys(find_speaker(source, name) for name in wanted))
    spoken: Counter[str] = Counter()
    for turn in source.turns:
        if turn.kind == "speech" and turn.text:
            spoken[turn.speaker] += len(words(turn.text))
    if not spoken:
        raise InputError("nobody made a speech in it.")
    return [name for name, _ in spoken.most_common(wanted)]
