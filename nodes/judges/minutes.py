"""Taking the minutes. It runs as a judge does, and its scores only count what it found."""

from collections.abc import Sequence
from typing import get_args

from folkmoot.engine.together import together
from folkmoot.models.errors import NoAnswer
from folkmoot.nodes.judges.blinding import Blinded
from folkmoot.nodes.judges.case import Case
from folkmoot.nodes.judges.judge_model import JudgeModel, in_words
from folkmoot.nodes.judges.parts import Part, tokens_of
from folkmoot.nodes.judges.qualifying import bundled
from folkmoot.nodes.judges.quoting import TOKENS_A_FINDING, claims_about, quotes_of
from folkmoot.records.minutes import Fate, Kind, Minute
from folkmoot.records.score import Score
from folkmoot.records.text import counted, stems

KINDS: tuple[Kind, ...] = get_args(Kind)
_TWO_SIDED = ("agreed", "disputed", "moved")
FEWEST, TOKENS_AN_ITEM, MOST = 3, 1500, 10  # a longer part may give more items of a kind
ALIKE = 0.6  # of their words, by weight


async def minutes(case: Case) -> list[Score]:
    case.blinded = Blinded(case.run, named=True)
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
    found = [item for _, kinds in read for items in kinds for item in items]
    kept = case.judging.minutes = _merged([item for item in found if item])
    if dropped := found.count(None):
        case.note(
            f"Dropped, as its quotes were not found or did not bear it out: {counted(dropped, 'item')}."
        )
    lacking = f"The minutes lack {', '.join(sorted(faults))}. {min(faults.values())}" if faults else ""
    case.note(lacking)
    return [
        Score(
            judge="minutes", dimension="items", value=None if faults else len(kept), reason=lacking or "Kept."
        ),
        Score(judge="minutes", dimension="dropped", value=dropped, reason="Items without their quotes."),
    ]


async def _find(case: Case, judge_model: JudgeModel, part: Part, kind: Kind) -> list[Minute | None]:
    """None stands for an item that is dropped."""
    most = min(FEWEST + tokens_of(part) // TOKENS_AN_ITEM, MOST)
    more = {"fate": (Fate, ...)} if kind == "proposal" else {}
    schema = claims_about(part, most, 2 if kind in _TWO_SIDED else 1, **more)
    task = judge_model.render("judges/minutes", kind=kind, topic=judge_model.topic)
    items: list[Minute | None] = []
    for claim in (await judge_model.ask(part, task, schema, kind, most * TOKENS_A_FINDING)).points:
        quotes = quotes_of(claim, part, case.blinded)
        by_turn = {each.turn: case.speaker_of(each.turn) for each in quotes}
        speakers = [*dict.fromkeys(by_turn.values())]
        needed = (2, 1) if kind == "moved" else (2, 2) if kind in _TWO_SIDED else (1, 1)
        text, fate = case.blinded.reveal(claim.summary), getattr(claim, "fate", None)
        item = Minute(kind=kind, text=text, speakers=speakers, quotes=quotes, fate=fate)
        items.append(item if (len(by_turn), len(speakers)) == needed else None)
    return items


def _merged(items: Sequence[Minute]) -> list[Minute]:
    """By kind, and with those that say the same as one. A proposal's fate is its latest."""
    merged: list[Minute] = []
    for item in sorted(items, key=lambda item: (KINDS.index(item.kind), item.quotes[0].turn)):
        if twin := next((each for each in merged if each.kind == item.kind and _alike(each, item)), None):
            twin.quotes += [quote for quote in item.quotes if quote not in twin.quotes]
            twin.speakers, twin.fate = [*dict.fromkeys(twin.speakers + item.speakers)], item.fate
        else:
            merged.append(item)
    return merged


def _alike(one: Minute, other: Minute) -> bool:
    first, second = stems(one.text), stems(other.text)
    shared = sum(weight for stem, weight in first.items() if stem in second)
    if one.kind == "moved" and one.speakers != other.speakers:
        return False
    return one.quotes == other.quotes or shared >= ALIKE * sum((first | second).values())
