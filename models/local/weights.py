"""Finding the GGUF file of a `local:` model: on disk, in the cache, or on Hugging Face."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path

from filelock import FileLock

from folkmoot.models.errors import ModelUnusable
from folkmoot.models.faults import diagnose, redact
from folkmoot.models.providers.catalogue import DEFAULT, SHORT_NAMES, is_file
from folkmoot.records.errors import suggest
from folkmoot.records.files import cache_home, cannot_write, write_atomically

QUANTS = ("Q4_K_M", "Q4_0", "Q8_0")  # in order of preference, where none is named
_SOURCES = ("config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja")
_QUANT = re.compile(r"(?:UD-)?(?:[IT]?Q\d\w*|B?F16|F32|MXFP4\w*)(?=(?:-\d+-of-\d+)?\.gguf$)", re.IGNORECASE)
_LATER_PART = re.compile(r"-(?!00001)\d{5}-of-\d{5}\.gguf$")


def find_weights(model: str) -> Path:
    """A model that has been fetched once is found again without the network."""
    if is_file(model):
        if not (path := Path(model).expanduser().absolute()).is_file():
            raise ModelUnusable(f"local:{model}: there is no file {path}.")
        return path
    repository, _, quant = SHORT_NAMES.get(model, model).partition(":")
    folder = cache_folder() / repository.replace("/", "--")
    pointer = folder / f"{quant.upper() or 'default'}.path"
    if found := _follow(pointer):
        return found
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            if not (found := _follow(pointer)):
                found = _fetch(model, repository, quant, folder)
                write_atomically(pointer, str(found))
    except OSError as error:
        raise cannot_write(folder, error) from None
    return found


def cache_folder() -> Path:
    return cache_home() / "models"


def choose_gguf(files: Sequence[str], quant: str) -> list[str]:
    """The file of this quantisation, or its parts in order. Raises ValueError if there is none."""
    first_parts = {
        match[0].upper() if (match := _QUANT.search(name)) else Path(name).stem.upper(): name
        for name in sorted(files, key=len, reverse=True)
        if is_file(name) and "mmproj" not in name.lower() and not _LATER_PART.search(name)
    }
    wanted = [quant.upper()] if quant else [*QUANTS, *(first_parts if len(first_parts) == 1 else ())]
    if not (first := next((first_parts[name] for name in wanted if name in first_parts), None)):
        raise ValueError(f"it has no quantisation '{wanted[0]}'. {suggest(wanted[0], first_parts)}")
    return [
        first,
        *sorted(
            name
            for name in files
            if name != first
            and _LATER_PART.search(name)
            and re.sub(r"-\d{5}-of-", "-00001-of-", name) == first
        ),
    ]


def _follow(pointer: Path) -> Path | None:
    path = Path(pointer.read_text(encoding="utf-8")) if pointer.exists() else None
    return path if path and path.is_file() else None


def _fetch(model: str, repository: str, quant: str, folder: Path) -> Path:
    from folkmoot.models.local.convert import QUANTS as CONVERTIBLE
    from folkmoot.models.local.convert import check_convertible, convert

    print(f"Fetching {repository} from Hugging Face. This is done once.", file=sys.stderr)
    files = _list(model, repository)
    try:
        if any(map(is_file, files)):
            return _download(model, repository, choose_gguf(files, quant))[0]
        tensors = [name for name in files if fnmatch(name, "model*.safetensors")]
        if not tensors or not {"config.json", "tokenizer.json"} <= set(files):
            raise ValueError("it holds no GGUF file, and no safetensors with a tokenizer.json.")
        if (quant := quant.upper() or CONVERTIBLE[0]) not in CONVERTIBLE:
            raise ValueError(f"it holds safetensors, which are converted to {' or '.join(CONVERTIBLE)}.")
        source = _download(model, repository, [name for name in _SOURCES if name in files])[0].parent
        check_convertible(source)
        target = folder / f"{repository.partition('/')[2]}-{quant}.gguf"
        convert(source, _download(model, repository, tensors), target, quant)
    except ValueError as error:
        raise ModelUnusable(f"local:{model} cannot be used: {error}") from None
    return target


def _list(model: str, repository: str) -> list[str]:
    from huggingface_hub import model_info

    with _downloading(model):
        return [file.rfilename for file in model_info(repository, timeout=30).siblings or ()]


def _download(model: str, repository: str, names: Sequence[str]) -> list[Path]:
    from huggingface_hub import hf_hub_download

    with _downloading(model):
        return [Path(hf_hub_download(repository, name)) for name in names]


@contextmanager
def _downloading(model: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # noqa: BLE001 (the hub passes on the errors of each library under it)
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in (401, 403, 404):
            reason = (
                f"Hugging Face answered {status}: the name is wrong, or it needs HF_TOKEN, or it is blocked"
            )
        else:
            reason = diagnose(error).said[:150].rstrip(".")
        subject = f"The default model, local:{model}," if f"local:{model}" == DEFAULT else f"local:{model}"
        embedded = "".join(f"local:{name}, " for name in SHORT_NAMES if name != model)
        raise ModelUnusable(
            f"{subject} cannot be downloaded ({redact(reason)}). Try again, or name another model: "
            f"{embedded}local:FILE.gguf, ollama:NAME, lmstudio:NAME or openai:NAME."
        ) from None
