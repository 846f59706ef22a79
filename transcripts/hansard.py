"""Hansard's text, and other files in which a speaker's name stands on a line of its own."""

import re
from collections import Counter
from collections.abc import Collection

from folkmoot.transcripts.forms import Cue
from folkmoot.transcripts.labels import (
    MAX_LABEL,
    could_be_name,
    has_party,
    is_capitalised,
    is_office,
    parse_label,
    split_title,
)
from folkmoot.transcripts.pieces import CLOCK

TIME = re.compile(rf"{CLOCK}|\d{{1,2}}(?:[. ]\d\d)? ?(?:[ap]m|noon|midnight)")
_PAGE_FURNITURE = re.compile(
    r"Share(?: this specific contribution| a link to this .{0,40}| contribution .{0,30})?|Copy link.{0,60}|"
    r"(?:Toggle showing location of )?Column \d+\w{0,2}(?: ?is located here)?|.{0,20} : Column \d+\w{0,2}|"
    r"Volume \d+:(?: debated on .{0,40})?|debated on \w+day .{0,30}|[A-Z][a-z]{2} \d\d? \d{4}|"
    r"(?:Previous|Next) debate|Back to top|Download text|© UK Parliament.*|"
    r"Hansard source|Link to this.{0,60}|[-=_*]{3,}"
)
_OUTCOME = r"(?:agreed(?: to)?|disagreed|withdrawn|not moved|negatived|ordered to stand part of the Bill)"
_PROCEDURE = re.compile(
    rf"(?:Lords |Government |New )?(?:Amendments?|[Cc]lauses?|Schedules?|Motion|Question|Title)"
    rf"(?:[ ,]{{1,2}}(?:\d+[A-Z]{{0,3}}|to|and|as amended|by leave|accordingly|put|\(\w\)))*,? {_OUTCOME}\.|"
    r"Amendments? \d+\w{0,3} had been (?:retabled|withdrawn) .{0,60}|"
    r"(?:Amendment|Clause|Schedule) \d+\w{0,3}|"
    r"(?:Clause|Schedule) \d+\w{0,3}: .{0,150}[^.?!]|Question (?:put|proposed|again proposed)\b.{0,200}|"
    r"Motion (?:made, and Question|lapsed \().*|Relevant documents?: .*|"
    r"Bill (?:reported|read|accordingly) .{0,60}|"
    r"(?:The )?(?:House|Sitting|Committee|Debate) (?:adjourned|resumed|suspended)"
    r"(?: at .{0,12}| for .{0,40})?\.|"
    r".{0,60} was asked—|(?:Ayes|Noes|Contents|Not-Contents):? \d+\.?"
)
# What follows one of these is the House's own text, down to the next speaker.
_OPENS_RECORD = re.compile(
    r"(?:Moved|Asked|Tabled) by|Division(?: No\.)? \d+|The (?:House|Committee) divided.{0,40}|"
    r"(?:Resolved|Ordered),|\d+[A-Z]{0,3}: (?:After |Before )?(?:Clause|Schedule) \d.*"
)
GESTURE = re.compile(r"(?:^| )(rose ?[—–-]{0,2}|indicated (?:assent|dissent)\.?)$")
_MEMBERS = re.compile(
    r"(?:(?:several|some|an?) )?(?:hon\.? members?|noble lords?|noble baroness)", re.IGNORECASE
)
_OFFICE_HOLDER = re.compile(r"(?:The|Mr\.?|Madam) |(?:Deputy |Temporary )?(?:Chair|Speaker)$")
_PEER = re.compile(r"The (?:Lord )?(?:Earl|Countess|Duke|Marquess|Bishop|Archbishop) of ")
QUESTION_NUMBER = re.compile(r"^[TQ]?\d{1,2}\.\s+(?=[A-Z])|\s*[(\[]\d{5,6}[)\]]$")
_SENTENCE_END = tuple('.,:;?!—–-…”"’。？！')
_DETAILS_ONLY = re.compile(r"(?:\((?:[A-Z][^()]{0,80}|in the Chair)\) ?){1,2}")


def is_procedure(line: str) -> bool:
    return bool(_PROCEDURE.fullmatch(line) or _PAGE_FURNITURE.fullmatch(line) or TIME.fullmatch(line))


def is_member(line: str) -> bool:
    """Whether a label can only be a parliament's: it has a party or an office, or is "Hon. Members"."""
    if len(line) > MAX_LABEL or line.endswith(_SENTENCE_END):
        return False
    label = parse_label(line)
    if not _is_name(label.name):
        return bool(_MEMBERS.fullmatch(line))
    if label.office:
        return line.endswith((")", "]")) and is_heading(label.office)
    seated = has_party(label) and line.endswith((")", "]"))
    return seated or line.endswith("(in the Chair)") or bool(_MEMBERS.fullmatch(line))


def _is_name(name: str) -> bool:
    return could_be_name(name) and is_capitalised(name) and ":" not in name


def is_heading(line: str) -> bool:
    words = line.split()
    return (
        len(line) <= MAX_LABEL
        and line[:1].isupper()
        and not line.endswith(_SENTENCE_END)
        and not any(word.islower() and len(word) > 4 for word in words)
        and not words[-1].islower()
    )


def _is_titled(name: str) -> bool:
    return bool(split_title(name)[0] or _PEER.match(name) or (_OFFICE_HOLDER.match(name) and is_office(name)))


def _lines(untidy: list[str]) -> list[str]:
    """The lines without the web page's furniture. A run of empty lines becomes one."""
    lines = [""]
    for raw in untidy:
        line = " ".join(raw.split())
        if line.startswith(("#", "**")) and len(line) <= MAX_LABEL:
            line = line.strip("#* ")
        last = len(lines) - (1 if lines[-1] else 2)
        if last > 0 and _DETAILS_ONLY.fullmatch(line) and is_member(joined := f"{lines[last]} {line}"):
            lines[last:] = [joined]
        elif (line or lines[-1]) and not _PAGE_FURNITURE.fullmatch(line):
            lines.append(line)
    return [*lines, ""]


def _speaker_lines(lines: list[str], speakers: Collection[str]) -> set[int]:
    shaped = {
        at: parse_label(line).name
        for at, line in enumerate(lines)
        if 0 < len(line) <= MAX_LABEL and not line.endswith(_SENTENCE_END)
        if not (is_procedure(line) or _OPENS_RECORD.fullmatch(line))
    }
    if speakers:
        return {at for at, name in shaped.items() if name.casefold() in speakers}
    certain = {at for at in shaped if is_member(lines[at])}
    known = {shaped[at] for at in certain}
    named = {at for at, name in shaped.items() if _is_name(name) or (_is_titled(name) and is_heading(name))}
    uses = Counter(shaped[at] for at in named)
    certain |= {
        at
        for at in named
        if shaped[at] in known or _is_titled(shaped[at]) or (uses[shaped[at]] > 1 and not known)
    }
    # Where names head their paragraphs, so may one that is seen only once. A heading stands apart.
    heads = {at for at in named if lines[at + 1] and (not lines[at - 1] or TIME.fullmatch(lines[at - 1]))}
    if 2 * len(heads & certain) > len(certain):
        spoken = {at for at in heads if lines[at + 1].endswith(_SENTENCE_END) or len(lines[at + 1]) > 60}
        timed = {at for at in heads if TIME.fullmatch(lines[at + 1]) and certain.isdisjoint((at + 2, at + 3))}
        return certain | spoken | timed | {at for at in heads if known and at > min(certain)}
    # Otherwise it must stand between the end of one speech and the start of another.
    filled = [at for at, line in enumerate(lines) if line and not TIME.fullmatch(line)]
    first = min(certain, default=len(lines))
    return certain | {
        at
        for above, at, below in zip(filled, filled[1:], filled[2:], strict=False)
        if at in named and at > first and lines[above].endswith((".", "?", "!", "—"))
        if lines[below].endswith(_SENTENCE_END)
        and not is_procedure(lines[below])
        and not gesture_by(lines[below])
    }


def find_headings(untidy: list[str], speakers: Collection[str]) -> tuple[list[str], dict[int, Cue]]:
    """The lines, and those of them that are a speaker's name."""
    lines = _lines(untidy)
    return lines, {
        at: Cue(lines[at]) for at in sorted(_speaker_lines(lines, speakers)) if not gesture_by(lines[at])
    }


def opens_record(line: str, opening: bool) -> bool:
    return bool(_OPENS_RECORD.fullmatch(line)) and (not opening or line[0].isdigit())


def gesture_by(line: str) -> tuple[str, str] | None:
    """Split "Several hon. Members rose—"."""
    if len(line) <= MAX_LABEL and (found := GESTURE.search(line)) and (who := line[: found.start()]):
        anyone = "—" in found[1] or found[1].startswith("indicated")
        if is_member(who) or (anyone and _is_name(who) and " " in who):
            return who, found[1]
    return None
