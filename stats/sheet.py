"""A blinded sheet of turns for people to code, and their codes set against the judges' scores."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from folkmoot.records.base import digest
from folkmoot.records.errors import InputError
from folkmoot.records.run import Run
from folkmoot.records.score import INAPPLICABLE, Score
from folkmoot.records.study import RUNS
from folkmoot.records.tables import DataTable, plain_name, read_table, write_table
from folkmoot.records.turn import Turn
from folkmoot.stats.agreement import FEW_GROUPS, Agreement, agree
from folkmoot.stats.columns import Code, codes
from folkmoot.stats.correction import CORRECTED, corrected
from folkmoot.stats.results import StudyResults

ITEM, TURN = "item", "turn"
SHOWN = (ITEM, "source", "topic", "previous", "text")
# Worked out from other dimensions, or judged beside an earlier speech that a sheet does not show.
NOT_FOR_PEOPLE = ("overall", "total", "new_point")


@dataclass(frozen=True)
class _Item:
    key: str
    run: int
    turn: Turn
    previous: str  # the participant's speech before it; a moderator's remark would give the condition away


def export_sheet(
    runs: Sequence[Run],
    path: Path,
    dimensions: Sequence[str],
    size: int,
    seed: int,
    masking: Callable[[Run], Callable[[str], str]],
) -> int:
    """Write a shuffled sample of speeches, with an empty column for each dimension. Returns how many."""
    if path.exists():
        raise InputError(f"{path} exists, and may hold someone's codes. Give the sheet another name.")
    judged = (s.dimension for run in runs for s in _of_turns(run) if s.dimension not in NOT_FOR_PEOPLE)
    if not (dimensions := list(dict.fromkeys(dimensions or judged))):
        raise InputError("No judge has scored single turns here. Name what to code, as in --columns respect.")
    if taken := [name for name in dimensions if name.casefold() in SHOWN]:
        raise InputError(f"The sheet has a column '{taken[0]}' of its own. Choose another name.")
    speeches = {item.key: item for item in _items(runs) if item.turn.kind == "speech" and item.turn.text}
    if not speeches:
        raise InputError("There is no speech to code.")
    sample = [speeches[key] for key in random.Random(seed).sample(sorted(speeches), min(size, len(speeches)))]
    # One label for the whole sheet, so that it tells no row from another.
    source = " or ".join(sorted({"simulated" if run.simulated else "real" for run in runs}))
    masks = {place: masking(runs[place]) for place in {item.run for item in sample}}
    rows = []
    for item in sample:
        texts = (runs[item.run].scenario.topic, item.previous, item.turn.text)
        rows.append([item.key, source, *map(masks[item.run], texts), *[""] * len(dimensions)])
    write_table(path, [*SHOWN, *dimensions], rows)
    return len(rows)


def agree_with_judges(
    runs: Sequence[Run], sheet: DataTable, columns: Sequence[str], seed: int
) -> list[Agreement]:
    """One result for each filled column and each judge and model that scored it turn by turn."""
    places = _places(runs, sheet)
    row_at = {place: row for row, found in enumerate(places) for place in found}
    judged: dict[tuple[str, str], dict[int, Score]] = {}
    for place, run in enumerate(runs):
        for score in _of_turns(run):
            if (row := row_at.get((place, score.turn or 0))) is not None:
                judge = f"{score.judge} ({score.model})" if score.model else score.judge
                judged.setdefault((score.dimension, judge), {}).setdefault(row, score)
    if not judged:
        raise InputError("No judge has scored these turns one by one. Do that with `folkmoot judge` first.")
    column_of = {dimension: sheet.find(dimension) for dimension, _ in judged}
    asked = [sheet.column(name) for name in columns]
    for column in asked:
        if column not in column_of.values():
            raise InputError(f"No judge scored '{column}' for these turns, only: {', '.join(column_of)}.")

    runs_of_rows = [str(found[0][0]) for found in places]
    groups = runs_of_rows if len(set(runs_of_rows)) >= FEW_GROUPS else None
    results = []
    for (dimension, judge), scores in judged.items():
        name = column_of[dimension]
        if name and name in (asked or sheet.columns) and any(sheet.texts(name)):
            human = codes(sheet, name)
            in_words = any(isinstance(code, str) for code in human)
            machine = [_code(scores.get(row), in_words) for row in range(len(human))]
            if not in_words and any(s.label and (s.value or 0) % 1 for s in scores.values()):
                nearest = [round(code) if isinstance(code, float) else code for code in machine]
                results.append(agree(human, machine, (name, judge), groups, seed, as_categories=False))
                results.append(agree(human, nearest, (name, f"{judge}, rounded"), groups, seed))
            elif any(code is not None for code in machine):
                results.append(agree(human, machine, (name, judge), groups, seed))
            else:
                note = "The judge gave no valid score for any of these turns."
                results.append(Agreement(first=name, second=judge, n=0, missing=len(human), notes=[note]))
    if not results:
        raise InputError(f"{sheet.path}: no codes are filled in under: {', '.join(asked or column_of)}.")
    return results


def read_codes(path: Path) -> dict[str, dict[str, float]]:
    """The numbers on a filled sheet, by dimension and item."""
    sheet = read_table(path, [ITEM])
    items, found = [cell.lower() for cell in sheet.texts(ITEM)], {}
    for name in (name for name in sheet.columns if name and name.casefold() not in SHOWN):
        cells = zip(items, codes(sheet, name), strict=True)
        found[plain_name(name)] = {item: code for item, code in cells if isinstance(code, float)}
    if (twice := len(set(items)) < len(items)) or not any(found.values()):
        raise InputError(f"{path}: {'an item has two rows' if twice else 'no numbers are filled in'}.")
    return found


def correct_study(study: StudyResults) -> Iterator[str]:
    """Give each outcome that is a mean of coded turns a corrected twin, or say why it has none."""
    table = pd.DataFrame(_coded(study), columns=["name", "run", "cell", "item", "stated", "judge", "people"])
    if table.empty:
        yield "People's codes correct nothing: no judge scored their dimensions turn by turn."
    for name, turns in table.astype(dict.fromkeys(["stated", "judge", "people"], float)).groupby("name"):
        own, twin = turns.dropna(subset=["item", "stated", "judge"]), f"{name}{CORRECTED}"
        try:
            if not (turns["judge"] - turns["stated"]).groupby(turns["run"]).mean().abs().max() < 0.01:
                raise InputError(f"People's codes cannot correct {name}: runs lack it as a mean of turns.")
            values = corrected(own["judge"].rename(name), own["people"], own["cell"])
            for run, value in values.groupby(own["run"]).mean().items():
                study.outcomes[str(run)].scores[twin] = value
            study.record.primary = [twin if each == name else each for each in study.record.primary]
        except InputError as refusal:
            yield str(refusal)


def _coded(study: StudyResults) -> Iterator[list[object]]:
    for slot in (slot for slot in study.record.slots if study.outcomes[slot.run].scores):
        run = study.as_tabled(slot, Run.read(study.folder / RUNS / slot.run))
        shared = run.parent.at if run.parent else 0  # or one code would count again in every fork
        keys = {i.turn.id: i.key for i in _items([run]) if i.turn.kind == "speech" and i.turn.id > shared}
        for score in _of_turns(run):
            if people := study.record.codes.get(plain_name(score.dimension)):
                name, key = f"{score.judge}.{score.dimension}", keys.get(score.turn or 0)
                place = (name, slot.run, " / ".join(slot.levels.values()), key)
                yield [*place, study.outcomes[slot.run].scores.get(name), score.value, people.get(key or "")]


def _of_turns(run: Run) -> Iterator[Score]:
    return (score for score in run.scores if score.turn and not score.sentence)


def _code(score: Score | None, in_words: bool) -> Code | None:
    if score is None or score.label == INAPPLICABLE:
        return None
    return score.label if score.label and (in_words or score.value is None) else score.value


def _items(runs: Sequence[Run]) -> Iterator[_Item]:
    """A key is a digest of the discussion so far: it shows nothing, and outlasts judging and extending."""
    for place, run in enumerate(runs):
        history, previous = run.scenario.topic, ""
        for turn in run.turns:
            history = digest([history, turn.speaker, turn.text])
            yield _Item(f"t{history[:12]}", place, turn, previous)  # a letter, or a spreadsheet sees a number
            if turn.kind == "speech":
                previous = turn.text


def _places(runs: Sequence[Run], sheet: DataTable) -> list[list[tuple[int, int]]]:
    """The run and turn of each row. Runs that began alike share items."""
    by_key = sheet.find(ITEM) is not None
    if not by_key and len(runs) > 1:
        raise InputError(f"{sheet.path}: turn numbers fit only one run. For several, use --export's sheet.")
    known: dict[object, list[tuple[int, int]]] = {}
    for item in _items(runs):
        known.setdefault(item.key if by_key else item.turn.id, []).append((item.run, item.turn.id))
    name = ITEM if by_key else TURN
    keys = [cell.lower() for cell in sheet.texts(ITEM)] if by_key else sheet.numbers(TURN)
    line_of: dict[object, int] = {}
    for key, cell, line in zip(keys, sheet.texts(name), sheet.lines, strict=True):
        if key not in known:
            raise InputError(f"{sheet.path}:{line}: the {name} '{cell}' is not in the runs given.")
        if key in line_of:
            raise InputError(f"{sheet.path}:{line}: the {name} '{cell}' is also on line {line_of[key]}.")
        line_of[key] = line
    return [known[key] for key in keys]
