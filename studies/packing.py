"""A replication package: records, journals and the user's files, without keys or this machine's paths."""

import re
import shutil
from compression import zstd
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from folkmoot.config.scenarios import VERSION
from folkmoot.records.errors import InputError
from folkmoot.records.files import write_atomically
from folkmoot.records.journal import PACKED_FILE, read_journal
from folkmoot.records.run import RUN_FILE, Run
from folkmoot.records.study import CASTS, RUNS, STUDY_FILE
from folkmoot.reports.progress import counting
from folkmoot.runner.reporting import load_folder
from folkmoot.stats.results import SCORES_FILE, StudyResults
from folkmoot.studies.bundle import file_of, sources
from folkmoot.studies.scrubbing import Scrubber

_README = f"""With Folkmoot {VERSION}, run `folkmoot report records --export all` here. It calls no model, and
rebuilds every table and figure. A study's `records/scores.csv` should then equal `scores.csv`.\n"""
_PLUGIN_FILE = re.compile(r'"(?:agent:)?([^"/:]+\.py):\w+"')  # a record has only its name


def pack(folder: Path, out: Path) -> list[str]:
    """Write the package, and return what its author should be warned of."""
    if out.suffix.lower() != ".zip":
        raise InputError(f"--out {out}: name a file that ends in .zip.")
    saved = load_folder(folder)
    with TemporaryDirectory(prefix="folkmoot-") as temporary:
        package = _Package(root := Path(temporary, "package"))
        if isinstance(saved, Run):
            package.add_run(saved.folder, root / "records")
        else:
            package.add_study(saved, root / "records")
        cautions = sorted(package.cautions)
        write_atomically(root / "README.md", "\n".join([_README, *map(package.scrub.text, cautions), ""]))
        write_atomically(out, Path(shutil.make_archive(str(root), "zip", root)).read_bytes())
    return cautions


class _Package:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.scrub = Scrubber()
        self.cautions: set[str] = set()

    def add_study(self, study: StudyResults, target: Path) -> None:
        for slot in study.record.slots:  # a run's name spells out its levels, which may be paths
            if any(self.scrub.text(level) != level for level in slot.levels.values()):
                self.scrub.also_replace(slot.run.rsplit("_", 2)[0], "run")
        write_atomically(target / STUDY_FILE, self.scrub.json(study.record.model_dump_json(indent=1)))
        runs = [study.folder / RUNS / slot.run for slot in study.record.slots]
        for run in counting("Packing runs", [*runs, *study.folder.glob(f"{CASTS}/*")]):
            if (run / RUN_FILE).exists():
                self.add_run(run, target / run.parent.name / self.scrub.text(run.name))
        packed = StudyResults.read(target)
        packed.write_scores()
        (target / SCORES_FILE).rename(self._root / SCORES_FILE)
        if given := packed.record.given:
            write_atomically(
                self._root / "study.yaml", yaml.safe_dump(given, sort_keys=False, allow_unicode=True)
            )

    def add_run(self, source: Path, target: Path) -> None:
        run = Run.read(source)
        write_atomically(target / RUN_FILE, self.scrub.json(run.model_dump_json(indent=1)))
        calls = "".join(f"{self.scrub.json(call.model_dump_json())}\n" for call in read_journal(source))
        write_atomically(target / PACKED_FILE, zstd.compress(calls.encode()))
        if _holds_real_words(run):
            self.cautions.add("It holds real people's words. Share it only as they have agreed.")
        if run.scenario.population:
            self.cautions.add("It holds the survey's rows for those who took part, with every column.")
        for path in (*sources(run.scenario), *_PLUGIN_FILE.findall(run.scenario.model_dump_json())):
            self._add_file(path)

    def _add_file(self, path: str) -> None:
        file, copy = file_of(path), self._root / self.scrub.text(path).lstrip("/")
        if not file.is_file():
            self.cautions.add(f"{path} was not found, and is left out.")
        elif copy.exists():
            return
        elif file.name == RUN_FILE:
            self.add_run(file.parent, copy.parent if copy.name == RUN_FILE else copy)
        elif file.suffix.lower() in (".pdf", ".docx"):
            write_atomically(copy, file.read_bytes())
        else:
            text = file.read_bytes().decode(errors="surrogateescape")
            if (scrubbed := self.scrub.text(text)) != text:
                self.cautions.add(f"Keys or paths were taken out of {path}. Check its copy.")
            write_atomically(copy, scrubbed.encode(errors="surrogateescape"))


def _holds_real_words(run: Run) -> bool:
    return (
        bool(run.imported_from)
        or run.scenario.moderator.name == "human"
        or any(persona.human for persona in run.scenario.cast)
        or any(turn.human for turn in run.turns)
        or any(not reflection.rater for reflection in run.reflections)
    )
