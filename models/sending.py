"""Getting one request answered: under the limits, and through passing faults."""

import asyncio
import random
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager

from folkmoot.models.advice import explain
from folkmoot.models.connections import Connection
from folkmoot.models.exchange import Asking, exchange
from folkmoot.models.faults import diagnose
from folkmoot.models.limits import Limits
from folkmoot.records.journal import Call

__all__ = ["Asking", "send"]

FIRST_WAIT = 0.5
LONGEST_WAIT = 120
_TRIES = {"busy": 12, "passing": 8, "down": 4, "garbled": 3, "timeout": 2, "stale": 100}


async def send(
    connection: Connection, asking: Asking, limits: Limits, permit: Callable[[], AbstractContextManager[None]]
) -> Call:
    """`permit` is entered around each try, once it has its slot, and may refuse it."""
    tries: Counter[str] = Counter()
    wrappers = connection.wrappers
    while True:
        async with limits.slot() as ticket:
            with permit():
                try:
                    call: Call = await (
                        wrappers.ainvoke(asking) if wrappers else exchange(connection, asking, {})
                    )
                except Exception as error:  # noqa: BLE001 (each provider's client has exceptions of its own)
                    fault = diagnose(error)
                else:
                    limits.answered(call.usage)
                    return call
            if fault.kind == "busy":
                limits.slow_down(ticket)
        tries[fault.kind] += 1
        never_up = fault.kind == "down" and not connection.quirks.accepted
        if (
            never_up
            or tries[fault.kind] >= _TRIES.get(fault.kind, 1)
            or (fault.retry_after or 0) > LONGEST_WAIT
        ):
            raise explain(connection, fault)
        backoff = min(FIRST_WAIT * 2 ** (tries[fault.kind] - 1), 30) * random.uniform(0.75, 1.25)
        await asyncio.sleep(backoff if fault.retry_after is None else fault.retry_after)
