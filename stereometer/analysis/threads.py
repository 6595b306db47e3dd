"""Voices that share a thread tend to agree, and so tell less than as many strangers would.

A voice's score is the mean, plus its thread's tone, plus its own. How much threads differ in tone
has to be learnt from the voices at hand, and a few threads say little. So the error of the mean is
averaged over all plausible answers, weighted by how well each fits: a Bayesian random-effects
model, worked out on a grid.
"""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import special

from stereometer.analysis.numbering import (
    Numbers,
    by_appearance,
    codes,
    distinct,
    firsts,
    paired,
    ranks,
    within,
)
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
    code = codes(thread)
    return np.where(code < 0, -1, by_appearance(within(np.asarray(cell, np.int64), code + 1)))


def thread_sizes(voice: Numbers, thread: Numbers) -> Numbers:
    """For each statement, the voices in its thread. It is 0 outside any."""
    sizes = distinct(thread + 1, voice, 1)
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
    [found] = effective_voices_of_each([scores], cell, thread)
    return found


def effective_voices_of_each(
    scores: Sequence[ArrayLike], cell: ArrayLike, thread: ArrayLike
) -> list[Floats]:
    """The same, for several scores of the same voices."""
    cell, thread = np.asarray(cell, np.int64), np.asarray(thread, np.int64)
    n, inside = np.bincount(cell), thread >= 0
    found = [n.astype(float) for _ in scores]
    if not inside.any():
        return found
    unit = ranks(within(cell, np.where(inside, thread, thread.max() + np.cumsum(~inside))))
    size = np.bincount(unit)
    owner = np.empty_like(size)
    owner[unit] = cell
    # Threads of one size weigh alike, so a cell needs only a row for each size.
    kind = ranks(paired(owner, size))
    kinds = firsts(kind)
    starts, sizes = firsts(owner[kinds]), size[kinds, None]
    shared = n - np.bincount(owner)
    for effective, each in zip(found, scores, strict=True):
        each = np.asarray(each, float)
        apart = each - (np.bincount(cell, each) / n)[cell]
        tone = np.bincount(unit, apart) / size
        total, own = (
            np.bincount(cell, off**2).astype(float) for off in (apart, apart - tone[unit])
        )
        # Threads whose voices all say the same would lie beyond the grid.
        least = total * shared / np.maximum(n - 1, 1) / (1 + _TONES[-1] ** 2)
        sums = [np.bincount(kind, power)[:, None] for power in (None, tone, tone**2)]
        worth = _effective(n, total, np.maximum(own, least), starts, sizes, sums)
        effective[shared > 0] = worth[shared > 0]
    return found


def _effective(
    n: Numbers, total: Floats, own: Floats, starts: Numbers, sizes: Numbers, tones: list[Any]
) -> Floats:
    """From each cell's voices and sums of squares, and where its rows start in the last two.

    Those have a row for each size of thread, with the count, sum and sum of squares of its tones.
    """
    # Axes: cell, standard deviation between threads.
    swell = 1 + sizes * _TONES**2
    weight, pull, misfit, log_swell = (
        np.add.reduceat(each, starts)
        for each in (
            *(sizes / swell * sums for sums in tones),
            tones[0] * np.log(swell),
        )
    )
    varied = (total > 1e-18)[:, None]
    left = (own[:, None] + misfit - pull**2 / weight) / np.where(varied, total[:, None], 1)
    left = np.where(varied, np.maximum(left, 1e-12), 1)
    log_likelihood = -(log_swell + np.log(weight) + (n[:, None] - 1) * np.log(left)) / 2
    chances = special.softmax(_LOG_PRIOR + log_likelihood * varied, axis=1)
    # The mean of voices lies this far from the mean that gives a crowded thread less say.
    lean = (pull / weight) ** 2 * np.where(varied, (n - 1)[:, None] / (total[:, None] + 1e-18), 0)
    effective: Floats = np.clip(1 / (chances * (lean + left / weight)).sum(axis=1), 1, n)
    return effective
