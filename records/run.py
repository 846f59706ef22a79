"""The run record, `run.json`: the same for simulated and imported deliberations."""

from codecs import BOM_UTF8
from operator import not_
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, computed_field
from pydantic_core import from_json

from folkmoot.records.base import Record
from folkmoot.records.decision import Decision
from folkmoot.records.errors import InputError
from folkmoot.records.files import MEGABYTE, check_file, write_atomically
from folkmoot.records.minutes import Minute
from folkmoot.records.questionnaire import Answers
from folkmoot.records.reflection import Reflection
from folkmoot.records.scenario import Scenario
from folkmoot.records.score import Judging, Score
from folkmoot.records.turn import Turn, next_id
from folkmoot.records.usage import Usage

FORMAT = 1
RUN_FILE = "run.json"
MAX_BYTES = 1000 * MEGABYTE


class Amendment(Record):
    """A key of the scenario that was changed in the course of a run."""

    at: int  # the last turn that was taken under the old value
    key: str
    before: Any
    after: Any


class Parent(Record):
    """Where a fork came from."""

    run: str  # its folder, as it was given
    at: int  # the last turn that they share
    digest: str  # of the shared turns, with any edits


class Run(Record):
    format: int = FORMAT
    status: Literal["complete", "incomplete"] = "incomplete"
    error: str | None = None  # why it is incomplete
    simulated: bool = True
    imported_from: str | None = None  # the format of the file, never its name
    scenario: Scenario  # as it stood in the end
    parent: Parent | None = None
    own_graph: bool = False  # it ran on a graph of the user's own
    amendments: list[Amendment] = []
    turns: list[Turn] = []
    decision: Decision | None = None
    answers: list[Answers] = Field(default=[], exclude_if=not_)
    tables: dict[str, Run] = Field(default={}, exclude_if=not_)  # of an assembly
    ended_by: str | None = None
    scores: list[Score] = []
    judgings: list[Judging] = []
    reflections: list[Reflection] = []
    usage: Usage = Usage()
    made_with: str | None = None  # a digest of Folkmoot's own prompts; None if unknown, or if they changed
    served: dict[str, str] = {}  # a speaking model: what its server first called it
    earlier: list[Run] = []  # as it stood before each change of its length

    @computed_field  # type: ignore[prop-decorator]
    @property
    def minutes(self) -> list[Minute]:
        """The latest that were taken. They are kept, and set aside, with the judging that gave them."""
        return next((each.minutes for each in reversed(self.judgings) if each.minutes), [])

    @property
    def discussions(self) -> dict[str, Run]:
        """An assembly's tables, or else the run itself as the only one."""
        return self.tables if self.scenario.tables else {"1": self}

    @property
    def turn_count(self) -> int:
        return sum(len(each.turns) for each in self.discussions.values())

    def refuse_an_assembly(self) -> None:
        if self.scenario.tables:
            raise InputError(
                "this takes one discussion, and that run is an assembly. To judge its tables, run it again "
                "with --set judges=[...]. In Python, give one table, such as run.tables['1']."
            )

    @property
    def speaking_models(self) -> list[str]:
        """The models and agents that played the personas."""
        models = (p.agent or p.model or self.scenario.model for p in self.scenario.cast if not p.human)
        return [model for model in dict.fromkeys(models) if model]

    def amended(self, scenario: Scenario) -> Self:
        """The run under another scenario from here on."""
        at, before = next_id(self.turns) - 1, self.scenario.as_data()
        made = [
            Amendment(at=at, key=key, before=before[key], after=after)
            for key, after in scenario.changes_from(self.scenario).items()
        ]
        return self.model_copy(update={"scenario": scenario, "amendments": [*self.amendments, *made]})

    def save(self, folder: str | Path) -> None:
        write_atomically(Path(folder, RUN_FILE), self.model_dump_json(indent=1))

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read a run's folder, or its `run.json`."""
        path = path.expanduser()
        file = path / RUN_FILE if path.is_dir() else path
        check_file(file, MAX_BYTES)
        try:
            data = from_json(file.read_bytes().removeprefix(BOM_UTF8))  # which also bounds the nesting
            if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > FORMAT:
                raise InputError(f"{file} has format {data['format']}. Upgrade Folkmoot to read it.")
            return cls.model_validate(data)
        except OSError as error:
            raise InputError(f"{file}: {error.strerror}.") from None
        except ValidationError as error:
            first = error.errors()[0]
            cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        except ValueError as error:
            cause = str(error)
        fault = f"{file}: this is not a run record ({cause})."
        if file.name == RUN_FILE and has_journal(file.parent):
            raise Rebuildable(f"{fault} The command that made the run rebuilds it from the journal.")
        raise InputError(fault)


class Rebuildable(InputError):
    """A record is damaged, and its journal is at hand."""


def has_journal(folder: Path) -> bool:
    return any(folder.glob("journal.*"))
