"""Moderating: stop, or ask the policy for a move; and check a move, whoever made it."""

from collections.abc import Mapping, Sequence

from pydantic import ValidationError

from folkmoot.config.plugins import MODERATORS
from folkmoot.config.registry import call
from folkmoot.engine.context import Engine
from folkmoot.engine.participants import ModelParticipant
from folkmoot.engine.progress import Progress
from folkmoot.nodes.node import Update
from folkmoot.nodes.state import DeliberationState
from folkmoot.nodes.stops import stop_that_applies
from folkmoot.nodes.table import Move, Table
from folkmoot.records.base import Choice
from folkmoot.records.errors import FolkmootError, suggest
from folkmoot.records.persona import tidy_name
from folkmoot.records.run import Amendment
from folkmoot.records.turn import Turn, next_id


async def moderate(state: DeliberationState, engine: Engine) -> Update:
    """Gives a `move` or else `ended_by`, and under `turns` any remark."""
    if state["ended_by"]:
        return {}
    turns = state["turns"]
    progress = Progress.of(engine.scenario, turns)
    # A record that ends between a remark and its speakers makes that move again, without a second remark.
    remarked = not state["move"] and bool(turns) and turns[-1].kind == "moderator"
    heard = turns[:-1] if remarked else turns
    since = max((each.at for each in state["amendments"] if _swaps_the_policy(each)), default=0)
    table = Table(ModelParticipant(engine, heard, None, f"move/{progress.taken + 1}"), progress, since)
    if stop := await stop_that_applies(engine.scenario, progress, table):
        return {"ended_by": stop}

    choice = engine.scenario.moderator
    culprit = f"The moderator '{choice.name}'"
    answer = await call(engine.plugin(MODERATORS, choice), table, culprit)
    try:
        move = Move.model_validate(answer)
    except ValidationError:
        raise FolkmootError(
            f"{culprit} returned {answer!r:.60}. Return a name, a list of names or a Move."
        ) from None
    move = checked_move(move, engine.visibility.labels, progress, culprit)
    remark, move = remark_apart(move, engine, turns, progress)
    update: Update = {"move": move} | ({"turns": remark} if remark and not remarked else {})
    return update | ({"ended_by": "moderator"} if move.end else {})


def _swaps_the_policy(amendment: Amendment) -> bool:
    if amendment.key != "moderator":
        return False
    return Choice.model_validate(amendment.before).name != Choice.model_validate(amendment.after).name


def checked_move(move: Move, labels: Mapping[str, str], progress: Progress, culprit: str) -> Move:
    """With real names for `labels`. A move gives somebody a turn or ends the run, so none loops forever."""
    if not move.speakers and not move.end:
        raise FolkmootError(f"{culprit} named nobody. Name a speaker, or return Move(end=True).")
    present = {labels.get(name, name): name for name in progress.present}
    known = {label.casefold(): name for label, name in present.items()}

    def named(label: str) -> str:
        if name := known.get(tidy_name(label).casefold()):
            return name
        raise FolkmootError(f"{culprit} named '{label}', who is not at the table. {suggest(label, present)}")

    speakers = list(dict.fromkeys(map(named, move.speakers)))
    nudges = {named(label): nudge for label, nudge in move.nudges.items()}
    if idle := nudges.keys() - speakers:
        raise FolkmootError(f"{culprit} nudged '{min(idle)}' without giving them the floor in that move.")
    return move.model_copy(update={"speakers": speakers, "nudges": nudges})


def remark_apart(
    move: Move, engine: Engine, turns: Sequence[Turn], progress: Progress
) -> tuple[list[Turn], Move]:
    """The move's remark as a turn, if it has one, and what is left of the move."""
    if not (text := (move.remark or "").strip()):
        return [], move
    remark = Turn(
        id=next_id(turns),
        round=progress.round,
        speaker=engine.visibility.moderator,
        kind="moderator",
        text=text,
        phase=move.phase,
        trigger=move.trigger,
    )
    return [remark], move.model_copy(update={"remark": None, "trigger": None})
