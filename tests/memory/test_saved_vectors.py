import os
import subprocess
import sys

import numpy as np
import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding

from folkmoot.memory.embedder import Embedder
from folkmoot.memory.saved_vectors import CHECKED, saved_vectors

TEXTS = [f"The confidential figure is {n}." for n in range(1200)]


class Counting(DeterministicFakeEmbedding):
    seen: list = []
    salt: str = ""

    def embed_documents(self, texts):
        self.seen += [text for text in texts if text in TEXTS]
        return super().embed_documents([self.salt + text for text in texts])


def fetch(**keys):
    """The vectors, as a new process would get them, and how many were embedded for that."""
    model = Counting(**{"size": 16} | keys)
    return saved_vectors(TEXTS, Embedder(model)), len(model.seen)


def test_a_briefing_is_embedded_once_and_none_of_its_text_is_kept(cache):
    (first, paid), (second, paid_again) = fetch(), fetch()
    files = [path for path in cache.rglob("*") if path.is_file()]

    assert np.array_equal(first, second) and (paid, paid_again) == (len(TEXTS), CHECKED)
    assert "chroma.sqlite3" in {path.name for path in files}
    assert not any(b"confidential" in path.read_bytes() for path in files)
    assert cache.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("other", [{"size": 8}, {"salt": "other"}])
def test_another_model_of_the_same_name_gets_its_own_vectors(other):
    fetch()
    assert np.array_equal(fetch(**other)[0], Embedder(Counting(**{"size": 16} | other)).vectors(TEXTS))


@pytest.mark.parametrize("file", ["chroma.sqlite3", "data_level0.bin"])
def test_a_damaged_database_is_made_again(cache, file):
    expected, _ = fetch()
    [path] = cache.rglob(file)
    os.truncate(path, path.stat().st_size // 2)
    assert np.array_equal(fetch()[0], expected)
    assert fetch()[1] == CHECKED


def test_a_cache_that_cannot_be_written_costs_only_time(cache):
    cache.parent.write_text("in the way")
    vectors, paid = fetch()
    assert len(vectors) == paid == len(TEXTS)


def test_of_several_processes_one_embeds_and_all_get_the_same(tmp_path):
    code = f"import runpy; v, paid = runpy.run_path({__file__!r})['fetch'](); print(paid, v.tobytes().hex())"
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    workers = [
        subprocess.Popen([sys.executable, "-c", code], env=environment, stdout=subprocess.PIPE)
        for _ in range(3)
    ]
    paid, vectors = zip(*(worker.communicate()[0].split() for worker in workers), strict=True)
    assert sorted(map(int, paid)) == [CHECKED, CHECKED, len(TEXTS)]
    assert len(set(vectors)) == 1
