"""Reading a typed answer out of a reply. The form is forgiven; the content is never guessed."""

import json
import re
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ValidationError

from folkmoot.models.schemas import Schema, schema_of
from folkmoot.models.voices import plain

_OBJECT_START = re.compile(r"\{\s*[\"'\w]")
_NUMBERED = re.compile(r"\(?(\w{1,2})[).:]\s+(.+)")
_DECODER = json.JSONDecoder(strict=False)


def read_answer[T: BaseModel](
    text: str, answer: type[T], *, cut_off: bool, bounds: Schema | None = None
) -> T:
    """Raises ValueError with the fault in plain words. `bounds` is the schema that the server held it to."""
    schema = bounds or schema_of(answer)
    data = _find_object(text, schema, cut_off)
    try:
        return answer.model_validate(_tidy(data, schema))
    except ValidationError as error:
        raise ValueError("; ".join(map(_explain, error.errors()[:3]))) from None


def _find_object(text: str, schema: Schema, cut_off: bool) -> Any:
    fields = schema["properties"]
    found: list[dict[str, Any]] = []
    position = 0
    while start := _OBJECT_START.search(text, position):
        try:
            value, position = _DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError:
            if found or cut_off:  # closing cut-off JSON would turn a 10 into a 1, or drop items of a list
                break
            import json_repair

            value, position = json_repair.loads(text[start.start() :]), len(text)
        found += [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]
    if found:  # models tend to correct themselves, so the last of the best wins
        return max(reversed(found), key=lambda item: len(item.keys() & fields.keys()))
    if cut_off:
        raise ValueError("the answer was cut off before its end, so it must be shorter")
    if len(fields) == 1:
        [(name, field)] = fields.items()
        if "enum" in field or field.get("type") in ("integer", "number", "boolean"):
            return {name: text}
    raise ValueError("the answer is unreadable: it holds no JSON object")


def _tidy(value: Any, node: Schema) -> Any:
    if "anyOf" in node:
        return next((tidy for option in node["anyOf"] if (tidy := _tidy(value, option)) != value), value)
    if "enum" in node:
        return _choose(value, node["enum"])
    if "properties" in node and isinstance(value, dict):
        fields = node["properties"]
        named = {_choose(key, list(fields)): item for key, item in value.items()}
        return {name: _tidy(item, fields[name]) for name, item in named.items() if name in fields}
    if "items" in node and isinstance(value, list):
        return [_tidy(item, node["items"]) for item in value]
    if isinstance(value, str) and len(value) == node.get("maxLength") and value[-1:] not in ".!?":
        return (value[:-1].rpartition(" ")[0] or value[:-1]) + "…"  # the grammar closed it, perhaps mid-word
    if node.get("type") in ("integer", "number") and isinstance(value, bool):
        return json.dumps(value)  # pydantic would take `true` for a score of 1
    return value


def _choose(value: Any, choices: Sequence[Any]) -> Any:
    """The one choice that `value` spells, or else `value`, for validation to refuse."""
    if isinstance(value, bool) and set(choices) == {"yes", "no"}:
        return "yes" if value else "no"
    if value in choices or not isinstance(value, str | int):
        return value
    said = _bare(value)
    same = [choice for choice in choices if said in (_bare(choice), f"option {_bare(choice)}")]
    if not same and (numbered := _NUMBERED.fullmatch(plain(str(value)))):  # "b) Close it": b, or Close it
        same = [choice for choice in choices if _bare(choice) in map(_bare, numbered.groups())]
    if not same:  # a first name, for a full name that starts with a capital in each word
        same = [c for c in choices if str(c).istitle() and _bare(c).partition(" ")[0] == said]
    return same[0] if len(same) == 1 else value


def _bare(choice: Any) -> str:
    return plain(plain(str(choice)).replace("_", " ").strip("().:,!"))


def _explain(error: Any) -> str:
    field = ".".join(map(str, error["loc"]))
    if error["type"] == "missing":
        return f"{field} is missing"
    message = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    if not field:
        return str(message)
    given = json.dumps(error["input"], ensure_ascii=False, default=str)
    given = given if len(given) <= 60 else given[:60] + "..."
    verdict = "out of range" if error["type"].startswith(("less_than", "greater_than")) else "not valid"
    return f"{field} is {given}, which is {verdict}: {message}"
