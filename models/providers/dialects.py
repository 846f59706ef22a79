"""How each kind of LangChain chat model is given a call's settings. What a user set on their own stands."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from langchain_core.language_models import BaseChatModel

from folkmoot.models.environment import context_tokens
from folkmoot.models.probabilities import ALTERNATIVES
from folkmoot.models.providers.caching import Rule, rule_of
from folkmoot.models.quirks import THINKING_TOKENS
from folkmoot.models.wrapped import model_name

Settings = dict[str, Any]

# What classes call a setting, where that differs.
_LIMITS = ("max_tokens", "max_output_tokens", "num_predict", "max_completion_tokens", "max_new_tokens")
_THINKING = (
    "reasoning_effort", "reasoning", "effort", "thinking", "thinking_budget", "thinking_config",
    "thinking_level",
)  # fmt: skip
_NAMES = {
    "max_tokens": _LIMITS,
    "seed": ("seed", "random_seed"),
    "repeat_penalty": ("repeat_penalty", "repetition_penalty"),
    "thinking": _THINKING,
    "reasoning_effort": _THINKING,
}
_SAMPLING = (
    "max_tokens", "temperature", "top_p", "top_k", "min_p", "seed",
    "frequency_penalty", "presence_penalty", "repeat_penalty",
)  # fmt: skip
_THINKS_BY_EFFORT = re.compile(r"claude-[a-z]+-(?:4-[6-9]|[5-9])\b")  # earlier ones take a budget


@dataclass
class Phrased:
    fields: Settings = field(default_factory=dict)  # for a copy of the model
    keywords: Settings = field(default_factory=dict)  # for its `ainvoke`
    lacking: set[str] = field(default_factory=set)  # the settings that it has no way to take
    moved: set[str] = field(default_factory=set)  # bound keywords that are now among the others


class Dialect:
    """Any chat model: a setting goes into the field of its name."""

    separates_thinking = False  # or else a cut-off reply may be a thought that nothing marks
    refuses: frozenset[str] = frozenset()

    def __init__(self, chat: BaseChatModel) -> None:
        self.chat: Any = chat
        self.model = model_name(chat)
        self.profile: Mapping[str, Any] = chat.profile or {}
        self.own = {name for name, value in chat if value is not None and name in chat.model_fields_set}
        self.own |= {*getattr(chat, "model_kwargs", ()), *(getattr(chat, "extra_body", None) or ())}
        self.url = ""
        self.seller_url: str | None = None  # where the price goes by the address, as many sell one model
        self.cache_rule: Rule | None = None

    def left_to_us(self, settings: Settings, bound: Settings) -> Settings:
        taken = self.own | {*bound, *bound.get("extra_body", ()), *bound.get("options", ())}
        return {name: value for name, value in settings.items() if taken.isdisjoint(_NAMES.get(name, [name]))}

    def thinking_tokens(self, bound: Settings) -> int:
        """What the user's own settings let it spend on thinking."""
        own = {name: getattr(self.chat, name, None) for name in self.own} | bound
        thinking = own.get("thinking") or own.get("thinking_config")
        budgets = [own, thinking if isinstance(thinking, dict) else {}]
        return max(each.get(name) or 0 for each in budgets for name in ("budget_tokens", "thinking_budget"))

    def phrase(self, settings: Settings, bound: Settings) -> Phrased:
        phrased, known = Phrased(), type(self.chat).model_fields
        for setting in settings.keys() & _SAMPLING:
            if name := next((name for name in _NAMES.get(setting, [setting]) if name in known), None):
                phrased.fields[name] = settings[setting]
            else:
                phrased.lacking.add(setting)
        self._add_the_rest(phrased, settings)
        return phrased

    def _add_the_rest(self, phrased: Phrased, settings: Settings) -> None:
        if (level := settings.get("reasoning_effort", "none")) == "none":
            return
        if "reasoning_effort" in type(self.chat).model_fields:
            phrased.fields["reasoning_effort"] = level
        else:
            phrased.lacking.add("reasoning_effort")

    def ended(self, about: Mapping[str, Any]) -> bool:
        """False for a stream that broke off, which some clients hand over as a whole reply."""
        return True

    def _level(self, wanted: str) -> str:
        """The nearest level that the model is known to have."""
        levels: list[str] = self.profile.get("reasoning_effort_levels") or [wanted]
        return wanted if wanted in levels else levels[0] if wanted in ("none", "low") else levels[-1]


class OpenAI(Dialect):
    def __init__(self, chat: BaseChatModel) -> None:
        from langchain_openai import ChatOpenAI

        from folkmoot.models.providers.compatible import ChatCompatible

        if type(chat) is ChatOpenAI:
            object.__setattr__(chat := chat.model_copy(), "__class__", ChatCompatible)
        super().__init__(chat)
        self.url = self.seller_url = str(self.chat.root_async_client.base_url).rstrip("/")
        self.cache_rule = rule_of(self.model)
        host = urlsplit(self.url).hostname or ""
        if host == "api.openai.com" or hasattr(chat, "azure_endpoint") or host.endswith(".openai.azure.com"):
            self.separates_thinking = True
            self.refuses = frozenset({"max_tokens", "repetition_penalty", "thinking", "logprobs"})

    def phrase(self, settings: Settings, bound: Settings) -> Phrased:
        """In `extra_body`, which goes out as it is: names stay, and cut-off JSON keeps its usage."""
        body, phrased = dict(settings), Phrased()
        takes_none = body.pop("no_effort", False)
        if (thinking := body.pop("thinking", None)) is not None and not self.profile:
            body["chat_template_kwargs"] = {"enable_thinking": thinking}  # vLLM's and llama.cpp's switch
        if (level := body.pop("reasoning_effort", None)) and self.profile.get("reasoning_output", True):
            body["reasoning_effort"] = self._level("low" if level == "none" and not takes_none else level)
        if body.get("logprobs"):
            body["top_logprobs"] = ALTERNATIVES
        marks = body.pop("cache_marks", False) and self.cache_rule == "openai"
        if marks and "prompt_cache_options" not in self.own:  # or the private tail is written, at a premium
            body["prompt_cache_options"] = {"mode": "explicit"}
        if (counted := bool(body.pop("stream_options", None))) != self.chat.stream_usage:
            phrased.fields["stream_usage"] = counted
        if self.chat._use_responses_api(bound):
            phrased.lacking = body.keys() & set(_SAMPLING) - {"max_tokens", "temperature", "top_p"}
            body = _as_responses(body, self.chat.verbosity)
        phrased.keywords["extra_body"] = body | (self.chat.extra_body or {}) | bound.get("extra_body", {})
        return phrased

    def ended(self, about: Mapping[str, Any]) -> bool:
        return bool(about.keys() & {"finish_reason", "token_usage", "status"})


def _as_responses(body: Settings, verbosity: str | None) -> Settings:
    kept: Settings = {
        name: body[name] for name in ("temperature", "top_p", "prompt_cache_options") if name in body
    }
    if limit := body.get("max_tokens") or body.get("max_completion_tokens"):
        kept["max_output_tokens"] = max(limit, 16)  # the least that it takes
    if level := body.get("reasoning_effort"):
        kept["reasoning"] = {"effort": level}
    if wanted := body.get("response_format"):
        kept["text"] = {"format": {"type": "json_schema", **wanted["json_schema"]}}
        kept["text"] |= {"verbosity": verbosity} if verbosity else {}
    return kept


class Anthropic(Dialect):
    separates_thinking = True

    def __init__(self, chat: BaseChatModel) -> None:
        super().__init__(chat)
        self.cache_rule, self.url = "anthropic", self.chat.anthropic_api_url or ""
        if self.chat.max_tokens == self.profile.get("max_output_tokens", 4096):  # its own default
            self.own.discard("max_tokens")

    def _add_the_rest(self, phrased: Phrased, settings: Settings) -> None:
        level, fields = settings.get("reasoning_effort"), phrased.fields
        if wanted := settings.get("response_format"):
            phrased.keywords["response_format"] = wanted
        if settings.get("thinking") is False:
            fields["thinking"] = {"type": "disabled"}
        elif level and _THINKS_BY_EFFORT.search(self.model):
            fields["reasoning_effort"] = "low" if level == "none" else level
            fields["thinking"] = {"type": "adaptive"} if settings.get("thinking") else None
        elif level and level != "none":
            fields["thinking"] = {"type": "enabled", "budget_tokens": THINKING_TOKENS[level]}

    def ended(self, about: Mapping[str, Any]) -> bool:
        return bool(about.get("stop_reason"))


class Gemini(Dialect):
    separates_thinking = True

    def ended(self, about: Mapping[str, Any]) -> bool:
        return bool(about.get("finish_reason") or (about.get("prompt_feedback") or {}).get("block_reason"))

    def _add_the_rest(self, phrased: Phrased, settings: Settings) -> None:
        if wanted := settings.get("response_format"):
            schema = wanted["json_schema"]["schema"]
            phrased.keywords |= {"response_mime_type": "application/json", "response_json_schema": schema}
        level = settings.get("reasoning_effort")
        if level and self.profile.get("reasoning_effort_levels"):
            phrased.fields["reasoning_effort"] = self._level(level)
        elif "thinking" in settings and level:
            phrased.fields["thinking_budget"] = THINKING_TOKENS[level] * settings["thinking"]
        elif level:  # it cannot be switched off
            phrased.fields["reasoning_effort"] = "low" if level == "none" else level


class Ollama(Dialect):
    def __init__(self, chat: BaseChatModel) -> None:
        from folkmoot.models.providers.ollama_guard import NeverCut

        given: Settings = {name: getattr(chat, name) for name in chat.model_fields_set}
        given["async_client_kwargs"] = {"auth": NeverCut()} | (given.get("async_client_kwargs") or {})
        super().__init__(type(chat)(**given | {"validate_model_on_init": False}))
        self.url = self.chat.base_url or ""

    def phrase(self, settings: Settings, bound: Settings) -> Phrased:
        from ollama import Options

        options = {
            "num_predict" if name == "max_tokens" else name: settings[name]
            for name in settings.keys() & _SAMPLING
        }
        if "max_completion_tokens" in settings:
            options["num_predict"] = settings["max_completion_tokens"]
        options |= {"num_ctx": context_tokens()} | {
            name: getattr(self.chat, name) for name in self.own & Options.model_fields.keys()
        }
        keywords: Settings = {"options": options | bound.get("options", {})}
        moved = bound.keys() & Options.model_fields.keys()
        keywords["options"] |= {name: bound[name] for name in moved}
        if (wanted := settings.get("response_format")) and not (self.chat.format or "format" in bound):
            keywords["format"] = wanted["json_schema"]["schema"]
        level = settings.get("reasoning_effort")
        if level and "gpt-oss" in self.model:  # it cannot be switched off
            keywords["reasoning"] = "low" if level == "none" else level
        elif "thinking" in settings:
            keywords["reasoning"] = settings["thinking"]
        lacking = set() if "reasoning" in keywords else settings.keys() & {"reasoning_effort"}
        return Phrased({}, keywords, lacking, moved)

    def ended(self, about: Mapping[str, Any]) -> bool:
        return bool(about.get("done"))


_BY_CLASS = {
    "BaseChatOpenAI": OpenAI,
    "ChatAnthropic": Anthropic,
    "ChatGoogleGenerativeAI": Gemini,
    "ChatOllama": Ollama,
}


def dialect_of(chat: BaseChatModel) -> Dialect:
    """By the class's name, since the packages are optional. It blocks."""
    names = (kind.__name__ for kind in type(chat).__mro__)
    return next((_BY_CLASS[name] for name in names if name in _BY_CLASS), Dialect)(chat)
