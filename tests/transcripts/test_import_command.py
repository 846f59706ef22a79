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


PRIVATE = "Ana Ruiz: Dave Pell of Acme lives in Leeds, on 07700 900123.\nBen: Yes, Nita. He keeps bees."


def test_what_remains_is_listed_in_private_and_marks_are_taken_back():
    Path("t.txt").write_text(PRIVATE)
    (folder,) = import_transcript("t.txt", anonymise=True)
    review = Path(f"{folder}.review.csv")
    listed = read_table(review, ["text"])
    assert dict(zip(listed.texts("text"), listed.texts("kind"), strict=True)) == {
        **dict.fromkeys(["Dave Pell", "Acme", "Nita"], "name"),
        "Leeds": "place",
        "07700 900123": "number",
    }

    marked = review.read_text("utf-8").replace("Pell,,", "Pell,x,").replace("Nita,,", "Nita,Person A,")
    review.write_text(marked + "bees\n7700 900123\n", "utf-8")
    with pytest.raises(InputError, match="Add --hide"):
        import_transcript("t.txt", anonymise=True)
    for _ in range(2):
        assert import_transcript("t.txt", hide=review) == [folder]
        assert [turn.text for turn in Run.read(folder).turns] == [
            "[hidden] of Acme lives in Leeds, on [hidden].",
            "Yes, Person A. He keeps [hidden].",
        ]
    assert not any("Pell" in file.read_text("utf-8") for file in folder.iterdir())
    assert os.name == "nt" or review.stat().st_mode & 0o777 == 0o600


def test_hiding_more_never_drops_scores():
    Path("t.txt").write_text(PRIVATE)
    Path("more.csv").write_text("text\nAcme\n")
    (folder,) = import_transcript("t.txt", anonymise=True, out="m")
    run = Run.read(folder)
    run.scores = [Score(judge="dqi", dimension="respect", value=2, reason="Fair to Acme.")]
    run.save(folder)
    with pytest.raises(InputError, match="may quote what you now hide"):
        import_transcript("t.txt", hide="more.csv", out="m")
    assert Run.read(folder).scores == run.scores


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
