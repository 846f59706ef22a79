"""Reading a transcript into run records, and saving them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict, Unpack

from folkmoot.records.base import digest
from folkmoot.records.errors import InputError, suggest
from folkmoot.records.files import read_text, write_atomically
from folkmoot.records.journal import read_journal
from folkmoot.records.run import RUN_FILE, Run
from folkmoot.records.tables import MAX_BYTES, table_text
from folkmoot.records.text import words
from folkmoot.reports.html import REPORT_FILE, write_report
from folkmoot.runner.folder import RUNS, locked
from folkmoot.runner.open_run import saved_in
from folkmoot.transcripts.formats import read_file
from folkmoot.transcripts.record import Imported, make_records
from folkmoot.transcripts.review import SUFFIX, Additions


class Reading(TypedDict, total=False):
    """What settles a file that cannot be read, or is misread, without help."""

    format: str | None
    topic: str | None
    speakers: Sequence[str]  # these labels, and no others, open a turn
    labels: Sequence[str]  # the forms of label, each as an example or a pattern
    speaker_column: str | None
    text_column: str | None
    conversation: str | int | None  # its id in the file, or its number from 1
    hide: str | Path | None  # a marked list of further words to hide, which implies anonymising


def read_transcripts(path: str | Path, *, anonymise: bool = False, **reading: Unpack[Reading]) -> list[Run]:
    """A record for each conversation in a file. Nothing is written."""
    return list(_read(Path(path), anonymise, reading).runs.values())


def read_transcript(path: str | Path, *, anonymise: bool = False, **reading: Unpack[Reading]) -> Run:
    """The record of a file's one conversation, or of the one that `conversation` picks."""
    run, *others = read_transcripts(path, anonymise=anonymise, **reading)
    if others:
        raise InputError(
            f"{path} holds {len(others) + 1:,} conversations. "
            "Pick one with conversation=, by its id or number, or call read_transcripts() for all."
        )
    return run


def import_transcript(
    path: str | Path, *, anonymise: bool = False, out: str | Path | None = None, **reading: Unpack[Reading]
) -> list[Path]:
    """Save each conversation's record and report, and return their folders."""
    imported = _read(Path(path), anonymise, reading)
    hide, anonymise = reading.get("hide"), imported.anonymiser is not None
    if not out and str(hide).endswith(SUFFIX):
        out = str(hide).removesuffix(SUFFIX)
    runs = list(imported.runs.values())
    name = "transcript" if anonymise else "-".join(words(Path(path).stem))[:50] or "transcript"
    top = Path(out) if out else RUNS / f"{name}-{digest([_content(run) for run in runs])[:10]}"
    width = len(str(len(runs)))
    folders = [top] if len(runs) == 1 else [top / f"{n:0{width}}" for n in range(1, len(runs) + 1)]
    may_hide_more = bool(hide) and key_file(folders).exists()
    # Refuse before anything is written.
    if len(runs) > 1:
        _saved(top, None)
    for folder, run in zip(folders, runs, strict=True):
        _saved(folder, run, may_hide_more)
    if imported.anonymiser:
        _save_key(key_file(folders), imported)
        _save_review(review_file(folders), imported.anonymiser.review_list(runs), hide)
    for folder, run in zip(folders, runs, strict=True):
        with locked(folder):
            if (saved := _saved(folder, run, may_hide_more)) is None:
                run.save(folder)
            write_report(saved or run, folder)
    return folders


def key_file(folders: Sequence[Path]) -> Path:
    """Beside the folder that holds an import, so that it does not travel with it."""
    top = folders[0] if len(folders) == 1 else folders[0].parent
    if top.name in ("", ".."):
        top = top.resolve()
    return top.parent / f"{top.name}.key.csv"


def review_file(folders: Sequence[Path]) -> Path:
    key = key_file(folders)
    return key.with_name(key.name.removesuffix(".key.csv") + SUFFIX)


def _read(path: Path, anonymise: bool, reading: Reading) -> Imported:
    for option in reading.keys() - Reading.__annotations__:
        raise InputError(
            f"unknown option '{option}'. {suggest(option, [*Reading.__annotations__, 'anonymise'])}"
        )
    speakers, labels = reading.get("speakers", ()), reading.get("labels", ())
    transcript = read_file(
        path,
        reading.get("format"),
        [speakers] if isinstance(speakers, str) else speakers,
        reading.get("speaker_column"),
        reading.get("text_column"),
        [labels] if isinstance(labels, str) else labels,
    )
    additions = Additions(Path(hide)) if (hide := reading.get("hide")) else None
    anonymise = anonymise or bool(additions)
    for conversation in transcript.conversations:
        if anonymise and words(conversation.title) == words(path.stem):  # as in Teams' and Otter's files
            conversation.title = ""
    imported = make_records(transcript, anonymise=anonymise, topic=reading.get("topic"), additions=additions)
    if (wanted := reading.get("conversation")) is None:
        return imported
    ids = list(imported.runs)
    by_number = {str(number): name for number, name in enumerate(ids, 1)}
    name = wanted if isinstance(wanted, str) and wanted in imported.runs else by_number.get(str(wanted))
    if name is None:
        raise InputError(
            f"{path}: there is no conversation '{wanted}'. Give its id, or a number from 1 to {len(ids)}."
        )
    return Imported({name: imported.runs[name]}, imported.key, imported.anonymiser)


def _content(run: Run) -> list[object]:
    turns = [(turn.speaker, turn.kind, turn.text, turn.start, turn.end) for turn in run.turns]
    return [run.imported_from is None, run.simulated, run.scenario.topic, run.scenario.situation, turns]


def _speakers(run: Run) -> list[object]:
    return [(turn.speaker, turn.start) for turn in run.turns]


def _saved(folder: Path, run: Run | None, may_hide_more: bool = False) -> Run | None:
    """The folder's record of this same transcript, with its scores, or None if the folder is free."""
    saved, damaged = saved_in(folder)
    if damaged is not None:
        if run and not any(call.place.startswith("turn/") for call in read_journal(folder)):
            return None
    elif saved:
        if run and _content(saved) == _content(run):
            return saved
        if run and may_hide_more and saved.imported_from and _speakers(saved) == _speakers(run):
            others = {file.name for file in folder.glob("[!.]*")} - {RUN_FILE, REPORT_FILE}
            if saved.scores or saved.reflections or others:
                raise InputError(
                    f"{folder} holds scores or other work, which may quote what you now hide. "
                    "Give another --out, and share only that folder."
                )
            return None
    elif not (folder / REPORT_FILE).exists() and not (run and any(folder.glob(f"*/{RUN_FILE}"))):
        return None
    raise InputError(f"{folder} holds other work, or this file read with other options. Give another --out.")


def _save_review(path: Path, review: str, hide: str | Path | None) -> None:
    """Never over marks that were not taken in."""
    marked = Additions(path).marks if path.exists() else {}
    if not marked or (hide and marked.keys() <= Additions(Path(hide)).marks.keys()):
        write_atomically(path, review, private=True)
    else:
        raise InputError(f"{path} has marks that this import would not hide. Add --hide {path}, or move it.")


def _save_key(path: Path, imported: Imported) -> None:
    rows = [(alias, p.name, "; ".join(p.offices), p.detail, p.party) for alias, p in imported.key.items()]
    key = table_text(["alias", "name", "office", "detail", "party"], rows)
    if not path.exists() or path.stat().st_size == 0:
        write_atomically(path, key, private=True)
    elif read_text(path, MAX_BYTES).splitlines() != key.splitlines():
        raise InputError(f"{path} is the key to other names. Move it, or give another --out.")
