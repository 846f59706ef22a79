import asyncio
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding

from folkmoot.memory import embedder, minilm
from folkmoot.memory.embedder import Embedder
from folkmoot.records.errors import FolkmootError


class Counting(DeterministicFakeEmbedding):
    size: int = 8
    seen: list[str] = []

    def embed_documents(self, texts):
        self.seen.extend(text for text in texts if text not in embedder.UNRELATED)
        return super().embed_documents(texts)


def test_a_paraphrase_is_nearer_than_another_subject():
    texts = [
        "The bus fare is too high.",
        "Tickets for the coach cost too much.",
        "Otters eat fish.",
        "",
        "\ud83d",
    ]
    vectors = Embedder().vectors(texts)
    assert vectors.dtype == np.float32
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3


def test_a_vector_does_not_depend_on_its_batch():
    alone = minilm.embed_texts(["Rents rose."])[0]
    assert np.array_equal(
        alone, minilm.embed_texts(["A far longer sentence about otters.", "Rents rose."])[1]
    )


def test_threads_keep_the_order_and_the_values():
    texts = [f"Rents rose by {n} pounds." for n in range(16)]
    assert np.array_equal(minilm.embed_texts(texts), [minilm.embed_texts([text])[0] for text in texts])


def test_the_end_of_a_long_text_counts():
    start = "We met and talked. " * 60
    otters, taxes, cue = Embedder().vectors(
        [start + "Otters swim. " * 40, start + "Taxes rise. " * 40, "otter"]
    )
    assert otters @ cue > taxes @ cue + 0.1


def test_each_text_is_embedded_once_across_embedders_and_threads():
    model, texts = Counting(), [f"text {n % 150}" for n in range(300)]
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: Embedder(model).vectors(texts), range(8)))
    assert sorted(model.seen) == sorted(set(texts))
    assert all(np.array_equal(result, results[0]) for result in results)


def test_two_models_of_one_name_do_not_share_vectors():
    assert [Embedder(Counting(size=size)).vectors(["a"]).shape[1] for size in (4, 6)] == [4, 6]


def test_a_model_that_finds_everything_alike_is_spread_out():
    class Crowded(Counting):
        def embed_documents(self, texts):
            return Embedder().vectors(texts) + 0.1  # any two texts now have a cosine near 0.8

    fare, ticket, otter = Embedder(Crowded()).vectors(
        ["Fares are high.", "The fare is high.", "Otters swim."]
    )
    assert fare @ otter < 0.3 < 0.75 < fare @ ticket


def test_the_cache_is_bounded(monkeypatch):
    monkeypatch.setattr(embedder, "CACHED_TEXTS", 2)
    model = Counting()
    assert len(Embedder(model).vectors(["a", "b", "c"])) == 3
    Embedder(model).vectors(["a", "c"])
    assert model.seen == ["a", "b", "c", "a"]


def test_what_is_cached_needs_no_thread(monkeypatch):
    subject = Embedder(Counting())
    first = asyncio.run(subject.embed(["a"]))
    monkeypatch.delattr(asyncio, "to_thread")
    assert np.array_equal(asyncio.run(subject.embed(["a"])), first)
    assert len(asyncio.run(subject.embed([]))) == 0


def test_an_embedder_can_be_sent_to_a_worker():
    assert pickle.loads(pickle.dumps(Embedder())).space == Embedder().space


def test_broken_embeddings_are_named():
    class Short(Counting):
        def embed_documents(self, texts):
            return [[1.0]]

    with pytest.raises(FolkmootError, match="Short did not give a vector"):
        Embedder(Short()).vectors(["a", "b"])


def test_a_model_that_cannot_be_fetched_is_explained(tmp_path):
    offline = os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    code = "from folkmoot.memory.embedder import Embedder; Embedder().vectors(['a'])"
    result = subprocess.run([sys.executable, "-c", code], env=offline, capture_output=True, text=True)
    assert "FolkmootError: Cannot fetch the embedding model" in result.stderr
