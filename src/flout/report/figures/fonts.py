"""A font for each character of a name, from among those on this machine."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from fontTools import subset
from matplotlib import font_manager, patheffects
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from flout.report.names import JOINERS, code_point, one_line

DEFAULT = "DejaVu Sans"
"""It comes with Matplotlib, and has Latin, Greek, Cyrillic, Arabic and Hebrew."""
PLACEHOLDERS = ("lastresort", "blank", "notdef")
"""Fonts that claim every character, and draw a box or nothing."""

log = logging.getLogger("flout")


class Font(NamedTuple):
    family: str
    characters: frozenset[int]
    is_true_type: bool


def drawable(text: str) -> str:
    """With a code point for each character that no font has."""
    return "".join(one if _font_of(one) else code_point(one) for one in one_line(text))


def choose(text: Text) -> None:
    """Matplotlib takes each character from the first of the text's fonts that has it."""
    needed = [font for font in map(_font_of, text.get_text()) if font]
    text.set_fontfamily(list(dict.fromkeys([DEFAULT, *(font.family for font in needed)])))
    if not all(font.is_true_type for font in needed):
        # It would embed such a font under the wrong type. With any effect, it draws outlines.
        text.set_path_effects([patheffects.Normal()])


@contextmanager
def without_shaping_tables() -> Iterator[None]:
    """A PDF's glyphs are already chosen and placed. Cutting these down is most of its time."""
    usual = getattr(subset.Options, "_drop_tables_default", [])
    subset.Options._drop_tables_default = [*usual, "GSUB", "GPOS", "GDEF", "MATH", "kern"]
    try:
        yield
    finally:
        subset.Options._drop_tables_default = usual


@cache
def _font_of(character: str) -> Font | None:
    default = _read(font_manager.findfont(DEFAULT))
    if default and (character in f"\n{JOINERS}" or ord(character) in default.characters):
        return default
    for path in _paths():
        font = _read(path)
        if font and font.family != DEFAULT and ord(character) in font.characters:
            _add(path)
            return font
    log.warning(
        "No font on this machine has %s, so the figures show it as %s. Install one that does, "
        "such as Noto Sans for its script, delete results/figures and run again.",
        character,
        code_point(character),
    )
    return None


@cache
def _read(path: str) -> Font | None:
    try:
        font = FT2Font(path)
    except (OSError, RuntimeError):  # It is damaged, or holds pictures, as an emoji font does.
        return None
    name = font.family_name.lower().replace(" ", "")
    if not font.scalable or any(one in name for one in PLACEHOLDERS):
        return None
    sizes = font.get_sfnt_table("maxp")  # Only with TrueType's outlines is it of version 1.
    is_true_type = sizes is not None and sizes["version"][0] == 1
    return Font(font.family_name, frozenset(font.get_charmap()), is_true_type)


@cache
def _add(path: str) -> None:
    """Matplotlib's own list lacks any font that was installed after its first run."""
    font_manager.fontManager.addfont(path)


@cache
def _paths() -> list[str]:
    """Plain sans-serif faces first, as far as a file's name tells."""

    def rank(path: str) -> tuple[bool, bool, str]:
        name = Path(path).name.lower()
        return "sans" not in name, "regular" not in name, name

    return sorted(font_manager.findSystemFonts(), key=rank)
