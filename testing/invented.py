"""The scripted server's default replies: made-up sentences, and instances of a JSON schema."""

import math
from random import Random
from typing import Any

_OPENINGS = (
    "I think", "In my experience", "Frankly,", "On balance", "We should admit that", "The figures suggest",
    "My neighbours say", "It worries me that", "Remember that", "I doubt", "Last year showed that", "Surely",
)  # fmt: skip
_SUBJECTS = (
    "a short trial", "the current budget", "public consultation", "stricter regulation", "local knowledge",
    "an independent review", "better training", "the proposed timetable", "a voluntary scheme", "open data",
    "new technology", "a modest subsidy", "shared ownership", "clear labelling", "further delay",
)  # fmt: skip
_VERBS = (
    "would protect", "could burden", "tends to overlook", "might reassure", "rarely helps", "will divide",
    "should reward", "may surprise", "can empower", "would inconvenience", "often attracts", "must serve",
)  # fmt: skip
_OBJECTS = (
    "small businesses", "young families", "older residents", "night workers", "rural schools", "newcomers",
    "independent artists", "tenants", "commuters", "volunteers", "future students", "farmers", "nurses",
)  # fmt: skip
_ENDINGS = (
    "because costs keep rising", "unless someone checks the results", "within a single winter",
    "if rules stay simple", "since trust is already thin", "when money runs short", "as other towns found",
    "long before anyone notices", "despite the promises made", "once the novelty fades", "at little expense",
)  # fmt: skip


def invent_text(random: Random, words: int) -> str:
    """Exactly so many words, ending in a full stop."""
    said: list[str] = []
    while len(said) < words:
        parts = (_OPENINGS, _SUBJECTS, _VERBS, _OBJECTS, _ENDINGS)
        said += (" ".join(map(random.choice, parts)) + ".").split()
    return " ".join(said[:words]).rstrip(".,") + "."


def invent_instance(random: Random, node: dict[str, Any], root: dict[str, Any]) -> Any:
    if "$ref" in node:
        return invent_instance(random, root["$defs"][node["$ref"].rpartition("/")[2]], root)
    if "const" in node or "enum" in node:
        return random.choice(node.get("enum") or [node["const"]])
    if "anyOf" in node:
        return invent_instance(random, node["anyOf"][0], root)
    match node.get("type"):
        case "object":
            return {name: invent_instance(random, f, root) for name, f in node.get("properties", {}).items()}
        case "array":
            return _invent_list(random, node, root)
        case "integer":
            low, high = _range(node, step=1)
            return random.randint(math.ceil(low), math.floor(high))
        case "number":
            low, high = _range(node, step=1e-6)
            return min(high, max(low, round(random.uniform(low, high), 2)))
        case "boolean":
            return random.random() < 0.5
        case "null":
            return None
    text = invent_text(random, max(8, node.get("minLength", 0)))
    return text[: node.get("maxLength")]


def _invent_list(random: Random, node: dict[str, Any], root: dict[str, Any]) -> list[Any]:
    items = node.get("items", {})
    choices = items.get("enum", ())
    fewest = node.get("minItems", 0)
    length = max(fewest, min(node.get("maxItems", math.inf), len(choices) or 2))
    if length <= len(choices):
        return random.sample(choices, length)
    made = [invent_instance(random, items, root) for _ in range(length)]
    # A list of objects mostly has one for each speaker or option, so their choices differ too.
    for name, field in items.get("properties", {}).items():
        if length <= len(field.get("enum", ())):
            for item, choice in zip(made, random.sample(field["enum"], length), strict=True):
                item[name] = choice
    return made


def _range(node: dict[str, Any], step: float) -> tuple[float, float]:
    low = node["exclusiveMinimum"] + step if "exclusiveMinimum" in node else node.get("minimum")
    high = node["exclusiveMaximum"] - step if "exclusiveMaximum" in node else node.get("maximum")
    if low is None:
        low = 1 if high is None else min(1, high)
    return low, low + 1 if high is None else high
