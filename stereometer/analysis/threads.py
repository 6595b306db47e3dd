"""Voices that share a thread tend to agree, and so tell less than as many strangers would.

A voice's score is the mean, plus its thread's tone, plus its own. How much threads differ in tone
has to be learnt from the voices at hand, and a few threads say little. So the error of the mean is
averaged over all plausible answers, weighted by how well each fits: a Bayesian random-effects
model, worked out on a grid.
"""

from collections.abc import Collection

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import special

from stereometer.analysis.copies import Numbers
from stereometer.analysis.voices import voices

Floats = NDArray[np.float64]

# The standard deviation between threads, in units of that between the voices of one.
_TONES = np.geomspace(0.02, 5, 20)
# Half-t with 4 degrees of freedom: threads usually hold under a tenth of the variance.
_PRIOR_SCALE = 0.25
_LOG_PRIOR = np.log(_TONES) - 2.5 * np.log1p((_TONES / _PRIOR_SCALE) ** 2 / 4)
# A smaller thread is never a burst.
_LEAST_BURST = 10


def thread_numbers(cell: ArrayLike, thread: pd.Series) -> Numbers:
    """A number for each thread of each cell, by first appearance. It is -1 outside any thread."""
    code = pd.factorize(thread)[0]
    return np.where(code < 0, -1, pd.factorize(np.asarray(cell, np.int64) << 32 | code + 1)[0])


def thread_sizes(voice: Numbers, thread: Numbers) -> Numbers:
    """For each statement, the voices in its thread. It is 0 outside any."""
    pairs = pd.unique(voice.astype(np.int64) << 32 | thread + 1)
    sizes = np.bincount(pairs & 0xFFFFFFFF, minlength=1)
    sizes[0] = 0
    return sizes[thread + 1]


def largest_thread(owner: Numbers, thread: Numbers, sizes: Numbers) -> Numbers:
    """For each owner, numbered from 0, the largest thread among its statements; -1 if none."""
    best = np.zeros(owner.max(initial=-1) + 1, np.int64)
    np.maximum.at(best, owner, sizes.astype(np.int64) << 32 | thread + 1)
    return (best & 0xFFFFFFFF) - 1


def in_largest_thread(statements: pd.DataFrame, cell: Numbers) -> NDArray[np.bool_]:
    """Which statements, each with a `voice`, are in their cell's largest, unless that is small."""
    thread = thread_numbers(cell, statements["thread"])
    sizes = thread_sizes(statements["voice"].to_numpy(), thread)
    inside: NDArray[np.bool_] = thread == largest_thread(cell, thread, sizes)[cell]
    return inside & (sizes >= _LEAST_BURST)


def without_bursts(statements: pd.DataFrame, periods: Collection[str]) -> pd.DataFrame:
    """One series' counted statements, less the largest thread of each of these periods."""
    if not (among := statements["period"].isin(periods)).any():
        return statements
    rows = statements[among]
    inside = in_largest_thread(rows.assign(voice=voices(rows)), pd.factorize(rows["period"])[0])
    return statements.drop(rows.index[inside]).reset_index(drop=True)


def effective_voices(scores: ArrayLike, cell: ArrayLike, thread: ArrayLike) -> Floats:
    """For each cell, how many independent voices would give as sure a mean as these do.

    There is one score for each voice. Cells are numbered from 0, and a thread below 0 is none.
    """
    scores, cell, thread = np.asarray(scores, float), np.asarray(cell), np.asarray(thread)
    found = np.bincount(cell).astype(float)
    alone = -1 - np.arange(len(cell))
    unit = pd.factorize(np.where(thread < 0, alone, cell.astype(np.int64) << 32 | thread))[0]
    size = np.bincount(unit)
    shared = np.bincount(cell, size[unit] > 1) > 0
    if shared.all() and len(cell):
        return _effective(scores, cell, unit)
    if shared.any():
        kept, place = shared[cell], np.cumsum(shared) - 1
        found[shared] = _effective(scores[kept], place[cell[kept]], pd.factorize(unit[kept])[0])
    return found


def _effective(scores: Floats, cell: Numbers, unit: Numbers) -> Floats:
    n, size = np.bincount(cell), np.bincount(unit)
    apart = scores - (np.bincount(cell, scores) / n)[cell]
    tone = np.bincount(unit, apart) / size
    total, within = (np.bincount(cell, each**2) for each in (apart, apart - tone[unit]))
    # Threads whose voices all say the same would lie beyond the grid.
    shared = np.bincount(cell, 1 - 1 / size[unit])
    within = np.maximum(within, total * shared / (n - 1) / (1 + _TONES[-1] ** 2))
    # Threads of one size weigh alike, so a cell needs only a row for each size.
    owner = np.empty(len(size), np.int64)
    owner[unit] = cell
    kinds, kind = np.unique(owner << 32 | size, return_inverse=True)
    count, first, second = (np.bincount(kind, tone**power)[:, None] for power in range(3))
    starts, sizes = np.searchsorted(kinds >> 32, np.arange(len(n))), kinds[:, None] & 0xFFFFFFFF

    # Axes: cell, standard deviation between threads.
    swell = 1 + sizes * _TONES**2
    weight, pull, misfit, log_swell = (
        np.add.reduceat(each, starts)
        for each in (
            *(sizes / swell * sums for sums in (count, first, second)),
            count * np.log(swell),
        )
    )
    varied = (total > 1e-18)[:, None]
    left = (within[:, None] + misfit - pull**2 / weight) / np.where(varied, total[:, None], 1)
    left = np.where(varied, np.maximum(left, 1e-12), 1)
    log_likelihood = -(log_swell + np.log(weight) + (n[:, None] - 1) * np.log(left)) / 2
    chances = special.softmax(_LOG_PRIOR + log_likelihood * varied, axis=1)
    # The mean of voices lies this far from the mean that gives a crowded thread less say.
    lean = (pull / weight) ** 2 * np.where(varied, (n - 1)[:, None] / (total[:, None] + 1e-18), 0)
    effective: Floats = np.clip(1 / (chances * (lean + left / weight)).sum(axis=1), 1, n)
    return effective
