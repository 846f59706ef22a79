"""How sure a model was of a yes or a no, alone or as a field of its answer."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

ALTERNATIVES = 10
ALONE = "answer"  # stands for the field, where the reply is the one word
_FIELD = re.compile(r'"(\w+)"\s*:\s*"?$|(?:^|</think>|<\|message\|>)\W*$')
_AROUND = ' \t\n":*'


def probabilities_of_yes(tokens: Sequence[Mapping[str, Any]]) -> dict[str, float]:
    """`tokens` are a reply's log-probabilities, in OpenAI's form."""
    found, written = {}, ""
    for token in tokens:
        word = token["token"].lower()
        before = written + re.split("yes|no", word)[0]
        if word.strip(_AROUND) in ("yes", "no") and (field := _FIELD.search(before[-200:])):
            mass = {"yes": 0.0, "no": 0.0}
            for other in token.get("top_logprobs") or ():
                if (word := other["token"].strip(_AROUND).lower()) in mass:
                    mass[word] += math.exp(other["logprob"])
            if total := sum(mass.values()):
                found[field[1] or ALONE] = round(mass["yes"] / total, 4)
        written += token["token"]
    return found
