"""The one seam for checks of meaning: the moderator's model answers narrow questions, in one call a turn.

Rules, triggers and stops read the answers, which the turn keeps. A question without an answer sets off none.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from folkmoot.engine.participants import ModelParticipant
from folkmoot.engine.progress import Progress
from folkmoot.engine.turn_context import TurnContext
from folkmoot.nodes.phrases import is_copied, likeliest_source
from folkmoot.records.addressing import awaiting_answer
from folkmoot.records.facts import first_said, unsaid
from folkmoot.records.scenario import Scenario
from folkmoot.records.turn import PublicTurn, Turn, next_id

Review = dict[str, float]  # a question of the template `moderator/review`: how likely the answer is yes

YES, NO = 0.5, 0.15  # small models lean to no, so between these an answer counts as neither
_ASKED_FOR = {
    "give_reasons": ("gives_reason",),
    "no_repeats": ("same_point",),
    "stall": ("same_point", "small_talk"),
    "consensus": ("all_agree",),
    "facilitator": ("same_point", "on_topic", "answers_question", "all_agree"),
}


def answered(review: Mapping[str, float], question: str, answer: bool = True) -> bool:
    return question in review and (review[question] >= YES if answer else review[question] < NO)


def questions_for(scenario: Scenario, *, together: bool = False) -> list[str]:
    """The facilitator does not step in where all speak at once, or where nobody would hear it."""
    leads = scenario.moderator.name == "facilitator" and not together and scenario.perspective != "isolated"
    askers = [*scenario.rules, *scenario.stop_on, *["facilitator"] * leads]
    asked = dict.fromkeys(question for asker in askers for question in _ASKED_FOR.get(asker, ()))
    return sorted(asked, key=lambda question: question != "same_point")  # a yes before it would sway it


async def review_of(turn: TurnContext, text: str) -> Review:
    """Of a speech that is yet to be heard. It stands where it would, so the next prompt finds it cached."""
    speaker, scenario = turn.participant, turn.participant.scenario
    if not (asked := questions_for(scenario, together=turn.together)):
        return {}
    heard, progress = speaker.view.labelled_turns, Progress.of(scenario, speaker.turns)
    put = awaiting_answer(heard, speaker.view.roster, speaker.label)
    speech = Turn(id=next_id(speaker.turns), round=turn.round, speaker=str(speaker.name), text=text)
    source = _source_to_compare(turn, speech.public, heard) if "same_point" in asked else None
    ends_a_round = (progress.taken + 1) % progress.size == 0 and progress.left > 1
    applies = {
        "same_point": source is not None,
        "answers_question": bool(put),
        "all_agree": ends_a_round and not turn.together and scenario.perspective != "isolated",
    }
    questions = [each for each in asked if applies.get(each, True)]
    known = {"same_point": 1.0} if "same_point" in questions and is_copied(text, heard) else {}
    ids = {earlier.id for earlier in heard}
    turns = [*(earlier for earlier in speaker.turns if earlier.id in ids), speech]
    moderator = ModelParticipant(speaker.engine, turns, None, speaker.place)
    unknown = [each for each in questions if each not in known]
    return known | await ask(
        moderator, unknown, speaker=speaker.label, source=source, put=put and put[1].sentence
    )


def _source_to_compare(
    turn: TurnContext, speech: PublicTurn, heard: Sequence[PublicTurn]
) -> PublicTurn | None:
    """None for a speech with a new fact, which a small model takes for a repeat if it backs the same view."""
    label, scenario = turn.participant.label, turn.participant.scenario
    untold = unsaid(turn.me, [earlier for earlier in heard if earlier.speaker == label], scenario)
    is_news = any(first_said(fact, [speech], scenario) for fact in untold)
    return None if is_news else likeliest_source(speech.text, label, heard)


async def ask(moderator: ModelParticipant, questions: Sequence[str], **about: Any) -> Review:
    """Raises NoAnswer."""
    if not questions:
        return {}
    task = moderator.render("moderator/review", questions=questions, **about)
    return await moderator.weigh(task, questions, "review")
