"""The deliberation graph's context, which Studio shows as a form."""

from typing import Any, get_args

from pydantic import BaseModel, Field

from folkmoot.nodes.judges import JUDGES
from folkmoot.nodes.moderators import MODERATORS
from folkmoot.nodes.reasoning import STRATEGIES
from folkmoot.nodes.setup import Change, Setup, set_up
from folkmoot.presets.catalogue import presets
from folkmoot.records.scenario import DecisionMethod

DEFAULT_PRESET = "ai-art"
DEFAULT_CAST = 4
_UNCHANGED = "as in the scenario"
_FROM_TOPIC = f"cast for the topic, or else {DEFAULT_PRESET}"


def _drop_down(default: str, *choices: str, description: str) -> Any:
    return Field(default, description=description, json_schema_extra={"enum": [default, *choices]})


class Settings(BaseModel):
    """What is left empty stays as the scenario has it."""

    preset: str = _drop_down(_FROM_TOPIC, *presets("scenarios"), description="A bundled scenario.")
    scenario_file: str = Field("", description="The path of a scenario of your own, in place of a preset.")
    model: str = Field("", description="Such as local:tiny, ollama:llama3.2 or openai:gpt-4o-mini.")
    judge_model: str = Field("", description="The judges' model, if it is another.")
    moderator: str = _drop_down(
        _UNCHANGED, *MODERATORS.entries, description="The policy that says who speaks."
    )
    decision: str = _drop_down(_UNCHANGED, *get_args(DecisionMethod), description="How the group decides.")
    rounds: int | None = Field(None, description="A round is as many turns as there are personas.")
    reasoning: list[str] | None = Field(None, description=f"Any of {', '.join(STRATEGIES.entries)}.")
    memory: bool | None = Field(None, description="Whether speakers recall earlier rounds.")
    judges: list[str] | None = Field(None, description=f"Any of {', '.join(JUDGES.entries)}.")
    seed: int | None = None
    step_through: bool = Field(False, description="Pause before each step of a reasoning strategy.")

    def set_up(self, topic: str | None) -> Setup:
        fields = self.model_dump(exclude={"preset", "scenario_file", "step_through"}) | {"topic": topic}
        changes = [
            Change(key, value, f"the setting '{key}'", trusted=False)
            for key, value in fields.items()
            if value not in (None, "", _UNCHANGED)
        ]
        if self.scenario_file or self.preset != _FROM_TOPIC:
            return set_up(self.scenario_file or self.preset, *changes)
        return set_up({"personas": DEFAULT_CAST} if topic else DEFAULT_PRESET, *changes)
