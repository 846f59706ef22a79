"""Turning safetensors of the Llama and SmolLM3 architectures into GGUF, without PyTorch."""

import json
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track

QUANTS = ("Q8_0", "Q4_0")  # the first is the default
# llama.cpp knows each way of splitting text by a name, and a wrong one would garble every prompt.
_PRE_TOKENIZERS: dict[tuple[str, ...], str] = {
    ("llama", "Digits", "ByteLevel"): "smollm",
    ("llama", "ByteLevel"): "gpt-2",
    ("smollm3", "Split", "ByteLevel"): "smaug-bpe",
}


def check_convertible(source: Path) -> None:
    """Raises ValueError. It needs only the small files, so that it can come before the large download."""
    config = _read(source, "config.json")
    plain = not (config.get("rope_scaling") or config.get("quantization_config"))
    if not plain or _kind(config, _read(source, "tokenizer.json")) not in _PRE_TOKENIZERS:
        raise ValueError(
            "only safetensors built like SmolLM2 (Llama, with a byte-level tokenizer) or SmolLM3 can be "
            "converted. Name a GGUF repository of this model."
        )
    if not gguf.SpecialVocab(source).chat_template:
        raise ValueError("it has no chat template. Name the instruction-tuned version of this model.")


def convert(source: Path, tensor_files: list[Path], target: Path, quant: str) -> None:
    """The caller holds a lock on the target's folder."""
    config = _read(source, "config.json")
    draft = target.with_suffix(".draft")
    writer = gguf.GGUFWriter(draft, config["model_type"])
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{quant}"])
    _describe(writer, config)
    _add_vocabulary(writer, source, config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": _key_value_heads(config)}
    tensors = [each for file in tensor_files for each in SafetensorsLocal(file).tensors.items()]
    for name, tensor in track(tensors, f"Converting to {quant}", console=Console(stderr=True)):
        if (renamed := names.get_name(name, try_suffixes=(".weight", ".bias"))) is None:
            raise ValueError(f"its tensor '{name}' is not one of Llama's.")
        values = _floats(tensor)
        if count := heads.get(name.split(".")[-2]):
            # Transformers keeps each head's rotary pairs in two halves, and llama.cpp side by side.
            values = values.reshape(count, 2, -1, *values.shape[1:]).swapaxes(1, 2).reshape(values.shape)
        # The tables of tokens suffer most from few bits.
        packing = gguf.GGMLQuantizationType[quant if renamed.startswith("blk.") else "Q8_0"]
        if values.ndim == 2 and values.shape[1] % gguf.GGML_QUANT_SIZES[packing][0] == 0:
            writer.add_tensor(renamed, gguf.quantize(values, packing), raw_dtype=packing)
        else:
            writer.add_tensor(renamed, values)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    head = config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(_key_value_heads(config))
    writer.add_key_length(head)
    writer.add_value_length(head)
    writer.add_rope_dimension_count(head)
    writer.add_rope_freq_base((config.get("rope_parameters") or config).get("rope_theta", 10_000))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _add_vocabulary(writer: gguf.GGUFWriter, source: Path, config: dict[str, Any]) -> None:
    tokenizer = _read(source, "tokenizer.json")
    kind = gguf.TokenType
    tokens = {number: (text, kind.NORMAL) for text, number in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = (added["content"], kind.CONTROL if added["special"] else kind.USER_DEFINED)
    numbers = range(config["vocab_size"])
    texts, kinds = zip(*(tokens.get(n, (f"[PAD{n}]", kind.UNUSED)) for n in numbers), strict=True)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_PRE_TOKENIZERS[_kind(config, tokenizer)])
    writer.add_token_list(texts)
    writer.add_token_types(kinds)
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer, quiet=True)


def _floats(tensor: LocalTensor) -> NDArray[np.float32]:
    data = np.asarray(tensor.mmap_bytes())
    if tensor.dtype == "BF16":  # the upper half of a float32
        return (data.view(np.uint16).astype(np.uint32) << 16).view(np.float32).reshape(tensor.shape)
    if tensor.dtype not in ("F16", "F32"):
        raise ValueError(f"its weights are of the type {tensor.dtype}. Name a GGUF repository of this model.")
    return (
        data.view(np.float16 if tensor.dtype == "F16" else np.float32)
        .astype(np.float32)
        .reshape(tensor.shape)
    )


def _key_value_heads(config: dict[str, Any]) -> int:
    return int(config.get("num_key_value_heads") or config["num_attention_heads"])


def _kind(config: dict[str, Any], tokenizer: dict[str, Any]) -> tuple[str, ...]:
    """The architecture, and the steps by which text is split."""
    steps = tokenizer.get("pre_tokenizer") or {}
    return config.get("model_type", ""), *(step.get("type") for step in steps.get("pretokenizers", [steps]))


def _read(source: Path, name: str) -> dict[str, Any]:
    return dict(json.loads((source / name).read_bytes()))
