"""Users' JSON and JSON Lines, with each key spelt in one way."""

import json
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from folkmoot.records.errors import InputError

MAX_DEPTH = 100
_FILLED = re.compile(r"\S")


def parse_json(path: Path, text: str) -> Any:
    """One JSON value, or a list of them if there is one on each line."""
    decoder = json.JSONDecoder(object_pairs_hook=lambda row: {json_key(k): v for k, v in row}, strict=False)
    values, at = [], 0
    too_much = InputError(f"{path}: this JSON is nested over {MAX_DEPTH} deep, or has too long a number.")
    try:
        while found := _FILLED.search(text, at):
            value, at = decoder.raw_decode(text, found.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: this is not sound JSON ({error.msg}).") from None
    except RecursionError, ValueError:
        raise too_much from None
    if _is_too_deep(values):
        raise too_much
    return values[0] if len(values) == 1 else values


def _is_too_deep(values: list[Any]) -> bool:
    for _ in range(MAX_DEPTH):
        nests = [each for each in values if isinstance(each, dict | list)]
        values = [part for nest in nests for part in (nest.values() if isinstance(nest, dict) else nest)]
    return bool(values)


@lru_cache(maxsize=4096)
def json_key(key: str) -> str:
    return re.sub(r"[\s_-]+|(?<=[a-z])(?=[A-Z])", " ", key).strip().lower()
