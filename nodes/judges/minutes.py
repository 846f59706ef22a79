"""Taking the minutes. It runs as a judge does, and its scores only count what it found."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import get_args

from folkmoot.engine.together import together
from folkmoot.models.errors import NoAnswer
from folkmoot.nodes.judges.blinding import Blinded, Line
from folkmoot.nodes.judges.case import Case
from folkmoot.nodes.judges.judge_model import Barred, JudgeModel, in_words, offers_a_choice
from folkmoot.nodes.judges.parts import Part, tokens_of
from folkmoot.nodes.judges.qualifying import bundled
from folkmoot.nodes.judges.quoting import TOKENS_A_FINDING, Claim, claims_about, quotes_of
from folkmoot.records.minutes import Fate, Kind, Minute
from folkmoot.records.score import Score
from folkmoot.records.text import counted, stems, words

KINDS: tuple[Kind, ...] = get_args(Kind)
_TWO_SIDED = ("agreed", "disputed", "moved")
FEWEST, TOKENS_AN_ITEM, MOST = 3, 1500, 10  # a longer part may give more items of a kind
REPLIES = 3  # the turns after an unanswered point that are searched again for an answer
ALIKE = 0.4  # of their words, by weight: from here the model is asked whether two items are the same


async def minutes(case: Case) -> list[Score]:
    case.blinded = Blinded(case.run, named=True, closings=True)
    judge_model = await case.qualified(bundled("stance"))
    faults: dict[str, str] = {}

    async def of_a_kind(part: Part, kind: Kind) -> list[Minute | None]:
        try:
            return await _find(case, judge_model, part, kind)
        except NoAnswer as error:
            first, last = case.blinded.turn(part[0].number), case.blinded.turn(part[-1].number)
            faults[f"'{kind}' in turns {first.id} to {last.id}"] = in_words(error)
            return []

    read = await case.read(lambda part: together(of_a_kind(part, kind) for kind in KINDS))
    found = [(part, item) for part, (_, kinds) in enumerate(read) for items in kinds for item in items]
    kept = case.judging.minutes = await _merged(judge_model, [(part, item) for part, item in found if item])
    if dropped := sum(item is None for _, item in found):
        case.note(f"Dropped, for want of quotes that bear them out: {counted(dropped, 'item')}.")
    lacking = f"The minutes lack {', '.join(sorted(faults))}. {min(faults.values())}" if faults else ""
    case.note(lacking)
    items = None if faults else len(kept)
    return [
        Score(judge="minutes", dimension="items", value=items, reason=lacking or "Kept."),
        Score(judge="minutes", dimension="dropped", value=dropped, reason="Items without their quotes."),
    ]


async def _find(case: Case, judge_model: JudgeModel, part: Part, kind: Kind) -> list[Minute | None]:
    """None stands for an item that is dropped."""
    most, quoted = min(FEWEST + tokens_of(part) // TOKENS_AN_ITEM, MOST), 2 if kind in _TWO_SIDED else 1
    schema = claims_about(part, most, quoted, **({"fate": (Fate, ...)} if kind == "proposal" else {}))
    task = judge_model.render("judges/minutes", kind=kind, topic=judge_model.topic)
    # A small model fills every list, but can tell whether a sentence is of the kind.
    topic = judge_model.topic
    by_vote = kind in ("for", "against") and "?" in topic and not offers_a_choice(topic)
    question = judge_model.render("judges/minute", kind=kind, by_vote=by_vote)
    wanted = not (by_vote and kind == "against")
    replies = judge_model.render("judges/minute", kind="reply", by_vote=False)
    speaker_of = {turn.id: turn.speaker for turn in case.blinded.turns}

    async def checked(claim: Claim) -> Minute | None:
        quotes = quotes_of(claim, part, case.blinded)
        by_turn = {each.turn: speaker_of[each.turn] for each in quotes}
        speakers = [*dict.fromkeys(by_turn.values())]
        if (len(by_turn), len(speakers)) != (quoted, 1 if kind == "moved" else quoted):
            return None
        earlier = quotes[0].text if quoted > 1 else ""
        if question and await _yes(judge_model, quotes[-1].text, question, earlier) != wanted:
            return None
        later = (t for t in case.blinded.turns if t.id > quotes[0].turn and t.speaker not in speakers)
        for turn in islice(later, REPLIES if kind == "unanswered" else 0):
            if await _yes(judge_model, turn.text[:1500], replies, quotes[0].text):
                return None
        text, fate = case.blinded.reveal(claim.summary), getattr(claim, "fate", None)
        return Minute(kind=kind, text=text, speakers=speakers, quotes=quotes, fate=fate)

    answer = await judge_model.ask(part, task, schema, kind, most * TOKENS_A_FINDING)
    return [await checked(claim) for claim in answer.points]


async def _yes(judge_model: JudgeModel, text: str, question: str, earlier: str) -> bool:
    if isinstance(yes := await judge_model.weigh(Line(0, "", text), question, earlier), str):
        raise Barred(yes)
    return yes >= 0.5


async def _merged(judge_model: JudgeModel, found: Sequence[tuple[int, Minute]]) -> list[Minute]:
    """Each item comes with its part. Those that say the same become one, with a proposal's latest fate."""
    question = judge_model.render("judges/minute", kind="same", by_vote=False)
    merged: list[tuple[int, Minute]] = []
    for part, item in sorted(found, key=lambda each: (KINDS.index(each[1].kind), each[1].quotes[0].turn)):
        for its_part, twin in (each for each in merged if _alike(each[1], item)):
            same = words(twin.text) == words(item.text)
            with suppress(NoAnswer):  # then both stand
                same = same or (its_part != part and await _yes(judge_model, item.text, question, twin.text))
            if same:
                twin.quotes += [quote for quote in item.quotes if quote not in twin.quotes]
                twin.speakers, twin.fate = [*dict.fromkeys(twin.speakers + item.speakers)], item.fate
                break
        else:
            merged.append((part, item))
    return [item for _, item in merged]


def _alike(one: Minute, other: Minute) -> bool:
    if one.kind != other.kind or (one.kind == "moved" and one.speakers != other.speakers):
        return False
    first, second = stems(one.text), stems(other.text)
    return sum(first[stem] for stem in first.keys() & second) >= ALIKE * sum((first | second).values())
