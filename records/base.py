"""What the record types share."""

import hashlib
import json
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_serializer, model_validator
from pydantic_core import PydanticCustomError

from folkmoot.records.errors import suggest

T = TypeVar("T")


class Record(BaseModel):
    """Something that Folkmoot writes."""

    model_config = ConfigDict(defer_build=True)


class Form(Record):
    """Something that a user writes: a misspelt key is an error, and an empty one takes its default."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        tidy = {str(key).strip().lower().replace(" ", "_").replace("-", "_"): key for key in data}
        for key, as_typed in tidy.items():
            if key not in cls.model_fields:
                raise fault(f"unknown key '{as_typed}'. {cls._advice(key)}", as_typed)
        if len(tidy) < len(data):
            twin = next(key for key in data if key not in tidy.values())
            raise fault(f"the key '{twin}' is there twice, in different spellings.", twin)
        return {key: data[as_typed] for key, as_typed in tidy.items() if data[as_typed] is not None}

    @classmethod
    def _advice(cls, key: str) -> str:
        for name, field in cls.model_fields.items():
            if key in getattr(field.annotation, "model_fields", ()):
                return f"It belongs under '{name}'."
        return suggest(key, cls.model_fields)


def fault(message: str, *at: str | int) -> PydanticCustomError:
    """An error for a validator to raise. `at` leads to the key at fault, so that its line can be named."""
    return PydanticCustomError("fault", "{message}", {"message": message, "at": at})


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | dict) else value


Many = Annotated[list[T], BeforeValidator(_as_list)]
"""A list that may also be written as its one item."""


def _at_commas(value: Any) -> Any:
    return [name.strip() for name in value.split(",") if name.strip()] if isinstance(value, str) else value


Names = Annotated[Many[T], BeforeValidator(_at_commas)]
"""A list that may also be written without its brackets: `bdi, emp`."""


class Choice(Record):
    """A policy, strategy, rule or judge by name, with its settings.

    It is written as `random`, or with settings as `{name: facilitator, agenda: [...]}`.
    """

    name: str
    settings: dict[str, Any] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_short_form(cls, data: Any) -> Any:
        if isinstance(data, str):
            return {"name": data.strip()}
        if not isinstance(data, dict) or "name" not in data:
            raise fault("give a name, or a mapping of `name` and its settings.")
        settings = {key: value for key, value in data.items() if key not in ("name", "settings")}
        return {"name": data["name"], "settings": {**data.get("settings", {}), **settings}}

    @model_serializer
    def _to_short_form(self) -> str | dict[str, Any]:
        return {"name": self.name, **self.settings} if self.settings else self.name


def digest(value: Any) -> str:
    """A fingerprint of JSON data that is the same on every machine."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def derive_seed(seed: int, place: str) -> int:
    """The seed for one place in a run. It fits in 31 bits, which every server takes."""
    return int(digest([seed, place])[:8], 16) >> 1
