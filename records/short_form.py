"""Forms that a user may write as one value, such as a persona as a name alone."""

from typing import Any, ClassVar

from pydantic import model_validator

from folkmoot.records.base import Form


class ShortForm(Form):
    SHORT_FOR: ClassVar[dict[type, str]]  # the type of a value that stands alone: its key

    @model_validator(mode="before")
    @classmethod
    def _from_short_form(cls, data: Any) -> Any:
        return cls.spelt_out(data)

    @classmethod
    def spelt_out(cls, data: Any) -> Any:
        return next(({key: data} for kind, key in cls.SHORT_FOR.items() if isinstance(data, kind)), data)
