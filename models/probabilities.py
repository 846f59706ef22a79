"""How sure a model was of each true-or-false field of its answer."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

ALTERNATIVES = 10
_FIELD = re.compile(r'"(\w+)"\s*:\s*$')
_AROUND = ' \t\n":'


def probabilities_of_true(tokens: Sequence[Mapping[str, Any]]) -> dict[str, float]:
    """`tokens` are a reply's log-probabilities, in OpenAI's form."""
    found, written = {}, ""
    for token in tokens:
        before = written + re.split("true|false", token["token"])[0]
        if token["token"].strip(_AROUND) in ("true", "false") and (field := _FIELD.search(before[-200:])):
            mass = {"true": 0.0, "false": 0.0}
            for other in token.get("top_logprobs") or ():
                if (word := other["token"].strip(_AROUND).lower()) in mass:
                    mass[word] += math.exp(other["logprob"])
            if total := sum(mass.values()):
                found[field[1]] = round(mass["true"] / total, 4)
        written += token["token"]
    return found
