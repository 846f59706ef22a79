"""Checking that the primary outcomes are scores that the study's runs will have."""

from dataclasses import replace

from folkmoot.config.plugins import JUDGES
from folkmoot.engine.blocking import wait_for
from folkmoot.records.errors import suggest
from folkmoot.studies.cells import Cell
from folkmoot.studies.reading import StudyFile
from folkmoot.studies.rehearsal import rehearse


def read_primary(named: list[str], cells: list[Cell], file: StudyFile, judges_flagged: bool) -> list[str]:
    """Where a flag has chosen other judges, the outcomes of those that it left out lapse."""
    scores: dict[str, None] = {}
    kinds = {_what_it_scores(cell): cell for cell in cells} if named else {}
    for cell in kinds.values():
        if not scores.keys() >= set(named):
            scores |= dict.fromkeys(_scores_of(cell))
    judges = {name.rpartition(".")[0] for name in scores}
    own_code = any(
        not _is_ours(judge.name) for cell in kinds.values() for judge in cell.setup.scenario.judges
    )
    primary = []
    for name in dict.fromkeys(named):
        unheard_of = "." in name and name.rpartition(".")[0] not in judges
        if name in scores or (unheard_of and own_code and name.partition(".")[0] not in JUDGES.built_in):
            primary.append(name)
        elif not (unheard_of and judges_flagged and not file.trusts("primary")):
            ending = [score for score in scores if score.endswith(f".{name}")]
            advice = suggest(ending[0] if ending else name, scores) if scores else "They have no `judges`."
            raise file.document.error(f"the runs will have no score '{name}'. {advice}", "primary")
    return primary


def _is_ours(judge: str) -> bool:
    return judge in JUDGES.built_in or JUDGES.takes_as_file(judge)


def _what_it_scores(cell: Cell) -> str:
    scenario = cell.setup.scenario
    if cell.speaker:
        return repr(cell.settings["values"])
    asked = (scenario.poll, scenario.questionnaire, scenario.waves)
    return repr((scenario.judges, scenario.decision, scenario.answer is None, asked))


def _scores_of(cell: Cell) -> list[str]:
    """From two made-up turns. A user's own judge is left out, as it may do anything."""
    if cell.speaker:
        return list(wait_for(rehearse(cell, {})).outcome.scores)
    scenario = cell.setup.scenario
    judges = [judge for judge in scenario.judges if _is_ours(judge.name)]
    if not judges and scenario.decision == "none" and not scenario.poll and not scenario.questionnaire:
        return []
    plain = {key: type(scenario).model_fields[key].default for key in ("moderator", "reasoning", "closing")}
    brief = plain | {"judges": judges, "rounds": 2, "turns": 2, "memory": False, "max_calls": None}
    short = replace(cell, setup=replace(cell.setup, scenario=scenario.model_copy(update=brief)))
    return list(wait_for(rehearse(short, {})).outcome.scores)
