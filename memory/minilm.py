"""The embedded sentence model: all-MiniLM-L6-v2, quantised, on onnxruntime."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from folkmoot.records.errors import FolkmootError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
PIECE = 254  # the model reads 256 tokens at once, two of them markers
TEXTS_A_THREAD = 8  # so that the few sentences of one turn start none

_loading = Lock()


def embed_texts(texts: list[str]) -> list[NDArray[np.float32]]:
    with _loading:
        model = _load()
    # One at a time: quantisation scales to the whole batch, which would make a vector depend on its company.
    if (threads := min(len(texts) // TEXTS_A_THREAD, os.cpu_count() or 1)) < 2:
        return [model.embed(text) for text in texts]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(model.embed, texts))


class _MiniLM:
    def __init__(self, weights: str, vocabulary: str) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # short texts go faster side by side
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(vocabulary).compile()

    def embed(self, text: str) -> NDArray[np.float32]:
        """The sum of the token vectors. A long text is read in pieces, so that all of it counts."""
        text = text.encode(errors="replace").decode()  # a reply cut within an emoji ends in half a character
        encoded = self._tokenizer.encode(text, encode_special_tokens=True, padding=None, truncation=None)
        opening, *tokens, closing = encoded.ids
        starts = range(0, len(tokens) or 1, PIECE)
        pieces = [self._read([opening, *tokens[start : start + PIECE], closing]) for start in starts]
        return np.asarray(np.sum(pieces, axis=0))

    def _read(self, tokens: list[int]) -> NDArray[np.float32]:
        ids = np.array([tokens], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return np.asarray(self._session.run(None, inputs)[0][0].sum(axis=0))


@cache
def _load() -> _MiniLM:
    return _MiniLM(_fetch("onnx/model_quantized.onnx"), _fetch("tokenizer.json"))


def _fetch(file: str) -> str:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(REPOSITORY, file), str):
        return cached
    try:
        return hf_hub_download(REPOSITORY, file)
    except OSError as error:
        raise FolkmootError(
            f"Cannot fetch the embedding model {REPOSITORY} (23 MB, once) from Hugging Face: "
            f"{type(error).__name__}. Connect and run the same command again, or set `memory: false`."
        ) from error
