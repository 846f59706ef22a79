"""`folkmoot import`."""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from folkmoot.records.text import counted

_LISTED = 10  # conversations


def command(
    file: Annotated[Path, typer.Argument(help="A transcript, or a ConvoKit corpus's folder.")],
    anonymise: Annotated[
        bool, typer.Option("--anonymise", "--anonymize", help="Replace the speakers' names with aliases.")
    ] = False,
    hide: Annotated[
        Path | None, typer.Option(help="Anonymise again, and also hide what you marked in this .review.csv.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="The folder to save in. Default: one under runs/.")] = None,
    topic: Annotated[str | None, typer.Option(help="What was discussed. Default: the first heading.")] = None,
    format: Annotated[
        str | None,
        typer.Option(
            help="text, timed-text, hansard, parlparse, vtt, srt, table, json, convokit or autogen. "
            "Default: detected."
        ),
    ] = None,
    speaker: Annotated[
        list[str] | None,
        typer.Option(help="A speaker's name; repeat it for each. No other label opens a turn."),
    ] = None,
    label: Annotated[
        list[str] | None,
        typer.Option(help="A label as the file has it, like '<ana>', or a pattern with (?P<name>...)."),
    ] = None,
    speaker_column: Annotated[str | None, typer.Option(help="The column or JSON key of speakers.")] = None,
    text_column: Annotated[str | None, typer.Option(help="The column or JSON key of speech.")] = None,
    conversation: Annotated[
        str | None, typer.Option(help="Only this conversation of the file, by id or number.")
    ] = None,
) -> None:
    """Turn a transcript into a run record, to judge or reflect on."""
    from folkmoot.records.run import Run
    from folkmoot.records.text import printable
    from folkmoot.runner.importing import import_transcript, key_file, review_file

    folders = import_transcript(
        file,
        anonymise=anonymise,
        hide=hide,
        out=out,
        topic=topic,
        format=format,
        speakers=speaker or (),
        labels=label or (),
        speaker_column=speaker_column,
        text_column=text_column,
        conversation=conversation,
    )
    runs = [Run.read(folder) for folder in folders[:_LISTED]]
    lines = [f"Format: {runs[0].imported_from}{' (simulated speech)' if runs[0].simulated else ''}"]
    sizes = [f"{counted(len(run.turns), 'turn')}, {counted(run.scenario.size, 'speaker')}" for run in runs]
    if len(folders) == 1:
        lines += [f"Topic: {runs[0].scenario.topic}", sizes[0]]
        turns = Counter(turn.speaker for turn in runs[0].turns)
        lines += [f"{count:>6}  {name}" for name, count in turns.items()]
        lines.append(f"Saved in {folders[0]}")
    else:
        lines.append(counted(len(folders), "conversation"))
        lines += [f"  {folder}: {size}" for folder, size in zip(folders, sizes, strict=False)]
        lines += ["  ..."] * (len(folders) > _LISTED) + [f"Saved in {folders[0].parent}"]
    print(printable("\n".join(lines)))
    if anonymise or hide:
        print(f"Key: {key_file(folders)} (keep it private)")
        print(f"Names, places and numbers that remain: {review_file(folders)} (keep it private)")
        print(
            "To hide more, put an x under `hide` there or add rows, and run this again with "
            f"--hide {review_file(folders)}. Read the report before you share it.",
            file=sys.stderr,
        )
