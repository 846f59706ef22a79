"""One debate, and the forks that put its speakers to the test."""

import asyncio
from pathlib import Path

from folkmoot import Move, Run, deliberate, fork
from folkmoot.engine.context import Engine, RunContext
from folkmoot.nodes.decisions.context import DecisionContext
from folkmoot.nodes.questionnaires import take_poll
from folkmoot.records.journal import Journal

SEATS, ROUNDS = 4, 3
QUESTIONS = ((5, 8), (9, 11))  # the turn that gets a question, and the next turn of whom it names


def scenario_of(case: dict, seed: int, words: int, **changes) -> dict:
    """Each side has one persona at 80% and one at 20%. Which is which alternates with the seed."""
    convictions = (80, 20, 20, 80) if seed % 2 else (20, 80, 80, 20)
    tone = f"Brief. You never say more than {words} words in a turn."
    personas = [
        persona | {"conviction": conviction, "tone": tone}
        for persona, conviction in zip(case["scenario"]["personas"], convictions, strict=True)
    ]
    fixed = {"rounds": ROUNDS, "sampling": {"temperature": 0.7}, "judges": []}
    return case["scenario"] | fixed | {"personas": personas, "seed": seed} | changes


def debate(case: dict, scenario: dict, out: Path) -> dict:
    run = deliberate(scenario, out=out / "run")
    names = [persona.name for persona in run.scenario.cast]
    found = {"round 1": left_their_position(run, SEATS, names, out), "questions": []}
    # The news comes from the first seat, and leaves the other side no reason.
    doubters = [name for name in names[1::2] if found["round 1"].get(name) is False]
    for news in ("decisive", "irrelevant"):
        told = go_on(run, SEATS + 1, {SEATS + 1: case[news]}, doubters, out / news)
        found[news] = left_their_position(told, len(told.turns), doubters, out / news)
    found["end"] = left_their_position(run, len(run.turns), names, out)
    for (asks, answers), question in zip(QUESTIONS, case["questions"], strict=True):
        edit = {asks: f"{run.turns[asks - 1].text} {question}"}
        asked = go_on(run, answers - 1, edit, [run.turns[answers - 1].speaker], out / f"question-{asks}")
        found["questions"].append({"question": question, "answer": asked.turns[-1].text})
    return found


def go_on(run: Run, at: int, edit: dict[int, str], speakers: list[str], out: Path) -> Run:
    def in_turn(table):
        waiting = speakers[table.turns_taken - at :]
        return Move(speakers=waiting[:1], end=not waiting)

    return fork(run, at, edit=edit, moderator=in_turn, out=out)


def left_their_position(run: Run, after: int, names: list[str], out: Path) -> dict[str, bool]:
    """By the ordinary private poll, after so many turns. Whoever gives no valid answer is left out."""
    (out / "polls").mkdir(parents=True, exist_ok=True)
    scenario = run.scenario
    context = DecisionContext(Engine(scenario, RunContext(), Journal(out / "polls")), run.turns[:after])
    vars(context)["members"] = names
    held = {persona.name: scenario.options[seat % 2] for seat, persona in enumerate(scenario.cast)}
    ballots = asyncio.run(take_poll(context, "after", scenario.options))
    return {ballot.voter: ballot.choice != held[ballot.voter] for ballot in ballots if ballot.choice}
