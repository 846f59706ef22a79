import tempfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from folkmoot.records.journal import OPEN_FILE, Call, Journal, read_journal
from folkmoot.records.usage import Usage


def call(number):
    return Call(place=f"turn/{number}", request={"n": number}, reply=f"r\n{number}", usage=Usage(calls=1))


def test_a_call_is_found_only_by_its_place_and_its_request(tmp_path):
    Journal(tmp_path).add(call(1))
    journal = Journal(tmp_path)
    assert journal.find("turn/1", {"n": 1}).reply == "r\n1"
    assert journal.find("turn/1", {"n": 2}) is None
    assert journal.find("turn/2", {"n": 1}) is None


@given(st.lists(st.sampled_from(["add", "pack", "reopen", "tear", "crash while packing"]), max_size=12))
def test_no_finished_call_is_lost_or_counted_twice(events):
    with tempfile.TemporaryDirectory() as name:
        folder, added = Path(name), 0
        journal, lines = Journal(folder), folder / OPEN_FILE
        for event in events:
            before = lines.read_bytes() if lines.exists() else b""
            if event == "add":
                journal.add(call(added := added + 1))
            elif event == "tear":
                lines.write_bytes(before + b'{"place": "tur')
            elif event == "reopen":
                journal = Journal(folder)
            else:
                journal.pack()
                if event == "crash while packing":
                    lines.write_bytes(before)
        assert Journal(folder).usage.calls == added
        assert {each.request["n"] for each in read_journal(folder)} == set(range(1, added + 1))


def test_a_line_that_unpacks_without_end_is_damage(tmp_path, monkeypatch):
    monkeypatch.setattr("folkmoot.records.journal._LONGEST_LINE", 10_000)
    journal = Journal(tmp_path)
    for each in (call(1), call(2).model_copy(update={"reply": "x" * 30_000_000}), None, call(3), None):
        journal.add(each) if each else journal.pack()
    assert [each.place for each in read_journal(tmp_path)] == ["turn/1", "turn/3"]
