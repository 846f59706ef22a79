from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from folkmoot.records.errors import InputError
from folkmoot.records.files import read_text


def read(data):
    Path("t.txt").write_bytes(data)
    return read_text(Path("t.txt"), 10_000)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["José Núñez\nZoë Müller\n", "Ana,£5", "“Yes” – it’s €5", "Renée", "é"])
def test_what_windows_saves_is_read(text, encoding):
    assert read(text.replace("\n", "\r\n").encode(encoding)) == text


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_valid_utf8_is_never_misread(text):
    assert read(text.encode()) == text


def test_an_empty_file_is_empty_without_a_warning(caplog):
    assert (read(b""), caplog.text) == ("", "")


def test_a_binary_file_is_refused():
    with pytest.raises(InputError, match="not plain text"):
        read(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
