"""The forms that a speaker's label can take, and what a line says if it is read in one of them."""

import re
from dataclasses import dataclass
from functools import lru_cache

from folkmoot.records.errors import InputError
from folkmoot.transcripts.labels import MAX_LABEL, parse_label
from folkmoot.transcripts.pieces import CLOCK, seconds

MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_DAY = rf"(?:\d{{1,4}}[-/.] ?(?:\d\d?|{MONTH})[-/.] ?\d{{1,4}}\.?|{MONTH} \d\d?|\d\d? {MONTH})"
_STAMP = rf"[\[(]?(?P<day>{_DAY}[T, ]{{1,2}})?(?P<time>{CLOCK})Z?(?: ?(?:-|–|-->) ?{CLOCK})?[\])]?"
_LEADING_STAMPS = (
    # Each locale has its own words around the time: "1.3.2025 klo 10.01 - ", "1/3/25 2:10 da tarde - ".
    re.compile(
        rf"\[?(?P<day>{_DAY})\D{{1,10}}?(?P<time>{CLOCK}|[\d.]{{4,8}})[^\d\]:A-Z]{{0,15}}?(?:\]| [-–]) "
    ),
    re.compile(rf"\[(?P<time>{CLOCK}), (?P<day>{_DAY})\] "),
    re.compile(rf"[*_]{{0,2}}{_STAMP}[*_]{{0,2}}(?:\s{{1,8}}(?:[-–—|] )?|(?<=[\])])|$|(?=<))"),
)
_TRAILING_STAMP = re.compile(
    rf"(?:,?\s{{1,8}}(?:[-–—|•] )?|(?=[\[(])){_STAMP}[*_]{{0,2}}(?=:?$|:\s|:\*|\s\s|\t)"
)
_BRACKETED_STAMP = re.compile(rf"(?=[\[(]){_STAMP}(?<=[\])])\s*|(?P<bare>{CLOCK})(?:$|\t\s*|\s{{2,}})")
_MARKUP = re.compile(
    r"(?:(?:>{1,2}|[-•–—○◯]|\*(?= )|#{1,6}|\[\d{1,5}\]|\d{1,4}[.)](?= )|Q\d{1,4}\s+(?=[^:?]{1,60}:)) ?)?"
    r"(?:\*\*|__|\*)?"
)
_ADDRESSED = re.compile(  # Zoom's saved chat
    r"(?:(?P<english>From)|Von|Van|De|Da) {1,2}(?P<name>[^\t]{1,200}?)"
    r"(?: +(?(english)[Tt]o|(?:an|aan|à|para|a)) +(?P<to>(?:(?! to )[^:\t]){1,200}?))? ?:(?!//)"
)
_ABBREVIATION = r"\b(?:[A-Z]|(?i:Mrs?|Ms|Dr|MM|St|Prof|Sra?|Hon|Rev|Gen|Sen|Rep|Lt|Col))\."
_UP_TO_STOP = rf"(?:{_ABBREVIATION}|\([^()]{{0,80}}\)|[^.:!?()]){{2,160}}+"

Form = re.Pattern[str]  # matches a label and its marks, with the speaker in the group "name"
COLON = re.compile(rf"(?P<name>.{{0,{MAX_LABEL}}}?)(?:：|:(?!//|\\)(?!(?<=\d:)\d\d))")
ANGLES = re.compile(r"<(?P<name> ?[^\s<>/]{1,40}?)(?:![^\s<>]{1,120})?>(?:\s|$)")  # "<ana!user@host>" too
STOP = re.compile(
    rf"(?P<name>{_UP_TO_STOP})\.(?P<dash>\s?[-–—−]\s?)?(?(dash)|(?:[*_]{{1,2}}|\d(?=\s\s))?\s+)(?=\S)"
)
GAP = re.compile(r"(?P<name>[^\t:\u3000]{1,60}?)(?<![.,\s])(?:\t|\u3000| {2,}| \| )(?!\s*:)")
DASH = re.compile(r"(?P<name>[^\t:]{1,60}?) (?:[-–—]|--) ")
BRACKETS = re.compile(
    r"(?:\[|(?P<round>\()|【)(?P<name>[^\[\]()【】]{1,60})(?<!\.)[\])】](?(round)$|(?![(:]))"
)
FORMS = (COLON, ANGLES, STOP, GAP, DASH, BRACKETS)


@dataclass(frozen=True, slots=True)
class Cue:
    label: str
    rest: str = ""
    time: float | None = None
    markup: str = ""  # the bullet or emphasis before the name
    header: bool = False  # a name and a time, with no colon or with the speech below
    logged: bool = False  # a program wrote it, so that any name is one
    to: str = ""

    @property
    def name(self) -> str:
        return parse_label(self.label).name.casefold()


def split_stamp(line: str) -> tuple[float | None, bool, str]:
    """The time at the start of a line, whether a date came with it, and what follows."""
    for stamp in _LEADING_STAMPS:
        if found := stamp.match(line):
            time = found["time"] if ":" in found["time"] else found["time"].replace(".", ":")
            clock = f"{time}:00" if found["day"] and re.fullmatch(r"\d+:\d+", time) else time
            return seconds(clock), bool(found["day"]), line[found.end() :]
    return None, False, line


@lru_cache(maxsize=8192)  # each form is tried on the same lines
def _bare(line: str) -> tuple[str, float | None, bool, str]:
    markup = marked[0] if (marked := _MARKUP.match(line)) and not re.match(_DAY, line) else ""
    time, dated, line = split_stamp(line[len(markup) :])
    if time is not None and (marked := _MARKUP.match(line)):
        markup, line = marked[0] or markup, line[marked.end() :]
    return markup, time, dated, line


def read_cue(whole: str, form: Form) -> Cue | None:
    """Read a line as if it opened a piece, whatever the label."""
    markup, time, dated, line = _bare(whole)
    found = _ADDRESSED.match(line) if form is COLON and time is not None else None
    if found and (found["to"] or found["english"] or found[0].endswith(" :")):  # not "Van Dyke:"
        return Cue(found["name"], line[found.end() :].strip(), time, logged=True, to=found["to"] or "")
    found = form.match(line) or (None if form in FORMS else form.match(line := whole))
    stamp = form is COLON and _TRAILING_STAMP.search(line[: found.end() + 2 if found else MAX_LABEL])
    if stamp and (found is None or stamp.end() <= found.end("name")):
        label, rest, time = line[: stamp.start()], line[stamp.end() :], seconds(stamp["time"])
        header = not rest.startswith(":") or not rest.strip(":* ")
        rest = rest.removeprefix(":")
    elif found:
        label, rest, header = found["name"] or "", line[found.end() :], False
    elif form is COLON and time is not None and len(line) <= MAX_LABEL and not line.endswith((*".?!,",)):
        label, rest, header = line, "", True
    else:
        return None
    if emphasis := markup.lstrip(">-•–—○◯#Q0123456789.)[] \t").removeprefix("* "):
        label, rest = label.replace(emphasis, ""), rest.removeprefix(emphasis)
    label, rest = label.strip(), rest.strip()
    if after := _BRACKETED_STAMP.match(rest) if time is None else None:
        time, rest = seconds(after["time"] or after["bare"]), rest[after.end() :]
        header = not rest
    if label[:1] + label[-1:] in ("[]", "()") and label.count(label[0]) == 1:
        label = label[1:-1].strip()
    if logged := form is ANGLES or (dated and not header):
        label = re.sub(r"^(?:[@~%&]|\+(?!\d)) ?|\u200e", "", label)  # a rank in IRC, a stranger in WhatsApp
    return Cue(label, rest, time, re.sub(r"[Q\d\s]", "", markup), header, logged) if label else None


def is_pattern(label: str) -> bool:
    return "(?P<" in label or label.startswith("^")


def given_form(label: str) -> Form:
    """The form of a user's pattern, or of an example such as "<ana>", "Mr. SMITH." or "Speaker NAME says"."""
    if is_pattern(label):
        try:
            form = re.compile(label)
        except (re.error, OverflowError) as error:
            raise InputError(f"--label '{label}' is not a sound regular expression: {error}.") from None
        if "name" not in form.groupindex:
            raise InputError(f"--label '{label}' must have the speaker in a group: (?P<name>...).")
        return form
    if ANGLES.fullmatch(label):
        return ANGLES
    slot = re.search("NAME", label) or re.search(r"[^\W\d_](?:.*[^\W\d_])?(?: ?\d+\b(?![:.]\d))?", label)
    if not slot:
        raise InputError(f"--label '{label}' has no name in it. Give one as the file has it, like 'Ana:'.")
    before, after = label[: slot.start()].lstrip(), label[slot.end() :]
    if "(" in slot[0] and after.startswith(")"):
        after = after[1:]
    gap, after = after not in ("", " "), after.strip()
    name = _UP_TO_STOP if after.startswith(".") else ".{1,100}?"
    capitals = slot[0] != "NAME" and slot[0].split()[-1].isupper() and len(slot[0]) > 1
    before, after = (
        re.sub(r"(\d+)|(\\-|[–—−])|(?:\\\s)+", _any_such, re.escape(marks)) for marks in (before, after)
    )
    end = (r"(?:\s\s|[\t\u3000])" if gap else "$") if not after else r"(?=\s+\S)" if after == r"\." else ""
    return re.compile(rf"{before}{'(?=[^:]{0,30}?[A-Z]{2})' * capitals}(?P<name>{name}) ?{after}{end}")


def example_of(label: str, line: str) -> str:
    """A label with the marks that its line gives it, as `given_form` takes it."""
    found = re.search(rf"[<\[(]?{re.escape(label)}(?:\. [-–—−]| ?[^\w\s*]+|\s\s|[\t\u3000])?", line)
    return found[0] if found else f"{label}:"


def _any_such(found: re.Match[str]) -> str:
    return r"\d+" if found[1] else "[-–—−]" if found[2] else r"\s+"
