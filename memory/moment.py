"""The moment before a turn: what it is about, and what has been put to the speaker and is still open."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from folkmoot.memory.embedder import Embedder, dots
from folkmoot.memory.passages import LONGEST, passages, plain
from folkmoot.records.addressing import OPEN_FOR, QUESTION_MARKS, Address, addresses
from folkmoot.records.text import estimate_tokens
from folkmoot.records.turn import PublicTurn, Recollection

CUES_A_TURN = 16
ANSWERS = 0.6  # the cosine from which a later passage takes the objection up
POINTER = 16  # words

_SAID = ("speech", "action", "moderator")


@dataclass(frozen=True)
class Moment:
    turns: Sequence[PublicTurn]  # all that the speaker may know
    sees_from: int  # the id from which the prompt holds them word for word
    speaker: str
    interest: str
    nudge: str
    labels: Mapping[str, str]  # each persona's name: what they are called aloud

    @property
    def identity(self) -> object:
        said = [(turn.id, turn.round, turn.speaker, turn.kind, turn.text) for turn in self.turns]
        return said, self.sees_from, self.speaker, self.interest, self.nudge, self.labels

    @cached_property
    def out_of_view(self) -> list[PublicTurn]:
        return [turn for turn in self.turns if turn.id < self.sees_from and turn.kind in _SAID]

    @cached_property
    def _shown(self) -> set[str]:
        return {text for turn in self.turns if turn.id >= self.sees_from for text in passages(turn.text)}

    @cached_property
    def _since_their_turn(self) -> list[PublicTurn]:
        return list(takewhile(lambda turn: turn.speaker != self.speaker, reversed(self.turns[-OPEN_FOR:])))

    def is_news(self, passage: str) -> bool:
        """An old question matches a new one better than any answer does, and tells nothing."""
        return passage not in self._shown and not passage.endswith(QUESTION_MARKS)

    def cues(self) -> dict[str, float]:
        """What the moment is about, each with its head start: what names the speaker counts for most."""
        cues = dict.fromkeys(passages(self.interest)[:3], -0.05)
        said = [turn for turn in self.turns if turn.kind in _SAID]
        for turn in said[-2:] if said and said[-1].kind == "moderator" else said[-1:]:
            parts = passages(turn.text)
            ends = parts[: CUES_A_TURN // 2] + parts[-CUES_A_TURN // 2 :]
            for part in ends if len(parts) > CUES_A_TURN else parts:
                cues[part] = 0.05 * part.endswith("?") + 0.1 * (part == parts[-1])
        for text in (*(address.sentence for _, address in self._unanswered()[:2]), self.nudge):
            cues |= dict.fromkeys(passages(text)[:2], 0.15)
        return cues

    def open_question(self) -> list[Recollection]:
        """The newest, if there is one. Of a question that the prompt holds, its first words are enough."""
        if not any(mark in turn.text for turn in self._since_their_turn for mark in QUESTION_MARKS):
            return []
        for turn, address in self._unanswered():
            if address.asks:
                text = " ".join(plain(address.sentence).split())
                start = " ".join(text.split()[:POINTER])[: 8 * POINTER]
                brief = turn.id >= self.sees_from and len(start) < 0.8 * len(text)
                return [Recollection.of(turn, f"{start}…" if brief else text, "question")]
        return []

    def open_objection(self, embedder: Embedder) -> Recollection | None:
        """The newest that has left the window."""
        answered: set[str] = set()
        replies: Sequence[str] = ()
        for turn, addressed in self._heard(OPEN_FOR):
            if turn.speaker == self.speaker:
                answered.update(address.to for address in addressed if address.named)
                replies = passages(turn.text)
            against = [each.sentence for each in addressed if each.to == self.speaker and each.challenges]
            if not against or turn.kind != "speech" or turn.speaker in answered:
                continue
            if self._shown.issuperset(parts := _excerpt(turn.text, against[0])):
                continue
            if not replies or dots(embedder.vectors(replies), embedder.vectors(parts)).max() < ANSWERS:
                return Recollection.of(turn, " ".join(parts), "objection")
        return None

    def _unanswered(self) -> list[tuple[PublicTurn, Address]]:
        """What has been put to the speaker by name since they last had the floor, newest first."""
        heard = [(turn, each) for turn, found in self._heard(len(self._since_their_turn)) for each in found]
        return [(turn, each) for turn, each in heard if each.to == self.speaker and each.named]

    def _heard(self, last: int) -> list[tuple[PublicTurn, list[Address]]]:
        """The last turns, newest first, each with whom it addresses."""
        turns = self.turns[-last - 1 :]
        labels = {turn.speaker: turn.speaker for turn in turns} | dict(self.labels)
        names = {label: name for name, label in labels.items()}
        heard = addresses([replace(turn, speaker=labels[turn.speaker]) for turn in turns], names, last=last)
        return [
            (turn, [replace(each, to=names[each.to]) for each in addressed])
            for turn, addressed in zip(reversed(turns), reversed(heard), strict=False)
        ]


def _excerpt(text: str, sentence: str) -> list[str]:
    """The passage in which the challenge ends, and the next if it fits: the reason often follows."""
    parts = passages(text)
    ending = " ".join(plain(sentence).split())[-20:]
    place = next((place for place, part in enumerate(parts) if ending in part), 0)
    both = list(parts[place : place + 2])
    return both if estimate_tokens(" ".join(both)) <= LONGEST else both[:1]
