"""Undo what scripts do to a text in saving it."""

import re
import unicodedata

from stereometer.collector.platforms.markup import without_html

# Python writes `text.encode()` to a CSV file so, and many collectors' scripts call that.
_BYTES = re.compile(r"""b(['"])((?:(?!\1)[ -\[\]-~]|\\[\\'nrt]|\\x[0-9a-f]{2})*+)\1""")
# R writes a character so when the system's encoding lacks it.
_CODE_POINT = re.compile(r"<U\+((?!D[89A-F])[0-9A-F]{4}|000[1-9A-F][0-9A-F]{4})>")


def as_typed(text: str) -> str:
    """The text without HTML, or the escapes of Python or R."""
    if text[:1] == "b" and (match := _BYTES.fullmatch(text)):
        data = match[2].encode().decode("unicode_escape").encode("latin-1")
        text = unicodedata.normalize("NFC", data.decode(errors="replace"))
    if "<" in text:
        text = _CODE_POINT.sub(lambda match: chr(int(match[1], 16)), text)
    elif "&" not in text:
        return text
    return without_html(text)
