"""A run as it stood before its length changed: what was found of it is set aside, and never dropped."""

from folkmoot.models.errors import CAPS
from folkmoot.records.run import Run


def set_aside(run: Run) -> list[Run]:
    """Its earlier versions, and itself as the latest if it has anything that another length would lose."""
    if not (run.ended_by or run.scores or run.reflections):
        return run.earlier
    limit = run.scenario.turn_limit
    others = [each for each in run.earlier if each.scenario.turn_limit != limit or not holds(run, each)]
    return [*others, Run(**dict(run) | {"earlier": []})]


def holds(run: Run, version: Run) -> bool:
    """Whether it has the version's turns and reflections, and scores by all its judges."""
    own, its = ({(score.judge, score.model) for score in each.scores} for each in (run, version))
    return (
        run.turns == version.turns and own >= its and all(r in run.reflections for r in version.reflections)
    )


def cut_short(run: Run) -> bool:
    return run.status != "complete" or run.ended_by in CAPS or any(each.shortfall for each in run.judgings)


def at_length(run: Run, turn_limit: int) -> Run:
    """The version that had this limit, if the run has another. The run itself is then set aside."""
    version = next((each for each in reversed(run.earlier) if each.scenario.turn_limit == turn_limit), None)
    if not version or turn_limit == run.scenario.turn_limit:
        return run
    found = run if holds(run, version) else version  # one that got no further may have been judged since
    kept = {key: getattr(found, key) for key in ("scores", "judgings", "reflections")}
    return version.model_copy(update=kept | {"earlier": [e for e in set_aside(run) if e is not version]})
