"""Watch the spread between a series' voices, which widens when they divide into camps."""

import math
from dataclasses import replace

from stereometer.analysis.contrasts import Contrast, Observation
from stereometer.analysis.levels import Level
from stereometer.config.alerts import AlertSettings
from stereometer.records.alerts import Shift

# The shares of the allowance of false alerts, by a window's length in periods. Means get the rest.
_SHARES = {1: 0.06, 2: 0.03, 4: 0.03, 8: 0.03}
# The estimate from a few dozen voices falls this low by chance, and would make a spread look sure.
_LEAST_KURTOSIS = 2.0
# A split must change the standard deviation by this factor.
_LEAST_SPLIT = 1.25
# A few outliers widen the spread, but are no camp. It must rest on this many voices, or this share.
_LEAST_CAMP = 10
_LEAST_CAMP_SHARE = 0.15


class SpreadWatch:
    """The log standard deviation of one axis. Thin periods are not pooled, but passed over."""

    def __init__(self, axis: str, settings: AlertSettings, alpha: float) -> None:
        self._axis, self._min_voices = axis, settings.min_voices
        alphas = {window: alpha * share for window, share in _SHARES.items()}
        self._level = Level(alphas, settings, matters=self._matters)

    def add(self, mean: Observation, kurtosis: float) -> Shift | None:
        if mean.voices < self._min_voices:
            return None
        kurtosis = kurtosis if kurtosis > _LEAST_KURTOSIS else _LEAST_KURTOSIS
        # The sampling variance of a log standard deviation, by the delta method.
        noise = (kurtosis - (mean.voices - 3) / (mean.voices - 1)) / 4
        spread = replace(mean, value=math.log(mean.noise) / 2, noise=noise)
        move = self._level.test(self._level.add(spread))
        if not move or move.status != "shift" or move.contrast.change < 0:
            return None
        found, reach = move.contrast, move.contrast.reach(0.05)
        before = math.exp(found.before)
        change, low, high = (before * math.expm1(found.change + by) for by in (0, -reach, reach))
        figures = before, change, low, high, change / before
        return Shift(self._axis, "split", *figures, *move.extent, set_aside=move.set_aside)

    def _matters(self, found: Contrast) -> bool:
        if found.change < math.log(_LEAST_SPLIT):
            return found.change <= -math.log(_LEAST_SPLIT)
        window = self._level.observations[-found.window :]
        squares = sum(each.voices * math.exp(2 * each.value) for each in window)
        # An observation's kurtosis is about 4 * noise + 1.
        fourths = sum(
            each.voices * (4 * each.noise + 1) * math.exp(4 * each.value) for each in window
        )
        # Kish's effective number of voices, each weighted by its squared deviation.
        carrying = squares**2 / fourths
        return carrying >= min(_LEAST_CAMP, _LEAST_CAMP_SHARE * sum(each.voices for each in window))
