"""A user's list of traits, and the valence norms of Warriner et al. (2013)."""

import gzip
import io
import re
import zlib
from pathlib import Path
from unicodedata import normalize

from stereometer.collector.archives.tables import Table, column_key
from stereometer.errors import StereometerError

# The norms are 4 MB, with 13,915 words.
MAX_BYTES = 32 * 2**20
MAX_WORDS = 60_000

_CELLS = re.compile(r"[,;\t|]")
_HEADINGS = ("trait", "traits", "word", "words")
_TITLE_LINES = 5
_WORD = re.compile(r"[^\W\d_][\w'-]*")
_VALENCE = ("V.Mean.Sum", "valence")
_NEUTRAL = 5


def read_traits(path: Path) -> list[str]:
    """The column headed trait or word; or else each line's first cell, or all of a single line.

    Phrases are left out, since they have no vector.
    """
    text = normalize("NFC", _contents(path).decode("utf-8-sig", errors="replace"))
    if "\0" in text:
        raise StereometerError(f"{path} is not UTF-8 text. Save it as UTF-8, with a trait a line.")
    rows = [
        [cell.strip().strip("\"'").strip() for cell in _CELLS.split(line)]
        for line in text.lower().splitlines()
        if line.strip()
    ]
    headings = (
        (at + 1, column)
        for at, row in enumerate(rows[:_TITLE_LINES])
        for column, cell in enumerate(row)
        if cell in _HEADINGS
    )
    start, column = next(headings, (0, 0))
    words = [row[column] for row in rows[start:] if row[column:]]
    words = rows[0] if len(rows) == 1 and not start else words
    traits = {word for word in words if _WORD.fullmatch(word)} - set(_HEADINGS)
    _check_count(path, len(traits), "Put one trait, a single word, at the start of each line.")
    return sorted(traits)


def read_norms(path: Path) -> dict[str, float]:
    """Each word's valence from -4 to 4, which is its rating from 1 to 9, less 5."""
    table = Table(io.BytesIO(_contents(path)), wanted=["Word", *_VALENCE])
    rated = [column_key(name) for name in _VALENCE if column_key(name) in table.keys]
    if "word" not in table.keys or not rated:
        raise StereometerError(
            f"{path} needs the columns Word and V.Mean.Sum, as Warriner et al. publish them. Save "
            "it as UTF-8 CSV."
        )
    word_at, rating_at = table.keys.index("word"), table.keys.index(rated[0])
    valence: dict[str, float] = {}
    for line, cells, problem in table:
        if problem:
            raise StereometerError(f"{path}, line {line}: {problem}.")
        word = normalize("NFC", cells[word_at].strip())
        rating = _rating(cells[rating_at], place=f"{path}, line {line}")
        # The norms rate both "president" and "President".
        if word and (word.islower() or word.lower() not in valence):
            valence[word.lower()] = rating - _NEUTRAL
    _check_count(path, len(valence), "Give each word a row.")
    return valence


def _rating(cell: str, *, place: str) -> float:
    try:
        # No rating reaches a thousand, so a comma can only be the decimal mark.
        if 1 <= (rating := float(cell.replace(",", "."))) <= 9:
            return rating
    except ValueError:
        pass
    raise StereometerError(
        f"{place}: the valence {cell[:40]!r} is not a rating from 1 to 9. Correct it, or remove "
        "the row."
    )


def _contents(path: Path) -> bytes:
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as stream:
            data: bytes = stream.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, zlib.error, EOFError):
        raise StereometerError(f"{path} is not a whole gzip file. Get it again.") from None
    if len(data) > MAX_BYTES:
        raise StereometerError(f"{path} is over {MAX_BYTES >> 20} MB, too large for a word list.")
    return data


def _check_count(path: Path, count: int, fix: str) -> None:
    if not 0 < count <= MAX_WORDS:
        raise StereometerError(f"{path} has {count:,} words, and needs 1 to {MAX_WORDS:,}. {fix}")
