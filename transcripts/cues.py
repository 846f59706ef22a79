"""Which lines open a speaker's piece. The file's own form of label is learnt from what recurs in it."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise, takewhile

from folkmoot.records.text import words
from folkmoot.transcripts import forms
from folkmoot.transcripts.forms import Cue, Form, read_cue
from folkmoot.transcripts.hansard import is_member
from folkmoot.transcripts.labels import could_be_name, is_capitalised, is_office, parse_label, split_title
from folkmoot.transcripts.lexicon import ROLES, TITLES, WORD_NAMES
from folkmoot.transcripts.pieces import is_noise
from folkmoot.transcripts.testimony import find_testimony

Cues = dict[int, Cue]  # by line. One with no label is a line of a cover sheet, which is nobody's speech
_SAMPLE = 1500  # lines from the start, and as many from the middle, on which the forms compete
_DATED = re.compile(rf"\b(?:19|20)\d\d\b.?$|\b{forms.MONTH}[a-z]{{0,6}} \d\d?,|,$")
_LEADERS = ("interviewer", "moderator", "facilitator")
_SECTION = re.compile(
    r"(?:agenda item|item|part|section|session|step|option|round|point|phase|topic|question) \w{1,3}|q\d+"
)
_NAMED = re.compile(r"(?:M\.|MM\.|Mme) (?:l[ea] |l['’])\S+|The [A-Z]\w+(?: [A-Z]+)? pro tempore")
_FORMAL = re.compile(r"^(?:M|Mme|Mrs?|Ms|Dr|Senator|Chair\w*)\b|\b[A-Z]{3,}\b")


@dataclass(frozen=True)
class Hints:
    """What the user said of the labels."""

    speakers: Mapping[str, str] = field(default_factory=dict)  # each under its case-folded form
    labels: Sequence[str] = ()

    def __bool__(self) -> bool:
        return bool(self.speakers or self.labels)


@lru_cache(maxsize=4096)
def is_plausible(label: str) -> bool:
    name = parse_label(label).name
    office = name.startswith("The ") and is_office(name) and not name.split()[-1].islower()
    office |= label.endswith(")") and name.split(maxsplit=2)[-1].isupper() and name.count(" ") > 6
    other = _SECTION.fullmatch(name.lower()) or _DATED.search(name) or is_noise(name)
    return (could_be_name(name) or office or is_member(label)) and not other


@lru_cache(maxsize=4096)
def is_named(label: str) -> bool:
    """Whether a label is written as a name is, perhaps after words of address: "El señor RUIZ"."""
    name = parse_label(label).name
    return is_capitalised(re.sub(r" señora?\b", "", name)) or bool(_NAMED.fullmatch(name))


def read_all(lines: Sequence[str], form: Form) -> Cues:
    return {at: cue for at, line in enumerate(lines) if line and (cue := read_cue(line, form))}


def find_cues(lines: Sequence[str], hints: Hints) -> Cues:
    if hints.speakers and not hints.labels:
        return _of_speakers(lines, hints)
    testimony = {} if any(map(forms.is_pattern, hints.labels)) else find_testimony(lines)
    lines = ["." if at in testimony else line for at, line in enumerate(lines)]
    if hints.labels:
        cues = {at: cue for label in reversed(hints.labels) for at, cue in _given(lines, label).items()}
        cues = {at: cue for at, cue in cues.items() if not hints.speakers or cue.name in hints.speakers}
        cues |= {at: cue for at, cue in read_all(lines, forms.COLON).items() if cue.to}  # it may be private
    else:
        middle = max(len(lines) // 2, _SAMPLE)
        sample = [*lines[:_SAMPLE], *lines[middle : middle + _SAMPLE]]
        readings = {form: _learnt(sample, form) for form in forms.FORMS}
        best = max(readings, key=lambda form: _worth(sample, readings[form], form))
        cues = readings[best] if len(sample) == len(lines) else _learnt(lines, best)
    # "APPEARANCES:" and "FOR THE TOWN: JO VOSS" are on a court's cover.
    uses = Counter(cue.name for cue in cues.values() if cue.rest)
    cover = {at for at, cue in cues.items() if cue.rest == cue.rest.upper() and uses[cue.name] < 2}
    start = min(testimony, default=0)
    cues = {at: cue for at, cue in cues.items() if at >= start or at not in cover}
    return dict(sorted((cues | testimony).items()))


def _worth(lines: Sequence[str], cues: Cues, form: Form) -> int:
    """Other marks are common in speech, so people must take turns under them, and outnumber the colons."""
    if any(cue.logged for cue in cues.values()):
        return 100 * len(cues)
    wrapped = {at for at, cue in cues.items() if cue.rest[:1].islower() and _runs_on(lines, at)}
    uses = Counter(cue.name for at, cue in cues.items() if cue.label and at not in wrapped)
    if form is forms.COLON:
        return uses.total() * (3 if sum(count > 1 for count in uses.values()) > 1 else 1)
    titled = form is forms.STOP and all(" " in name for name in uses)
    titled &= any(_FORMAL.search(cue.label) for cue in cues.values())
    return uses.total() if titled or 1 < len(uses) < uses.total() else -1


def _given(lines: Sequence[str], label: str) -> Cues:
    cues = read_all(lines, forms.given_form(label))
    if forms.is_pattern(label):
        return cues
    cues = _opening(lines, cues) if label.endswith(".") else cues
    uses = Counter(cue.name for cue in cues.values())
    cover = _cover(lines, cues)
    if 2 * sum(bool(cue.rest) for cue in cues.values()) > len(cues):  # "APPEARANCES:"
        cover |= {*takewhile(lambda at: at in cover or not (cues[at].rest or uses[cues[at].name] > 2), cues)}
    enclosed = not label.strip()[0].isalnum()
    return {
        at: cue
        for at, cue in cues.items()
        if at not in cover and is_plausible(cue.label) and ":" not in cue.name
        if is_named(cue.label) or enclosed or label.islower() or (uses[cue.name] > 1 and label[-1] != ".")
    }


def _of_speakers(lines: Sequence[str], hints: Hints) -> Cues:
    """The lines that open with these names, in the form in which each name stands most often."""
    names = "|".join(map(re.escape, sorted(hints.speakers.values(), key=len, reverse=True)))
    any_mark = re.compile(rf"[\W\d]{{0,8}}(?P<name>(?i:{names})(?: ?\([^()]*\))*) ?[^\w\s,'’?!]+(?!\w)")
    mentioned = re.compile(names.replace(r"\ ", r"\s+"), re.IGNORECASE)
    likely = [line if mentioned.search(line, 0, 300) else "" for line in lines]
    best: dict[str, Cues] = {}
    for form in (*forms.FORMS, any_mark):
        found: dict[str, Cues] = {name: {} for name in hints.speakers}
        cues = read_all(likely, form)
        for at, cue in (_opening(lines, cues) if form in (forms.STOP, any_mark) else cues).items():
            if cue.name in found:
                found[cue.name][at] = cue
        best |= {name: cues for name, cues in found.items() if len(cues) > 2 * len(best.get(name, ()))}
    return dict(sorted((at, cue) for cues in best.values() for at, cue in cues.items()))


def _runs_on(lines: Sequence[str], at: int) -> bool:
    """Whether a line only goes on with the sentence above it, for want of room there."""
    above = lines[at - 1] if at else ""
    if not above.endswith(",") and (not above[-1:].isalpha() or above[-1].isupper()):
        return False
    width = max(45, *(len(line.encode()) for line in lines[max(at - 15, 0) : at + 15]))
    return width < 130 and len(f"{above} {lines[at].split()[0]}".encode()) > 0.8 * width


def _opening(lines: Sequence[str], cues: Cues) -> Cues:
    """Without the names that only end the sentence above. A label that recurs needs no full stop there."""
    sure = {at for at in cues if not _runs_on(lines, at)}
    known = {cues[at].label for at in sure}
    return {at: c for at, c in cues.items() if at in sure or (c.label in known and lines[at - 1][-1] != ",")}


def _learnt(lines: Sequence[str], form: Form) -> Cues:
    """The labels of one form. One that is seen only once must look like a name, and like the others."""
    cues = read_all(lines, form)
    logged = {at: c for at, c in cues.items() if c.logged and re.fullmatch(r'(?=.*\w)[^"“«„<\t]+', c.label)}
    if len(logged) > 1 and 3 * len(logged) > sum(not cue.header for cue in cues.values()):
        return logged
    cues = {at: cue for at, cue in cues.items() if is_plausible(cue.label)}
    if form is forms.STOP:
        cues = _before_full_stops(lines, cues)
    elif form is forms.BRACKETS:
        cues = {at: cue for at, cue in cues.items() if is_named(cue.label)}
    cover = _cover(lines, cues)
    cues = {at: cue for at, cue in cues.items() if at not in cover}
    if not cues:
        return {}
    uses = Counter(cue.name for cue in cues.values())
    habits = _Habits(lines, cues, uses)
    names = {cue.name for at, cue in cues.items() if habits.fits(at, cue, uses[cue.name])}
    cues = {  # "may it please / the Court:" is not THE COURT
        at: cue
        for at, cue in cues.items()
        if cue.name in names
        and not (habits.capitals and not re.search("[A-Z]{2}", cue.label) and _runs_on(lines, at))
    }
    # A cue with nothing after it would lose words, so there a label that is seen only once is speech.
    filled = [at for at, line in enumerate(lines) if line]
    for at, below in pairwise([*filled, 0]):
        if at in cues and not cues[at].rest and (not below or below in cues):
            rarer = below if below and uses[cues[below].name] == 1 else at
            if uses[cues[rarer].name] == 1:
                del cues[rarer]
    first = min(cues, default=len(lines))
    return dict(sorted((cues | {at: Cue("") for at in cover if at > first}).items()))


def _before_full_stops(lines: Sequence[str], cues: Cues) -> Cues:
    """Any short sentence has this form, so a label must open a paragraph, and "Okay." is not enough."""
    cues = _opening(lines, cues)
    cues = {at: c for at, c in cues.items() if is_named(c.label) and not re.search(r"\d|^[ivx]+$", c.name)}
    apart = {at: cue for at, cue in cues.items() if not at or not lines[at - 1]}
    if len(apart) > 0.8 * len(cues):
        capitals = {cue.label for cue in apart.values() if re.search("[A-Z]{3}", cue.label)}
        cues = {at: cue for at, cue in cues.items() if at in apart or cue.label in capitals}
    marked = {
        at: cue
        for at, cue in cues.items()
        if " " in cue.label or cue.markup or (cue.label.isupper() and not cue.rest[:1].isdigit())
        or re.match(r"\.\s?[-–—−]", lines[at][len(cue.label) :])
    }  # fmt: skip
    return marked if 2 * len(marked) > len(cues) or 2 * len(cues) < sum(map(bool, lines)) else cues


def _cover(lines: Sequence[str], cues: Cues) -> set[int]:
    """Titles and credits, such as "Clerk: Jo Marlow": in Title Case, where the others say sentences."""
    captions = {at for at, cue in cues.items() if cue.time is None and _is_caption(cue.rest)}
    spoken = [cue for at, cue in cues.items() if at not in captions]
    if 2 * len(captions) > len(cues) and sum(not c.rest[-1:].isalnum() for c in spoken) <= 0.7 * len(spoken):
        return set()
    speakers = {cue.name for cue in spoken}
    uses = Counter(cues[at].name for at in captions)
    regulars = {name for name, count in Counter(cue.name for cue in spoken).items() if count > 1}
    top = {*takewhile(lambda at: at in captions or not (cues[at].rest or cues[at].name in regulars), cues)}

    def is_credit(at: int, name: str) -> bool:
        if name in speakers:
            return at in top and name in ROLES and len(top) > 1  # "Interviewer: Jo Marlow"
        if uses[name] > 1 and any(line.startswith("#") for line in lines[max(at - 2, 0) : at]):
            return True  # "Presenter: Ana Ruiz", under each heading
        formal = re.search(r" |\d", name + cues[at].rest[0]) or name in ROLES or name in TITLES
        return at in top and (len(top) > 1 or bool(formal))  # not "Eva: Hi Ana"

    return {at for at in captions if is_credit(at, cues[at].name)}


def _is_caption(text: str) -> bool:
    if len(text) > 200 or " " not in text or not (text[-1].isalnum() or text[-1] == ")") or text.isupper():
        return False
    title_case = text.lower() != text and not any(word.islower() and len(word) > 3 for word in text.split())
    return title_case and is_capitalised(text.split()[-1])


class _Habits:
    """How this file writes its speakers' lines."""

    def __init__(self, lines: Sequence[str], cues: Cues, uses: Counter[str]) -> None:
        self.lines = lines
        recurring = {at: cue for at, cue in cues.items() if uses[cue.name] > 1}
        opening = {at: cue for at, cue in recurring.items() if not _runs_on(lines, at)}
        recurring = opening if 2 * len(opening) > len(recurring) else recurring
        named = {at: cue for at, cue in recurring.items() if is_named(cue.label)}
        if not named and len({cue.name for cue in recurring.values()}) < 2:  # a phrase, not a speaker
            named = {at: cue for at, cue in cues.items() if is_named(cue.label)}
        usual = named if 3 * len(named) > len(recurring) else recurring or cues

        def mostly(trait: Callable[[Cue], object], share: float = 0.8) -> bool:
            return sum(map(bool, map(trait, usual.values()))) > share * len(usual)

        (markup, self.header), _ = Counter((c.markup, c.header) for c in usual.values()).most_common(1)[0]
        self.markups = {markup}
        if len({cue.name for cue in usual.values() if cue.markup == markup}) == 1:  # only one side is in bold
            self.markups |= {cue.markup for cue in usual.values() if cue.markup in ("", "**", "__")}
        self.capitals = mostly(lambda cue: cue.label.isupper() and len(cue.label) > 2)
        self.lower_case = mostly(lambda cue: cue.label.islower(), 0.5)
        self.sentences = mostly(lambda cue: not cue.rest[:1].islower())
        self.inline = mostly(lambda cue: cue.rest)
        self.alone = mostly(lambda cue: not cue.rest, 0.6)
        self.apart = sum(not at or not lines[at - 1] for at in usual) > 0.8 * len(usual)
        self.dense = len(cues) > 0.9 * sum(map(bool, lines))
        speech = " ".join(cues[at].rest if at in cues else line for at, line in enumerate(lines))
        self.everyday = set(words(" ".join(filter(str.islower, set(speech.split())))))

    def fits(self, at: int, cue: Cue, uses: int) -> bool:
        name = parse_label(cue.label).name
        # Questions are numbered and chairs are bold, whatever the others are.
        titled = bool(split_title(cue.label)[0]) and cue.markup == "."
        any_markup = cue.time is not None or titled or is_member(cue.label) or cue.name in _LEADERS
        if cue.header != self.header or not (cue.markup in self.markups or any_markup):
            return False
        above = self.lines[at - 1] if at else ""
        doubts = (self.capitals and not name.isupper()) + (self.alone and bool(cue.rest))
        runs_on = _runs_on(self.lines, at) and (self.apart or not self.dense)
        doubts += (self.apart and bool(above)) + (above.endswith(",") or runs_on)
        heads = self.alone and not doubts and name.split()[-1].istitle()  # "De heer Van Dam:"
        if not (heads or is_named(cue.label) or is_office(name) or is_member(cue.label)):
            short = len(name.split()) <= 3
            handle = " " not in name and name not in self.everyday
            if cue.time is not None or uses > 1:
                likely = handle or self.lower_case or not name.islower()
                return short and (cue.time is not None or (likely and doubts < 1 + handle))
            if not (short and name.islower() and (self.lower_case or (self.dense and handle))):
                return False
        if cue.time is not None or cue.markup or is_member(cue.label):
            return True
        lower_case, bare = self.sentences and cue.rest[:1].islower(), self.inline and not cue.rest
        if uses > 1:
            return doubts + (doubts and lower_case) < 2
        one_word = " " not in name and name.isalpha()
        everyday = one_word and len(name) > 1 and cue.name in self.everyday
        clause = name.lower() == name.upper() and len(words(name)) > 5  # in a script without case
        unlikely = (everyday and cue.name not in WORD_NAMES and cue.name not in ROLES) or bare or clause
        return not unlikely and doubts + lower_case * (1 + one_word) < 2
