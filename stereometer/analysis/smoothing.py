"""The level of a thin series, estimated for each period from those around it as well.

A period's mean is the level, plus ordinary variation from period to period, plus the error of
sampling its voices. The level takes a small random step in each period. A Kalman smoother gives the
level for each pair of sizes of the steps and the variation, and these are averaged by how well each
pair fits.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from stereometer.periods import Period
from stereometer.records import AXES

Floats = NDArray[np.float64]

# Standard deviations, in units of that between voices. Each pair is as likely beforehand.
_STEPS, _VARIATION = (
    grid.ravel() for grid in np.meshgrid(np.geomspace(0.02, 0.8, 10), np.geomspace(0.03, 0.8, 6))
)
# A level is given where this many periods on either side hold enough voices.
_NEARBY = 6
_LEAST_SD = 0.05


def smoothed_levels(series: pd.DataFrame, *, min_voices: int) -> pd.DataFrame:
    """From one series' `period`s: their `voices`, `effective_voices`, and each axis and `_sd`.

    A row for each period from its first to its last that has `min_voices` nearby: each axis, with
    the `_low` and `_high` ends of a 95% band. These are not the periods' own means.
    """
    periods = [Period.parse(series["period"].min())]
    last = Period.parse(series["period"].max())
    while periods[-1] < last:
        periods.append(periods[-1].shifted(1))
    rows = series.set_index("period").reindex([period.id for period in periods])
    voices = rows["voices"].fillna(0).to_numpy(float)
    means = rows[list(AXES)].fillna(0).to_numpy(float)
    spreads = rows[[f"{axis}_sd" for axis in AXES]].fillna(0).to_numpy(float)
    # Voices that share a thread tell less than as many others would.
    level, margin = smooth(means, rows["effective_voices"].fillna(0).to_numpy(float), spreads)
    found = pd.DataFrame({"period": rows.index})
    for at, axis in enumerate(AXES):
        for part, side in {"": 0, "_low": -1, "_high": 1}.items():
            found[axis + part] = (level + side * margin)[:, at].clip(-1, 1)
    nearby = pd.Series(voices).rolling(2 * _NEARBY + 1, min_periods=1, center=True).sum()
    return found[nearby >= min_voices].reset_index(drop=True)


def smooth(means: Floats, voices: Floats, spreads: Floats) -> tuple[Floats, Floats]:
    """The level and its 95% margin. Rows are consecutive periods, of which the first has voices.

    Each column of `means` and of `spreads`, the standard deviations between voices, is a series.
    """
    within, heard = np.maximum(voices - 1, 0), voices > 0
    # Differences between periods count for a little, since each period may have a single voice.
    between = (voices @ (means - voices @ means / voices.sum()) ** 2) / max(heard.sum() - 1, 1)
    borrowed = min(heard.sum() - 1, max(10 - within.sum(), 0))
    pooled = (within @ spreads**2 + borrowed * between) / max(within.sum() + borrowed, 1)
    noise = np.maximum(pooled, _LEAST_SD**2)[:, None]

    # Axes: period, series, pair of sizes.
    step, variation = noise * _STEPS**2, noise * _VARIATION**2
    level, doubt = np.empty((2, len(voices), *step.shape))
    level[0], doubt[0] = means[0][:, None], variation + noise / voices[0]
    fit = np.zeros(step.shape)
    for at in range(1, len(voices)):
        level[at], doubt[at] = level[at - 1], doubt[at - 1] + step
        if heard[at]:
            surprise = means[at][:, None] - level[at]
            expected = doubt[at] + variation + noise / voices[at]
            fit -= (np.log(expected) + surprise**2 / expected) / 2
            level[at] += doubt[at] / expected * surprise
            doubt[at] *= 1 - doubt[at] / expected
    for at in range(len(voices) - 2, -1, -1):
        pull = doubt[at] / (doubt[at] + step)
        level[at] += pull * (level[at + 1] - level[at])
        doubt[at] += pull**2 * (doubt[at + 1] - doubt[at] - step)

    weights = special.softmax(fit, axis=1)
    average = (weights * level).sum(axis=2)
    variance = (weights * (doubt + (level - average[..., None]) ** 2)).sum(axis=2)
    return average, special.stdtrit(max(voices.sum() - 1, 1), 0.975) * np.sqrt(variance)
