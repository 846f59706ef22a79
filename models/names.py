"""Models' names, which are written `provider:name`."""

import os
import re

from folkmoot.records.errors import InputError, suggest

PROVIDERS = ("openai", "ollama", "lmstudio", "local")
DEFAULT = "local:unsloth/Qwen3-4B-Instruct-2507-GGUF:Q4_K_M"
TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"

_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*(:[\w.-]+)?")


def default_model() -> str:
    return os.environ.get("FOLKMOOT_MODEL", "").strip() or DEFAULT


def check_name(name: str) -> None:
    provider, colon, model = name.partition(":")
    if provider not in PROVIDERS:
        advice = suggest(provider, PROVIDERS)
        if colon and advice.startswith("Did"):
            raise InputError(f"unknown provider '{provider}' in the model '{name}'. {advice}")
        raise InputError(f"the model '{name}' names no known provider. {_likely(name)}")
    if not model or model != model.strip():
        example = f"{provider}:{model.strip() or 'NAME'}"
        raise InputError(f"'{name}' is not a model's name. Write it as '{example}'.")
    if provider == "local" and not (model == "tiny" or is_file(model) or _REPOSITORY.fullmatch(model)):
        raise InputError(
            f"unknown model '{name}'. Write local:tiny, local:FILE.gguf or local:OWNER/REPOSITORY[:QUANT]."
        )


def is_file(model: str) -> bool:
    return model.lower().endswith(".gguf")


def _likely(name: str) -> str:
    if name == "tiny" or is_file(name):
        return f"Did you mean 'local:{name}'?"
    if re.match(r"gpt-\d|o\d", name):
        return f"Did you mean 'openai:{name}'?"
    return (
        "Write openai:NAME, ollama:NAME, lmstudio:NAME or local:NAME. "
        "For any other OpenAI-compatible server, use openai:NAME and set OPENAI_BASE_URL."
    )
