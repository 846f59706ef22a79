"""Which rules a draft breaks."""

from folkmoot.engine.participants import Participant
from folkmoot.engine.turn_context import Draft
from folkmoot.nodes.phrases import is_copied
from folkmoot.nodes.review import answered, questions_for
from folkmoot.records.addressing import named_in
from folkmoot.records.scenario import Scenario
from folkmoot.records.text import sentences


def has_checks(scenario: Scenario) -> bool:
    return bool(scenario.max_sentences or "answer_someone" in scenario.rules or questions_for(scenario))


def find_breaches(participant: Participant, draft: Draft) -> dict[str, str]:
    """Each rule that a draft breaks, with a detail for the message that sends it back."""
    scenario, view = participant.scenario, participant.view
    breaches: dict[str, str] = {}
    text, review = draft["text"], draft.get("review", {})
    if draft["kind"] != "speech":
        return breaches
    if "give_reasons" in scenario.rules and answered(review, "gives_reason", False):
        breaches["give_reasons"] = ""
    if "answer_someone" in scenario.rules:
        heard = {view.label(turn.speaker) for turn in view.turns} & set(participant.others)
        if heard and not heard.intersection(named_in(text, view.roster)):
            breaches["answer_someone"] = ""
    if "no_repeats" in scenario.rules and (answered(review, "same_point") or is_copied(text, view.turns)):
        breaches["no_repeats"] = ""
    if scenario.max_sentences and (count := len(sentences(text))) > scenario.max_sentences:
        breaches["max_sentences"] = str(count)
    return breaches
