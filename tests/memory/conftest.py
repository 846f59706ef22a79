import pytest

from folkmoot.memory import saved_vectors


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """Briefings' vectors go here, and the embedding model stays where it is."""
    monkeypatch.setattr(saved_vectors, "cache_home", lambda: tmp_path / "folkmoot")
    return tmp_path / "folkmoot" / "briefings"
