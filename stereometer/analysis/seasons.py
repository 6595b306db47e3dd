"""Learn a series' yearly pattern from its past, without taking old shifts and drifts for one."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from stereometer.analysis.contrasts import Floats, Observation, Season, waves

_MOST_YEARS = 4
# Of the yearly wave and its overtones. Four can draw two semesters and their holidays.
_MOST_WAVES = 4
# What a wave, and a step or a bend, must take off the misfit (a deviance) to be believed.
_WAVE_COST = 8
_BREAK_COST = 13
_MOST_BREAKS = 12
_MOST_PLACES = 104
# As a standard deviation between periods, in units of that between voices.
_USUAL_VARIATION = 0.05
# A period this many errors from its neighbours is pulled in, so a wild one bends no wave.
_WILD = 3


def learn_season(past: Sequence[Observation], *, now: float, per_year: float) -> Season | None:
    """None unless the past covers a year. A series with no yearly pattern gets a flat one."""
    past = [each for each in past if each.year >= now - _MOST_YEARS]
    parts = min(round(per_year), 12)
    # Half a period is added, so that one that starts on a border falls on the right side of it.
    heard = {int((each.year + 0.5 / per_year) % 1 * parts) for each in past}
    if len(heard) < 0.75 * parts or now - past[0].year < 1 - 0.5 / per_year:
        return None
    rows = [(each.value, each.noise, each.voices, each.effective, each.year) for each in past]
    values, noise, voices, effective, years = np.array(rows).T
    errors = np.sqrt(np.average(noise, weights=voices) * (1 / effective + _USUAL_VARIATION**2))
    if per_year > 12:
        near = ndimage.median_filter(values, 5, mode="mirror")
        values = np.clip(values, near - _WILD * errors, near + _WILD * errors)
    places = years[1 :: -(-len(years) // _MOST_PLACES)]
    since = years[:, None] - places
    breaks = np.column_stack([since >= 0, since.clip(min=0)]) / errors[:, None]
    most = min(_MOST_WAVES, round(per_year) // 3, (len(past) - 3) // 6)
    fits = [
        _fit(
            values / errors,
            np.c_[np.ones(len(years)), waves(years, count)] / errors[:, None],
            breaks,
        )
        for count in range(max(most, 0) + 1)
    ]
    return min(fits, key=lambda fit: fit[0])[1]


def _fit(values: Floats, terms: Floats, breaks: Floats) -> tuple[float, Season]:
    """To a constant and some waves, add the best step or bend while one is worth its cost."""
    n, fixed = terms.shape

    def deviance(misfit: float) -> float:
        # A fit that is closer than sampling allows is luck.
        return float(n * np.log(misfit / n) if misfit > n else misfit - n)

    while True:
        basis = np.linalg.qr(terms)[0]
        left, spare = (each - basis @ (basis.T @ each) for each in (values, breaks))
        gains = (left @ spare) ** 2 / ((spare**2).sum(axis=0) + 1e-6)
        misfit, used = float(left @ left), terms.shape[1] - fixed
        worth = deviance(misfit) - deviance(misfit - gains.max())
        if worth < _BREAK_COST or used == _MOST_BREAKS or terms.shape[1] >= n - 2:
            cost = deviance(misfit) + _WAVE_COST * (fixed // 2) + _BREAK_COST * used
            solver = np.linalg.pinv(terms)[1:fixed].astype(float)
            variance = max(1, misfit / max(n - terms.shape[1], 1))
            return cost, Season(solver @ values, variance * solver @ solver.T)
        terms = np.column_stack([terms, breaks[:, gains.argmax()]])
