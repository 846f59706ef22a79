"""The JSON schema of an answer: as servers take it, as the model reads it, and bounded for llama.cpp."""

import json
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from pydantic import BaseModel

from folkmoot.records.text import estimate_tokens

Schema = dict[str, Any]

_KEPT = (
    "type", "enum", "description", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum",
    "minItems", "maxItems", "minLength", "maxLength", "pattern",
)  # fmt: skip
_LONGEST_STRING = 1500  # llama.cpp refuses a grammar that repeats a rule 2,000 times


@lru_cache(maxsize=256)
def schema_of(answer: type[BaseModel]) -> Schema:
    """The schema without references, and with every field required, as OpenAI's strict mode wants it."""
    root = answer.model_json_schema()

    def inline(node: Schema) -> Schema:
        if "$ref" in node:
            node = root["$defs"][node["$ref"].rpartition("/")[2]] | node
        flat = {key: node[key] for key in _KEPT if key in node}
        if "const" in node:
            flat["enum"] = [node["const"]]
        if options := node.get("anyOf") or node.get("oneOf"):
            flat["anyOf"] = [inline(option) for option in options]
        if node.get("type") == "array":
            flat["items"] = inline(node.get("items", {}))
        if "properties" in node:
            fields = {name: inline(field) for name, field in node["properties"].items()}
            flat |= {"properties": fields, "required": list(fields), "additionalProperties": False}
        elif isinstance(values := node.get("additionalProperties"), dict):
            flat["additionalProperties"] = inline(values)
        return flat

    return inline(root)


def outline(node: Schema) -> str:
    """The wanted JSON in brief, such as {"score": <integer, from 0 to 3>}."""
    notes = [node["description"]] if "description" in node and "properties" not in node else []
    if "properties" in node:
        return "{" + ", ".join(_fields(node["properties"])) + "}"
    if "anyOf" in node:
        shape = " or ".join(map(outline, node["anyOf"]))
    elif "enum" in node:
        shape = " or ".join(map(_json, node["enum"]))
    elif "items" in node:
        shape = f"[{outline(node['items'])}, ...]"
        notes = _span(node.get("minItems"), node.get("maxItems"), " items") + notes
    else:
        kind = "text" if node.get("type") == "string" else node.get("type", "any")
        limits = _span(node.get("minimum"), node.get("maximum")) + _span(
            None, node.get("maxLength"), " characters"
        )
        return f"<{', '.join([kind, *limits, *notes])}>"
    return f"{shape} ({'; '.join(notes)})" if notes else shape


def _fields(properties: dict[str, Schema]) -> Iterator[str]:
    """An object of the same form as an earlier one points to that."""
    firsts: dict[str, str] = {}
    for name, field in properties.items():
        shape = outline(field)
        first = firsts.setdefault(shape, name) if "properties" in field else name
        yield f"{_json(name)}: {shape if first == name else f'<same form as {_json(first)}>'}"


def response_format(schema: Schema) -> dict[str, Any]:
    return {
        "type": "json_schema",
        "json_schema": {"name": "answer", "strict": _is_closed(schema), "schema": schema},
    }


def without_lengths(node: Schema) -> Schema:
    """For hosted servers, many of which refuse limits on a string's length. Validation still applies them."""
    return _each_child(
        {k: v for k, v in node.items() if k not in ("minLength", "maxLength")}, without_lengths
    )


def bounded(schema: Schema, max_tokens: int) -> Schema:
    """The roomiest bounds on strings and lists under which any answer closes within `max_tokens`."""
    room = (
        bisect_right(range(2, 201), float(max_tokens), key=lambda room: _most_tokens(_bound(schema, room)))
        + 1
    )
    return _as_llama_cpp_takes_it(_bound(schema, room))


def tokens_for_speeches(count: int, max_tokens: int) -> int:
    """The limit under which `bounded` lets each of so many strings be longer than a plain turn may be."""
    return count * (4 * max_tokens // 3 + 80) + 20


def _as_llama_cpp_takes_it(node: Schema) -> Schema:
    too_long = node.get("maxLength", 0) > _LONGEST_STRING
    return _each_child(
        {k: v for k, v in node.items() if k != "maxLength" or not too_long}, _as_llama_cpp_takes_it
    )


def _bound(node: Schema, room: int) -> Schema:
    node = _each_child(node, lambda child: _bound(child, room))
    if "enum" in node:
        return node
    if node.get("type") == "string":
        longest = min(node.get("maxLength", 30 * room), 30 * room)
        node["maxLength"] = max(longest, node.get("minLength", 0))
    elif node.get("type") == "array":
        node.setdefault(
            "maxItems", max(room + 1, len(node["items"].get("enum", ())), node.get("minItems", 0))
        )
    elif node.get("type") == "number" and "minimum" in node and "maximum" in node:
        # llama.cpp keeps only integers within their range, so offer a fine scale instead.
        low, high = node["minimum"], node["maximum"]
        return {"enum": [round(low + (high - low) * step / 100, 6) for step in range(101)]}
    return node


def _most_tokens(node: Schema) -> float:
    if "anyOf" in node:
        return max(map(_most_tokens, node["anyOf"]))
    if "enum" in node:
        return max(2 * estimate_tokens(_json(choice)) for choice in node["enum"])
    if "properties" in node:
        return 3 + sum(5 + estimate_tokens(name) + _most_tokens(f) for name, f in node["properties"].items())
    if "items" in node:
        return float(2 + node["maxItems"] * (2 + _most_tokens(node["items"])))
    return float(node.get("maxLength", 12) / 3)


def _each_child(node: Schema, change: Callable[[Schema], Schema]) -> Schema:
    node = dict(node)
    if "properties" in node:
        node["properties"] = {name: change(field) for name, field in node["properties"].items()}
    if "items" in node:
        node["items"] = change(node["items"])
    if "anyOf" in node:
        node["anyOf"] = [change(option) for option in node["anyOf"]]
    return node


def _is_closed(node: Schema) -> bool:
    """Strict mode takes no value of any type, and no mapping with free keys."""
    if "anyOf" in node or "properties" in node:
        return all(map(_is_closed, node.get("anyOf") or node["properties"].values()))
    return _is_closed(node["items"]) if "items" in node else node.get("type", "object") != "object"


def _span(low: float | None, high: float | None, unit: str = "") -> list[str]:
    if low is None:
        return [] if high is None else [f"at most {high:g}{unit}"]
    if high is None:
        return [f"at least {low:g}{unit}"]
    return [f"exactly {low:g}{unit}" if low == high else f"from {low:g} to {high:g}{unit}"]


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
