"""A court's "Q." and "A.", which stand among the other labels and name nobody."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence

from folkmoot.transcripts.forms import Cue

_MARK = re.compile(r"([QA])(?:\.\s+|\t\s*| {2,}| (?=[A-Z\d]))(?:\((?i:by) ([^()]{1,60})\) *)?")
_EXAMINER = re.compile(
    r"(?:[A-Z -]{0,40} )?B[Yy] ((?:M[RrSs]{1,2}|D[Rr])\.? [^:(]{1,50}?)(?: ?\(.{1,20}\))?:?"
)
_OATH = re.compile(  # "JOHN DOE, having been duly sworn", "J O H N  D O E, called as a witness"
    r"(?:\w+upon,\s+)?(?P<name>[A-Z][^\s,:]*(?: {1,3}[A-Z\"][^\s,:]*){1,20})"
    r"(?:,|\s(?=having|being|was|called))"
    r"(?:(?![a-z][.?]\s|\byou\b)[^:]){0,160}?"
    r"(?:(?:duly|been|being)\s(?:sworn|affirmed)|SWORN|AFFIRMED|['’]S? WITNESS|called\sas\sa\switness)"
)


def find_testimony(lines: Sequence[str]) -> dict[int, Cue]:
    """The questions are those of the last "BY MS. RUIZ:", and that line is nobody's speech."""
    marks = {at: found for at, line in enumerate(lines) if (found := _MARK.match(line))}
    kinds = Counter(found[1] for found in marks.values())
    if len(kinds) < 2 or (kinds["Q"] == 1 and 2 * len(marks) < sum(map(bool, lines))):
        return {}
    examiner, waiting, sworn, cues = "Q", False, -1, {}
    asides = [at for at, line in enumerate(lines) if line.startswith("THE WITNESS:")]
    witness, answered = "THE WITNESS" if asides else "A", False
    on_stand: dict[int, str] = {}  # at each oath and answer
    for at, line in enumerate(lines):
        if line == "DIRECT EXAMINATION" and answered:  # of somebody new, whom no oath has named
            witness, answered = f"WITNESS {len(set(on_stand.values())) + 1}", False
        if by := _EXAMINER.fullmatch(line):
            examiner, cues[at] = by[1], Cue("")
        # An "A" with no question waiting may be an article, or an initial on the cover.
        elif (found := marks.get(at)) and (found[1] == "Q" or waiting or (cues and found[0] != "A ")):
            examiner, waiting = found[2] or examiner, found[1] == "Q"
            cues[at] = Cue(examiner if waiting else witness, line[found.end() :])
            if not waiting:
                on_stand[at], answered = witness, True
        elif at > sworn and (oath := _OATH.match("\n".join(lines[at : at + 6]))):
            sworn = at + oath[0].count("\n")
            witness, answered = re.sub(r"(?<=\b\w) (?=\w\b)", "", oath["name"]), False
            on_stand[at], cues[at] = witness, Cue("")
    places = list(on_stand)
    for at in asides if places else ():  # "I do" may come just before the oath is recorded
        after = bisect(places, at)
        nearest = min(places[max(after - 1, 0) : after + 1], key=lambda place: abs(place - at))
        cues[at] = Cue(on_stand[nearest], lines[at].partition(":")[2].strip())
    return cues
