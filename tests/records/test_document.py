from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from folkmoot.records.document import Document, parse_yaml
from folkmoot.records.errors import InputError


def test_words_that_yaml_1_1_mangles_stay_text():
    data, _ = parse_yaml("a: No\nb: 12:30\nc: 007\nd: 2024-01-02\ne: true\nf: 3\ng: 0.5\nh:", "f")
    assert list(data.values()) == ["No", "12:30", "007", "2024-01-02", True, 3, 0.5, None]


def test_an_alias_bomb_is_refused():
    levels = ["a0: &a0 [x, x, x, x, x, x, x, x, x]"]
    levels += [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    with pytest.raises(InputError, match="more than 25,000 values"):
        parse_yaml("\n".join(levels), "bomb.yaml")


@pytest.mark.parametrize("text", ["a: &a [*a]", "a: " + "[" * 600 + "]" * 600])
def test_endless_nesting_is_refused(text):
    with pytest.raises(InputError, match="deep"):
        parse_yaml(text, "deep.yaml")


def test_yaml_runs_no_code():
    with pytest.raises(InputError, match=r"f\.yaml:1"):
        parse_yaml("a: !!python/object/apply:pathlib.Path.touch [made]", "f.yaml")
    assert not Path("made").exists()


def test_setting_a_key_reaches_into_lists_and_short_forms():
    document = Document({"personas": [{"name": "Ana"}, {"name": "Ben"}], "moderator": "facilitator"}, "f")
    document.set("personas.Ben.goal", "win", "--set")
    document.set("personas.0.role", "cook", "--set")
    document.set("moderator.agenda", ["a"], "--set")
    assert document.data == {
        "personas": [{"name": "Ana", "role": "cook"}, {"name": "Ben", "goal": "win"}],
        "moderator": {"name": "facilitator", "agenda": ["a"]},
    }
    with pytest.raises(InputError, match="Did you mean 'Ben'"):
        document.set("personas.Benn.goal", "win", "--set")


def test_a_change_to_one_alias_leaves_the_other_alone():
    document = Document(parse_yaml("a: &same {x: 1}\nb: *same", "f")[0], "f")
    document.set("a.x", 2, "--set")
    assert document.data == {"a": {"x": 2}, "b": {"x": 1}}


@given(st.text(max_size=60))
def test_any_text_is_read_or_explained(text):
    try:
        parse_yaml(text, "f.yaml")
    except InputError as error:
        assert str(error).startswith("f.yaml")
    assert parse_yaml(yaml.safe_dump({"topic": text}, default_style='"'), "f")[0] == {"topic": text}


def test_a_long_text_under_many_aliases_is_refused():
    with pytest.raises(InputError, match="2 MB with its aliases expanded"):
        parse_yaml(f"a: &a {'x' * 10_000}\nb: [{'*a, ' * 300}]", "bomb.yaml")
