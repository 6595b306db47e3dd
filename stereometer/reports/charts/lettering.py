"""How much room a text takes.

It is measured in matplotlib's own font, so that every machine writes the same page. The fonts in
which a browser draws it are no wider.
"""

import textwrap
from functools import lru_cache
from pathlib import Path

import matplotlib
from matplotlib.ft2font import FT2Font, LoadFlags

BROWSER_FONTS = "'Helvetica Neue', Helvetica, Arial, 'Liberation Sans', sans-serif"
# In ems, for a character that the font lacks: as wide as an emoji.
_UNKNOWN = 1.25


def font_file(bold: bool) -> Path:
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return Path(matplotlib.get_data_path(), "fonts", "ttf", name)


def text_width(text: str, size: float, bold: bool = False) -> float:
    return size * sum(_advance(character, bold) for character in " ".join(text.split()))


def shorten(text: str, width: float, size: float, bold: bool = False) -> str:
    """The text, cut with an ellipsis if it is wider than `width`."""
    # No visible letter is narrower than a fifth of its size.
    kept = text[: int(5 * width / size)]
    if kept == text and text_width(text, size, bold) <= width:
        return text
    while (needed := text_width(kept + "…", size, bold)) > width:
        kept = kept[: int(len(kept) * width / needed)]
    return kept + "…"


def wrap(text: str, width: float, size: float, bold: bool = False) -> list[str]:
    """Up to four lines, none wider than `width`."""
    fitting = len(text) * width / max(text_width(text, size, bold), width)
    letters = int(min(fitting, 5 * width / size)) + 1
    while True:
        lines = textwrap.wrap(text, letters, max_lines=4, placeholder="…")
        if all(text_width(line, size, bold) <= width for line in lines):
            return lines
        letters -= 1


@lru_cache(maxsize=4096)
def _advance(character: str, bold: bool) -> float:
    # A font of its own, since loading a glyph changes the font, and threads may measure at once.
    font = FT2Font(str(font_file(bold)))
    font.set_size(100, 72)
    if not font.get_char_index(ord(character)):
        return _UNKNOWN
    return font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 2**16 / 100
