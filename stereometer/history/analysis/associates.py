"""Analyses 1 and 2: a group's top words, over all time and by period, and their valence."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import special

from stereometer.history.analysis.mac import Floats, Profile, interval
from stereometer.history.records import ALL_TIME, CHOICE, LONG_TOP, TOP
from stereometer.periods import Period

Row = tuple[object, ...]
Places = NDArray[np.intp]

_SHORTEST_LIST = 3
_MIN_SLOPE_PERIODS = 4
_LIKELY_WORDS = 400
_DECADE_SECONDS = 3652.425 * 86400


def _with_all_time(difference: Profile) -> tuple[Floats, Floats]:
    """The relative MACs with a last row for all time, and each period's share in that row.

    It is a word's mean over the periods that have it, if those are at least half.
    """
    present = ~np.isnan(difference.mac)
    counts = present.sum(axis=0)
    shares = present / np.maximum(counts, 1)
    enough = (counts > 0) & (2 * counts >= present.any(axis=1).sum())
    mean = (np.where(present, difference.mac, 0) * shares).sum(axis=0)
    return np.vstack([difference.mac, np.where(enough, mean, np.nan)]), shares.astype(np.float32)


class Ranking:
    """Words by their relative MAC. Row -1 is all time."""

    def __init__(self, difference: Profile, periods: Sequence[str]) -> None:
        self._difference = difference
        self._periods = [*periods, ALL_TIME]
        self._scores, self._shares = _with_all_time(difference)
        self._choices = (~np.isnan(self._scores)).sum(axis=1)
        self._top = [_highest(scores, LONG_TOP) for scores in self._scores]

    def associates(self, words: NDArray[np.object_]) -> Iterator[Row]:
        """Period, rank, word, difference, low and high. Few words give a list of under ten."""
        for row in self._rows(_SHORTEST_LIST):
            most = self._choices[row] // CHOICE
            top = self._top[row][: LONG_TOP if most >= LONG_TOP else min(TOP, most)]
            scores = self._scores[row, top]
            low, high = interval(scores, self._draws(row, top), varies=self._varies(row))
            figures = zip(words[top], scores.tolist(), low.tolist(), high.tolist(), strict=True)
            for rank, figure in enumerate(figures, 1):
                yield self._periods[row], rank, *figure

    def overlap(self) -> Iterator[Row]:
        """Top, period, and the share of that top which the period before also had."""
        for size in (TOP, LONG_TOP):
            for before, row in pairwise(self._rows(size)):
                if row == before + 1 and self._periods[row] != ALL_TIME:
                    shared = np.intersect1d(self._top[before][:size], self._top[row][:size])
                    yield size, self._periods[row], len(shared) / size

    def valence(self, ratings: Floats) -> tuple[list[Row], list[Row]]:
        """Rows of top, period, valence, low, high; and of top, periods, slope, low, high, p."""
        drawn = {row: ratings[self._drawn_tops(row)] for row in self._rows(TOP)}
        series: list[Row] = []
        slopes: list[Row] = []
        for size in (TOP, LONG_TOP):
            # In each, the estimate and then the draws.
            means = {
                row: np.append(ratings[self._top[row][:size]].mean(), drawn[row][:, :size].mean(1))
                for row in self._rows(size)
            }
            for row, mean in means.items():
                low, high = interval(mean[0], mean[1:], varies=self._varies(row))
                series.append((size, self._periods[row], mean[0], float(low), float(high)))
            dated = [row for row in means if self._periods[row] != ALL_TIME]
            if len(dated) >= _MIN_SLOPE_PERIODS:
                periods = [self._periods[row] for row in dated]
                slope, p = _trend(periods, np.array([means[row] for row in dated]))
                low, high = interval(slope[0], slope[1:], varies=all(map(self._varies, dated)))
                slopes.append((size, len(dated), slope[0], float(low), float(high), p))
        return series, slopes

    def _rows(self, size: int) -> list[int]:
        return [row for row, count in enumerate(self._choices) if count >= CHOICE * size]

    def _varies(self, row: int) -> bool:
        varies = self._difference.varies
        return bool(varies[row] if row < len(varies) else varies[self._shares.any(axis=1)].all())

    def _draws(self, row: int, columns: Places) -> Floats:
        weights, cosines = self._difference.weights, self._difference.cosines
        if row < len(weights):
            draws: Floats = weights[row] @ cosines[row].take(columns, axis=1)
            return draws
        shared = cosines.take(columns, axis=2) * self._shares[:, None, columns]
        return np.tensordot(weights, shared, axes=([0, 2], [0, 1]))

    def _drawn_tops(self, row: int) -> Places:
        """The top words of each draw, best first."""
        columns = np.flatnonzero(~np.isnan(self._scores[row]))
        size = min(LONG_TOP, len(columns))
        draws = self._draws(row, columns)
        # A draw's last place among the likely words is a floor for its last place among all.
        # Few others reach it, which spares most of the sorting.
        likely = _highest(self._scores[row, columns], _LIKELY_WORDS)
        floors = np.sort(draws.take(likely, axis=1), axis=1)[:, -size, None]
        return columns[_best_above(draws, floors, size)]


def _best_above(values: Floats, floors: Floats, size: int) -> Places:
    """Each row's highest columns, best first. At least `size` of them reach its floor."""
    cells = np.flatnonzero(values >= floors)
    rows, columns = np.divmod(cells, values.shape[1])
    # A difference of cosines is within 2 of zero, so this sorts by row and then by value.
    order = np.argsort(8.0 * rows - values.ravel()[cells])
    starts = np.searchsorted(rows, np.arange(len(values)))
    best: Places = columns[order[starts[:, None] + np.arange(size)]]
    return best


def _highest(scores: Floats, size: int) -> Places:
    """Ties go to the earlier word."""
    columns = np.flatnonzero(~np.isnan(scores))
    if len(columns) > size:
        columns = columns[scores[columns] >= np.partition(scores[columns], -size)[-size]]
    return columns[np.argsort(-scores[columns], kind="stable")[:size]]


def _trend(periods: Sequence[str], values: Floats) -> tuple[Floats, float]:
    """The least-squares slope per decade of each column, and the t-test's p for the first."""
    time = np.array([_decades(period) for period in periods])
    time -= time.mean()
    values = values - values.mean(axis=0)
    slopes = time @ values / (time @ time)
    freedom = len(time) - 2
    error = np.sqrt(((values[:, 0] - slopes[0] * time) ** 2).sum() / freedom / (time @ time))
    # The floor keeps rounding in a constant series from passing for a trend.
    return slopes, float(2 * special.stdtr(freedom, -abs(slopes[0]) / max(error, 1e-9)))


def _decades(period: str) -> float:
    if period.isdigit():
        return int(period) / 10
    return Period.parse(period).start.timestamp() / _DECADE_SECONDS
