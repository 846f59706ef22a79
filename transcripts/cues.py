"""Which lines open a speaker's piece: "Ana: ...", "**Ana:** ...", "[00:12] Ana: ..." or "Ana  0:12"."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

from folkmoot.records.text import words
from folkmoot.transcripts.hansard import is_member
from folkmoot.transcripts.labels import (
    MAX_LABEL,
    could_be_name,
    is_capitalised,
    is_office,
    parse_label,
    split_title,
)
from folkmoot.transcripts.lexicon import ROLES, WORD_NAMES
from folkmoot.transcripts.pieces import CLOCK, seconds

_DATE = r"(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}[T, ]{1,2})?"
_STAMP = rf"[\[(]?{_DATE}(?P<time>{CLOCK})(?: ?(?:-|–|-->) ?{CLOCK})?[\])]?"
_LEADING_STAMP = re.compile(rf"[*_]{{0,2}}{_STAMP}[*_]{{0,2}}(?:\s{{1,4}}(?:[-–—|] )?|(?<=[\])])|$)")
_TRAILING_STAMP = re.compile(
    rf"(?:\s{{1,8}}(?:[-–—|•] )?|(?=[\[(])){_STAMP}[*_]{{0,2}}(?=:?$|:\s|:\*|\s\s|\t)"
)
_BRACKETED_STAMP = re.compile(rf"(?=[\[(]){_STAMP}(?<=[\])])\s*|(?P<bare>{CLOCK})(?:$|\t\s*|\s{{2,}})")
_MARKUP = re.compile(r"(?:(?:>{1,2}|[-•–—]|\*(?= )|#{1,6}|\[\d{1,5}\]|\d{1,4}[.)](?= )) ?)?(?:\*\*|__|\*)?")
_COLON = re.compile(r"：|:(?!//|\\)(?!(?<=\d:)\d\d)")
_CHAT = re.compile(r"^From {1,2}(.{1,80}?)(?: {1,2}[Tt]o {1,2}.{1,80}?)? ?:")  # Zoom's saved chat
_DATED = re.compile(
    r"\b(?:19|20)\d\d\b.?$|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6} \d\d?,|,$"
)
_LEADERS = ("interviewer", "moderator", "facilitator")
_SECTION = re.compile(
    r"(?:agenda item|item|part|section|session|step|option|round|point|phase|topic) \w{1,3}"
)


@dataclass(frozen=True, slots=True)
class Cue:
    label: str
    rest: str
    time: float | None
    markup: str  # the bullet or emphasis before the name
    header: bool  # a name and a time, with no colon or with the speech below

    @property
    def name(self) -> str:
        return parse_label(self.label).name.casefold()


def is_section(label: str) -> bool:
    return bool(_SECTION.fullmatch(label.lower()))


def split_stamp(line: str) -> tuple[float | None, str]:
    found = _LEADING_STAMP.match(line)
    return (seconds(found["time"]), line[found.end() :]) if found else (None, line)


def _cue(line: str) -> Cue | None:
    """Read a line as if it opened a piece, whatever the label."""
    markup = marked[0] if (marked := _MARKUP.match(line)) else ""
    time, line = split_stamp(line[len(markup) :])
    if time is not None and (marked := _MARKUP.match(line)):
        markup, line = marked[0] or markup, line[marked.end() :]
    line = _CHAT.sub(r"\1:", line) if time is not None else line
    colon = _COLON.search(line, 0, MAX_LABEL)
    stamp = _TRAILING_STAMP.search(line[: MAX_LABEL if colon is None else colon.end() + 2])
    if stamp and (colon is None or stamp.end() <= colon.start()):
        label, rest, time = line[: stamp.start()], line[stamp.end() :], seconds(stamp["time"])
        header = not rest.startswith(":") or not rest.strip(":* ")
        rest = rest.removeprefix(":")
    elif colon:
        label, rest, header = line[: colon.start()], line[colon.end() :], False
    elif time is not None and len(line) <= MAX_LABEL and not line.endswith((".", "?", "!", ",")):
        label, rest, header = line, "", True
    else:
        return None
    if emphasis := markup.lstrip(">-•–—#0123456789.)[] ").removeprefix("* "):
        label = label.replace(emphasis, "")
        rest = rest.removeprefix(emphasis)
    label, rest = label.strip(), rest.strip()
    if after := _BRACKETED_STAMP.match(rest) if time is None else None:
        time, rest = seconds(after["time"] or after["bare"]), rest[after.end() :]
        header = not rest
    if label.startswith("[") and label.endswith("]"):
        label = label[1:-1].strip()
    return Cue(label, rest, time, re.sub(r"[\d\s]", "", markup), header) if label else None


def _is_plausible(label: str) -> bool:
    name = parse_label(label).name
    office = name.startswith("The ") and is_office(name) and not name.split()[-1].islower()
    return (could_be_name(name) or office or is_member(label)) and not (
        is_section(name) or _DATED.search(name)
    )


def find_cues(lines: Sequence[str], speakers: Collection[str] = ()) -> dict[int, Cue]:
    """The cues by line. A label that is seen only once must look like a name, and like the other cues."""
    cues = {at: cue for at, line in enumerate(lines) if line and (cue := _cue(line))}
    if speakers:
        return {at: cue for at, cue in cues.items() if cue.name in speakers}
    plausible = {label for label in {cue.label for cue in cues.values()} if _is_plausible(label)}
    cues = {at: cue for at, cue in cues.items() if cue.label in plausible}
    if not cues:
        return {}
    uses = Counter(cue.name for cue in cues.values())
    usual = [cue for cue in cues.values() if uses[cue.name] > 1] or list(cues.values())
    (markup, header), _ = Counter((cue.markup, cue.header) for cue in usual).most_common(1)[0]
    markups = {markup}
    if len({cue.name for cue in usual if cue.markup == markup}) == 1:  # only one side is in bold
        markups |= {cue.markup for cue in usual if cue.markup in ("", "**", "__")}
    in_style = {
        at: cue
        for at, cue in cues.items()
        if cue.header == header and (cue.markup in markups or _needs_no_style(cue))
    }
    habits = _Habits(lines, in_style, usual)
    names = {cue.name for at, cue in in_style.items() if habits.fits(at, cue, uses[cue.name])}
    cues = {at: cue for at, cue in cues.items() if cue.name in names}
    # A cue with nothing after it would lose words, so there a label that is seen only once is speech.
    filled = [at for at, line in enumerate(lines) if line]
    for at, below in pairwise([*filled, 0]):
        if at in cues and not cues[at].rest and (not below or below in cues):
            if below and uses[cues[below].name] == 1:
                del cues[below]
            elif uses[cues[at].name] == 1:
                del cues[at]
    return cues


def _needs_no_style(cue: Cue) -> bool:
    """Whether a cue is one whatever its bullet or emphasis: questions are numbered, and chairs are bold."""
    titled = bool(split_title(cue.label)[0]) and cue.markup == "."
    return cue.time is not None or titled or is_member(cue.label) or cue.name in _LEADERS


def _is_caption(name: str, text: str) -> bool:
    """Whether a line is a title or a credit: it is in Title Case, and no sentence."""
    if " " not in text or not text[-1].isalnum() or text.isupper():
        return False
    title_case = text.lower() != text and not any(word.islower() and len(word) > 3 for word in text.split())
    return title_case and is_capitalised(text.split()[-1]) and (" " in name or name.lower() in ROLES)


class _Habits:
    """How this file writes its speakers' lines."""

    def __init__(self, lines: Sequence[str], cues: dict[int, Cue], usual: list[Cue]) -> None:
        self.lines = lines
        most = 0.8 * len(usual)
        self.capitals = sum(cue.label.isupper() and len(cue.label) > 2 for cue in usual) > most
        self.lower_case = sum(cue.label.islower() for cue in usual) > len(usual) / 2
        self.sentences = sum(not cue.rest[:1].islower() for cue in usual) > most
        self.inline = sum(bool(cue.rest) for cue in usual) > most
        self.punctuated = sum(not cue.rest[-1:].isalnum() for cue in usual) > most
        recurring = {cue.name for cue in usual}
        self.start = next((at for at, cue in cues.items() if cue.name in recurring), 0)
        self.dense = len(cues) > 0.9 * sum(map(bool, lines))
        speech = " ".join(cues[at].rest if at in cues else line for at, line in enumerate(lines))
        self.everyday = set(words(" ".join(filter(str.islower, set(speech.split())))))

    def fits(self, at: int, cue: Cue, uses: int) -> bool:
        name = parse_label(cue.label).name
        if is_member(cue.label):
            return True
        if not (is_capitalised(name) or is_office(name)):
            short = len(name.split()) <= 3
            handle = " " not in name and name not in self.everyday
            if cue.time is not None or uses > 1:
                return short and (cue.time is not None or handle or self.lower_case or not name.islower())
            if not (short and name.islower() and (self.lower_case or (self.dense and handle))):
                return False
        if uses == 1 and at < self.start and self.punctuated and _is_caption(name, cue.rest):
            return False  # "Town Meeting: The High Street", or "Clerk: Jo Marlow"
        if uses > 1 or cue.time is not None or cue.markup:
            return True
        above = self.lines[at - 1] if at else ""
        wrapped = above.endswith(",") or (above[-1:].islower() and len(above) > 60 and not self.dense)
        one_word = " " not in name and name.isalpha()
        everyday = one_word and len(name) > 1 and cue.name in self.everyday
        doubts = (
            (everyday and cue.name not in WORD_NAMES and cue.name not in ROLES) * 2
            + (self.sentences and cue.rest[:1].islower()) * (2 if one_word else 1)
            + (self.capitals and not name.isupper())
            + (self.inline and not cue.rest) * 2
            + wrapped
            + (name.lower() == name.upper() and len(words(name)) > 5)
            * 2  # a clause, in a script without case
        )
        return doubts < 2
