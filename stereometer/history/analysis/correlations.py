"""Analyses 3 and 4: correlations of raw MACs, between periods and between groups."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from stereometer.history.analysis.associates import Row
from stereometer.history.analysis.mac import Floats, Profile, interval
from stereometer.history.records import ALL_TIME


def stability(profile: Profile, periods: Sequence[str], *, min_words: int) -> Iterator[Row]:
    """Since, period, words, r, low and high, for each pair of periods."""
    matrix, counts = _pairwise(profile.mac, profile.mac, min_words)
    first = int(np.isfinite(matrix).any(axis=1).argmax())
    for since, row in combinations(range(len(periods)), 2):
        r = matrix[since, row]
        if np.isfinite(r):
            low = high = np.nan
            if since == first:
                varies = profile.varies[since] and profile.varies[row]
                draws = _draws(profile, since, profile, row)
                low, high = map(float, interval(r, draws, varies=varies))
            yield periods[since], periods[row], int(counts[since, row]), r, low, high


def similarity(
    profile: Profile, versus: Profile, periods: Sequence[str], *, min_words: int
) -> Iterator[Row]:
    """Period, r, low and high. All time is the mean of the periods."""
    estimates = _pairwise(profile.mac, versus.mac, min_words)[0].diagonal()
    rows = np.flatnonzero(np.isfinite(estimates)).tolist()
    if not rows:
        return
    varies = profile.varies & versus.varies
    draws = [_draws(profile, row, versus, row) for row in rows]
    for row, drawn in zip(rows, draws, strict=True):
        r = estimates[row]
        yield periods[row], r, *map(float, interval(r, drawn, varies=varies[row]))
    r = estimates[rows].mean()
    always = bool(varies[rows].all())
    yield ALL_TIME, r, *map(float, interval(r, np.mean(draws, axis=0), varies=always))


def _pairwise(first: Floats, second: Floats, min_words: int) -> tuple[Floats, Floats]:
    """Pearson's r for each row with each, over the words that both have, and how many those are."""
    has_x, has_y = (np.isfinite(each).astype(np.float64) for each in (first, second))
    x, y = np.where(has_x, first, 0), np.where(has_y, second, 0)
    counts = has_x @ has_y.T
    size = counts.clip(1)
    mean_x, mean_y = x @ has_y.T / size, has_x @ y.T / size
    r = _correlation(
        x @ y.T / size - mean_x * mean_y,
        x**2 @ has_y.T / size - mean_x**2,
        has_x @ (y**2).T / size - mean_y**2,
    )
    return np.where(counts >= min_words, r, np.nan), counts


def _draws(first: Profile, first_row: int, second: Profile, second_row: int) -> Floats:
    """A drawn MAC is a weighted sum of labels' cosines, so their covariances are all r needs."""
    both = np.flatnonzero(np.isfinite(first.mac[first_row] + second.mac[second_row]))
    cosines = np.vstack([first.cosines[first_row], second.cosines[second_row]]).take(both, axis=1)
    cosines -= cosines.mean(axis=1, keepdims=True)
    covariances = cosines @ cosines.T / len(both)
    x, y = first.weights[first_row], second.weights[second_row]
    split = x.shape[1]
    return _correlation(
        (x @ covariances[:split, split:] * y).sum(axis=1),
        (x @ covariances[:split, :split] * x).sum(axis=1),
        (y @ covariances[split:, split:] * y).sum(axis=1),
    )


def _correlation(covariance: Floats, variance_x: Floats, variance_y: Floats) -> Floats:
    """NaN where either side is constant, but for rounding."""
    varied = np.minimum(variance_x, variance_y) > 1e-14
    r: Floats = covariance / np.sqrt(np.where(varied, variance_x * variance_y, np.nan))
    return r.clip(-1, 1)
