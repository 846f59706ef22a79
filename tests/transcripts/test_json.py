import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from folkmoot.records.errors import InputError
from folkmoot.runner.importing import read_transcript, read_transcripts

TURNS = [("Ana", "Heat it."), ("Ben", "Too dear."), ("Ana", "Try it.")]
WORDS = [(who, word, 2 * n + k) for n, (who, text) in enumerate(TURNS) for k, word in enumerate(text.split())]


def each(record):
    return [record(who, text, 2 * n) for n, (who, text) in enumerate(TURNS)]


def read(data, **options):
    Path("t.json").write_text(json.dumps(data))
    return read_transcript("t.json", **options)


def said(run):
    return [(turn.speaker, turn.text) for turn in run.turns]


def aws_items(who, word, at):
    yield {"start_time": str(at), "end_time": str(at + 1), "alternatives": [{"content": word.strip(".")}]}
    if word.endswith("."):
        yield {"type": "punctuation", "alternatives": [{"confidence": "0", "content": "."}]}


BY_WORD = [{"word": word, "speaker": who, "start": at, "end": at + 1} for who, word, at in WORDS]
EXPORTS = {
    "aws": {
        "results": {
            "transcripts": [{"transcript": "Heat it. Too dear. Try it."}],
            "speaker_labels": {"segments": each(lambda w, t, n: {"start_time": str(n), "speaker_label": w})},
            "items": [item for word in WORDS for item in aws_items(*word)],
        }
    },
    "assemblyai": {
        "utterances": each(
            lambda w, t, n: {"speaker": w, "text": t, "start": n * 1000, "end": n * 1000 + 900}
        )
    },
    "deepgram words": {
        "results": {"channels": [{"alternatives": [{"transcript": "A b.", "words": BY_WORD}]}]}
    },
    "deepgram paragraphs": {
        "words": BY_WORD,
        "paragraphs": each(lambda w, t, n: {"speaker": w, "start": n, "sentences": [{"text": t}]}),
    },
    "whisperx": {
        "segments": each(lambda w, t, n: {"speaker": w, "text": f" {t}", "start": n, "end": n + 2}),
        "word_segments": BY_WORD,
    },
    "discord": {
        "channel": {"name": "pool", "topic": "Heating"},
        "messages": [
            *each(
                lambda w, t, n: {
                    "timestamp": f"2025-03-01T10:00:0{n}+00:00",
                    "content": t,
                    "author": {"id": "1", "name": "x1", "nickname": w},
                    "embeds": [{"author": {"name": "News"}, "text": "A story."}] * 5,
                }
            ),
            {"type": "GuildMemberJoin", "content": "Joined the server.", "author": {"name": "Cy"}},
        ],
    },
    "slack": [
        {"subtype": "channel_join", "user": "U3", "text": "<@U3> has joined", "ts": "1700000000.0"},
        *each(
            lambda w, t, n: (
                {"user": f"U{w}", "text": t, "ts": f"170000001{n}.0"}
                | ({"user_profile": {"real_name": w}} if n < 4 else {})
            )
        ),
    ],
    "newest first": each(lambda w, t, n: {"sender_name": w, "content": t, "timestamp_ms": 17e11 + n * 1000})[
        ::-1
    ],
    "people with roles": each(lambda w, t, n: {"name": w, "role": "resident", "content": t, "start": n}),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_exports(name):
    run = read(EXPORTS[name])
    assert (said(run), run.simulated, run.imported_from) == (TURNS, False, "json")
    assert [turn.start for turn in run.turns] == [0, 2, 4]


@given(st.permutations(range(6)))
def test_convokit_follows_replies_in_any_order_of_lines(order):
    rows = [
        {
            "id": f"L{n}",
            "reply-to": f"L{n - 1}",
            "speaker": "ab"[n % 2],
            "text": f"Line {n}",
            "timestamp": None,
        }
        for n in order
    ]
    assert [turn.text for turn in read(rows).turns] == [f"Line {n}" for n in range(6)]


def test_each_nested_list_is_a_conversation():
    talk = {"name": "Pool", "dialogue": each(lambda who, text, n: {"speaker": who, "text": text})}
    Path("t.json").write_text(json.dumps([talk, talk]))
    assert [said(run) for run in read_transcripts("t.json")] == [TURNS, TURNS]


def test_unknown_keys_are_asked_for():
    rows = each(lambda who, text, n: {"wer": who, "content": text})
    with pytest.raises(InputError, match=r"--speaker-column.*wer, content"):
        read(rows)
    assert said(read(rows, speaker_column="wer")) == TURNS
    assert said(read(rows[:1], speakers="Cy")) == [("Cy", "Heat it.")]


KEYS = st.sampled_from(
    ["speaker", "text", "content", "role", "start", "end", "id", "reply-to", "user_profile"]
)
VALUES = st.recursive(
    st.none() | st.integers(0, 3) | st.sampled_from(["", "a b", "user"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=5),
)


@given(st.lists(st.dictionaries(KEYS, VALUES), max_size=3))
def test_any_json_is_read_or_refused(data):
    try:
        run = read(data)
    except InputError as error:
        assert "t.json" in str(error)
    else:
        assert all(turn.text and turn.speaker for turn in run.turns)


def test_a_stray_full_stop_makes_no_new_speaker():
    rows = [{"speaker": name, "text": "Yes."} for name in ("Ana", "Ben", "Ana.")]
    Path("t.json").write_text(json.dumps(rows))
    assert [turn.speaker for turn in read_transcript("t.json").turns] == ["Ana", "Ben", "Ana"]


@pytest.mark.parametrize("name", ["t.json", "t.txt", "t.pdf"])
def test_an_empty_file_is_called_empty(name):
    Path(name).touch()
    with pytest.raises(InputError, match="the file is empty"):
        read_transcript(name)
