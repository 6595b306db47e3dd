"""Set a series' latest periods against those before them.

A period's value is the series' level, plus ordinary variation from period to period, plus the
error of sampling its voices. How large ordinary variation is has to be learnt from the baseline,
and a short one says little. So each result is averaged over all its plausible sizes, weighted by
how well each fits the baseline: a Bayesian random-effects model, worked out on a grid.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

Floats = NDArray[np.float64]

# Sizes of ordinary variation, as a standard deviation, in units of the spread between voices.
_VARIATION = np.geomspace(0.01, 3, 32)
# Half-t with 4 degrees of freedom: usually under 0.1, but a baseline can show that it is far more.
_PRIOR_SCALE = 0.05
LOG_PRIOR = np.log(_VARIATION) - 2.5 * np.log1p((_VARIATION / _PRIOR_SCALE) ** 2 / 4)


@dataclass(frozen=True, slots=True)
class Observation:
    """One period's value, whose sampling variance is `noise / effective`."""

    period: str
    value: float
    noise: float
    voices: int
    # Fewer than `voices`, if some share a thread.
    effective: float
    # In periods, counting the empty ones, and in years.
    position: int
    year: float
    # The voices of a thread that was left out.
    set_aside: int = 0


@dataclass(frozen=True, slots=True)
class Season:
    """What the time of year adds to a series: the sizes of its `waves`, and how sure they are."""

    sizes: Floats
    covariance: Floats


def waves(years: Floats, count: int) -> Floats:
    """The sines and cosines of the yearly wave and its overtones, at these times in years."""
    angles = 2 * np.pi * years[:, None] * np.arange(1, count + 1)
    return np.column_stack([np.sin(angles), np.cos(angles)])


@dataclass(frozen=True, slots=True)
class Contrast:
    """The last `window` observations against the rest."""

    window: int
    # The baseline's level, at the window's time of year.
    before: float
    change: float
    # The part of `before` that is due to the time of year.
    season: float
    # The standard error of the change, had there been endless voices.
    wobble: float
    # The root of the baseline's pooled noise. For means, the standard deviation between voices.
    unit: float
    # For each size of ordinary variation: its log likelihood, its weight, the change and its error.
    log_likelihood: Floats
    weights: Floats
    changes: Floats
    errors: Floats

    def p_value(self) -> float:
        """Twice the chance that the level did not move in the direction of `change`."""
        # The more periods vary, the less a crowded one counts, so each size has its own change.
        return self._tails(np.sign(self.change) * self.changes)

    def reach(self, level: float) -> float:
        """The change whose two-sided p-value is `level`."""
        most = 10 * self.errors[-1]
        return float(optimize.brentq(lambda size: self._tails(size) - level, 0, most, xtol=1e-9))

    def _tails(self, sizes: float | Floats) -> float:
        return 2 * float(self.weights @ special.ndtr(-sizes / self.errors))


def contrasts(
    observations: Sequence[Observation],
    windows: Sequence[int],
    prior: Floats,
    season: Season | None = None,
) -> list[Contrast]:
    """A contrast for each window. Each must leave at least one observation as its baseline."""
    rows = [(r.value, r.noise, r.voices, r.effective, r.year) for r in observations]
    values, noise, voices, effective, years = np.array(rows).T
    season = season or Season(np.zeros(0), np.zeros((0, 0)))
    phases = waves(years, len(season.sizes) // 2)
    seasonal = phases @ season.sizes
    values = values - seasonal
    # Axes: window, size of ordinary variation, observation.
    recent = np.arange(len(observations)) >= len(observations) - np.array(windows)[:, None]
    earlier = ~recent
    # A lone voice has no spread, so its distance from the baseline stands in.
    centre = earlier @ (values * voices) / (earlier @ voices)
    spreads = np.where(voices > 1, noise, np.maximum(noise, (values - centre[:, None]) ** 2))
    freedom = np.maximum(voices - 1, 1)
    pooled = (earlier * spreads) @ freedom / (earlier @ freedom)
    # Voices that have spread out make a noisier mean, but a few that agree earn no confidence.
    lately = recent @ (noise * (voices - 1)) / np.maximum(recent @ (voices - 1), 1)
    lately = np.maximum(lately, pooled)
    sampling = np.where(recent, lately[:, None], pooled[:, None]) / effective
    precision = 1 / (sampling[:, None] + pooled[:, None, None] * _VARIATION[:, None] ** 2)

    old, new = precision * earlier[:, None], precision * recent[:, None]
    old_total, new_total = old.sum(axis=2), new.sum(axis=2)
    before, after = old @ values / old_total, new @ values / new_total
    misfit = (old * (values - before[..., None]) ** 2).sum(axis=2)
    log_likelihood = (
        (np.log(precision) * earlier[:, None]).sum(axis=2) - np.log(old_total) - misfit
    ) / 2
    weights = special.softmax(prior + log_likelihood, axis=1)
    # A pattern learnt from a few periods is itself in doubt.
    apart = new @ phases / new_total[..., None] - old @ phases / old_total[..., None]
    doubt = (apart @ season.covariance * apart).sum(axis=2)
    changes, errors = after - before, np.sqrt(1 / old_total + 1 / new_total + doubt)
    expected, usual = new @ seasonal / new_total, old @ seasonal / old_total
    spread = (old**2).sum(axis=2) / old_total**2 + (new**2).sum(axis=2) / new_total**2
    wobbles = pooled[:, None] * spread * _VARIATION**2 + doubt
    return [
        Contrast(
            window,
            before=float(weights[at] @ (before + expected)[at]),
            season=float(weights[at] @ (expected - usual)[at]),
            wobble=float(np.sqrt(weights[at] @ wobbles[at])),
            change=float(weights[at] @ changes[at]),
            unit=float(np.sqrt(pooled[at])),
            log_likelihood=log_likelihood[at],
            weights=weights[at],
            changes=changes[at],
            errors=errors[at],
        )
        for at, window in enumerate(windows)
    ]
