"""A replication package: records, journals and the user's files, without keys or this machine's paths."""

import json
import os
import re
import shutil
from compression import zstd
from pathlib import Path
from tempfile import TemporaryDirectory

from folkmoot.config.scenarios import VERSION
from folkmoot.models.faults import redact
from folkmoot.records.errors import InputError
from folkmoot.records.files import write_atomically
from folkmoot.records.journal import PACKED_FILE, read_journal
from folkmoot.records.run import RUN_FILE, Run
from folkmoot.runner.reporting import load_folder
from folkmoot.studies.bundle import file_of, sources

_README = f"""With Folkmoot {VERSION}, run `folkmoot report records --export all` here. It calls no model, and
rebuilds every table and figure. A study's `records/scores.csv` should then equal `scores.csv`.\n"""
_SECRET = re.compile(r"(?i)(api.?key|_key|token|password)$")  # the name of a variable or of a setting
_STRING = re.compile(r'("(\w+)": ?)?("(?:[^"\\]|\\.)*")')  # in JSON, with its key if it has one
# Within prose only a root that exists begins a path, so that /r/politics stays.
_ROOTS = "|".join(re.escape(each.name) for each in Path("/").iterdir())
_START = rf"(?:^|(?<=\w:))/|(?<![\w/.#<])(?:~[/\\]|[A-Z]:\\+|/(?=(?:{_ROOTS})/))"
_FOLDER = re.compile(rf'(?:{_START})(?:[^\s/\\":<>]+(?: [^\s/\\":<>]+){{0,6}}[/\\]+)+')


def pack(folder: Path, out: Path) -> list[str]:
    """Write the package, and return what its author should be warned of."""
    if out.suffix.lower() != ".zip":
        raise InputError(f"--out {out}: name a file that ends in .zip.")
    saved, cautions, folders = load_folder(folder), set[str](), dict[str, int]()
    # A short key is a stand-in such as "anything", which a speech may hold.
    known = {key: "***" for name, key in os.environ.items() if _SECRET.search(name) and len(key) > 15}
    known |= {str(Path.home()): "~"} if Path.home().name else {}

    def clean(text: str, key: str = "") -> str:
        """Each folder becomes files/N/. A speech, whose words are counted, loses only what is known."""
        for old in filter(text.__contains__, known):
            text = re.sub(rf"{re.escape(old)}(?![^\W_])", known[old], text)
        if key != "text":
            text = _FOLDER.sub(lambda m: f"files/{folders.setdefault(m[0], len(folders))}/", redact(text))
        return "***" if _SECRET.search(key) else text

    def clean_json(text: str) -> str:
        return _STRING.sub(lambda m: (m[1] or "") + json.dumps(clean(json.loads(m[3]), m[2] or "")), text)

    def add_run(source: Path, target: Path) -> None:
        scenario = (run := Run.read(source)).scenario
        write_atomically(target / RUN_FILE, clean_json(run.model_dump_json(indent=1)))
        calls = "".join(f"{clean_json(call.model_dump_json())}\n" for call in read_journal(source))
        write_atomically(target / PACKED_FILE, zstd.compress(calls.encode()))
        real = [p.human for p in scenario.cast] + [t.human for t in run.turns] + [bool(run.imported_from)]
        if any(real) or scenario.moderator.name == "human" or not all(r.rater for r in run.reflections):
            cautions.add("It holds real people's words. Share it only as they have agreed.")
        if scenario.population:
            cautions.add("It holds the survey's rows for those who took part, with every column.")
        code = re.findall(r'"(?:agent:)?([^"/:]+\.py):\w+"', scenario.model_dump_json())  # by name alone
        for path in (*sources(scenario), *code):
            file, copy = file_of(path), root / clean(path).lstrip("/")
            if not file.is_file():
                cautions.add(f"{path} was not found, and is left out.")
            elif file.name == RUN_FILE and not copy.exists():
                add_run(file.parent, copy.parent if copy.name == RUN_FILE else copy)
            elif not copy.exists():
                raw = file.read_bytes().decode(errors="surrogateescape")
                text = raw if file.suffix.lower() in (".pdf", ".docx") else clean(raw)
                cautions.update([f"Keys or paths were taken out of {path}. Check its copy."] * (text != raw))
                write_atomically(copy, text.encode(errors="surrogateescape"))

    with TemporaryDirectory(prefix="folkmoot-") as temporary:
        records = (root := Path(temporary, "package")) / "records"
        if isinstance(saved, Run):
            add_run(saved.folder, records)
        else:  # a run's name spells out its levels, which may be paths
            named = (s for s in saved.record.slots if any(clean(at) != at for at in s.levels.values()))
            known |= {slot.run.rsplit("_", 2)[0]: "run" for slot in named}
            write_atomically(records / "study.json", clean_json(saved.record.model_dump_json(indent=1)))
            runs = [saved.folder / "runs" / slot.run for slot in saved.record.slots]
            for run in (r for r in (*runs, *saved.folder.glob("casts/*")) if (r / RUN_FILE).exists()):
                add_run(run, records / run.parent.name / clean(run.name))
            saved.read(records).write_scores()
            (records / "scores.csv").rename(root / "scores.csv")
        write_atomically(root / "README.md", "\n".join([_README, *map(clean, sorted(cautions)), ""]))
        write_atomically(out, Path(shutil.make_archive(str(root), "zip", root)).read_bytes())
    return sorted(cautions)
