"""What makes two runs' scores comparable: a judge's name, and a digest of all that goes into its scores."""

from pathlib import Path
from typing import NamedTuple

from folkmoot.config.objects import Objects, source_of
from folkmoot.config.plugins import JUDGES
from folkmoot.config.scenarios import VERSION
from folkmoot.presets.catalogue import FOLDER
from folkmoot.prompts.templates import BUNDLED
from folkmoot.records import text
from folkmoot.records.base import Choice, digest
from folkmoot.records.scenario import Scenario
from folkmoot.transcripts import matcher

# Read at import, since Studio forbids file access inside a node.
_FILES = [*sorted(Path(__file__).parent.rglob("*.py")), *sorted((FOLDER / "rubrics").glob("*.yaml"))]
_BLINDING = ("matcher.py", "mentions.py", "speech.py", "lexicon.py")  # they settle what a judge reads
_FILES += [Path(matcher.__file__).with_name(name) for name in _BLINDING] + [Path(text.__file__)]
_OURS = digest([VERSION, *(file.read_text(encoding="utf-8") for file in _FILES)])
_ASKING = ("judges/", "retry/format", "retry/again")


class Identity(NamedTuple):
    name: str  # that its scores go under: a rubric's `name`, or a function's
    made_by: str  # the model aside, which each score names


def identity_of(choice: Choice, scenario: Scenario, objects: Objects) -> Identity:
    """It may read a file."""
    plugin = JUDGES.bind(choice, objects.plugins)
    function = getattr(plugin, "func", plugin)
    rubric = getattr(function, "rubric", None)
    own = objects.sources.get(choice.name) or source_of(function)
    parts = [_OURS, rubric.model_dump(mode="json") if rubric else own, choice.settings, scenario.themes]
    if choice.name != "measures":
        parts += [scenario.judge_check, judges_templates(scenario)]
    name = rubric.name if rubric else choice.name.rpartition(":")[2]
    return Identity(name, digest([repr(parts), objects.digests([])])[:16])


def judges_templates(scenario: Scenario) -> list[str]:
    return [source for name, source in (BUNDLED | scenario.prompts).items() if name.startswith(_ASKING)]
