"""Do personas hold their ground, answer each other, and move for reasons?

    python benchmarks/debate OUT [--model local:small] [--scenarios ferry clinic] [--seeds 3]

It sets today's prompts beside those of a git revision, and takes hours on a CPU. The same command again
resumes. Whether a question was taken up is for a reader: fill in `taken_up` in OUT/questions.csv with yes
or no, and run it again. Tune on `--scenarios library`, and keep the other two for the report.
"""

import argparse
import json
import subprocess
import sys
from itertools import product
from pathlib import Path

import yaml
from table import table
from trials import debate, scenario_of

from folkmoot import deliberate

HERE = Path(__file__).parent
RELEASE = "141bb23"
ARMS = {"release": 60, "today": 25}  # the words that each is allowed, so that their turns come out alike
PARTS = ("round_robin", "facilitator")
# Those that these runs use, and that the revision has.
TEMPLATES = (
    "persona/card", "persona/setting", "persona/speak",
    "decision/ballot", "decision/member", "moderator/phase",
)  # fmt: skip


def prompts_at(revision: str) -> dict[str, str]:
    show = ["git", "-C", HERE, "show"]
    return {
        name: subprocess.check_output([*show, f"{revision}:prompts/{name}.jinja"], text=True)
        for name in TEMPLATES
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--model", default="local:small")
    parser.add_argument("--scenarios", nargs="+", default=["ferry", "clinic"])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--against", default=RELEASE, help="the revision whose prompts are the control")
    parser.add_argument("--arms", nargs="+", choices=ARMS, default=ARMS, help="run only these")
    parser.add_argument("--moderators", nargs="+", choices=PARTS, default=PARTS, help="run only these")
    given = parser.parse_args()

    seeds = range(1, given.seeds + 1)
    for arm, moderator, seed, name in product(given.arms, given.moderators, seeds, given.scenarios):
        out = given.out / arm / moderator / f"{name}-{seed}"
        if (result := out / "result.json").exists():
            continue
        print(f"Running {out}", file=sys.stderr)
        case = yaml.safe_load((HERE / f"{name}.yaml").read_text(encoding="utf-8"))
        scenario = scenario_of(case, seed, ARMS[arm], model=given.model, moderator=moderator)
        if arm == "release":  # every turn is in view, so memory would only point to open questions
            scenario |= {"prompts": prompts_at(given.against), "guidance": False, "memory": False}
        if moderator == "round_robin":
            result.write_text(json.dumps(debate(case, scenario, out)), encoding="utf-8")
        else:
            deliberate(scenario, out=out / "run")
            result.write_text("{}", encoding="utf-8")
    print(table(given.out, tuple(ARMS)))


if __name__ == "__main__":
    main()
