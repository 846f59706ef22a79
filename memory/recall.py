"""A run's memory: what comes to a speaker's mind before a turn."""

import asyncio
from collections.abc import Sequence
from threading import Lock

import numpy as np

from folkmoot.memory.choosing import UNRELATED, Chooser, relevance
from folkmoot.memory.embedder import Embedder, Vectors, dots
from folkmoot.memory.index import Entry, Found, Index
from folkmoot.memory.objections import open_objection
from folkmoot.memory.passages import passages
from folkmoot.memory.search import worth_embedding
from folkmoot.memory.sources import Source
from folkmoot.records.addressing import Address, addresses
from folkmoot.records.turn import PublicTurn, Recollection

TOKENS = 115  # at most; whole passages then come to about 100
RECENT_TURNS = 100  # where objections and questions to the speaker are looked for
CUES_A_TURN = 16
IN_VIEW = 3  # excerpts of what the prompt holds anyway: no cache serves them, so each is paid for in full
SPARE_TURNS = 10_000  # of other threads and branches, which a long-lived graph would keep for ever
SHORTLIST = 120  # passages that are ranked exactly, of each main kind


class Memory:
    """An index of the turns that it is given. It keeps nothing that could change an answer."""

    def __init__(self, embedder: Embedder, sources: Sequence[Source] = ()) -> None:
        self.embedder = embedder
        self._sources = sources
        self._index = Index(embedder)
        self._lock = Lock()

    async def recall(
        self,
        turns: Sequence[PublicTurn],
        *,
        speaker: str,
        interest: str,
        before_round: int,
        sees_from: int,
        nudge: str = "",
    ) -> list[Recollection]:
        """A few excerpts from rounds before `before_round`, and from the speaker's sources.

        `turns` is all that the speaker may know, and the prompt holds it verbatim from id `sees_from`.
        """
        sources = [source for source in self._sources if source.known_to(speaker) and source.passages]
        if not sources and not any(_recallable(turn, before_round, sees_from) for turn in turns):
            return []
        return await asyncio.to_thread(
            self._recall, turns, sources, speaker, interest, before_round, sees_from, nudge
        )

    async def search(self, turns: Sequence[PublicTurn], query: str, k: int) -> list[Recollection]:
        """Up to `k` different passages of the turns, the nearest to the query first."""
        if not turns or not query.strip() or k < 1:
            return []
        return await asyncio.to_thread(self._search, turns, query, k)

    def _recall(
        self,
        turns: Sequence[PublicTurn],
        sources: list[Source],
        speaker: str,
        interest: str,
        before_round: int,
        sees_from: int,
        nudge: str,
    ) -> list[Recollection]:
        recent = turns[-RECENT_TURNS:]
        heard = addresses(turns, {speaker, *(turn.speaker for turn in turns)}, last=RECENT_TURNS)
        weights = _cues(recent, heard, speaker, interest, nudge) or {source.title: 0.0 for source in sources}
        if not weights:
            return []
        cues = self.embedder.vectors(list(weights))
        earlier = [turn for turn in turns if _recallable(turn, before_round, sees_from)]
        others = [turn for turn in earlier if turn.speaker != speaker]
        size = max(SHORTLIST // len(cues), 12)
        groups: list[tuple[Sequence[Entry], int]] = [
            ([turn for turn in others if turn.id < sees_from], size),
            ([turn for turn in others if turn.id >= sees_from], size // 4),
            ([turn for turn in earlier if turn.speaker == speaker], size // 3),
            (sources, size),
        ]
        found = self._nearest(groups, cues)
        chooser = Chooser(found, relevance(found, cues, np.array(list(weights.values())), sees_from), TOKENS)
        chooser.take(lambda each: each.turn is None or each.speaker != speaker or each.turn < sees_from)
        if objection := open_objection(recent, heard, speaker, before_round, sees_from, self.embedder):
            chooser.add(objection)
        for wanted in (
            lambda each: each.turn is None,
            lambda each: each.turn is not None and each.speaker == speaker,
        ):
            if not any(map(wanted, chooser.chosen)):
                chooser.take(wanted)

        def worth_adding(each: Recollection) -> bool:
            if each.turn is None or each.turn < sees_from:
                return each.turn is None or each.speaker != speaker
            return (
                each.speaker != speaker and sum((c.turn or 0) >= sees_from for c in chooser.chosen) < IN_VIEW
            )

        while chooser.take(worth_adding, above=UNRELATED):
            pass
        return [
            each.model_copy(update={"kind": "own"} if each.turn and each.speaker == speaker else {})
            for each in chooser.chosen
        ]

    def _nearest(self, groups: Sequence[tuple[Sequence[Entry], int]], cues: Vectors) -> Found:
        with self._lock:
            if len(self._index) > sum(len(entries) for entries, _ in groups) + SPARE_TURNS:
                self._index = Index(self.embedder)
            return self._index.nearest(groups, cues)

    def _search(self, turns: Sequence[PublicTurn], query: str, k: int) -> list[Recollection]:
        candidates = worth_embedding(turns, query)
        cue = self.embedder.vectors([query])
        found = self._nearest([(candidates, 100 + 10 * k)], cue)
        chooser = Chooser(found, dots(cue, found.vectors)[0])
        while len(chooser.chosen) < k and chooser.take(lambda _: True):
            pass
        return chooser.chosen


def _recallable(turn: PublicTurn, before_round: int, sees_from: int) -> bool:
    if turn.kind == "moderator":
        return turn.id < sees_from
    return turn.kind in ("speech", "action") and (turn.round < before_round or turn.id < sees_from)


def _cues(
    turns: Sequence[PublicTurn], heard: list[list[Address]], speaker: str, interest: str, nudge: str
) -> dict[str, float]:
    """What the moment is about, each with its head start: a question to the speaker counts for most."""
    cues = dict.fromkeys(passages(interest)[:3], -0.05)
    said = [turn for turn in turns if turn.kind in ("speech", "action", "moderator")]
    latest = said[-2:] if said and said[-1].kind == "moderator" else said[-1:]
    for turn in latest:
        parts = passages(turn.text)
        for part in (
            parts[: CUES_A_TURN // 2] + parts[-CUES_A_TURN // 2 :] if len(parts) > CUES_A_TURN else parts
        ):
            cues[part] = 0.05 * part.endswith("?") + 0.1 * (part == parts[-1])
    put_to_them: list[str] = []
    for turn, addressed in zip(turns, heard, strict=True):
        if turn.speaker == speaker:
            put_to_them = []
        put_to_them += [each.sentence for each in addressed if each.to == speaker and each.named]
    for text in (*put_to_them[-2:], nudge):
        cues |= dict.fromkeys(passages(text)[:2], 0.15)
    return cues
