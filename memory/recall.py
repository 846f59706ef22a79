"""A run's memory: what comes to a speaker's mind before a turn, of all that the prompt does not hold."""

import asyncio
from collections.abc import Sequence
from functools import lru_cache
from threading import Lock

import numpy as np

from folkmoot.memory.choosing import UNRELATED, Chooser, Found, relevance
from folkmoot.memory.embedder import Embedder, Vectors, dots
from folkmoot.memory.index import Index, Passages, index_of
from folkmoot.memory.moment import Moment
from folkmoot.memory.passages import passages
from folkmoot.memory.search import worth_embedding
from folkmoot.memory.sources import Source
from folkmoot.records.base import digest
from folkmoot.records.journal import Journal
from folkmoot.records.turn import PublicTurn, Recollection

TOKENS = 115  # at most; whole passages then come to about 100
SPARE_ROWS = 50_000  # of other threads and branches, which a long-lived graph would keep for ever
SHORTLIST = 120  # passages that are weighed, of each main kind


class Memory:
    """Nothing is embedded, and Chroma is not opened, until there is something to search."""

    def __init__(self, embedder: Embedder, sources: Sequence[Source] = ()) -> None:
        self.embedder = embedder
        self.sources = sources
        self._indexes: dict[Source, Index] = {}  # held, so that they last as long as the run
        self._transcript: Index | None = None
        self._lock = Lock()

    def given_whole(self, name: str | None, room: int) -> list[Source]:
        """The briefings for everyone if together they fit in `room` tokens, and likewise this persona's own.

        It is all or none, since the one that fits could be one side of the case.
        """
        shared = [each for each in self.sources if each.text and not each.owners]
        own = [each for each in self.sources if each.text and each.owners and name and each.known_to(name)]
        return [each for part in (shared, own) if sum(each.tokens for each in part) <= room for each in part]

    async def recall(self, moment: Moment, journal: Journal, whole: Sequence[Source]) -> list[Recollection]:
        """Excerpts of turns that have left the window, and of sources that the prompt does not hold whole."""
        known = (each for each in self.sources if each.known_to(moment.speaker))
        sources = [each for each in known if each.passages and each not in whole]
        if not sources and not moment.out_of_view:
            return []
        # Neither Chroma's search nor a service's embeddings promise the same answer twice.
        key = digest([moment.identity, self.embedder.name, [each.identity for each in sources]])
        if (recalled := journal.recalls.get(key)) is None:
            recalled = await asyncio.to_thread(self._recall, moment, sources)
            journal.add_recall(key, recalled)
        return recalled

    async def search(self, turns: Sequence[PublicTurn], query: str, k: int) -> list[Recollection]:
        """Up to `k` different passages of the turns, the nearest to the query first."""
        return await asyncio.to_thread(self._search, turns, query, k)

    def _recall(self, moment: Moment, sources: list[Source]) -> list[Recollection]:
        weights = moment.cues() or {source.title: 0.0 for source in sources}
        said = [each for turn in moment.out_of_view for each in _points(turn) if moment.is_news(each.text)]
        if not weights or not (said or sources):
            return []

        def is_own(each: Recollection) -> bool:
            return each.turn is not None and each.speaker == moment.speaker

        cues = self.embedder.vectors(list(weights))
        size = max(SHORTLIST // len(cues), 12)
        own, others = [each for each in said if is_own(each)], [each for each in said if not is_own(each)]
        groups = [(self._holding(part), part, n) for part, n in ((others, size), (own, size // 3)) if part]
        self._indexes |= {source: index_of(source, self.embedder) for source in sources}
        found = _nearest([*groups, *((self._indexes[each], each.passages, size) for each in sources)], cues)
        chooser = Chooser(found, relevance(found, cues, np.array(list(weights.values()))), TOKENS)
        chooser.take(lambda _: True)
        if objection := moment.open_objection(self.embedder):
            chooser.add(objection)
        for wanted in (lambda each: each.turn is None, is_own):
            if not any(map(wanted, chooser.chosen)):
                chooser.take(wanted)
        while chooser.take(lambda each: not is_own(each), above=UNRELATED):
            pass
        return [each.model_copy(update={"kind": "own"} if is_own(each) else {}) for each in chooser.chosen]

    def _search(self, turns: Sequence[PublicTurn], query: str, k: int) -> list[Recollection]:
        said = [each for turn in worth_embedding(turns, query) for each in _points(turn)]
        if not said or not query.strip():
            return []
        cue = self.embedder.vectors([query])
        found = _nearest([(self._holding(said), said, 100 + 10 * k)], cue)
        chooser = Chooser(found, dots(cue, found.vectors)[0])
        while len(chooser.chosen) < k and chooser.take(lambda _: True):
            pass
        return chooser.chosen

    def _holding(self, said: Passages) -> Index:
        with self._lock:
            if not self._transcript or len(self._transcript.rows) > SPARE_ROWS + 100 * len(said):
                self._transcript = Index()
            if new := [each.text for each in said if each.text not in self._transcript.rows]:
                self._transcript.add(new, self.embedder.vectors(new))
            return self._transcript


def _nearest(groups: Sequence[tuple[Index, Passages, int]], cues: Vectors) -> Found:
    """From each group of passages, so many for each cue."""
    centre = np.concatenate([index.sample(among) for index, among, _ in groups]).mean(axis=0)
    found, vectors = zip(*(index.nearest(among, cues - centre, n) for index, among, n in groups), strict=True)
    return Found([each for group in found for each in group], np.concatenate(vectors), centre)


@lru_cache(maxsize=20_000)
def _points(turn: PublicTurn) -> Passages:
    return [Recollection.of(turn, text) for text in passages(turn.text)]
