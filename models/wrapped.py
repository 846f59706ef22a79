"""Finding the chat models inside what `.bind()`, `.with_retry()` and `.with_fallbacks()` return."""

from collections.abc import Callable
from typing import Any

from folkmoot.records.errors import InputError


def name_of(model: Any) -> str:
    """A user's own model as a record names it, such as ChatOpenAI:NAME."""
    if not hasattr(chat := innermost(model), "_llm_type"):
        raise InputError(
            f"a {type(chat).__name__} is no chat model. To seat a chain or a graph, use `agent`."
        )
    return ":".join(filter(None, [type(chat).__name__, model_name(chat)]))


def model_name(chat: object) -> str:
    names = (getattr(chat, field, None) for field in ("model_name", "model", "model_id", "deployment_name"))
    return next((name for name in names if isinstance(name, str) and name), "")


def innermost(model: Any) -> Any:
    """The chat model that is asked first, or else the runnable itself."""
    inner = _parts(model)
    return innermost(inner["bound" if "bound" in inner else "runnable"]) if inner else _resolved(model)


def with_each_model(model: Any, replace: Callable[[Any], Any]) -> Any:
    """The same wrappers around what `replace` gives for each model, the first one first."""
    if not (inner := _parts(model)):
        return replace(_resolved(model))
    return model.model_copy(
        update={
            name: [with_each_model(each, replace) for each in part]
            if name == "fallbacks"
            else with_each_model(part, replace)
            for name, part in inner.items()
        }
    )


def _parts(model: Any) -> dict[str, Any]:
    fields = getattr(type(model), "model_fields", {})
    names = ("runnable", "fallbacks") if "fallbacks" in fields else ("bound",) if "bound" in fields else ()
    return {name: getattr(model, name) for name in names}


def _resolved(model: Any) -> Any:
    """`init_chat_model` and `.configurable_fields()` may give a model that is yet to be chosen."""
    if type(model).__name__ == "_ConfigurableModel":
        return model._model()
    return model.prepare()[0] if "default" in getattr(type(model), "model_fields", ()) else model
