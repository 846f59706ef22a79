import json
from collections import Counter
from pathlib import Path
from statistics import fmean

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from folkmoot import InputError, Scenario
from folkmoot.config.scenarios import amend, changes_from, set_up

HEADER = ["ResponseId", "Age", "party", "email", "wt", "Q1", "T2Q1", "GROUP"]
ROWS = [
    [f"R{n}", 20 + n, "AB"[n % 3 == 0], f"p{n}@x.test", 1 + 3 * (n % 3 == 0), n % 11, 77, n % 4]
    for n in range(30)
]
ASKED = {"missing": [77], "items": {"q": {"text": "Close it?", "known": "q1", "real": "t2q1"}}}


def write(rows=ROWS, header=HEADER, mark=",", above=""):
    Path("s.csv").write_text(above + "\n".join(mark.join(map(str, row)) for row in [header, *rows]))


def resolved(population={}, **keys):  # noqa: B006
    scenario = {"topic": "Cars?", "population": {"file": "s.csv", "id": "responseid"} | population}
    return set_up(scenario | {"questionnaire": ASKED, "model": "openai:x"} | keys).scenario


def test_a_survey_gives_the_same_people_however_it_was_saved():
    write()
    clean = resolved()
    assert clean.cast[1].model_dump(exclude_defaults=True) == {
        "name": "Participant 2",
        "position": "Close it? My answer: strongly disagree.",
        "background": "Age: 21. Party: A.",
        "answers": {"q": 1},
    }
    wording = ["Response ID", "Your age?", "Your party?", "Email", "Weight", "Close it?", "And now?", "Group"]
    write([wording, [f'"{{""ImportId"":""{name}""}}"' for name in HEADER], *ROWS])
    assert resolved().people == clean.people
    write([[], *ROWS], mark=";", above="Town survey 2026\n\n")
    assert resolved().people == clean.people
    write([[f"{cell}.0" if isinstance(cell, int) else cell for cell in row] for row in ROWS])
    assert resolved().people == clean.people
    book = Workbook()
    for row in [HEADER, *ROWS]:
        book.active.append(row)
    book.save("s.xlsx")
    assert resolved({"file": "s.xlsx"}).people == clean.people


def test_the_card_is_worded_as_asked_and_leaves_out_what_is_empty():
    write([[*ROWS[0][:2], "", *ROWS[0][3:]], *ROWS[1:]])
    card = {"card": ["age", "You vote {PARTY}."], "labels": {"party": {"a": "{Age} Green"}}}
    cast = resolved(card).cast
    assert [each.background for each in cast[:2]] == ["Age: 20.", "Age: 21. You vote {Age} Green."]


@pytest.mark.parametrize(
    ("population", "keys", "message"),
    [
        ({"card": ["You will say {T2Q1}."]}, {}, "'T2Q1' holds real later answers"),
        (
            {"card": "T2Q1"},
            {"questionnaire": {"items": ASKED["items"] | {"z": "Z"}, "only": "z"}},
            "holds real",
        ),
        ({"card": ["prty"]}, {}, "Did you mean 'party'"),
        ({"id": "party"}, {}, "s.csv:4: each row needs its own"),
        ({"weight": "email"}, {}, "s.csv:2: 'p0@x.test' under 'email' is not a number"),
        ({"sample": 31}, {}, "only 30 people"),
        ({"where": {"party": "C"}}, {}, "nobody has 'c' under 'party'"),
        ({}, {"personas": ["Ana"]}, "not both"),
        ({}, {"tables": 16}, "too few for 16 tables"),
        ({}, {"tables": "GRUP"}, "Did you mean 'GROUP'"),
        ({}, {"tables": {"count": 2, "size": 5}}, "one of `count`"),
        ({}, {"tables": 2, "moderator": "human"}, "cannot wait for a person"),
        ({}, {"questionnaire": ASKED | {"missing": []}}, "s.csv:2: under 't2q1', '77' is not a whole number"),
        ({}, {"questionnaire": ASKED | {"scale": [10, 0]}}, "lowest and highest"),
        ({}, {"questionnaire": ASKED | {"only": "z*"}}, "no item is called"),
        ({}, {"questionnaire": {"items": ["A?", "B?"], "known": "Q1"}}, "a pattern for all items"),
        ({}, {"population": None, "personas": ["Ana"]}, "name columns of a `population`"),
    ],
)
def test_a_mistake_is_named_before_any_call(population, keys, message):
    write()
    scenario = {"topic": "Cars?", "population": {"file": "s.csv"} | population, "questionnaire": ASKED}
    with pytest.raises(InputError, match=message):
        set_up(scenario | {"model": "openai:x"} | keys)


def test_answers_may_be_words_as_a_survey_tool_exports_them():
    cells = ["Agree", "disagree ", "2", "Don't know", "", "3 - Agree"]
    write([[f"R{n}", cell] for n, cell in enumerate(cells)], ["ResponseId", "Q1"])
    asked = {"items": {"q": {"text": "Close it?", "scale": ["Disagree", "Unsure", "Agree"], "known": "Q1"}}}
    assert [each.answers.get("q") for each in resolved(questionnaire=asked).cast] == [3, 1, 2, None, None, 3]


def test_a_codebook_gives_the_items_and_the_scenario_changes_them():
    write()
    Path("items.csv").write_text(
        "Codebook\nVariable;Variable Label;choices\nQ1;Close it?;\nQ2;When?;now|later\n"
    )
    asked = {"file": "items.csv", "items": {"Q1": {"ends": ["no", "yes"], "known": "Q1"}}}
    items = resolved(questionnaire=asked).questionnaire.asked()
    assert (items["Q1"].text, items["Q1"].labels, items["Q2"].choices) == (
        "Close it?",
        {0: "no", 10: "yes"},
        ["now", "later"],
    )


def test_a_weighted_draw_stands_for_the_weighted_population_and_counts_no_weight_twice():
    write()
    for size in (6, 15, 25, 30):
        shares = []
        for seed in range(12):
            people = resolved({"sample": size, "weight": "wt", "strata": "party"}, seed=seed).people
            assert len({each.id for each in people}) == size
            shares.append(fmean([p.columns["party"] == "B" for p in people], [p.weight for p in people]))
        assert shares == pytest.approx([40 / 60] * 12)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(st.integers(8, 30), st.integers(1, 4), st.integers(0, 10**6))
def test_everyone_drawn_has_one_seat_and_tables_are_balanced(size, count, seed):
    write()
    scenario = resolved(
        {"sample": size, "strata": "party"}, tables={"count": count, "balance": "PARTY"}, seed=seed
    )
    party, seating = {p.name: p.columns["party"] for p in scenario.people}, scenario.seating().values()
    assert sorted(name for table in seating for name in table) == sorted(party) and len(party) == size
    assert abs(Counter(party.values())["B"] - size / 3) < 1
    for kinds in ("A", "B", "AB"):
        counts = [sum(party[name] in kinds for name in table) for table in seating]
        assert max(counts) - min(counts) <= 1


def test_a_record_keeps_its_people_without_the_file_and_a_change_draws_again():
    write()
    scenario = resolved({"sample": 8}, tables=2, turns=6)
    assert (scenario.rounds, scenario.turn_limit) == (2, 6)
    assert amend(scenario, *changes_from({"population.sample": 10})).scenario.size == 10
    Path("s.csv").unlink()
    stored = Scenario.model_validate(json.loads(scenario.model_dump_json()))
    assert amend(stored, *changes_from({"seed": 7})).scenario.people == scenario.people


def test_a_population_takes_the_place_of_a_presets_personas():
    write()
    changes = {
        "model": "openai:x",
        "population": "s.csv",
        "population.sample": 4,
        "tables": 2,
        "tables.balance": "party",
    }
    assert set_up("town-hall", *changes_from(changes)).scenario.table_sizes == [2, 2]


def test_the_default_card_is_demographics_under_plain_names():
    write([["R1", "Clerk", "Left", "Right"]], ["ResponseId", "Position", "PARTYBEFORE", "PARTYAFTER"])
    assert resolved(questionnaire=None).cast[0].model_dump(exclude_defaults=True) == {
        "name": "Participant 1",
        "background": "Party: Left.",
    }


def test_short_forms_mean_what_long_ones_do():
    write()
    items = {"q": ASKED["items"]["q"] | {"scale": [str(n) for n in range(11)]}}
    short = resolved({"card": "age, party"}, questionnaire={"items": items, "missing": "77, 98"})
    assert short.cast == resolved().cast


def test_any_key_can_be_changed_whatever_form_it_was_written_in():
    for name in "ab":
        Path(f"{name}.csv").write_text(f"item,text\nq,Wording {name}\n{name},More\n")
    town = {
        "topic": "T",
        "personas": list("ABCD"),
        "tables": 1,
        "questionnaire": "a.csv",
        "model": "openai:x",
    }
    changes = {"questionnaire.file": "b.csv", "questionnaire.items.q.scale": "1-5", "tables.size": 2}
    scenario = set_up(town, *changes_from(changes | {"population": None})).scenario
    items = scenario.questionnaire.asked()
    assert (list(items), items["q"].text, items["q"].scale) == (["q", "b"], "Wording b", [1, 5])
    assert scenario.table_sizes == [2, 2]


@pytest.mark.parametrize("tables", [3, {"size": 4}, "place"])
def test_table_sizes_are_those_of_the_seating(tables):
    places = ["North", "north", "South"]
    personas = [{"name": f"P{n}", "place": places[n % 3]} for n in range(11)]
    scenario = set_up({"topic": "Cars", "personas": personas, "tables": tables}).scenario
    assert sorted(scenario.table_sizes) == sorted(map(len, scenario.seating().values()))
