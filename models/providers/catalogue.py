"""The providers, and models' names, which are written `provider:name`. Nothing heavy is imported."""

import os
import re
from dataclasses import dataclass, field
from importlib.util import find_spec

from folkmoot.records.errors import InputError, suggest

DEFAULT = "local:unsloth/Qwen3-4B-Instruct-2507-GGUF:Q4_K_M"
SHORT_NAMES = {"small": "HuggingFaceTB/SmolLM3-3B:Q4_0", "tiny": "HuggingFaceTB/SmolLM2-135M-Instruct"}
HOSTED_EXAMPLE = "openai:gpt-6-luna"
EXAMPLES = f"local:small, ollama:qwen3:8b, {HOSTED_EXAMPLE} or anthropic:NAME"
OPENAI_URL = "https://api.openai.com/v1"

_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*(:[\w.-]+)?")
_LIKELY = {
    r"(tiny|small)$|.*\.gguf$": "local",
    r"gpt-\d|o\d": "openai",
    "claude": "anthropic",
    "gemini": "google_genai",
}
_RAISE_CONTEXT = "Lower the scenario's `window`, or raise FOLKMOOT_CONTEXT."


@dataclass(frozen=True)
class Provider:
    package: str = ""  # LangChain's, where Folkmoot does not bring it
    addresses: tuple[str, ...] = ()  # the variables that may hold its address
    url: str = ""  # the default, where Folkmoot sets the address itself
    keys: tuple[str, ...] = ()
    # Such a model is free, has a short context, and is held to a schema by llama.cpp's grammar.
    on_this_machine: bool = False
    timeout: float = 180  # a laptop answers one call at a time, so most of a call's time is spent queueing
    seller: str = ""  # its name in the price list, where that is another
    advice: dict[str, str] = field(default_factory=dict)  # by the kind of fault


PROVIDERS = {
    "local": Provider(on_this_machine=True, timeout=3600, advice={"context": _RAISE_CONTEXT}),
    "openai": Provider(
        # LangChain reads OPENAI_API_BASE too, and whoever set it does not expect their text to go to OpenAI.
        addresses=("OPENAI_BASE_URL", "OPENAI_API_BASE"),
        url=OPENAI_URL,
        keys=("OPENAI_API_KEY",),
        advice={
            "model": "Check the model's name, your access to it, and OPENAI_BASE_URL (mostly .../v1).",
            "down": "Check the network, and OPENAI_BASE_URL.",
        },
    ),
    "ollama": Provider(
        addresses=("OLLAMA_HOST",),
        url="http://127.0.0.1:11434",
        keys=("OLLAMA_API_KEY",),
        on_this_machine=True,
        timeout=900,
        advice={
            "model": "Fetch it with `ollama pull`, or see `ollama list`.",
            "down": "Start it with `ollama serve`, or set OLLAMA_HOST.",
            "outdated": "Update it to 0.12.6 or later.",
            "context": _RAISE_CONTEXT,
        },
    ),
    "lmstudio": Provider(
        addresses=("LMSTUDIO_BASE_URL",),
        url="http://127.0.0.1:1234/v1",
        keys=("LMSTUDIO_API_KEY",),
        on_this_machine=True,
        timeout=900,
        advice={
            "model": "See `lms ls` for the names, and load it in LM Studio.",
            "down": "Start it with `lms server start`, or set LMSTUDIO_BASE_URL.",
        },
    ),
    "azure_openai": Provider(
        addresses=("AZURE_OPENAI_ENDPOINT",),
        keys=("AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN"),
        seller="azure",
        advice={"model": "Give the name of your deployment, and check AZURE_OPENAI_ENDPOINT."},
    ),
    "anthropic": Provider("langchain_anthropic", keys=("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")),
    "google_genai": Provider(
        "langchain_google_genai", keys=("GOOGLE_API_KEY", "GEMINI_API_KEY"), seller="google"
    ),
}
# Of the providers that are known through `init_chat_model` alone.
_SELLERS = {
    "mistralai": "mistral",
    "xai": "x-ai",
    "google_vertexai": "google",
    "bedrock": "aws",
    "bedrock_converse": "aws",
}
# A user's own chat model is named for its class.
_CLASSES = {"ChatOllama": "ollama"}


def default_model() -> str:
    return os.environ.get("FOLKMOOT_MODEL", "").strip() or DEFAULT


def provider_of(name: str) -> Provider:
    prefix = name.partition(":")[0]
    return PROVIDERS.get(_CLASSES.get(prefix, prefix)) or Provider(seller=_SELLERS.get(prefix, ""))


def is_embedded(name: str) -> bool:
    return name.startswith("local:")


def is_file(model: str) -> bool:
    return model.lower().endswith(".gguf")


def check_name(name: str) -> None:
    provider, colon, model = name.partition(":")
    if provider in PROVIDERS:
        package = PROVIDERS[provider].package
    elif colon and provider in (others := _through_langchain()):
        package = others[provider]
    else:
        advice = suggest(provider, [*PROVIDERS, *others]) if colon else ""
        if advice.startswith("Did"):
            raise InputError(f"unknown provider '{provider}' in the model '{name}'. {advice}")
        raise InputError(f"the model '{name}' names no known provider. {_likely(name)}")
    if not model or model != model.strip():
        example = f"{provider}:{model.strip() or 'NAME'}"
        raise InputError(f"'{name}' is not a model's name. Write it as '{example}'.")
    if provider == "local" and not (model in SHORT_NAMES or is_file(model) or _REPOSITORY.fullmatch(model)):
        raise InputError(
            f"unknown model '{name}'. Write local:small, local:tiny, local:FILE.gguf "
            "or local:OWNER/REPOSITORY[:QUANT]."
        )
    if package and not find_spec(package):
        raise InputError(f"{name} needs one more package: pip install {package.replace('_', '-')}")


def _through_langchain() -> dict[str, str]:
    """The package of each provider that `init_chat_model` takes."""
    from langchain.chat_models.base import _BUILTIN_PROVIDERS

    return {provider: module.partition(".")[0] for provider, (module, *_) in _BUILTIN_PROVIDERS.items()}


def _likely(name: str) -> str:
    if provider := next(
        (each for start, each in _LIKELY.items() if re.match(start, name, re.IGNORECASE)), None
    ):
        return f"Did you mean '{provider}:{name}'?"
    return (
        "Write openai:NAME, anthropic:NAME, ollama:NAME, lmstudio:NAME, local:NAME or one of LangChain's. "
        "For any other OpenAI-compatible server, use openai:NAME and set OPENAI_BASE_URL."
    )
