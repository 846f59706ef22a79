"""Testing a reading against its file, so that a misread stops the import and does not pass for a result."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from folkmoot.transcripts.cues import Cues, is_named, is_plausible, read_all
from folkmoot.transcripts.forms import FORMS, STOP, example_of
from folkmoot.transcripts.hansard import is_member
from folkmoot.transcripts.labels import parse_label, split_title
from folkmoot.transcripts.pieces import Piece

_SHOWN = 4
_SAMPLE = 5000  # lines
_CROWD = 10
_WITHIN_LINE = re.compile(
    r"(?<=[.?!…)\]-] )(?<!\b[MD][RrSs]\. )([A-Z][\w.'’-]*+(?: [A-Z\d][\w.'’-]*+){0,3}): "
)


def doubt(pieces: list[Piece], lines: list[str], cues: Cues) -> str | None:
    """The first reason to distrust these pieces, with its lines and the option that settles it."""
    return next(_doubts(pieces, lines, cues), None) if pieces else None


def _doubts(pieces: list[Piece], lines: list[str], cues: Cues) -> Iterator[str]:
    first = next(at for at, cue in cues.items() if cue.label)
    above = list(filter(None, lines[:first]))
    turns = Counter(parse_label(piece.label).name for piece in pieces)
    firsts = {parse_label(piece.label).name: f"{piece.label}: {piece.text}" for piece in reversed(pieces)}
    spoken = [line for piece in pieces[:_SAMPLE] for line in piece.text.split("\n")][:_SAMPLE]
    if sum(map(len, above)) > max(1000, sum(len(piece.text) for piece in pieces)):
        yield _shown("most of its text stands above the first speaker", above[len(above) // 2 :], _BY_LABEL)
    if cues[first].logged:  # a program wrote the labels, and what people paste into a chat is theirs
        return
    example = example_of(cues[first].label, lines[first])
    yield from _passed_over(pieces, [*above[-_SAMPLE:], *spoken], turns, example)
    phrases = [name for name in turns if name.count(" ") > 2 and name.split()[-1].islower()]
    odd = [name for name in turns if re.match(r"\d+ \D", name) or (name in phrases and not is_named(name))]
    if len(odd) > max(1, len(turns) / 4):
        yield _shown("some of its speakers do not look like names", map(firsts.__getitem__, odd), _BY_NAME)
    once = [name for name, count in turns.items() if count == 1]
    crowd = len(turns) >= _CROWD and len(once) > 0.9 * len(turns)
    unbroken = len(once) == len(turns) and sum(map(bool, spoken)) > 30 * len(turns)
    people = any(split_title(p.label)[0] for p in pieces) and not any(p.text[-1].isalnum() for p in pieces)
    certain = any(is_member(piece.label) or piece.start is not None for piece in pieces)
    if (unbroken or (crowd and not people)) and not certain:
        problem = f"{len(once)} of its {len(turns)} speakers speak only once, so they may be headings"
        yield _shown(problem, map(firsts.__getitem__, once), _BY_NAME)


def _passed_over(pieces: list[Piece], lines: list[str], turns: Counter[str], own: str) -> Iterator[str]:
    def recurring(labels: list[tuple[str, str]]) -> list[tuple[str, str]]:
        names = Counter(parse_label(label).name for label, _ in labels)
        found = [
            (label, line)
            for label, line in labels
            if (name := parse_label(label).name) in turns
            or (names[name] > 2 and (" " in name or name.isupper()))
            if is_plausible(label) and is_named(label)
        ]
        return found if len(found) > max(2, min(len(pieces), _SAMPLE) / 10) else []

    for form in FORMS:
        cues = read_all(lines, form)
        if form is STOP:  # any name may end a sentence
            cues = {at: c for at, c in cues.items() if not at or not lines[at - 1] or c.label in turns}
        if found := recurring([(c.label, lines[at]) for at, c in cues.items() if c.rest and not c.markup]):
            examples = (own, example_of(*found[0]))
            advice = f"If they open turns, give {' '.join(f'--label {shlex.quote(x)}' for x in examples)}"
            yield _shown("labels that recur were read as speech", (line for _, line in found), advice)
    within = [
        (x[1], line[x.start() : x.start() + 100]) for line in lines for x in _WITHIN_LINE.finditer(line)
    ]
    names = Counter(label for label, _ in within)
    turns = turns + Counter(name for name, count in names.items() if count > 2 and len(within) > len(pieces))
    if found := recurring(within):
        yield _shown("labels recur in the middle of its lines", (line for _, line in found), _BY_NAME)


_BY_LABEL = "If those lines have speakers, give one of their labels as the file has it, like --label 'Ana:'."
_BY_NAME = "Give a --speaker NAME for each real speaker."


def _shown(problem: str, lines: Iterable[str], advice: str) -> str:
    shown = "".join(f"\n    {' '.join(line[:100].split())}" for line in islice(lines, _SHOWN))
    return f"{problem}:{shown}\n{advice}"
