import math
import re

import pytest

from folkmoot import Run, Scenario, Turn
from folkmoot.models.scripted import Raw


@pytest.fixture
def said(server):
    """A run of `(speaker, text[, keys])`, two turns a round."""

    def record(*turns, topic="Close the street?"):
        made = [
            Turn(**{"id": n, "round": (n + 1) // 2, "speaker": who, "text": text} | dict(*keys))
            for n, (who, text, *keys) in enumerate(turns, 1)
        ]
        personas = [{"name": name} for name in dict.fromkeys(["Ana", "Ben", *(t.speaker for t in made)])]
        scenario = Scenario(
            topic=topic, personas=[p for p in personas if p["name"] != "Moderator"], model=server.model
        )
        return Run(status="complete", scenario=scenario, turns=made)

    return record


@pytest.fixture
def answering(server):
    """Answer each yes-or-no question by `how(speech, question)`: a bool, or a probability to send as such."""

    def script(how):
        def reply(request):
            if request.schema:
                return None
            speech = re.search(r'(?s)The speech: "(.*?)"\n\n', request.text)[1]
            yes = how(speech, request.text.splitlines()[-1])
            word = "Yes" if yes and yes >= 0.5 else "No"
            if not isinstance(yes, float):
                return word
            top = [{"token": t, "logprob": math.log(p)} for t, p in (("Yes", yes), (" no", 1 - yes))]
            tokens = [{"token": word, "logprob": -0.1, "top_logprobs": top}]
            message = {"role": "assistant", "content": word}
            choice = {
                "index": 0,
                "message": message,
                "finish_reason": "stop",
                "logprobs": {"content": tokens},
            }
            return Raw({"model": "scripted", "choices": [choice]})

        server.reply = reply

    return script
