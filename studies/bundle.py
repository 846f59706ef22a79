"""A batch of runs with every file that it needs, for a machine that shares no disk with this one."""

import asyncio
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from folkmoot.config.plugins import JUDGES
from folkmoot.models.errors import BudgetSpent
from folkmoot.models.limits import Limits
from folkmoot.records.files import write_atomically
from folkmoot.records.journal import OPEN_FILE, PACKED_FILE
from folkmoot.records.run import RUN_FILE
from folkmoot.records.scenario import Scenario
from folkmoot.studies.jobs import Done, Job, perform

Files = dict[str, bytes]
_OF_A_RUN = (PACKED_FILE, OPEN_FILE, RUN_FILE)  # the record last, as it vouches for the journal


@dataclass
class JobBundle:
    jobs: list[Job]
    folders: list[Files]  # what each job's folder holds so far
    sources: Files  # by the path that the scenarios give
    limits: Limits

    @classmethod
    def pack(cls, jobs: list[Job], limits: Limits) -> Self:
        paths = {path for job in jobs for path in sources(job.work.setup.scenario)}
        files = {path: file_of(path).read_bytes() for path in sorted(paths)}
        return cls(jobs, [_files_in(job.folder) for job in jobs], files, limits)

    def carry_out(self, abandoned: Callable[[], bool]) -> list[tuple[Done, Files]]:
        """On the other machine. It stops when `abandoned` says that nobody waits for it any more."""
        with TemporaryDirectory(prefix="folkmoot-") as temporary:
            root = Path(temporary)
            moved = {
                path: str(root / "sources" / str(n) / Path(path).name) for n, path in enumerate(self.sources)
            }
            for path, content in self.sources.items():
                write_atomically(Path(moved[path]), content)
            jobs = []
            for place, (job, files) in enumerate(zip(self.jobs, self.folders, strict=True)):
                unpack(_moved_files(files, moved), folder := root / str(place))
                scenario = Scenario.model_validate_json(
                    _moved(job.work.setup.scenario.model_dump_json(), moved)
                )
                jobs.append(Job(folder, replace(job.work, setup=replace(job.work.setup, scenario=scenario))))
            results = asyncio.run(self._perform(jobs, abandoned))
            back = {there: here for here, there in moved.items()}
            return [
                (done, _moved_files(_files_in(job.folder), back))
                for job, done in zip(jobs, results, strict=True)
            ]

    async def _perform(self, jobs: list[Job], abandoned: Callable[[], bool]) -> list[Done]:
        everything = asyncio.gather(*(perform(job, self.limits) for job in jobs))
        while not everything.done():
            await asyncio.wait([everything], timeout=0.5)
            if abandoned():
                raise BudgetSpent("Nobody waits for these runs any more.")
        return everything.result()


def unpack(files: Files, folder: Path) -> None:
    for name in _OF_A_RUN:
        if name in files:
            write_atomically(folder / name, files[name])
        elif PACKED_FILE in files and name == OPEN_FILE:  # its lines are in the packed journal now
            (folder / name).unlink(missing_ok=True)


def _files_in(folder: Path) -> Files:
    return {name: (folder / name).read_bytes() for name in _OF_A_RUN if (folder / name).exists()}


def sources(scenario: Scenario) -> Iterator[str]:
    yield from (*scenario.briefing, *scenario.follows)
    yield from (path for persona in scenario.cast for path in persona.briefing)
    yield from (judge.name for judge in scenario.judges if JUDGES.takes_as_file(judge.name))


def file_of(source: str) -> Path:
    return Path(source) / RUN_FILE if Path(source).is_dir() else Path(source)


def _moved(record: str, paths: dict[str, str]) -> str:
    for old, new in paths.items():
        record = record.replace(json.dumps(old, ensure_ascii=False), json.dumps(new, ensure_ascii=False))
    return record


def _moved_files(files: Files, paths: dict[str, str]) -> Files:
    if RUN_FILE not in files:
        return files
    return files | {RUN_FILE: _moved(files[RUN_FILE].decode(), paths).encode()}
