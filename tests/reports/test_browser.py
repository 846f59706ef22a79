import shutil
from io import BytesIO

import pytest
from playwright.sync_api import expect, sync_playwright
from pypdf import PdfReader

from folkmoot.records.decision import Decision, Statement
from folkmoot.reports.html import notebook_html, write_report

CHROMIUM = shutil.which("chromium")
QUIET = "--disable-quic --disable-background-networking --disable-component-update --disable-sync"
MARKUP = '</title></svg><img src=x onerror="window.ran=1"><script>window.ran=1</script>'

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET.split())


@pytest.fixture
def opened(browser, tmp_path):
    tab = browser.new_page(viewport={"width": 390, "height": 600})
    tab.requests, tab.faults = [], []
    tab.on("request", lambda request: tab.requests.append(request.url))
    tab.on("pageerror", lambda error: tab.faults.append(error))
    tab.on("console", lambda message: tab.faults.append(message.text))

    def open_report(run, framed=False):
        file = write_report(run, tmp_path)
        if framed:
            file.write_text(notebook_html(run), encoding="utf-8-sig")
        tab.goto(file.as_uri())
        return tab

    yield open_report
    tab.close()


def shown(tab):
    return [int(number) for number in tab.locator(".turn:visible .number").all_inner_texts()]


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
    tab = opened(judged(names=(name, "x" * 150), topic=MARKUP, text=MARKUP, theme="</text><img src=x>"))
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
    printed = " ".join(" ".join(each.extract_text() for each in PdfReader(BytesIO(tab.pdf())).pages).split())
    assert all(each.text in printed for each in objections)
    assert "Each statement and ballot (not printed)" in printed
