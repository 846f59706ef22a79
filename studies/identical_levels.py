"""Refusing two levels that would give the same runs, before they are paid for."""

from collections import defaultdict
from itertools import combinations
from typing import Any

from folkmoot.nodes.review import questions_for
from folkmoot.records.base import digest
from folkmoot.studies.cells import Cell
from folkmoot.studies.factors import Factor
from folkmoot.studies.reading import StudyFile

_RICH_IDENTITY = ("age", "gender", "pronouns", "place", "background", "values")
_ASK_NO_MODEL = ("round_robin", "simultaneous", "random")


def refuse_identical_levels(factors: list[Factor], cells: list[Cell], file: StudyFile) -> None:
    """Two levels must differ in at least one scenario, under at least one setting of the other factors."""
    if not factors:
        return
    effects = [digest([_in_effect(cell), _objects(cell)]) for cell in cells]
    for factor in factors:
        by_level: dict[str, list[str]] = defaultdict(list)
        for cell, effect in zip(cells, effects, strict=True):
            by_level[cell.levels[factor.name]].append(effect)
        for first, second in combinations(by_level, 2):
            if by_level[first] == by_level[second]:
                raise file.document.error(
                    f"the factor '{factor.name}' changes nothing between '{first}' and '{second}': "
                    "they give the same runs. Another key overrides it, or what it acts on is switched off.",
                    "factors",
                    factor.name,
                )


def _objects(cell: Cell) -> list[object]:
    """Two objects of one name are still two."""
    objects = cell.setup.objects
    code = (objects.files.get(name) or id(plugin) for name, plugin in objects.plugins.items())
    return [*code, *map(id, (*objects.models.values(), objects.embeddings))]


def _in_effect(cell: Cell) -> dict[str, Any]:
    """The scenario, with each key moved to where it acts, and without those that have nothing to act on."""
    if cell.speaker:
        return cell.settings
    scenario = cell.setup.scenario
    data = scenario.model_dump(mode="json", exclude={"personas", "order", "people"})
    data["rules"], data["stop_on"] = sorted(set(scenario.rules)), sorted(set(scenario.stop_on))
    cards = [persona.model_dump(mode="json") for persona in scenario.cast]
    for card in cards:
        card["model"] = card["model"] or data["model"]
        card["reasoning"] = data["reasoning"] if card["reasoning"] is None else card["reasoning"]
        if scenario.conviction is not None:
            card["conviction"] = scenario.conviction
        if scenario.identity == "role":
            card["role"] = card["role"] or card["name"]
            card |= dict.fromkeys(("name", *_RICH_IDENTITY))
    data["personas"] = cards or scenario.personas
    data["turns"] = scenario.turn_limit
    asks_the_moderator = scenario.decision != "none" or questions_for(scenario)
    idle = {
        "rounds": True,
        "model": cards,
        "reasoning": cards,
        "conviction": cards,
        "carry_over": not (any(card["reasoning"] for card in cards) if cards else scenario.reasoning),
        "window": not scenario.memory,
        "remind": scenario.perspective != "mirrored",
        "enforce": not scenario.rules and not scenario.max_sentences,
        "moderator_model": scenario.moderator.name in _ASK_NO_MODEL and not asks_the_moderator,
        "judge_model": all(judge.name == "measures" for judge in scenario.judges),
    }
    return {key: value for key, value in data.items() if not idle.get(key)}
