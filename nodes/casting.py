"""Having the model cast stakeholders for a topic."""

from pydantic import BaseModel, Field, create_model

from folkmoot.engine.context import Engine
from folkmoot.models.errors import NoAnswer
from folkmoot.records.persona import Persona, tidy_name
from folkmoot.records.scenario import Scenario

_TOKENS_A_PERSONA = 150


class Stakeholder(BaseModel):
    # The lengths guide a server that can hold to them. A longer answer is no reason to ask again.
    role: str = Field(min_length=2, json_schema_extra={"maxLength": 60})
    name: str = Field(min_length=2, json_schema_extra={"maxLength": 40})
    position: str = Field(min_length=2, json_schema_extra={"maxLength": 240})


async def cast_personas(engine: Engine) -> Scenario:
    """The scenario, with personas in place of their number."""
    scenario = engine.scenario
    if not isinstance(count := scenario.personas, int):
        return scenario
    assert scenario.model
    schema = create_model("Cast", stakeholders=(list[Stakeholder], Field(min_length=count, max_length=count)))
    task = engine.templates.render(
        "casting/cast", topic=scenario.topic, situation=scenario.situation, count=count
    )
    try:
        cast = await engine.caller.ask(
            [{"role": "user", "content": task}],
            schema,
            model=scenario.model,
            place="cast",
            sampling=scenario.sampling.model_copy(update={"max_tokens": _TOKENS_A_PERSONA * count}),
        )
    except NoAnswer as error:
        raise NoAnswer(f"{scenario.model} could not cast personas ({error}). List them yourself.") from None
    personas: dict[str, Persona] = {}
    for place, stakeholder in enumerate(cast.stakeholders, 1):  # type: ignore[attr-defined]
        name = tidy_name(stakeholder.name[:100])
        if not name or name.casefold() in personas:
            name = f"{name} {place}".strip()
        personas[name.casefold()] = Persona(name=name, role=stakeholder.role, position=stakeholder.position)
    return scenario.model_copy(update={"personas": list(personas.values()), "cast_by_model": True})
