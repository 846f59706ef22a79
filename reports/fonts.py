"""Finding installed fonts for other scripts, which a PDF or a PNG cannot leave to its viewer."""

from functools import cache

from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font


def fonts_for(text: str, first: str) -> tuple[list[str], set[str]]:
    """The families that between them can set the text, and the characters that none can."""
    lacking = {character for character in text if character.isprintable()}
    families = []
    for family, file in sorted(_plain_fonts().items(), key=lambda font: _preference(font[0], first)):
        if not lacking:
            break
        font = FT2Font(file)
        if found := {character for character in lacking if font.get_char_index(ord(character))}:
            families.append(family)
            lacking -= found
    return families, lacking


def _preference(family: str, first: str) -> tuple[bool, bool, str]:
    return family != first, "Sans" not in family, family


@cache
def _plain_fonts() -> dict[str, str]:
    return {
        font.name: font.fname
        for font in sorted(fontManager.ttflist, key=lambda font: font.fname)
        if (font.style, font.weight, font.stretch) == ("normal", 400, "normal")
        and "Last Resort" not in font.name  # it has a placeholder for every character
    }
