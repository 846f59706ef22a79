"""A run's settings and what it used, as lines for a reader."""

from typing import Any

from folkmoot.records.run import Run
from folkmoot.records.usage import Usage
from folkmoot.reports.public import BY_NAME, SETTINGS
from folkmoot.reports.wording import cache_use, cost, title

_SHOWN_ELSEWHERE = {"topic", "situation", "personas", "digests", "people", "questionnaire"}
_ALWAYS = {"moderator", "rounds", "memory", "sampling", "seed"}
_OF_AN_IMPORT = {"judge_model", "judges", "themes", "version"}
_IN_PUBLIC = SETTINGS | BY_NAME


def settings_of(run: Run, public: bool) -> dict[str, str]:
    """The main ones, and any other that is not the default."""
    changed = run.scenario.model_dump(mode="json", exclude=_SHOWN_ELSEWHERE, exclude_defaults=True)
    settings = run.scenario.model_dump(mode="json", exclude=_SHOWN_ELSEWHERE, exclude_none=True)
    settings |= {key: changed[key] for key in ("population", "tables") if key in changed}
    keys = [
        key for key in settings if (key in changed or key in _ALWAYS) and (key in _IN_PUBLIC or not public)
    ]
    if run.imported_from:
        shown = {title(key): plain(settings[key]) for key in keys if key in _OF_AN_IMPORT}
        return {"Imported from": run.imported_from} | shown
    return {title(key): plain(settings[key]) for key in sorted(keys, key=lambda key: "model" not in key)}


def plain(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key}: {plain(each)}" for key, each in value.items()) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        items = [plain(each) for each in value]
        return (" · " if any(" " in item for item in items) else ", ").join(items) or "none"
    return str(value)


def used(usage: Usage) -> dict[str, str]:
    if not usage.calls:
        return {"Model calls": "none"}
    return {
        "Model calls": f"{usage.calls:,}",
        "Tokens": f"{usage.input_tokens:,} in ({cache_use(usage)}), {usage.output_tokens:,} out",
        "Cost": cost(usage.cost),
    }
