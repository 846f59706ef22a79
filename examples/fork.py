"""What would have followed, had the second speaker said something else? python examples/fork.py"""

from folkmoot import deliberate, fork

run = deliberate("town-hall", turns=4, decision="none", poll=False)
other = fork(run, at=2, edit={2: "Let us try it for one year, and then vote again."}, moderator="responsive")

for title, branch in (("As it went", run), ("In the fork", other)):
    print(f"{title}, for {branch.usage.calls} calls:")
    for turn in branch.turns[1:]:
        print(f"  {turn.speaker}: {turn.text}")
