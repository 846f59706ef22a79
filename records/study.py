"""A study: the form of its file, and its record, `study.json`."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationError, model_validator

from folkmoot.records.base import Form, Many, Record, fault
from folkmoot.records.errors import InputError
from folkmoot.records.files import MEGABYTE, read_text, write_atomically
from folkmoot.records.run import RUN_FILE, Run
from folkmoot.records.text import counted
from folkmoot.records.usage import Usage

STUDY_FILE = "study.json"
RUNS = "runs"
CASTS = "casts"
CONTROL_NAMES = ("control", "baseline", "none")  # of levels

MAX_FACTORS = 8
MAX_CONDITIONS = 256
MAX_CELLS = 10_000  # scenarios × conditions
MAX_RUNS = 100_000

Sources = Annotated[list[Any], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]


class Study(Form):
    """The study's own keys. Its file may also hold any key of a scenario, which then applies to every run."""

    scenario: Sources = []
    transcripts: Sources = []  # in place of `scenario`, for a reflection study
    speakers: Annotated[int, Field(ge=1)] | Annotated[Many[str], Field(min_length=1)] = 1
    models: Many[str] = Field(default=[], max_length=16)  # each guides each other
    factors: dict[str, Any] = Field(default={}, max_length=MAX_FACTORS)
    replicates: int = Field(default=1, ge=1)
    control: dict[str, Any] = {}  # factor: level
    primary: Many[str] = []
    codes: Path | None = None  # a sheet of turns that people coded
    max_calls: int | None = Field(default=None, ge=1)
    max_cost: float | None = Field(default=None, gt=0)

    @model_validator(mode="after")
    def _has_something_to_run(self) -> Self:
        if self.scenario and self.transcripts:
            raise fault("give `scenario` to deliberate or `transcripts` to reflect, not both.", "transcripts")
        if not self.scenario and not self.transcripts:
            raise fault("the key 'scenario' is missing. Name a preset or a file.")
        for key in ("speakers", "models"):
            if self.scenario and key in self.model_fields_set:
                raise fault(f"`{key}` is for a reflection study, which has `transcripts`.", key)
        if len(set(self.models)) == 1:
            raise fault("give at least two `models`, or one as `model`.", "models")
        return self


class Slot(Record):
    """One run's place in the design."""

    run: str  # the name of its folder, under runs/
    scenario: str  # or the transcript
    speaker: str | None = None  # in a reflection study
    replicate: int  # from 1
    levels: dict[str, str]  # factor: level


class StudyRecord(Record):
    """The design. What came of it is in the runs' own records."""

    format: Literal[1] = 1
    name: str
    version: str
    kind: Literal["deliberation", "reflection"] = "deliberation"
    status: Literal["complete", "incomplete"] = "incomplete"
    error: str | None = None  # why it is incomplete
    scenarios: list[str]
    factors: dict[str, list[str]]  # factor: its levels
    replicates: int
    control: dict[str, str] = {}  # only where the study names one
    primary: list[str] = []
    codes: dict[str, dict[str, float]] = {}  # people's, by dimension and then by the sheet's item
    models: list[str] = []  # those that played the personas
    judges: dict[str, list[str]] = {}  # each that it has named: the `made_by` of the scores that count
    usage: Usage = Usage()  # of the runs, and of casting
    outdated: list[str] = []  # runs that were complete, and are now to be extended or judged anew
    given: dict[str, Any] = {}  # the study's file, if it had one, with the flags laid over it
    slots: list[Slot]

    @property
    def conditions(self) -> dict[tuple[str, ...], list[Slot]]:
        """The slots, by their levels in the order of the factors."""
        found = defaultdict(list)
        for slot in self.slots:
            found[self.condition_of(slot.levels)].append(slot)
        return dict(found)

    def condition_of(self, levels: dict[str, str]) -> tuple[str, ...]:
        return tuple(levels[factor] for factor in self.factors)

    @property
    def grid(self) -> str:
        """Such as "1 scenario × 4 conditions × 10 replicates"."""
        whose = counted(len(self.scenarios), "scenario")
        if self.kind == "reflection":
            speakers = len({(slot.scenario, slot.speaker) for slot in self.slots})
            whose = f"{counted(speakers, 'speaker')} in {counted(len(self.scenarios), 'transcript')}"
        sizes = counted(len(self.conditions), "condition"), counted(self.replicates, "replicate")
        return " × ".join([whose, *sizes])

    def save(self, folder: Path) -> None:
        write_atomically(folder / STUDY_FILE, self.model_dump_json(indent=1))

    @classmethod
    def read(cls, folder: Path) -> Self:
        file = folder / STUDY_FILE
        try:
            return cls.model_validate_json(read_text(file, 200 * MEGABYTE))
        except ValidationError:
            raise InputError(
                f"{file} is damaged, or a newer Folkmoot wrote it. "
                "Upgrade, or move it away and run the study again."
            ) from None

    def read_runs(self, folder: Path) -> Iterator[tuple[Slot, Run]]:
        """Each run that has begun, one at a time, so that memory stays flat."""
        for slot in self.slots:
            if (file := folder / RUNS / slot.run / RUN_FILE).exists():
                yield slot, Run.read(file)
