"""A scenario: everything that defines one deliberation."""

import math
from collections import Counter
from operator import not_
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, model_validator

from folkmoot.records.base import Choice, Form, Many, Names, derive_seed, fault
from folkmoot.records.errors import suggest
from folkmoot.records.language import language_name
from folkmoot.records.persona import Percent, Persona
from folkmoot.records.population import Population, Respondent, Tables
from folkmoot.records.questionnaire import POLL, WAVES, Questionnaire, Wave
from folkmoot.records.text import same_answer

MAX_PERSONAS = 500
MAX_CAST = 50
MAX_TURNS = 20_000

Rule = Literal["give_reasons", "answer_someone", "no_repeats", "final_position"]
DecisionMethod = Literal["none", "majority", "reasoned", "ranked", "mediated"]
Thinking = Annotated[
    Literal["none", "low", "medium", "high"],
    BeforeValidator(lambda level: "none" if (word := str(level).lower()) in ("off", "false") else word),
]
Relationship = Literal["stranger", "name", "acquaintance", "friend", "partner", "family"]

# The tags stand in brackets so that error messages can leave them out of a key's path.
Personas = Annotated[
    Annotated[list[Persona], Field(min_length=1), Tag("[cards]")]
    | Annotated[int, Field(ge=2, le=MAX_CAST), Tag("[count]")],
    Discriminator(lambda value: "[count]" if isinstance(value, int | float) else "[cards]"),
]

STOPS = ("rounds", "turns", "max_calls", "max_cost")
_NO_OPTIONS = "List them under `options`, or ask an open question with `decision: reasoned`."
_RESOLVED = {"version", "cast_by_model", "digests", "people"}
_OF_JUDGING = ("judges", "judge_model", "judge_check", "themes")
# Of a population, only what it gives counts: the personas, and who sits where.
_MAY_CHANGE = {*STOPS, *_OF_JUDGING, "version", "cast_by_model", "follows", "population", "people"}
_ANALYSED = ("role", "position", "conviction", "age", "gender", "place")  # a listed persona's columns


class Sampling(Form):
    """What is None is left to the server."""

    temperature: float | None = Field(default=0.7, ge=0, le=2)
    top_p: float | None = Field(default=None, gt=0, le=1)
    top_k: int | None = Field(default=None, ge=0)
    min_p: float | None = Field(default=None, ge=0, le=1)
    frequency_penalty: float | None = Field(default=None, ge=-2, le=2)
    presence_penalty: float | None = Field(default=None, ge=-2, le=2)
    repeat_penalty: float | None = Field(default=None, gt=0)
    max_tokens: int = Field(default=300, ge=1)
    # Stored only where it is on, so that earlier scenarios and journals keep their fingerprints.
    reasoning: Thinking = Field(default="none", exclude_if=lambda level: level == "none")


class Scenario(Form):
    topic: str = Field(min_length=1)
    personas: Personas = []
    population: Population | None = Field(default=None, exclude_if=not_)
    tables: Tables | None = Field(default=None, exclude_if=not_)
    questionnaire: Questionnaire | None = Field(default=None, exclude_if=not_)
    situation: str = ""
    language: str = Field(default="", max_length=40, exclude_if=not_)
    conviction: Percent | None = None
    identity: Literal["rich", "role"] = "rich"
    relationship: Relationship | None = None

    moderator: Choice = Choice(name="round_robin")
    order: Many[str] = []  # the seating, by name; empty: as the personas are listed
    perspective: Literal["shared", "mirrored", "isolated"] = "shared"
    guidance: bool = Field(default=True, exclude_if=lambda guidance: guidance)
    remind: bool = False
    actions: bool = False
    closing: bool = False
    rules: Names[Rule] = []
    max_sentences: int | None = Field(default=None, ge=1)
    enforce: bool = False

    rounds: int = Field(default=5, ge=0)
    turns: int | None = Field(default=None, ge=1)
    max_calls: int | None = Field(default=None, ge=1)
    max_cost: float | None = Field(default=None, gt=0)
    stop_on: Names[Literal["consensus", "stall"]] = []

    reasoning: Names[Choice] = []
    carry_over: bool = True
    memory: bool = True
    window: int = Field(default=6000, ge=100)
    briefing: Many[str] = []
    follows: Many[str] = []

    decision: DecisionMethod = "none"
    options: Many[str] = []
    answer: str | None = None
    poll: bool = False
    voters: int | None = Field(default=None, ge=1, exclude_if=lambda voters: voters is None)
    samples: int = Field(default=1, ge=1, le=1000, exclude_if=lambda samples: samples == 1)  # ballots a voter

    judges: Names[Choice] = [Choice(name="measures")]
    judge_check: bool = True
    minutes: bool = Field(default=False, exclude=True)  # a way to add that judge
    themes: dict[str, str] = {}  # name: description

    model: str | None = None
    moderator_model: str | None = None
    judge_model: str | None = None
    sampling: Sampling = Sampling()
    prompts: dict[str, str] = {}  # template name: the text that replaces it
    seed: int = 42

    # Filled in when the scenario is resolved.
    version: str | None = None
    cast_by_model: bool = False
    people: list[Respondent] = Field(default=[], exclude_if=not_)
    digests: dict[str, str] = {}  # of the documents, code and embeddings that the run depends on

    @property
    def listed(self) -> list[Persona]:
        """The personas as they were given. Empty until the model has cast them, if it is asked to."""
        return [] if isinstance(self.personas, int) else self.personas

    @property
    def cast(self) -> list[Persona]:
        """The personas in their seats."""
        seat = {name: place for place, name in enumerate(self.order)}
        return sorted(self.listed, key=lambda persona: seat.get(persona.name, len(seat)))

    @property
    def size(self) -> int:
        return self.personas if isinstance(self.personas, int) else len(self.personas)

    @property
    def turn_limit(self) -> int:
        """How many turns the participants may take, at the largest table. Closing statements are extra."""
        most = self.rounds * max(self.table_sizes)
        return min(most, self.turns or most)

    @property
    def table_sizes(self) -> list[int]:
        """Counted without seating anyone, as every turn asks for them."""
        if not self.tables:
            return [self.size]
        if column := self.tables.column:
            return list(Counter(each.columns[column].casefold() for each in self.respondents).values())
        return self.tables.sizes_for(self.size)

    @property
    def respondents(self) -> list[Respondent]:
        """The people of the survey, or else the personas as the analysis sees them."""
        if self.people:
            return self.people
        cast = self.cast
        keys = [key for key in _ANALYSED if any(getattr(p, key) for p in cast)]
        return [
            Respondent(name=p.name, id=p.name, columns={key: str(getattr(p, key) or "") for key in keys})
            for p in cast
        ]

    @property
    def waves(self) -> list[Wave]:
        """When the questionnaire is asked."""
        if not self.questionnaire:
            return []
        briefed = self.briefing or any(persona.briefing for persona in self.cast)
        wanted = self.questionnaire.waves or (WAVES if briefed else ("before", "after"))
        return [wave for wave in WAVES if wave in wanted]

    def seating(self) -> dict[str, list[str]]:
        """The names at each table of an assembly."""
        return self.tables.seat(self.respondents, derive_seed(self.seed, "tables")) if self.tables else {}

    def at_tables(self) -> dict[str, Scenario]:
        """Each table as a scenario of its own, which holds nothing of the survey but its personas."""
        cards, seat = {p.name: p for p in self.cast}, {name: at for at, name in enumerate(self.order)}
        alone: dict[str, Any] = {"population": None, "people": [], "tables": None, "order": []}
        if asked := self.questionnaire:
            alone["questionnaire"] = Questionnaire(items=asked.as_put(), waves=asked.waves)
        tables = {}
        for table, names in self.seating().items():
            personas = [cards[name] for name in sorted(names, key=lambda name: seat.get(name, len(seat)))]
            seed = derive_seed(self.seed, f"table/{table}")
            tables[table] = self.model_copy(update=alone | {"personas": personas, "seed": seed})
        return tables

    @property
    def decides(self) -> bool:
        return self.decision != "none" or self.poll

    def is_right(self, choice: str | None) -> bool:
        return choice == self.answer if self.options else same_answer(choice or "", self.answer or "")

    def persona(self, name: str) -> Persona:
        return next(persona for persona in self.cast if persona.name == name)

    def strategies_of(self, persona: Persona) -> list[Choice]:
        if persona.human or (persona.agent and persona.reasoning is None):  # they think for themselves
            return []
        return self.reasoning if persona.reasoning is None else persona.reasoning

    def changes_from(self, earlier: Scenario) -> dict[str, Any]:
        """The keys that a user sets and that differ, with their values here."""
        new, old = self.as_data(), earlier.as_data()
        return {key: value for key, value in new.items() if value != old[key] and key not in _RESOLVED}

    def as_data(self) -> dict[str, Any]:
        """Every key, also those that are stored only where they are set."""
        return dict(self) | self.model_dump(mode="json")

    def essence(self) -> dict[str, Any]:
        """What must stay the same for work to go on in one folder."""
        data = self.model_dump(mode="json", exclude=_MAY_CHANGE)
        if self.cast_by_model:
            data["personas"] = self.size
        if self.tables:
            data["tables"] = self.seating()
        if self.questionnaire:  # as it is asked, so that the analysis may change
            items = [(name, item.model_dump()) for name, item in self.questionnaire.as_put().items()]
            data["questionnaire"] = [items, self.waves]
        # Documents are known by their digests, so that a project may move.
        for holder in [data, *(data["personas"] if isinstance(data["personas"], list) else [])]:
            holder["briefing"] = [Path(path).name for path in holder["briefing"]]
        return data

    def fit_rounds(self) -> None:
        if self.turns and "rounds" not in self.model_fields_set:
            self.rounds = math.ceil(self.turns / min(self.table_sizes))
            self.model_fields_set.discard("rounds")  # so that it follows a later change of `turns`

    @model_validator(mode="before")
    @classmethod
    def _themes_may_be_a_list(cls, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(themes := data.get("themes"), list):
            return data | {"themes": {str(theme): str(theme) for theme in themes}}
        return data

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.personas:
            if not self.population:
                raise fault("the key 'personas' is missing.")
            return self  # it is checked again once they are drawn
        if not self.tables:  # whose sizes are known once their columns are checked
            self.fit_rounds()
        if self.people and {each.name for each in self.people} != {each.name for each in self.cast}:
            raise fault("`people` is filled in from the `population`. Did you mean `personas`?", "people")
        if not isinstance(self.personas, int):
            self._check_names([persona.name for persona in self.personas])
        elif by_name := next((key for key in ("order", "follows") if getattr(self, key)), None):
            raise fault(f"`{by_name}` goes by the personas' names, so list them.", by_name)
        if len({option.casefold() for option in self.options}) < len(self.options):
            raise fault("two options are the same.", "options")
        try:
            language_name(self.language)
        except ValueError as error:
            raise fault(str(error), "language") from None
        if self.minutes and all(each.name != "minutes" for each in self.judges):
            self.judges = [*self.judges, Choice(name="minutes")]
        if self.poll and self.questionnaire and POLL in self.questionnaire.items:
            raise fault(f"with `poll: true`, no item can be called '{POLL}'.", "questionnaire")
        if len(self.options) == 1:
            raise fault("give at least two options, or none.", "options")
        if self.answer not in (None, *self.options) and (self.options or self.decision != "reasoned"):
            advice = suggest(self.answer or "", self.options) if self.options else _NO_OPTIONS
            raise fault(f"'{self.answer}' is not one of the options. {advice}", "answer")
        return self

    def _check_names(self, names: list[str]) -> None:
        seen = set()
        for place, name in enumerate(names):
            if name.casefold() in seen:
                raise fault(f"two personas are called '{name}'.", "personas", place, "name")
            seen.add(name.casefold())
        known = set(names)
        for place, name in enumerate(self.order):
            if name not in known:
                raise fault(f"nobody is called '{name}'. {suggest(name, names)}", "order", place)
