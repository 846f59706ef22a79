import shutil
from io import BytesIO

import pytest
from playwright.sync_api import expect, sync_playwright
from pypdf import PdfReader

from folkmoot import Score, Turn, report
from folkmoot.records.decision import Ballot, Decision, Statement
from folkmoot.reports.html import notebook_html, write_report

CHROMIUM = shutil.which("chromium")
QUIET = "--disable-quic --disable-background-networking --disable-component-update --disable-sync"
MARKUP = '</title></svg><img src=x onerror="window.ran=1"><script>window.ran=1</script>'

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the PATH")


@pytest.fixture(scope="module")
def window():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET.split())
        yield browser.new_context(viewport={"width": 390, "height": 600})


@pytest.fixture
def tab(window):
    tab = window.new_page()
    tab.requests, tab.faults = [], []
    tab.on("request", lambda request: tab.requests.append(request.url))
    tab.on("pageerror", lambda error: tab.faults.append(error))
    tab.on("console", lambda message: tab.faults.append(message.text))
    yield tab
    tab.close()


@pytest.fixture(autouse=True)
def _no_stance_flows(monkeypatch):
    monkeypatch.setattr("folkmoot.reports.html.flow_charts", lambda study: {})


@pytest.fixture
def opened(tab, tmp_path, monkeypatch):
    def open_report(run, framed=False, figures=False):
        if not figures:  # they take most of the time
            monkeypatch.setattr("folkmoot.reports.html.run_charts", lambda panels, seats: [])
        file = write_report(run, tmp_path)
        if framed:
            file.write_text(notebook_html(run), encoding="utf-8-sig")
        tab.goto(file.as_uri())
        return tab

    return open_report


def shown(tab):
    return [int(number) for number in tab.locator(".turn:visible .number").all_inner_texts()]


def on_paper(tab):
    return " ".join(" ".join(each.extract_text() for each in PdfReader(BytesIO(tab.pdf())).pages).split())


def test_a_reader_filters_searches_and_follows_scores_to_their_turns(opened, judged):
    tab = opened(judged(names=("Ana", "Ben", "Mei", "Zoë"), text="It’s (point {})."))
    tab.select_option("#speaker", label="Ben")
    assert shown(tab) == [2, 6, 10]
    tab.fill("#search", "IT'S (point 1")
    assert shown(tab) == [10]
    assert tab.inner_text("#found") == "1 of 12 turns"

    tab.locator(".score", has_text="Respect").get_by_role("link", name="12").click()
    expect(tab.locator("#turn-12")).to_be_in_viewport()  # though the filter had hidden it
    assert len(shown(tab)) == 12

    tab.select_option("#speaker", label="Ana")
    tab.get_by_role("link", name="all 12").click()
    assert tab.inner_text("#found") == "12 of 12 turns"
    assert tab.faults == []


def test_markup_is_displayed_and_never_run(opened, judged):
    name = f"Ana {MARKUP}"
    tab = opened(
        judged(names=(name, "x" * 150), topic=MARKUP, text=MARKUP, theme="</text><img src=x>"), figures=True
    )
    assert tab.inner_text("h1") == tab.inner_text("#turn-1 .said") == MARKUP
    assert tab.inner_text("#turn-1 b") == name
    assert "</text><img src=x>" in tab.locator("svg text").all_text_contents()
    assert tab.evaluate("[window.ran, document.images.length, document.scripts.length]") == [None, 0, 1]
    assert tab.requests == [tab.url]
    assert tab.faults == []
    assert tab.evaluate("document.documentElement.scrollWidth") == 390


def test_the_page_may_fetch_nothing(opened, judged, server):
    tab = opened(judged())
    fetch = "url => fetch(url, {mode: 'no-cors'}).then(() => 'fetched', () => 'refused')"
    assert tab.evaluate(fetch, f"{server.url}/totals") == "refused"
    assert any("Content Security Policy" in fault for fault in tab.faults)


def test_links_work_in_a_notebooks_frame(opened, judged):
    frame = opened(judged(), framed=True).frame_locator("iframe")
    frame.locator(".score", has_text="Respect").get_by_role("link", name="9").click()
    expect(frame.locator("#turn-9.sought")).to_be_in_viewport()


def test_printing_keeps_every_objector_and_marks_what_it_leaves_out(opened, judged):
    run = judged()
    objections = [Statement(kind="minority", author=f"P{n}", text=f"Objection {n}.") for n in range(5)]
    run.decision = Decision(method="mediated", outcome="Shut it.", statements=objections)
    tab = opened(run)
    assert "Objection 4." not in tab.inner_text("#outcome")
    printed = on_paper(tab)
    assert all(each.text in printed for each in objections)
    assert "Each statement and ballot (not printed)" in printed


def test_printing_marks_folded_reasoning_and_a_filter_and_cuts_no_table(opened, judged):
    run = judged()
    run.turns[1].reasoning = {"slow": "Perhaps."}
    run.scores += [
        Score(judge="mine", dimension=f"thoughtfulness{n}", subject="Ana", value=7000 + n, reason="")
        for n in range(16)
    ]
    tab = opened(run)
    tab.select_option("#speaker", label="Ben")
    tab.get_by_text("By speaker", exact=True).click()
    printed = on_paper(tab)
    assert "Reasoning, scores (not printed)" in printed
    assert "3 of 9 turns are printed" in printed
    assert "7015" in printed.replace(",", "").replace(" ", "")


def test_the_first_screen_holds_the_question_the_outcome_and_the_scores(opened, judged):
    run = judged(topic="Should the town centre close to cars on weekdays, and who should pay for the buses?")
    sentence = "The council should close the centre for six months, once a shuttle runs every ten minutes. "
    answers = {"Ana": "accept", "Ben": "object", "Mei": "object"}
    run.scenario.situation = sentence * 6
    run.decision = Decision(
        method="mediated",
        outcome=sentence * 9,
        ballots=[Ballot(voter=name, stage="ratify", ranking=[answer]) for name, answer in answers.items()],
        statements=[Statement(kind="minority", author=name, text=sentence * 4) for name in ("Ben", "Mei")],
    )
    more = [("stance", "shifted"), ("measures", "floor_inequality"), ("measures", "names_someone")]
    run.scores += [Score(judge=judge, dimension=name, value=0.5, reason="") for judge, name in more]
    run.judgings[0].check, run.judgings[0].self_judged = "skipped", True
    tab = opened(run)
    tab.set_viewport_size({"width": 1280, "height": 800})
    assert "accepted by 1 of 3 Objected: Ben and Mei." in " ".join(tab.text_content(".decision").split())
    parts = tab.locator("h1, .decision, .headlines a, .headlines + .notice").all()
    assert len(parts) == 9
    for part in parts:
        expect(part).to_be_in_viewport(ratio=0.99)


def test_back_returns_to_the_place_and_the_filter(opened, judged):
    tab = opened(judged(names=("Ana", "Ben", "Mei", "Zoë")))
    tab.select_option("#speaker", label="Ben")
    tab.fill("#search", "point 1")
    link = tab.locator(".score", has_text="Respect").get_by_role("link", name="12")
    link.scroll_into_view_if_needed()
    place = link.bounding_box()
    link.click()
    assert len(shown(tab)) == 12

    def is_as_it_was():
        expect(tab.locator("#found")).to_have_text("1 of 12 turns")
        assert (tab.input_value("#speaker"), tab.input_value("#search"), shown(tab)) == ("1", "point 1", [10])
        assert link.bounding_box() == place

    tab.go_back()
    is_as_it_was()
    tab.goto("about:blank")
    tab.go_back()
    is_as_it_was()
    assert tab.faults == []


def test_a_link_to_turn_197_of_350_lands_on_it(opened, judged):
    run = judged()
    run.turns = [
        Turn(id=n, round=n // 7 + 1, speaker="Ana", text="Well now. " * (n * 37 % 90)) for n in range(1, 351)
    ]
    run.scores = [run.scores[0].model_copy(update={"turns": [197]})]
    tab = opened(run)
    address = tab.url

    def landed():
        tab.wait_for_timeout(100)  # for any turn above it to change its height
        return 50 < tab.locator("#turn-197").bounding_box()["y"] < 150

    tab.get_by_role("link", name="197").click()
    assert landed()
    tab.goto("about:blank")
    tab.goto(f"{address}#turn-197")
    assert landed()


def test_search_includes_reasoning_when_asked(opened, judged):
    run = judged()
    run.turns[4].reasoning = {"bdi": {"beliefs": "The mayor is bluffing."}}
    tab = opened(run)
    tab.fill("#search", "bluffing")
    assert shown(tab) == []
    tab.get_by_label("Search reasoning too").check()
    assert shown(tab) == [5]
    expect(tab.get_by_text("The mayor is bluffing.")).to_be_visible()


def test_a_dot_leads_to_its_transcript_and_the_run_leads_back(tab, study):
    def stand_out(slot, run):
        run.scores[2].value += 9 * (slot.run == "calm-many-2")

    tab.goto(report(study(replicates=2, spoil=stand_out)).page.resolve().as_uri())
    dots = tab.locator("svg a").all()
    odd = max(dots, key=lambda dot: dot.bounding_box()["x"])
    name = "town, tone = calm, size = many, replicate 2"
    assert (len(dots), odd.text_content()) == (8, name)
    for dot in dots:  # none lies under another
        dot.click(trial=True, timeout=5000)
    odd.click()
    expect(tab.locator("#turn-1 .said")).to_have_text("Said in calm-many-2.")
    assert f"A run of the study tones: {name}." in tab.inner_text(".masthead")
    tab.get_by_role("link", name="tones").click()
    expect(tab.locator("#run-calm-many-2.sought")).to_be_in_viewport()
    assert tab.faults == []


def test_a_studys_runs_are_sorted_and_read_side_by_side(tab, study):
    def fork(slot, run):
        run.turns[0].text = run.turns[1].text = MARKUP
        run.scores[2].value = {"calm-few-1": 10, "calm-many-1": None, "sharp-few-1": -2}.get(slot.run, 9.5)

    tab.goto(report(study(replicates=1, spoil=fork)).page.resolve().as_uri())
    totals = tab.locator("#runs td:nth-child(6)")
    for order in (["−2", "9.50", "10", "missing"], ["10", "9.50", "−2", "missing"]):
        tab.get_by_role("button", name="dqi.total").click()
        assert totals.all_inner_texts() == order

    tab.check("#run-calm-few-1 input")
    tab.get_by_role("link", name="side by side").click()
    assert "Tick exactly two runs." in tab.inner_text("#beside")
    tab.go_back()
    tab.check("#run-sharp-few-1 input")
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.get_by_role("link", name="side by side").click()
    expect(tab.locator(".both .said")).to_have_text([MARKUP] * 2)
    left, right = (tab.locator(f".{side} .turn .said") for side in "ab")
    assert left.all_inner_texts() == ["Said in calm-few-1."] * 7
    assert right.all_inner_texts() == ["Said in sharp-few-1."] * 7
    a, b = left.last.bounding_box(), right.last.bounding_box()
    assert a["y"] == b["y"] and a["x"] + a["width"] < b["x"]
    assert tab.evaluate("[window.ran, document.images.length]") == [None, 0]

    tab.locator(".b").get_by_role("link", name="tone = sharp").click()
    expect(tab.locator("#turn-3 .said")).to_have_text("Said in sharp-few-1.")
    tab.go_back()
    expect(tab.locator(".both")).to_have_count(2)
    assert totals.all_inner_texts() == order
    assert tab.faults == [] and all(url.startswith("file:") for url in tab.requests)
