import threading
from pathlib import Path

from folkmoot import Run, report, run_study
from folkmoot.cli import progress
from folkmoot.reports.progress import counting, latest


def test_a_page_is_written_when_its_run_ends_and_again_only_if_need_be(study, server):
    seen = []
    server.reply = lambda request: seen.append(len(list(Path("out/pages").glob("*.html"))))
    done = run_study(study, out="out", concurrency=1)
    assert seen[-1] == 3

    edited, cut, kept, _ = (slot.run for slot in done.record.slots)
    page = {name: Path(f"out/pages/{name}.html") for name in (edited, cut, kept)}
    whole, file = page[cut].read_bytes(), page[kept].stat().st_ino
    page[cut].write_bytes(whole[:500])
    run = Run.read(Path("out/runs", edited))
    run.turns[0].text = "Other words."
    run.save(Path("out/runs", edited))
    report("out")
    assert "Other words." in page[edited].read_text("utf-8")
    assert page[cut].read_bytes() == whole and page[kept].stat().st_ino == file


def test_a_log_gets_a_line_while_a_study_waits(study_file, server, cli, monkeypatch):
    told, describe = threading.Semaphore(0), progress.latest

    def noticed():
        told.release()
        return describe()

    def wait_for_lines(request):
        while told.acquire(blocking=False):
            pass
        assert told.acquire(timeout=30) and told.acquire(timeout=30)

    monkeypatch.setattr(progress, "LOG_EVERY", 0.01)
    monkeypatch.setattr(progress, "latest", noticed)
    server.reply = wait_for_lines
    done = cli("study", study_file, "--set", "turns=1", "--concurrency", "1")
    assert "1 of 4 runs done, 0 failed, 1 call" in done.stderr


def test_a_count_ends_with_its_loop():
    assert [latest() for _ in counting("Packing", "ab")] == ["Packing: 0 of 2", "Packing: 1 of 2"]
    for _ in counting("Packing", "ab"):
        break
    assert latest() == ""
