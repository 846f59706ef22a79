import json

import pytest

from folkmoot import InputError, load
from folkmoot.records.text import sentences, words


@pytest.mark.parametrize(
    ("content", "message"),
    [("{", "not a run record"), ("[]", "not a run record"), (json.dumps({"format": 2}), "Upgrade Folkmoot")],
)
def test_what_is_no_record_is_explained(tmp_path, content, message):
    (tmp_path / "run.json").write_text(content)
    with pytest.raises(InputError, match=message):
        load(tmp_path)


def test_sentences_survive_titles_quotes_and_other_scripts():
    text = 'Dr. Ruiz said "no." It rose 1.5%! 好。对'
    assert sentences(text) == ['Dr. Ruiz said "no."', "It rose 1.5%!", "好。", "对"]
    assert words("Don’t stop, Zoë 你好") == ["don’t", "stop", "zoë", "你", "好"]
