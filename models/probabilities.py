"""How sure a model was of each yes-or-no field of its answer."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

ALTERNATIVES = 10
_FIELD = re.compile(r'"(\w+)"\s*:\s*"?$')
_AROUND = ' \t\n":'


def probabilities_of_yes(tokens: Sequence[Mapping[str, Any]]) -> dict[str, float]:
    """`tokens` are a reply's log-probabilities, in OpenAI's form."""
    found, written = {}, ""
    for token in tokens:
        before = written + re.split("yes|no", token["token"])[0]
        if token["token"].strip(_AROUND) in ("yes", "no") and (field := _FIELD.search(before[-200:])):
            mass = {"yes": 0.0, "no": 0.0}
            for other in token.get("top_logprobs") or ():
                if (word := other["token"].strip(_AROUND).lower()) in mass:
                    mass[word] += math.exp(other["logprob"])
            if total := sum(mass.values()):
                found[field[1]] = round(mass["yes"] / total, 4)
        written += token["token"]
    return found
