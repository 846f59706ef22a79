"""Memory as whole runs use it."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding

from folkmoot import deliberate, read_journal, run_study
from folkmoot.records.run import Run

WORDS = 55  # a turn of about the length that real models write
SIDES = [f"Closing the centre {verb} shop number {n}." for n in range(8) for verb in ("helps", "harms")]
FARE = "The ferry to the island costs ninety euros each way."


def write(name, sentences):
    Path(name).write_text(" ".join(sentences))
    return name


def long_briefing(name, word="parking"):
    return write(name, [*(f"The survey covered {word} in street number {n}." for n in range(300)), FARE])


def check_recall(run, per_round):
    """Nothing is recalled from the window, which holds about two rounds, and earlier rounds come back."""
    spoken = [turn for turn in run.turns if turn.kind == "speech"]
    assert 1.5 <= max(turn.id - turn.sees_from for turn in spoken) / per_round <= 2.5
    for turn in spoken:
        excerpts = [note for note in turn.recalled if note.kind != "question"]
        assert bool(excerpts) == (turn.sees_from > 1)
        assert all(note.turn < turn.sees_from for note in excerpts)
    assert any(note.round <= turn.round - 2 for turn in spoken for note in turn.recalled)


def test_ai_art_recalls_earlier_rounds_and_nothing_that_the_prompt_holds(server):
    server.words = WORDS
    run = deliberate("ai-art", model=server.model, judges=[])
    check_recall(run, 7)
    for turn, request in zip(run.turns, server.requests, strict=True):
        assert all(request.text.count(note.text) == 1 for note in turn.recalled if note.kind != "question")


def test_the_memory_arm_of_slow_thinking_recalls_earlier_rounds(server):
    server.words = 45
    run_study(
        "slow-thinking", scenario="diet", replicates=1, model=server.model, judges=[], primary=[], out="s"
    )
    runs = {path.parent: Run.read(path.parent) for path in Path("s").rglob("run.json")}
    [(folder, run)] = [(folder, run) for folder, run in runs.items() if run.scenario.memory]
    check_recall(run, 2)
    closing = {call.place: str(call.request) for call in read_journal(folder)}[
        f"closing/{len(run.turns)}/speech"
    ]
    assert run.turns[-1].recalled[0].text in closing


def test_an_open_question_is_pointed_to_in_a_turn_but_not_in_a_ballot(server, town):
    question = "Mei, how would the buses cope with all of those extra passengers on market day if the ring "
    question += "road were closed as well for the whole summer?"
    server.reply = lambda request: None if request.schema else question
    speakers = [town["personas"][at] for at in (0, 2, 1)]
    run = deliberate(
        town, personas=speakers, rounds=1, memory=True, options=["Close", "Keep"], decision="majority"
    )
    [pointing] = [request.text for request in server.requests if "asked you" in request.text]

    assert '"Mei, how would the buses cope with all of those extra passengers on market day if…"' in pointing
    assert "You remember" not in pointing
    assert [(turn.speaker, note.turn) for turn in run.turns for note in turn.recalled] == [("Mei Tanaka", 1)]


def test_a_run_that_is_all_in_view_loads_neither_chroma_nor_the_embedder(town):
    town |= {"memory": True, "rounds": 4, "briefing": write("brief.txt", SIDES)}
    code = f"import sys, folkmoot; folkmoot.deliberate({town!r}); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "folkmoot.memory.recall" in loaded and not {"chromadb", "onnxruntime"} & set(loaded)


@pytest.mark.parametrize("perspective", ["shared", "mirrored"])
def test_a_briefing_that_fits_is_given_whole_and_to_all_alike(server, town, cache, perspective):
    town["personas"] = [town["personas"][0] | {"briefing": write("own.txt", [FARE])}, town["personas"][1]]
    changes = {
        "options": ["Close", "Keep"],
        "decision": "majority",
        "closing": True,
        "perspective": perspective,
    }
    run = deliberate(town, memory=True, briefing=write("brief.txt", SIDES), **changes)
    [prefix] = {request.text.partition(SIDES[-1])[0] for request in server.requests}

    assert " ".join(SIDES[:-1]) in prefix and FARE not in prefix
    assert all((FARE in request.text) == ("You are Ana" in request.text) for request in server.requests)
    assert not any(turn.recalled for turn in run.turns) and not cache.exists()


def test_briefings_that_do_not_fit_together_are_all_recalled_and_saved(server, town, cache):
    server.reply = lambda request: "How expensive is the boat trip across?"
    briefing = [long_briefing("long.txt"), write("short.txt", SIDES)]
    run = deliberate(town, memory=True, rounds=1, briefing=briefing)

    assert (run.turns[1].recalled[0].text, run.turns[1].recalled[0].source) == (FARE, "long.txt")
    assert not any(" ".join(SIDES) in request.text for request in server.requests)
    assert len(list(cache.rglob("chroma.sqlite3"))) == 2


def test_a_wider_window_takes_a_longer_briefing_whole(server, town):
    deliberate(town, memory=True, rounds=1, window=10_000, briefing=long_briefing("long.txt"))
    assert all(Path("long.txt").read_text() in request.text for request in server.requests)


def test_a_long_private_briefing_reaches_its_owner_alone(server, town):
    for persona, word in zip(town["personas"], ("trams", "kerbs", "bollards"), strict=True):
        persona["briefing"] = long_briefing(f"{word}.txt", word)
    server.reply = lambda request: "What did the survey find about trams, kerbs and bollards in the street?"
    deliberate(town, memory=True)
    for request, own in zip(server.requests[3:], ["trams", "kerbs", "bollards"], strict=True):
        assert [word for word in ("trams", "kerbs", "bollards") if f"covered {word}" in request.text] == [own]


@pytest.mark.parametrize("own", [False, True])
def test_briefings_that_overflow_the_context_are_recalled_instead(server, town, own):
    server.context = 700
    if own:
        town["personas"][0]["briefing"] = write("own.txt", SIDES * 3)
    run = deliberate(town, memory=True, briefing=write("brief.txt", SIDES * (3 if own else 6)))
    assert run.status == "complete" and not any(turn.failures for turn in run.turns)
    assert "briefing" in {note.kind for note in run.turns[-1].recalled}


def test_a_seed_gives_the_same_run_whether_it_is_resumed_or_not(town):
    town |= {"memory": True, "window": 150, "guidance": False, "briefing": long_briefing("long.txt")}
    whole = deliberate(town, rounds=4, out="whole")
    deliberate(town, rounds=2, out="halves")
    assert deliberate(town, rounds=4, out="halves").turns == whole.turns
    assert {"point", "briefing"} <= {note.kind for turn in whole.turns for note in turn.recalled}


class Drifting(DeterministicFakeEmbedding):
    salt: str

    def embed_documents(self, texts):
        return super().embed_documents([self.salt + text for text in texts])


def test_no_call_is_paid_for_again_when_a_search_would_now_answer_otherwise(server, town):
    def play(salt, out):
        return deliberate(
            town, rounds=4, memory=True, window=100, embeddings=Drifting(size=8, salt=salt), out=out
        )

    first = play("a", "first")
    assert play("b", "other").turns != first.turns
    shutil.copytree("first", "killed")
    Run(scenario=first.scenario).save(Path("killed"))  # as if it had died before its first save
    server.requests.clear()

    assert play("b", "killed").turns == first.turns and not server.requests
    assert len(list(read_journal("killed"))) == first.usage.calls
