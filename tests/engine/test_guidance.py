import pytest

from folkmoot import InputError, deliberate, fork
from folkmoot.config.scenarios import changes_from
from folkmoot.presets.catalogue import presets
from folkmoot.prompts.templates import BUNDLED
from folkmoot.studies.planning import plan_study

PRICE = "My walk-away price is 8,000 euros."


def test_no_template_asks_the_leading_question():
    assert not [name for name, text in BUNDLED.items() if "own view now" in text or "here believing" in text]


def test_speakers_know_the_round_and_argue_before_they_answer(server, town):
    deliberate(town)
    texts = [request.text for request in server.requests]
    assert ["round 1 of 2" in text and "Argue for" in text for text in texts] == [True] * 3 + [False] * 3
    assert all("round 2 of 2" in text and "from the other side" in text for text in texts[3:])


@pytest.mark.parametrize(("conviction", "reminded"), [(80, True), (20, False), (None, False)])
def test_a_ballot_ends_on_the_voters_own_stand(server, town, conviction, reminded):
    server.reply = lambda request: None if request.schema else "Buses first."
    deliberate(town, conviction=conviction, options=["Close", "Keep"], decision="majority")
    above, _, below = server.requests[-1].text.partition("secret ballot")
    assert 'Your own latest words: "Buses first."' in below
    assert (above.count("You came with"), below.count("You came with")) == (not reminded, reminded)


def test_who_hears_nobody_is_not_told_to_reply(server, town):
    server.reply = lambda request: "Ben, why should it close?"
    deliberate(town, perspective="isolated", moderator="responsive")
    assert not any("other side" in each.text or "You are called" in each.text for each in server.requests)


def test_without_guidance_a_prompt_has_only_the_card_and_the_task(server, town):
    deliberate(town, guidance=False, conviction=20)
    assert server.requests[-1].text.endswith(
        "You are 20% sure of your position.\n\n"
        'You came with this position: "Only with better buses."\n'
        "As Mei Tanaka, speak to the others in a few sentences, in the first person."
    )


@pytest.mark.parametrize("study", ["structure-certainty", "slow-thinking", "social-reasoning"])
def test_the_seed_studies_get_no_guidance(server, study):
    assert study in presets("studies")
    cells = plan_study(study, *changes_from({"model": server.model})).cells
    assert {cell.setup.scenario.guidance for cell in cells} == {False}


def test_guidance_can_be_switched_in_a_fork_and_back(town):
    off = fork(deliberate(town), at=2, guidance=False)
    on = fork(off, at=4, guidance=True)
    assert [(each.key, each.before, each.after) for each in on.amendments] == [
        ("guidance", True, False),
        ("guidance", False, True),
    ]


@pytest.mark.parametrize(("said", "stays"), [(PRICE, False), ("My walk-away price is 9,000 euros.", True)])
def test_a_fact_leaves_the_card_only_once_the_transcript_holds_it(server, town, said, stays):
    town["personas"][0]["knows"] = [PRICE]
    server.reply = lambda request: said
    deliberate(town)
    assert (PRICE in server.requests[3].text.partition("You are Ana")[2]) == stays


def test_anothers_denial_leaves_a_fact_on_its_owners_card(server, town):
    town["personas"][1]["knows"] = [PRICE]
    server.reply = lambda request: "I doubt that my walk-away price is 8,000 euros."
    deliberate(town, turns=2)
    assert PRICE in server.requests[1].text


@pytest.mark.parametrize("language", ["de", "DE", "de-CH", "German"])
def test_the_language_is_asked_of_speakers_the_moderator_and_judges(server, reviewed, town, language):
    reviewed(summary="Sie streiten über Lieferungen. Nun zu den Fakten.")
    changes = {"moderator": "facilitator", "judges": ["dqi"], "judge_check": False, "decision": "mediated"}
    run = deliberate(town, language=language, **changes)
    assert all(" in German" in request.text for request in server.requests)
    assert [turn.text for turn in run.turns if turn.kind == "moderator"] == [
        "Sie streiten über Lieferungen. Nun zu den Fakten."
    ]


def test_an_unknown_language_code_is_refused(town):
    with pytest.raises(InputError, match="no language's code"):
        deliberate(town, language="xq")


@pytest.mark.parametrize(("question", "kept"), [("Ben, who would pay?", True), ("Ben, why not?", False)])
def test_an_answer_below_a_copy_of_its_question_is_kept(server, town, question, kept):
    server.reply = lambda request: (
        f"Ana Ruiz: {question}\n\nThe county would."
        if "You are Ben" in request.text
        else "Ben, who would pay?"
    )
    turn = deliberate(town, turns=2).turns[1]
    assert (turn.text, turn.failed) == (("The county would.", False) if kept else ("", True))
    assert turn.mended[0].text.startswith(f"Ana Ruiz: {question}")
