"""The unstructured condition: a model picks the next speaker."""

from functools import lru_cache
from typing import Any, Literal

from pydantic import create_model

from folkmoot.models.errors import NoAnswer
from folkmoot.nodes.moderators.fairness import Patience, eligible
from folkmoot.nodes.table import Move, Table


async def free(table: Table, patience: Patience = 3) -> Move:
    allowed = eligible(table, patience)
    if len(allowed) == 1:
        return Move(speakers=allowed, trigger="silent" if len(table.names) > 2 else None)
    names = table.random.sample(allowed, len(allowed))  # models favour the first of a list
    try:
        picked = await table.ask(table.render("moderator/pick"), _pick_from(tuple(names)), "pick")
    except NoAnswer:
        return Move(speakers=allowed[:1], trigger="no_pick")
    return Move(speakers=picked.next_speaker)


@lru_cache(maxsize=256)
def _pick_from(names: tuple[str, ...]) -> Any:
    name: Any = Literal[names]
    return create_model("Pick", next_speaker=name)
