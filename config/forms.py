"""The graphs' settings, which Studio shows as forms. Their keys and types are those of the stored models."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, create_model

from folkmoot.config.judging import JUDGING_KEYS
from folkmoot.config.plugins import JUDGES, MODERATORS, STRATEGIES
from folkmoot.config.reflection import REFLECTION_KEYS
from folkmoot.config.scenarios import Change
from folkmoot.models.providers.catalogue import EXAMPLES
from folkmoot.presets.catalogue import presets
from folkmoot.records.reflection import ReflectionSettings
from folkmoot.records.scenario import Scenario

_UNCHANGED = "as in the scenario"
_LIST = {"anyOf": [{"type": "array", "items": {"type": "string"}}, {"type": "null"}]}

# The keys that forms show.
_DESCRIPTIONS = {
    "preset": "A bundled scenario. With none, personas are cast for the topic, or else ai-art runs.",
    "scenario_file": "The path of a scenario of your own, in place of a preset.",
    "model": f"Such as {EXAMPLES}.",
    "judge_model": "The model that judges or rates, if it is another.",
    "judge_check": "Whether that model must first order the contrast pairs.",
    "moderator": "The policy that says who speaks.",
    "decision": "How the group decides.",
    "rounds": "A round is as many turns as there are personas.",
    "reasoning": f"Any of {', '.join(STRATEGIES.entries)}.",
    "memory": "Whether speakers recall earlier rounds.",
    "judges": f"Any of {', '.join(JUDGES.entries)}, or a rubric's path.",
    "turns": "The most exchanges. 1 is a single reflection.",
    "interactive": "Whether you answer and rate, in place of a model.",
    "values": "Values of your own, in place of the usual four.",
    "max_calls": "A cap on calls to models.",
    "seed": "Every draw follows from it.",
    "step_through": "Pause before each step of a reasoning strategy.",
}
# For keys that the models lack, or take in more forms than a form can show.
_WIDGETS: dict[str, dict[str, Any]] = {
    "preset": {"enum": list(presets("scenarios"))},
    "moderator": {"enum": list(MODERATORS.entries)},
    "step_through": {"type": "boolean"},
    **{key: {"type": "string"} for key in ("scenario_file", "model", "judge_model")},
    **dict.fromkeys(("reasoning", "judges", "values"), _LIST),
}


class SettingsForm(BaseModel):
    """Values are checked where they are laid over a scenario, so any key may be given, and any object."""

    model_config = ConfigDict(extra="allow")

    def given(self) -> dict[str, Any]:
        return {key: value for key, value in self if value not in (None, "", _UNCHANGED)}


def as_changes(settings: dict[str, Any]) -> list[Change]:
    return [Change(key, value, f"the setting '{key}'", trusted=False) for key, value in settings.items()]


def _form(name: str, keys: Iterable[str], *models: type[BaseModel]) -> type[SettingsForm]:
    fields: dict[str, Any] = {key: (Any, _field(key, models)) for key in keys if key in _DESCRIPTIONS}
    return create_model(name, __base__=SettingsForm, __doc__="What is left empty stays as it is.", **fields)


def _field(key: str, models: Iterable[type[BaseModel]]) -> Any:
    if not (widget := _WIDGETS.get(key)):
        kind: Any = next(each.model_fields[key].annotation for each in models if key in each.model_fields)
        widget = TypeAdapter(kind).json_schema()
        widget = widget if "enum" in widget else TypeAdapter(kind | None).json_schema()
    default: object = {"string": "", "boolean": False}.get(widget.get("type", ""))
    if "enum" in widget:
        default, widget = _UNCHANGED, {"type": "string", "enum": [_UNCHANGED, *widget["enum"]]}
    return Field(default, description=_DESCRIPTIONS[key], json_schema_extra=widget)


_OF_REFLECTION_ALONE = ReflectionSettings.model_fields
Settings = _form("Settings", (key for key in _DESCRIPTIONS if key not in _OF_REFLECTION_ALONE), Scenario)
JudgeSettings = _form("JudgeSettings", JUDGING_KEYS, Scenario)
ReflectionForm = _form("ReflectionForm", REFLECTION_KEYS, ReflectionSettings, Scenario)
