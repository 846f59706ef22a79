"""Check the importers and the anonymiser on real files: python benchmarks/transcripts.py DATA

DATA holds transcripts/, with the right answers in its expected.json, and gpt4_dialogues/.
"""

import html
import json
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from folkmoot.records.errors import InputError
from folkmoot.records.text import words
from folkmoot.runner.importing import import_transcript, read_transcript, read_transcripts


def check_counts(path: Path, expected: dict[str, Any]) -> Iterator[str]:
    started = time.perf_counter()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            import_transcript(path, out=scratch)
    except InputError as error:
        print(f"{path.name}: refused")
        if expected["n_speakers"]:
            yield str(error)
        return
    took = time.perf_counter() - started
    runs = read_transcripts(path)
    turns = [turn for run in runs for turn in run.turns]
    speakers = {turn.speaker for turn in turns}
    print(f"{path.name}: {runs[0].imported_from}, {len(turns)} turns, {len(speakers)} speakers, {took:.2f} s")
    if len(turns) != expected["turns_merged"]:
        yield f"{len(turns)} turns, not {expected['turns_merged']}"
    if wrong := speakers ^ set(expected["speakers"]):
        yield f"speakers differ: {sorted(wrong)}"
    if len(runs) != len(expected.get("conversations", [path])):
        yield f"{len(runs)} conversations"


def check_dialogue(path: Path) -> Iterator[str]:
    run = read_transcript(path)
    print(f"{path.name}: {len(run.turns)} turns, {run.scenario.size} speakers")
    if {turn.speaker for turn in run.turns} != {"Agent1", "Agent2"}:
        yield "the speakers are not Agent1 and Agent2"
    spoken = words(re.sub(r"(?m)^Agent[12]:", "", path.read_text(encoding="utf-8-sig")))
    if words(" ".join(turn.text for turn in run.turns)) != spoken:
        yield "words were dropped or added"


def check_anonymising(path: Path, names: list[str]) -> Iterator[str]:
    # Read from the file itself, so that a constituency which the importer misses still counts.
    seats = re.findall(
        r"(?m)^[^()\n]{3,60} \(([^()\n]+)\) +\([^()\n]+\) *$", path.read_text(encoding="latin-1")
    )
    seats = [seat.encode("latin-1").decode() for seat in seats]
    people = [name for name in names if name not in ("Noble Lords", "Several hon. Members")]
    bare = [re.sub(r"^(?:Mr|Dr|Sir|Dame|The) (?=\S+ )", "", name) for name in people]
    with tempfile.TemporaryDirectory() as scratch:
        (folder,) = import_transcript(path, anonymise=True, out=Path(scratch, "run"))
        saved = " ".join(html.unescape(file.read_text(encoding="utf-8")) for file in folder.iterdir())
    left = sorted(secret for secret in {*bare, *seats, path.stem} if secret in saved.replace("’", "'"))
    print(f"{path.name}: anonymised {len(people)} names and {len(seats)} seats or posts, {len(left)} left")
    yield from (f"'{secret}' is left" for secret in left)


def main(data: Path) -> int:
    misses = []
    for name, expected in json.loads((data / "transcripts/expected.json").read_text("utf-8")).items():
        path = data / "transcripts" / name
        misses += [f"{name}: {miss}" for miss in check_counts(path, expected)]
        if name.startswith(("hansard/", "parlparse/")):
            misses += [f"{name}: {miss}" for miss in check_anonymising(path, list(expected["speakers"]))]
    dialogues = sorted((data / "gpt4_dialogues").glob("*.txt"))
    misses += [f"{path.name}: {miss}" for path in dialogues for miss in check_dialogue(path)]
    if len(dialogues) != 11:
        misses.append(f"found {len(dialogues)} dialogues, not 11")
    for miss in misses:
        print(f"MISS {miss}", file=sys.stderr)
    return bool(misses)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
