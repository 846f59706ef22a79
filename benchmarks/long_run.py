"""Tokens and disk space of a long run: python benchmarks/long_run.py [--rounds N] [--reasoning bdi,emp]

Seven personas speak turns of 140 tokens on the scripted server, with memory. Each run is made twice, once
into a folder and once with a SQLite checkpointer, at the full length and at half of it.
"""

import argparse
import asyncio
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from folkmoot import ScriptedServer, build_deliberation, deliberate
from folkmoot.nodes.reasoning.mro import CANDIDATES
from folkmoot.records.files import MEGABYTE
from folkmoot.records.text import estimate_tokens
from folkmoot.testing.invented import invent_text
from folkmoot.testing.script import Request, Scripted

TURN_TOKENS = 140
MAX_INPUT_TOKENS = 1_700_000  # in 350 turns without reasoning
MAX_PROMPT = 8000
MAX_BYTES = 10 * MEGABYTE
MAX_GROWTH = 2.3  # for twice the turns; a square law gives 4


@dataclass
class Figures:
    turns: int
    input_tokens: int
    cached_tokens: int
    largest_prompt: int
    folder: int
    database: int
    cpu_seconds: float


def measure(rounds: int, **changes: Any) -> Figures:
    prompts = []

    def reply(request: Request) -> Scripted:
        prompts.append(estimate_tokens(request.prompt.decode()))
        random = Random(request.seed)
        turns = [invent_text(random, TURN_TOKENS)[: 4 * TURN_TOKENS - 1] + "." for _ in range(CANDIDATES)]
        if not request.schema:
            return turns[0]
        return {"candidates": turns} if "candidates" in request.schema["properties"] else None

    with ScriptedServer(reply, keep_requests=False) as server, tempfile.TemporaryDirectory() as scratch:
        changes = {"window": 6000, **changes, "rounds": rounds, "model": server.model, "judges": []}
        folder, database = Path(scratch, "run"), Path(scratch, "checkpoints.db")
        started = time.process_time()
        run = deliberate("ai-art", out=folder, **changes)
        took = time.process_time() - started
        asyncio.run(_with_checkpoints(database, changes))
        size = sum(file.stat().st_size for file in folder.iterdir())
        tokens = run.usage.input_tokens, run.usage.cached_tokens, max(prompts)
        return Figures(len(run.turns), *tokens, size, database.stat().st_size, took)


async def _with_checkpoints(database: Path, changes: dict[str, Any]) -> None:
    async with AsyncSqliteSaver.from_conn_string(str(database)) as saver:
        graph = build_deliberation("ai-art", checkpointer=saver, **changes)
        await graph.ainvoke({}, {"configurable": {"thread_id": "long"}})


def misses(half: Figures, full: Figures, reasons: bool) -> Iterator[str]:
    if full.largest_prompt > MAX_PROMPT:
        yield f"a prompt has more than {MAX_PROMPT:,} tokens"
    within_limits = not reasons and full.turns <= 350
    if within_limits and full.input_tokens > MAX_INPUT_TOKENS:
        yield f"more than {MAX_INPUT_TOKENS:,} input tokens"
    for store in ("folder", "database"):
        if within_limits and getattr(full, store) > MAX_BYTES:
            yield f"the {store} is larger than {MAX_BYTES // MEGABYTE} MB"
        if getattr(full, store) / full.turns * 2 > MAX_GROWTH * getattr(half, store) / half.turns:
            yield f"the {store} grows faster than the run"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=50)
    parser.add_argument("--reasoning", type=lambda names: names.split(","), default=[])
    options = parser.parse_args()
    half, full = (measure(n, reasoning=options.reasoning) for n in (options.rounds // 2, options.rounds))
    for each in (half, full):
        print(
            f"{each.turns} turns: {each.input_tokens:,} input tokens ({each.cached_tokens:,} cached), "
            f"largest prompt {each.largest_prompt:,}, folder {each.folder / MEGABYTE:.2f} MB, "
            f"database {each.database / MEGABYTE:.2f} MB, {each.cpu_seconds:.0f} s of CPU"
        )
    sys.exit("\n".join(f"MISS: {miss}" for miss in misses(half, full, bool(options.reasoning))) or 0)


if __name__ == "__main__":
    main()
