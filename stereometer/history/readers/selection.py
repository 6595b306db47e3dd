"""Which rows of an embedding to keep."""

from collections.abc import Collection, Iterable, Sequence
from itertools import compress

from stereometer.history.records import is_plain

# No embedding of single words comes near this, and memory grows with it.
MAX_DIMENSIONS = 2048


class BadEmbedding(Exception):
    """What is wrong with a file. The caller adds its place."""


class WordSelection:
    """Decides on each word in the file's order, which is by falling frequency.

    Case is ignored. Of several spellings, the lower-case one is kept, or else the most frequent.
    """

    def __init__(self, wanted: Collection[str], frequent: int) -> None:
        self._wanted = frozenset(wanted)
        self._room = frequent
        self._exact: dict[str, bool] = {}

    def keep(self, token: str) -> str | None:
        """The word that this row stands for, in place of any earlier row; or None to skip it."""
        word = token.lower()
        if self._room and is_plain(token):
            self._room -= 1
        elif word not in self._wanted:
            return None
        if word in self._exact and (self._exact[word] or word != token):
            return None
        self._exact[word] = word == token
        return word

    def rows(self, tokens: Sequence[str]) -> dict[str, int]:
        """The row of each word that is kept from a whole vocabulary."""
        rows: Iterable[int] = range(len(tokens))
        if not self._room:
            rows = compress(rows, map(self._wanted.__contains__, map(str.lower, tokens)))
        return {word: row for row in rows if (word := self.keep(tokens[row]))}


def check_dimensions(dimensions: int) -> None:
    if not 1 < dimensions <= MAX_DIMENSIONS:
        raise BadEmbedding(
            f"its vectors have {dimensions:,} dimensions, and 2 to {MAX_DIMENSIONS:,} can be read. "
            "Check that each row is a word"
        )
