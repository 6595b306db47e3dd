"""Undo what scripts do to a text in saving it."""

import re
import unicodedata

from stereometer.collector.platforms.markup import without_html

# Python writes `text.encode()` to a CSV file so, and many collectors' scripts call that.
_BYTES = re.compile(r"""b(['"])((?:(?!\1)[ -\[\]-~]|\\[\\'nrt]|\\x[0-9a-f]{2})*+)\1""")
# R writes a character so when the system's encoding lacks it.
_CODE_POINT = re.compile(r"<U\+((?!D[89A-F])[0-9A-F]{4}|000[1-9A-F][0-9A-F]{4})>")
# JSON's spelling of a tag, in text that was copied from it without being decoded.
_BRACKET = re.compile(r"\\u00(3[cCeE]|2[267])")
# Stripping Truth Social's tags joins the link to a quoted post to the author's first word.
_QUOTED_TRUTH = re.compile(r"^RT: https://truthsocial\.com/\S+?/statuses/\d{1,18}\s*")


def as_typed(text: str) -> str:
    """The text without HTML, or the escapes of Python or R."""
    if text[:1] == "b" and (match := _BYTES.fullmatch(text)):
        data = match[2].encode().decode("unicode_escape").encode("latin-1")
        text = unicodedata.normalize("NFC", data.decode(errors="replace"))
    if "\\u003" in text:
        text = _BRACKET.sub(lambda match: chr(int(match[1], 16)), text)
    if text.startswith("RT: "):
        text = _QUOTED_TRUTH.sub("", text)
    if "<" in text:
        text = _CODE_POINT.sub(lambda match: chr(int(match[1], 16)), text)
    elif "&" not in text:
        return text
    return without_html(text)
