import os
import shutil
from pathlib import Path

import pytest

from folkmoot.records.errors import InputError
from folkmoot.records.run import Run
from folkmoot.records.score import Score
from folkmoot.records.tables import read_table
from folkmoot.runner.importing import import_transcript

EXAMPLES = Path(__file__).parents[2] / "examples"
MEETING = EXAMPLES / "meeting.txt"


def test_it_prints_what_it_found(cli):
    done = cli("import", MEETING, "--out", "m")
    assert done.returncode == 0
    assert "Format: text" in done.stdout
    assert "11 turns, 4 speakers" in done.stdout
    assert "Will Green" in Path("m/report.html").read_text("utf-8")


def test_a_file_without_speakers_writes_nothing(cli):
    Path("t.txt").write_text("Just some prose.")
    done = cli("import", "t.txt")
    assert (done.returncode, Path("runs").exists()) == (2, False)
    assert "--speaker" in done.stderr


def test_names_stay_out_of_the_folder():
    (folder,) = import_transcript(shutil.copy(MEETING, "okafor.txt"), anonymise=True)
    sent_on = " ".join([str(folder), *(file.read_text("utf-8") for file in folder.iterdir())]).lower()
    assert [name for name in ("okafor", "ruiz", "priya", "will green") if name in sent_on] == []
    (key,) = Path("runs").glob("*.key.csv")
    assert read_table(key).texts("name")[:2] == ["Priya Nair", "Ana Ruiz"]
    assert os.name == "nt" or key.stat().st_mode & 0o777 == 0o600


def test_the_key_to_several_conversations_is_outside_them_all():
    Path("t.csv").write_text("conversation,speaker,text\nx,Ana,Hi.\nx,Ben,Hi.\ny,Ben,Bye.\n")
    folders = import_transcript("t.csv", anonymise=True, out="all")
    assert [Run.read(folder).turns[-1].speaker for folder in folders] == ["Person B", "Person B"]
    assert list(Path().rglob("*.key.csv")) == [Path("all.key.csv")]


def test_importing_again_keeps_the_scores():
    (folder,) = import_transcript(MEETING)
    run = Run.read(folder)
    run.scores = [Score(judge="dqi", dimension="respect", value=2, reason="Civil.")]
    run.save(folder)
    assert import_transcript(MEETING) == [folder]
    assert Run.read(folder).scores == run.scores


@pytest.mark.parametrize(("file", "anonymise"), [("meeting.vtt", False), ("meeting.txt", True)])
def test_another_transcript_never_overwrites(file, anonymise):
    import_transcript(MEETING, out="m")
    before = Path("m/run.json").read_bytes()
    with pytest.raises(InputError, match="another --out"):
        import_transcript(EXAMPLES / file, anonymise=anonymise, out="m")
    assert Path("m/run.json").read_bytes() == before


def test_a_key_is_never_overwritten():
    Path("a.txt").write_text("Ana: Yes.\nBen: No.")
    Path("b.txt").write_text("Eva: Yes.\nTom: No.")
    import_transcript("a.txt", anonymise=True, out="m")
    with pytest.raises(InputError, match="key to other names"):
        import_transcript("b.txt", anonymise=True, out="m")
