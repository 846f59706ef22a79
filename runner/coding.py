"""Where run records and the embedder meet the statistics: training a coder, and coding turns with it."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from folkmoot.memory.embedder import Embedder
from folkmoot.records.errors import InputError
from folkmoot.records.run import RUN_FILE, Run
from folkmoot.records.score import Score
from folkmoot.records.tables import read_table
from folkmoot.runner.locating import runs_in
from folkmoot.stats.agreement import Agreement
from folkmoot.stats.coder import Coder
from folkmoot.stats.columns import code_name, codes, levels
from folkmoot.stats.fitting import fit_coder
from folkmoot.transcripts.matcher import SOMEONE, blinding

JUDGE = "coder"


def fit_table(
    path: Path,
    text: str,
    label: str,
    group: str | None = None,
    judge: str = "",
    on_step: Callable[[int, int], object] = lambda done, of: None,
) -> tuple[Coder, Agreement]:
    """Train a coder on a table of coded texts. The agreement is cross-validated."""
    table = read_table(path, [text, label])
    if table.column(text) == table.column(label):
        raise InputError(f"'{text}' cannot be both the text and its code.")
    columns = (name for name in table.columns if judge and name.casefold().startswith(f"{judge.casefold()}."))
    judged = {name: table.numbers(name) for name in columns if name != table.column(label)}
    if judge and not judged:
        raise InputError(f"{path} has no scores by '{judge}'. `folkmoot code` adds them.")
    embedder = Embedder()
    return fit_coder(
        table.texts(text),
        codes(table, label),
        embedder.vectors,
        dimension=table.column(label),
        embedder=embedder.name,
        groups=levels(table, group) if group else None,
        judged=judged,
        on_step=on_step,
    )


def code_turns(run: Run, coder_file: Path) -> list[Score]:
    """A score for each turn in which a participant speaks. A code in words is a `label` with no `value`."""
    coder, embedder = Coder.read(coder_file), Embedder()
    if coder.embedder != embedder.name:
        raise InputError(f"{coder_file} was fitted on {coder.embedder}, not {embedder.name}. Fit it again.")
    turns = [turn for turn in run.turns if turn.kind in ("speech", "closing") and turn.text.strip()]
    if not turns:
        return []
    texts = [turn.text for turn in turns]
    given = {(f"{s.judge}.{s.dimension}", s.turn): s.value for s in run.scores if s.turn and not s.sentence}
    if lacking := coder.judged.keys() - {name for name, _ in given}:
        raise InputError(f"{coder_file} reads {min(lacking)}. Judge the run with that judge first.")
    judged = [
        [
            usual if (value := given.get((name, turn.id))) is None else value
            for name, usual in coder.judged.items()
        ]
        for turn in turns
    ]
    scores = []
    for turn, (code, chance) in zip(
        turns, coder.classifier.code(texts, embedder.vectors(texts), np.array(judged)), strict=True
    ):
        scores.append(
            Score(
                judge=JUDGE,
                dimension=coder.dimension,
                subject=turn.speaker,
                value=None if isinstance(code, str) else code,
                label=code if isinstance(code, str) else None,
                reason=f"{code_name(code)} has a chance of {chance:.0%}, says a coder fitted to "
                f"{coder.examples:,} texts (cross-validated macro-F1 {coder.macro_f1:.2f}).",
                turns=[turn.id],
                turn=turn.id,
            )
        )
    return scores


def read_runs(paths: Sequence[Path]) -> list[Run]:
    """The runs at these paths, where a folder of runs or a study's stands for all of them."""
    files = (
        file for path in paths for file in ([] if (path / RUN_FILE).exists() else runs_in(path)) or [path]
    )
    return list(map(Run.read, files))


def masking(run: Run) -> Callable[[str], str]:
    """Hides the speakers' names from whoever codes a sheet."""
    names = [*(persona.name for persona in run.scenario.cast), *(turn.speaker for turn in run.turns)]
    return blinding(dict.fromkeys(names, SOMEONE.name), (turn.text for turn in run.turns))
