"""A moderator policy that keeps a note from move to move: python examples/policy.py

Set FOLKMOOT_MODEL to choose the model, here and in the other examples.
"""

from folkmoot import Move, Table, deliberate


def right_of_reply(table: Table, replies: int = 1) -> Move:
    """Whoever is named may answer at once, but only so often."""
    used = table.state or {}
    last = table.turns[-1] if table.turns else None
    for name in table.names:
        if last and name != last.speaker and name.split()[0] in last.text and used.get(name, 0) < replies:
            used[name] = used.get(name, 0) + 1
            return Move(speakers=[name], nudges={name: f"Answer {last.speaker}."}, state=used)
    return Move(speakers=table.longest_silent()[:1])


if __name__ == "__main__":
    run = deliberate("town-hall", moderator=right_of_reply, turns=6, decision="none", poll=False)
    for turn in run.turns:
        print(f"{turn.speaker}{' (in reply)' if turn.nudge else ''}: {turn.text}\n")
