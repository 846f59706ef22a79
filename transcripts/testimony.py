"""A court's "Q." and "A.", which stand among the other labels and name nobody."""

import re
from collections.abc import Sequence

from folkmoot.transcripts.forms import Cue

_MARK = re.compile(r"([QA])(?:\.\s+|\t\s*| {2,}| (?=[A-Z\d]))(?:\((?i:by) ([^()]{1,60})\) *)?")
_EXAMINER = re.compile(
    r"(?:[A-Z -]{0,40} )?B[Yy] ((?:M[RrSs]{1,2}|D[Rr])\.? [^:(]{1,50}?)(?: ?\(.{1,20}\))?:?"
)


def find_testimony(lines: Sequence[str]) -> dict[int, Cue]:
    """The questions are those of the last "BY MS. RUIZ:", and that line is nobody's speech."""
    marks = {at: found for at, line in enumerate(lines) if (found := _MARK.match(line))}
    kinds = [found[1] for found in marks.values()]
    if (
        "A" not in kinds
        or "Q" not in kinds
        or (kinds.count("Q") == 1 and 2 * len(kinds) < sum(map(bool, lines)))
    ):
        return {}
    examiner, waiting, cues = "Q", False, {}
    witness = "THE WITNESS" if any(line.startswith("THE WITNESS:") for line in lines) else "A"
    for at, line in enumerate(lines):
        if by := _EXAMINER.fullmatch(line):
            examiner, cues[at] = by[1], Cue("")
        # An "A" with no question waiting may be an article, or an initial on the cover.
        elif (found := marks.get(at)) and (found[1] == "Q" or waiting or (cues and found[0] != "A ")):
            examiner, waiting = found[2] or examiner, found[1] == "Q"
            cues[at] = Cue(examiner if waiting else witness, line[found.end() :])
    return cues
