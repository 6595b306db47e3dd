"""Dated texts as numbered words, gathered by period."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stereometer.periods import Period, PeriodKind
from stereometer.records import Post

TrainingPeriod = PeriodKind | Literal["decade"]

_NOT_WORDS = re.compile(r"https?://\S+|@\w+")
_WORD = re.compile(r"[^\W\d_]+(?:[-_][^\W\d_]+)*")
_DECADES_FROM_YEARS = 30
# Different people write the same short sentence, but rarely one of this many different words.
_COPY_WORDS = 9
# A voice weighs at most as much as this many typical ones.
_LOUDEST = 10


class _Text(NamedTuple):
    # In the order that picks the last version of a post, whatever the order of reading.
    version: datetime
    words: bytes
    author: str


@dataclass(frozen=True)
class Texts:
    """One period's texts, end to end."""

    # The words in alphabetical order, and each token's number among them.
    words: list[str]
    tokens: NDArray[np.int32]
    # The rest have an item for each text.
    lengths: NDArray[np.intp]
    voices: NDArray[np.intp]
    weights: NDArray[np.float64]

    @property
    def size(self) -> int:
        """Its words, counted by their weight."""
        return round(float(self.lengths @ self.weights))


class DatedTexts:
    """Keeps four bytes a word. `phrases`, such as old_people, become single words."""

    def __init__(self, posts: Iterable[Post], *, phrases: Iterable[str] = ()) -> None:
        spaced = [re.escape(each).replace("_", " ") for each in sorted(phrases, reverse=True)]
        joined = re.compile(rf"\b(?:{'|'.join(spaced)})\b")
        numbers: dict[str, int] = defaultdict(lambda: len(numbers))
        self._texts: dict[tuple[datetime, str, str], _Text] = {}
        for post in (post for post in posts if not post.repost):
            text = _NOT_WORDS.sub(" ", post.text.lower())
            if spaced:
                text = joined.sub(lambda match: match[0].replace(" ", "_"), text)
            words = array("i", map(numbers.__getitem__, _WORD.findall(text))).tobytes()
            author = f"{post.source} {post.author.casefold()}" if post.author else ""
            found = _Text(post.edited_at or post.created_at, words, author)
            key = post.created_at, post.source, post.id
            self._texts[key] = max(found, self._texts.get(key, found))
        self._words = np.array(list(numbers), dtype=object)
        self.sources = sorted({source for _, source, _ in self._texts})

    def by_period(self, kind: TrainingPeriod | None) -> dict[str, Texts]:
        """By default in decades, or in years if the texts cover less than thirty."""
        keys = [key for key in sorted(self._texts) if self._texts[key].words]
        if keys and kind is None:
            kind = "decade" if keys[-1][0].year - keys[0][0].year >= _DECADES_FROM_YEARS else "year"
        periods = defaultdict(list)
        for key in keys:
            if kind is None or kind == "decade":
                period = f"{key[0].year // 10 * 10:04}"
            else:
                period = Period.containing(key[0], kind).id
            periods[period].append(self._texts[key])
        return {period: self._joined(texts) for period, texts in periods.items()}

    def _joined(self, texts: Sequence[_Text]) -> Texts:
        tokens = np.frombuffer(b"".join(text.words for text in texts), dtype=np.int32)
        used = np.flatnonzero(np.bincount(tokens))
        used = used[np.argsort(self._words[used])]
        renumbered = np.zeros(len(self._words), dtype=np.int32)
        renumbered[used] = np.arange(len(used))
        lengths = np.array([len(text.words) // tokens.itemsize for text in texts])
        voices, weights = _weigh(texts, lengths)
        return Texts(self._words[used].tolist(), renumbered[tokens], lengths, voices, weights)


def _weigh(
    texts: Sequence[_Text], lengths: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Each text's voice and weight. Copies count once, and no voice drowns the rest."""
    copies = Counter(text.words for text in texts)
    copied = {
        words
        for words, count in copies.items()
        if count > 1 and len(set(array("i", words))) >= _COPY_WORDS
    }
    numbers: dict[object, int] = {}
    names = (
        text.words if text.words in copied else text.author or at for at, text in enumerate(texts)
    )
    voices = np.array([numbers.setdefault(name, len(numbers)) for name in names])
    weights = np.array([1 / copies[text.words] if text.words in copied else 1 for text in texts])
    said = np.bincount(voices, weights * lengths)
    return voices, weights * np.minimum(1, _LOUDEST * np.median(said) / said)[voices]
