import json
from random import Random
from typing import Literal

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field, create_model

from folkmoot.models.answers import read_answer
from folkmoot.models.schemas import bounded, outline, response_format, schema_of
from folkmoot.testing.invented import invent_instance


class Ballot(BaseModel):
    voter: Literal["Ana Ruiz", "Ben"]
    ranking: list[Literal["a", "b", "c"]] = Field(min_length=3, max_length=3)


class Verdict(BaseModel):
    reason: str = Field(max_length=400, description="why")
    score: int = Field(ge=0, le=3)
    stance: float = Field(ge=-1, le=1)
    ballots: list[Ballot]
    note: str | None = None


def pick(*choices):
    return create_model("Pick", choice=(Literal[choices], ...))


@pytest.mark.parametrize("said", ["b", "b)", "(B)", " b. ", "**b**", "b) Close it", "Option b"])
def test_a_letter(said):
    for text in (said, json.dumps({"choice": said})):
        assert read_answer(text, pick("a", "b"), cut_off=False).choice == "b"


@pytest.mark.parametrize("said", [" ana  ruiz ", "**Ana Ruiz**", r"Ana\_Ruiz", "@Ana Ruiz", "Ana", "**Ana**"])
def test_a_name(said):
    answer = read_answer(json.dumps({"Choice": said}), pick("Ana Ruiz", "Ben"), cut_off=False)
    assert answer.choice == "Ana Ruiz"


@pytest.mark.parametrize("said", ["TERMINATE", "Ana", "not Ben", "Ben or Ana Ruiz", ""])
def test_no_choice_is_guessed(said):
    with pytest.raises(ValueError, match="should be 'Ana Ruiz'"):
        read_answer(json.dumps({"choice": said}), pick("Ana Ruiz", "Ana Sol", "Ben"), cut_off=False)


@pytest.mark.parametrize(
    "text",
    [
        'Here it is:\n```json\n{"choice": "b"}\n```\nAnything else?',
        "{'choice': 'b',}",
        '{choice: "b"}',
        '{"choice": "a"} Sorry, I mean {"choice": "b"}',
        'The form {"choice": "a" or "b"} gives {"choice": "b"}',
    ],
)
def test_json_among_other_things(text):
    assert read_answer(text, pick("a", "b"), cut_off=False).choice == "b"


def test_the_form_repeated_is_no_answer():
    with pytest.raises(ValueError, match=r"unreadable|not valid"):
        read_answer('{"choice": "a" or "b"}', pick("a", "b"), cut_off=False)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('{"score": 11}', "score is 11, which is out of range"),
        ('{"score": true}', "not valid"),
        ('{"score": 1.5}', "not valid"),
        ('{"score": NaN}', "not valid"),
        ('{"score": 2/3}', "not valid"),
        ('{"other": 1}', "score is missing"),
    ],
)
def test_faults_are_named(text, fault):
    with pytest.raises(ValueError, match=fault):
        read_answer(text, create_model("Score", score=(int, Field(ge=0, le=10))), cut_off=False)


def test_cut_off_json_is_never_completed():
    with pytest.raises(ValueError, match="cut off"):
        read_answer('{"score": 1', create_model("Score", score=(int, ...)), cut_off=True)


def test_strict_mode():
    wanted = response_format(schema_of(Verdict))["json_schema"]
    assert wanted["strict"]
    for node in (wanted["schema"], wanted["schema"]["properties"]["ballots"]["items"]):
        assert node["required"] == list(node["properties"])
        assert node["additionalProperties"] is False
    assert not any(word in json.dumps(wanted) for word in ("$ref", "default", "title"))
    free_keys = create_model("Counts", counts=(dict[str, int], ...))
    assert not response_format(schema_of(free_keys))["json_schema"]["strict"]


def test_the_outline_gives_choices_and_limits():
    text = outline(schema_of(Verdict))
    for part in ("at most 400 characters, why", "from 0 to 3", '"Ana Ruiz" or "Ben"', "exactly 3 items"):
        assert part in text


def test_the_outline_spells_out_a_repeated_object_once():
    text = outline(schema_of(create_model("Two", a=(Ballot, ...), b=(Ballot, ...))))
    assert text.count("ranking") == 1
    assert text.endswith('"b": <same form as "a">}')


@given(st.integers(), st.integers(1, 5000))
def test_what_fits_the_bounded_schema_is_a_valid_answer(seed, max_tokens):
    schema = bounded(schema_of(Verdict), max_tokens)
    instance = invent_instance(Random(seed), schema, schema)
    jsonschema.validate(instance, schema)
    verdict = read_answer(json.dumps(instance), Verdict, cut_off=False)
    assert all(sorted(ballot.ranking) == ["a", "b", "c"] for ballot in verdict.ballots)


@given(st.text(alphabet="{}[]\"':, abchoie1\\"))
def test_any_reply_is_an_answer_or_a_named_fault(text):
    try:
        assert read_answer(text, pick("a", "b"), cut_off=False).choice in ("a", "b")
    except ValueError as fault:
        assert str(fault)
