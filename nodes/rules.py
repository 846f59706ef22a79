"""The rules that can be checked without a chat model."""

import re

from folkmoot.engine.participants import Participant
from folkmoot.records.addressing import named_in
from folkmoot.records.scenario import Scenario
from folkmoot.records.text import sentences

_REASON = re.compile(
    r"\b(because|since|so|therefore|thus|hence|given|due to|reasons?|why|otherwise|in order to|means"
    r"|as (?:it|this|that|they|we|a result)|for (?:example|instance)|evidence|shows?|if)\b",
    re.IGNORECASE,
)


def has_checkable_rules(scenario: Scenario) -> bool:
    return bool(scenario.max_sentences or set(scenario.rules) - {"final_position"})


async def find_breaches(participant: Participant, kind: str, text: str) -> dict[str, str]:
    """Each rule that a draft breaks, with a detail for the message that sends it back."""
    scenario, view = participant.scenario, participant.view
    breaches: dict[str, str] = {}
    if kind != "speech":
        return breaches
    if "give_reasons" in scenario.rules and not _REASON.search(text):
        breaches["give_reasons"] = ""
    if "answer_someone" in scenario.rules:
        heard = {view.label(turn.speaker) for turn in view.turns} & set(participant.others)
        if heard and not heard.intersection(named_in(text, view.roster)):
            breaches["answer_someone"] = ""
    if "no_repeats" in scenario.rules:
        from folkmoot.nodes.repetition import repeated_in

        if match := await repeated_in(text, view.turns, participant.engine.context.embedder):
            breaches["no_repeats"] = match.earlier_point
    if scenario.max_sentences and (count := len(sentences(text))) > scenario.max_sentences:
        breaches["max_sentences"] = str(count)
    return breaches
