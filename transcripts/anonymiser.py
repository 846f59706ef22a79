"""Aliases for the speakers, in their labels and in what is said."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Sequence

from folkmoot.records.run import Run
from folkmoot.transcripts.guesses import learn_from_speech
from folkmoot.transcripts.matcher import Matcher
from folkmoot.transcripts.mentions import seat_mentions, spoken_seats
from folkmoot.transcripts.people import Person
from folkmoot.transcripts.pieces import Transcript
from folkmoot.transcripts.review import Additions, review_list

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")


def alias(number: int) -> str:
    """Person A for 0, then on through Z to AA, as a spreadsheet's columns go."""
    letters = ""
    while number >= 0:
        number, last = divmod(number, 26)
        letters, number = chr(ord("A") + last) + letters, number - 1
    return f"Person {letters}"


class Anonymiser:
    def __init__(self, people: Sequence[Person], transcript: Transcript, additions: Additions | None) -> None:
        """`people` holds the speaker of each piece."""
        self.aliases = {person: alias(number) for number, person in enumerate(dict.fromkeys(people))}
        self._additions = additions
        texts = [_tidy(piece.text) for found in transcript.conversations for piece in found.pieces]
        text = "\n".join([*texts, *(_tidy(found.preamble) for found in transcript.conversations)])
        self._matcher = Matcher(self.aliases, text, hides_in_doubt=True)
        for seat, name in spoken_seats(text):
            for person in list(self._matcher.meanings.get(name, ())):
                self._matcher.learn(person, seat_mentions(seat))
        learn_from_speech(self._matcher, list(zip(people, texts, strict=True)))

    def scrub(self, text: str) -> str:
        text = _tidy(text)
        return self._matcher.replace(self._additions.hide(text) if self._additions else text)

    def review_list(self, runs: Iterable[Run]) -> str:
        texts = [
            text
            for run in runs
            for text in (run.scenario.topic, run.scenario.situation, *(turn.text for turn in run.turns))
        ]
        for text in self._additions.marks.keys() - self._additions.found if self._additions else ():
            logging.getLogger("folkmoot").warning(f"'{text}' is not in the transcript. Check its spelling.")
        return review_list(texts, self._matcher, self._additions)


def _tidy(text: str) -> str:
    return _EMAIL.sub("[email]", unicodedata.normalize("NFC", text))
