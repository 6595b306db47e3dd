"""Mean average cosine similarity (MAC) between words and a group's labels."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from stereometer.history.records import Vectors

Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]

DRAWS = 200
_BATCH_LABELS = 256


class Space:
    """One period's vectors for a list of words."""

    def __init__(self, vectors: Vectors, words: Sequence[str]) -> None:
        self._matrix = vectors.matrix
        self._lengths = np.sqrt(np.einsum("ij,ij->i", self._matrix, self._matrix))
        # HistWords keeps a word that is too rare in a decade as a row of zeros. It is missing.
        usable = np.flatnonzero((self._lengths > 0) & np.isfinite(self._lengths))
        self._row = {vectors.words[row]: row for row in usable.tolist()}
        self._rows = np.array([self._row.get(word, -1) for word in words], dtype=np.intp)
        self.present: Flags = self._rows >= 0

    def measure(self, groups: Sequence[Sequence[str]]) -> Iterator[tuple[Flags, Floats, Floats]]:
        """For each group: which labels have a vector, each word's MAC, and each label's cosines.

        A missing MAC is NaN. A missing cosine is 0, so that it drops out of a weighted sum.
        """
        # One product for many groups costs much less than one for each.
        step = max(1, _BATCH_LABELS // max(map(len, groups)))
        for start in range(0, len(groups), step):
            batch = groups[start : start + step]
            known = sorted({label for labels in batch for label in labels if label in self._row})
            by_label = dict(zip(known, self._cosines(known), strict=True))
            absent = np.zeros(len(self._rows))
            for labels in batch:
                found = np.array([label in by_label for label in labels])
                cosines = np.array([by_label.get(label, absent) for label in labels])
                mac = cosines.sum(axis=0) / max(1, found.sum())
                mac[~(self.present & found.any())] = np.nan
                yield found, mac, cosines.astype(np.float32)

    def _cosines(self, labels: Sequence[str]) -> Floats:
        if not labels:
            return np.empty((0, len(self._rows)))
        rows = [self._row[label] for label in labels]
        # Rows that are not finite only reach the columns of missing words.
        with np.errstate(all="ignore"):
            products = self._matrix[rows] / self._lengths[rows, None] @ self._matrix.T
            products /= self._lengths
        cosines: Floats = products.take(self._rows, axis=1)
        cosines[:, ~self.present] = 0
        return cosines


@dataclass(frozen=True)
class Profile:
    """A group in every period."""

    # Periods by words. NaN is a missing word, or a period with too few labels.
    mac: Floats
    # Periods by labels by words.
    cosines: Floats
    # Periods by draws by labels: the bootstrap's weights, which add up to 1.
    weights: Floats
    # The periods with two labels or more, and so with intervals.
    varies: Flags

    @classmethod
    def of(
        cls, labels: Sequence[str], found: Flags, mac: Floats, cosines: Floats, *, min_labels: int
    ) -> "Profile":
        mac = np.where(is_covered(found, min_labels)[:, None], mac, np.nan)
        return cls(mac, cosines, _resample(labels, found), found.sum(axis=1) > 1)

    def first(self, words: int) -> "Profile":
        return replace(self, mac=self.mac[:, :words], cosines=self.cosines[:, :, :words])

    def only(self, words: Flags) -> "Profile":
        """The other words become missing."""
        return replace(self, mac=np.where(words, self.mac, np.nan))


def relative(profile: Profile, versus: Profile | None) -> Profile:
    """The difference of two groups' MACs, with the labels of each resampled apart."""
    if versus is None:
        return profile
    return Profile(
        profile.mac - versus.mac,
        np.concatenate([profile.cosines, versus.cosines], axis=1),
        np.concatenate([profile.weights, -versus.weights], axis=2),
        profile.varies & versus.varies,
    )


def is_covered(found: Flags, min_labels: int) -> Flags:
    """For each period, whether enough labels have a vector. Half of a short list is enough."""
    covered: Flags = found.sum(axis=1) >= min(min_labels, math.ceil(found.shape[1] / 2))
    return covered


def interval(estimate: Floats | float, draws: Floats, *, varies: bool) -> tuple[Floats, Floats]:
    """The middle 95% of the draws (the first axis), stretched if need be to hold the estimate."""
    ordered = np.sort(draws if varies else np.full_like(draws, np.nan), axis=0)
    tail = len(ordered) // 40
    return np.minimum(ordered[tail - 1], estimate), np.maximum(ordered[-tail], estimate)


def _resample(labels: Sequence[str], found: Flags) -> Floats:
    """A draw picks labels once for all periods, since a poor label is poor in each of them."""
    seed = int.from_bytes(hashlib.sha256("\n".join(labels).encode()).digest()[:8])
    ever = found.any(axis=0)
    counts = np.zeros((DRAWS, len(labels)))
    if size := int(ever.sum()):
        counts[:, ever] = np.random.default_rng(seed).multinomial(size, [1 / size] * size, DRAWS)
    weights = counts * found[:, None, :]
    # A draw that misses all of a period's labels takes each of them once.
    weights = np.where(weights.any(axis=2, keepdims=True), weights, found[:, None, :])
    shares: Floats = weights / np.maximum(weights.sum(axis=2, keepdims=True), 1)
    return shares.astype(np.float32)
