"""Numbers and yes-or-no answers, as people type them and spreadsheets save them."""

import math
import re
import unicodedata

# A spreadsheet saves TRUE and FALSE in its own language.
_YES = "y yes t true ✓ ✔ wahr vrai verdadero verdadeiro vero waar ja oui si sí sim"
_NO = "n no f false ✗ ✘ falsch faux falso onwaar nein nee non não"
YES_OR_NO = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)

_DASHES = str.maketrans(dict.fromkeys("−–—‐‑‒", "-"))
# Accounting formats write -3 as (3) or 3-.
_ACCOUNTING = re.compile(r"^\(([^()]*)\)$|^(.*\d)-$")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?")


def plain(cell: str) -> str:
    """Without the case, padding, dashes and leading apostrophe that typing adds."""
    return unicodedata.normalize("NFKC", cell).translate(_DASHES).strip().lstrip("'").casefold()


def grade(cell: str) -> float | None:
    """A number on a rating scale. None reaches a thousand, so a comma is the decimal mark."""
    text = _ACCOUNTING.sub(r"-\1\2", plain(cell).replace("- ", "-").replace(",", "."))
    return float(text) if _NUMBER.fullmatch(text) and math.isfinite(float(text)) else None
