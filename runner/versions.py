"""A run as it stood before its length changed: what was found of it is set aside, and never dropped."""

from folkmoot.models.errors import CAPS
from folkmoot.records.run import Run


def set_aside(run: Run) -> list[Run]:
    """Its earlier versions, and itself as the latest if it has anything that a longer one would lose."""
    decided = run.decision and not run.decision.outdated
    if not (run.ended_by or decided or run.scores or run.reflections):
        return run.earlier
    limit = run.scenario.turn_limit
    others = [each for each in run.earlier if (each.scenario.turn_limit, each.turns) != (limit, run.turns)]
    return [*others, Run(**dict(run) | {"earlier": []})]


def still_needed(run: Run) -> list[Run]:
    """Its earlier versions, but for those that it holds in full."""

    def judges(version: Run) -> set[tuple[str, str | None]]:
        return {(score.judge, score.model) for score in version.scores}

    return [
        each
        for each in run.earlier
        if (each.turns, each.reflections) != (run.turns, run.reflections) or judges(each) - judges(run)
    ]


def cut_short(run: Run) -> bool:
    return run.status != "complete" or run.ended_by in CAPS or any(each.shortfall for each in run.judgings)


def gone_back(run: Run, turn_limit: int) -> Run:
    """The shorter version with this limit, if there was one. The run itself is then set aside."""
    if turn_limit < run.scenario.turn_limit:
        for version in reversed(run.earlier):
            if version.scenario.turn_limit == turn_limit:
                others = [each for each in set_aside(run) if each is not version]
                return version.model_copy(update={"earlier": others})
    return run
