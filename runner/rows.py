"""Judging each row of a table of texts, as a speech on its own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from folkmoot.config.judging import set_up_judging
from folkmoot.config.scenarios import Change, set_up
from folkmoot.engine.blocking import wait_for
from folkmoot.engine.context import Engine, RunContext
from folkmoot.engine.together import map_together
from folkmoot.nodes.judges.verdicts import Verdict, hear, identities_of
from folkmoot.records.base import digest
from folkmoot.records.errors import FolkmootError, InputError
from folkmoot.records.files import write_atomically
from folkmoot.records.journal import Journal
from folkmoot.records.run import Run
from folkmoot.records.score import INAPPLICABLE, Score
from folkmoot.records.tables import DataTable, read_table, table_text
from folkmoot.records.turn import Turn
from folkmoot.records.usage import Usage
from folkmoot.runner.folder import locked

_SPEAKER = "Speaker A"
_WRITTEN = "written"  # a digest of the table as it was last written


@dataclass
class CodedTable:
    scores: list[dict[str, Score]]  # for each row, by dimension
    verdicts: list[Verdict]  # one for each distinct text
    usage: Usage


def code_table(
    path: Path,
    column: str,
    out: Path,
    changes: Sequence[Change],
    topic: str = "",
    on_row: Callable[[int, int], object] = lambda done, of: None,
) -> CodedTable:
    """Write the table to `out` with a column a dimension. The calls are kept in a folder beside it."""
    table = read_table(path, [column])
    texts = table.texts(column)
    for name in table.repeated:
        table.find(name)  # which refuses it, since one of the two would be lost
    if out.suffix.lower() != ".csv" or not any(texts):
        raise InputError(f"{out}: name a .csv file." if any(texts) else f"{path}: '{column}' holds no text.")
    scenario = set_up({"topic": "-", "personas": [{"name": _SPEAKER}, {"name": "Speaker B"}]}).scenario
    blank = Run(scenario=scenario.model_copy(update={"topic": topic}), simulated=False, imported_from="table")
    setup = set_up_judging(blank.model_copy(update={"scenario": scenario}), *changes)
    folder = out.with_suffix(".calls")
    if out.exists() and not (out.is_file() and _read(folder / _WRITTEN) == digest(_read(out))):
        raise InputError(f"{out} exists, and is not as this command left it. Give --out another name.")
    with locked(folder):
        journal = Journal(folder)
        journal.served.clear()  # another model may have been put behind the name since
        engine = Engine(setup.scenario, RunContext(**vars(setup.objects), journal=journal), journal)
        try:
            verdicts = wait_for(_hear_each(engine, blank, [*dict.fromkeys(filter(None, texts))], on_row))
        finally:
            journal.pack()
        scores = [_of_the_speech(verdicts[text].scores) if text else {} for text in texts]
        coded, cut_short = (
            _with_codes(table, scores),
            any(each.judging.shortfall for each in verdicts.values()),
        )
        if not (cut_short and len(coded) < len(_read(out))):  # scores never give way to gaps
            write_atomically(out, coded)
        write_atomically(folder / _WRITTEN, digest(_read(out)))
    return CodedTable(scores, list(verdicts.values()), journal.usage)


async def _hear_each(
    engine: Engine, blank: Run, texts: list[str], on_row: Callable[[int, int], object]
) -> dict[str, Verdict]:
    if len(judges := engine.scenario.judges) != 1:
        raise InputError("Name one --judge. For another, code the table that this writes.")
    [(name, made_by)], verdicts = await identities_of(engine), dict[str, Verdict]()

    async def one(text: str) -> None:
        run = blank.model_copy(update={"turns": [Turn(id=1, round=1, speaker=_SPEAKER, text=text)]})
        # By its words, so that rows may be added or sorted without paying again.
        verdict = verdicts[text] = await hear(engine, run, judges[0], name, made_by, f"/{digest(text)[:12]}")
        if verdict.judging.check == "failed":
            raise FolkmootError(verdict.judging.note)
        on_row(len(verdicts), len(texts))

    await map_together(texts, one)
    return verdicts


def _of_the_speech(scores: list[Score]) -> dict[str, Score]:
    """Those of the turn, or else of its speaker, or else of the whole."""
    whole = [score for score in scores if not score.sentence]
    own = [each for each in whole if each.turn] or [each for each in whole if each.subject] or whole
    return {score.dimension: score for score in own}


def _with_codes(table: DataTable, scores: list[dict[str, Score]]) -> str:
    def cell(score: Score | None) -> object:
        if score is None or score.value is not None:
            return score and score.value
        return "NA" if score.label == INAPPLICABLE else score.label

    added = {f"{score.judge}.{name}": name for row in scores for name, score in row.items()}
    if taken := next(filter(table.find, added), None):
        raise InputError(f"{table.path} already has a column '{taken}'. Rename it; no call is made twice.")
    rows = (
        [*row.values(), *(cell(own.get(name)) for name in added.values())]
        for row, own in zip(table.rows, scores, strict=True)
    )
    return table_text([*table.columns, *added], rows)


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace") if file.exists() else ""
