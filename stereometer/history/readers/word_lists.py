"""A user's list of traits, and the valence norms of Warriner et al. (2013)."""

import re
from pathlib import Path
from unicodedata import normalize

from stereometer.errors import StereometerError
from stereometer.tables.cells import grade
from stereometer.tables.sheets import read_rows, read_words

# The norms have 13,915.
MAX_WORDS = 60_000

_WORD = re.compile(r"[^\W\d_][\w'-]*")
_NEUTRAL = 5


def read_traits(path: Path) -> list[str]:
    """Phrases are left out, since they have no vector."""
    traits = set(filter(_WORD.fullmatch, read_words(path)))
    _check_count(path, len(traits), "Put one trait, a single word, at the start of each line.")
    return sorted(traits)


def read_norms(path: Path) -> dict[str, float]:
    """Each word's valence from -4 to 4, which is its rating from 1 to 9, less 5."""
    valence: dict[str, float] = {}
    for place, (written, cell) in read_rows(path, ["Word", "V.Mean.Sum or valence"]):
        word, rating = normalize("NFC", written), grade(cell)
        if rating is None or not 1 <= rating <= 9:
            raise StereometerError(
                f"{place}: the valence {cell[:40]!r} is not a rating from 1 to 9. Correct it, or "
                "remove the row."
            )
        # The norms rate both "president" and "President".
        if word and (word.islower() or word.lower() not in valence):
            valence[word.lower()] = rating - _NEUTRAL
    _check_count(path, len(valence), "Give each word a row.")
    return valence


def _check_count(path: Path, count: int, fix: str) -> None:
    if not 0 < count <= MAX_WORDS:
        raise StereometerError(f"{path} has {count:,} words, and needs 1 to {MAX_WORDS:,}. {fix}")
