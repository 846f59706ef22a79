"""Objections to a speaker that they have not yet answered."""

from collections.abc import Sequence

from folkmoot.memory.embedder import Embedder, dots
from folkmoot.memory.passages import LONGEST, passages
from folkmoot.records.addressing import Address
from folkmoot.records.text import estimate_tokens
from folkmoot.records.turn import PublicTurn, Recollection

ANSWERS = 0.6  # the cosine from which a later passage takes the objection up


def open_objection(
    turns: Sequence[PublicTurn],
    heard: Sequence[list[Address]],
    speaker: str,
    before_round: int,
    sees_from: int,
    embedder: Embedder,
) -> Recollection | None:
    """The newest that has left the window, or else the newest. `heard` is whom each turn addresses."""
    newest = None
    answered: set[str] = set()
    replies: list[str] = []
    for turn, addressed in zip(reversed(turns), reversed(heard), strict=True):
        if turn.speaker == speaker:
            answered.update(address.to for address in addressed if address.named)
            replies = list(passages(turn.text))
        if turn.kind != "speech" or turn.round >= before_round or turn.speaker in answered:
            continue
        challenge = next((each for each in addressed if each.to == speaker and each.challenges), None)
        if challenge is None or (newest and turn.id >= sees_from):
            continue
        parts = _excerpt(turn.text, challenge.sentence)
        if replies and dots(embedder.vectors(replies), embedder.vectors(parts)).max() >= ANSWERS:
            continue
        newest = Recollection(
            kind="objection", text=" ".join(parts), speaker=turn.speaker, round=turn.round, turn=turn.id
        )
        if turn.id < sees_from:
            break
    return newest


def _excerpt(text: str, sentence: str) -> list[str]:
    """The passage in which the challenge ends, and the next if it fits: the reason often follows."""
    parts = passages(text)
    ending = " ".join(sentence.split())[-20:]
    place = next((place for place, part in enumerate(parts) if ending in part), 0)
    both = list(parts[place : place + 2])
    return both if estimate_tokens(" ".join(both)) <= LONGEST else both[:1]
