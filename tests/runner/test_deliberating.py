import asyncio
import errno
import json
import re
from pathlib import Path

import pytest
from langchain_core.language_models import FakeListChatModel

from folkmoot import FolkmootError, InputError, adeliberate, deliberate, judge, load
from folkmoot.models.scripted import Completion, Failure
from folkmoot.records.journal import read_journal
from folkmoot.runner.folder import locked


def texts(run):
    return [turn.text for turn in run.turns]


def speaker_of(request):
    return re.search(r"You are (\w+ \w+)", request.messages[-1]["content"])[1]


def test_a_run_is_saved_whole(server, town):
    seen = []
    run = deliberate(town, judges=["measures"], on_turn=seen.append)
    saved = json.loads((run.folder / "run.json").read_text())
    assert (saved["format"], saved["status"], saved["ended_by"]) == (1, "complete", "rounds")
    assert [(t["id"], t["round"], t["speaker"][0]) for t in saved["turns"]] == [
        (1, 1, "A"), (2, 1, "B"), (3, 1, "M"), (4, 2, "A"), (5, 2, "B"), (6, 2, "M"),
    ]  # fmt: skip
    assert {key: saved["usage"][key] for key in server.totals} == server.totals
    assert sum(s.value for s in run.scores if s.dimension == "share_of_floor") == pytest.approx(1, abs=0.01)
    assert seen == run.turns == load(run.folder).turns
    assert [call.request["messages"] for call in read_journal(run.folder)] == [
        r.messages for r in server.requests
    ]
    assert (run.folder / "report.html").exists()


def test_a_hard_server_still_gives_clean_turns(server, town):
    clean = deliberate("energy", model=server.model, judges=[], out="clean")
    server.alternate, server.fail, server.thinking = True, 0.2, True
    server.prefix = lambda request: f"**{re.search(r'You are (Alex|Robin)', request.text)[1]}:** "
    hard = deliberate("energy", model=server.model, judges=[], out="hard")
    assert len(server.requests) > 2 * len(clean.turns)
    assert texts(hard) == texts(clean)


def test_odd_names_and_braces_are_only_text(server, town):
    names = ["No", "Zoë d'Arc", "李雷", "{{ 7 * 7 }}"]
    server.reply = lambda request: "Braces {stay} {{ 6 * 7 }} {% raw %}."
    run = deliberate(town, personas=[{"name": name} for name in names], topic="{topic} {{ x }}", rounds=1)
    assert [turn.speaker for turn in run.turns] == names
    assert "李雷: Braces {stay} {{ 6 * 7 }} {% raw %}." in server.requests[-1].text


def test_simultaneous_turns_and_closings_run_together_and_unheard(server, town):
    server.latency = 0.05
    run = deliberate(town, moderator="simultaneous", rounds=1, closing=True)
    assert server.most_in_flight == 3
    assert [turn.kind for turn in run.turns] == ["speech"] * 3 + ["closing"] * 3
    assert not any(text in request.text for text in texts(run) for request in server.requests[:3])
    assert not any(text in request.text for text in texts(run)[3:] for request in server.requests)


def test_reruns_agree_and_seeds_differ(server, town):
    first, again, other = (
        deliberate(town, seed=seed, out=out) for seed, out in [(1, "a"), (1, "b"), (2, "c")]
    )
    assert texts(first) == texts(again) != texts(other)
    assert len({request.seed for request in server.requests[:6]}) == 6


def test_the_model_casts_once(server, town):
    run = deliberate(town, personas=5, rounds=1)
    assert len({persona.name for persona in load(run.folder).scenario.cast}) == 5
    longer = deliberate(town, personas=5, rounds=2)
    assert (longer.folder, longer.scenario.cast) == (run.folder, run.scenario.cast)
    assert longer.usage.calls == len(server.requests) == 11


def test_a_failed_run_resumes_without_paying_twice(server, town):
    whole = deliberate(town, out="whole")
    server.requests.clear()
    server.reply = lambda request: Failure(401, "Bad key") if len(server.requests) > 4 else None
    with pytest.raises(FolkmootError):
        deliberate(town, out="broken")
    assert (load("broken").status, len(load("broken").turns)) == ("incomplete", 4)
    server.reply = None
    resumed = deliberate(town, out="broken")
    assert (texts(resumed), resumed.usage.calls, resumed.error) == (texts(whole), 6, None)


def test_more_rounds_keep_every_turn(server, town):
    town |= {"rules": ["final_position"], "closing": True}
    short = deliberate(town)
    longer = deliberate(town, rounds=3)
    assert longer.turns[:9] == short.turns
    assert [turn.kind for turn in longer.turns[9:]] == ["speech"] * 3 + ["closing"] * 3
    assert len(server.requests) == 15
    assert deliberate(town, rounds=3).turns == longer.turns
    with pytest.raises(InputError, match="--set rounds=3"):
        deliberate(town)


@pytest.mark.parametrize(
    "change",
    [{"topic": "Other"}, {"model": "openai:other"}, {"prompts": {"persona/speak": "Go."}}, {"seed": 1}],
)
def test_another_scenario_never_joins_a_folder(town, change):
    first = deliberate(town)
    before = (first.folder / "run.json").read_bytes()
    with pytest.raises(InputError, match=f"different {next(iter(change))}"):
        deliberate(town | change, out=first.folder)
    assert deliberate(town | change).folder != first.folder
    assert (first.folder / "run.json").read_bytes() == before


def test_a_folder_in_use_is_left_alone(town):
    with locked(Path("busy")), pytest.raises(FolkmootError, match="Another process"):
        deliberate(town, out="busy")
    assert not Path("busy/run.json").exists()


def test_a_full_disk_is_explained_and_loses_nothing(server, town, monkeypatch):
    real_open = Path.open

    def full_after_three_calls(path, mode="r", *arguments, **keywords):
        if len(server.requests) > 3 and set(mode) & set("wa"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return real_open(path, mode, *arguments, **keywords)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", full_after_three_calls)
        with pytest.raises(FolkmootError, match="No space left on device"):
            deliberate(town, out="full")
    assert deliberate(town, out="full").status == "complete"
    assert len(server.requests) == 7


def test_one_refused_turn_is_a_marked_pass_and_three_are_an_error(server, town):
    refusal = Completion(None, finish_reason="content_filter")
    server.reply = lambda request: refusal if speaker_of(request) == "Ben Okafor" else None
    run = deliberate(town, out="one")
    assert (run.turns[1].kind, list(run.turns[1].failures)) == ("pass", ["speech"])
    server.reply = lambda request: refusal
    with pytest.raises(FolkmootError, match=r"3 turns in a row.*refused"):
        deliberate(town, out="all")
    server.reply = None
    mended = deliberate(town, out="all")
    assert texts(mended) == texts(deliberate(town, out="clean"))
    assert mended.usage.calls == 3 * 3 + 6


def test_langchain_models_serve_the_run_or_one_persona(server, town):
    town["personas"][1]["model"] = FakeListChatModel(responses=["Ben speaks."])
    first = deliberate(town, model=FakeListChatModel(responses=["One."]), rounds=1)
    second = deliberate(town, model=FakeListChatModel(responses=["Two."]), rounds=1)
    assert (texts(first), texts(second)) == (["One.", "Ben speaks.", "One."], ["Two.", "Ben speaks.", "Two."])
    assert server.requests == []


def test_it_works_where_a_loop_is_running(town):
    async def notebook_cell():
        return deliberate(town, out="plain"), await adeliberate(town, out="awaited")

    plain, awaited = asyncio.run(notebook_cell())
    assert texts(plain) == texts(awaited) != []
    assert "<iframe" in plain._repr_html_()


def test_scores_added_later_last_only_until_the_run_grows(town):
    town["judges"] = [lambda case: {"length": len(case.run.turns)}]
    deliberate(town, out="out")
    judge("out", judges=["stance"], judge_check=False)
    assert len({score.judge for score in deliberate(town, out="out").scores}) == 2
    assert [score.value for score in deliberate(town, out="out", rounds=3).scores] == [9]


def test_a_cast_that_is_changed_is_another_run(town):
    first = deliberate(town, personas=2)
    assert deliberate(first.scenario, **{"personas.0.tone": "dry"}).scenario.cast[0].tone == "dry"


def test_sources_and_prices_are_checked_before_any_call(server, town, monkeypatch):
    deliberate(town, personas=["Zoe", "Yan"], rounds=0, out="old")
    with pytest.raises(InputError, match="none of these personas"):
        deliberate(town, memory=True, follows="old", moderator="free")
    monkeypatch.delenv("FOLKMOOT_PRICE")

    class Priced(FakeListChatModel):
        model: str = "gpt-4o-mini"

    with pytest.raises(InputError, match="price of openai:scripted is unknown"):
        deliberate(town, max_cost=1, out="new", **{"personas.0.model": Priced(responses=["Yes."])})
    assert not load("new").turns
    assert not server.requests


def test_a_run_with_an_object_says_how_to_go_on(town):
    with pytest.raises(FolkmootError) as raised:
        deliberate(town, moderator=lambda table: "Nobody" if table.turns else "Ana Ruiz")
    assert len(load(raised.value.__notes__[-1].split("'")[1]).turns) == 1


def test_the_record_holds_each_turn_while_the_next_is_awaited(server, town):
    saved = []
    server.reply = lambda request: saved.append((len((run := load("run")).turns), run.status))
    deliberate(town, out="run")
    assert saved == [(turns, "incomplete") for turns in range(6)]
