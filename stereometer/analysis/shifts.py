"""Test each period of a series against its past, from the stored estimates alone."""

import math
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Literal

import pandas as pd

from stereometer.analysis.contrasts import Contrast, Observation
from stereometer.analysis.levels import SETTLING, Level, Move
from stereometer.config.alerts import AlertSettings
from stereometer.periods import PeriodKind
from stereometer.records import AXES
from stereometer.records.alerts import Shift

# How the allowance of false alerts is shared among windows, by their length in periods. Jumps get
# the most, since a longer window has more voices to make up for less.
_MEAN_SHARES = {1: 0.6, 2: 0.08, 4: 0.08, 8: 0.06, 13: 0.03}
_SPREAD_SHARES = {1: 0.06, 2: 0.03, 4: 0.03, 8: 0.03}
# Fewer groups or longer periods do not loosen the test: a small study's alerts should be as sure.
_LEAST_GROUPS = 20
_LEAST_PERIODS_A_YEAR = 52
# Voices that all chose the same words do not show that nobody would choose others.
_LEAST_SD = 0.05
# The estimate from a few dozen voices falls this low by chance, and would make a spread look sure.
_LEAST_KURTOSIS = 2.0
# A split must change the standard deviation by this factor.
_LEAST_SPLIT = 1.25
# A few outliers widen the spread, but are no camp. It must rest on this many voices, or this share.
_LEAST_CAMP = 10
_LEAST_CAMP_SHARE = 0.15
_Z80 = 0.8416


@dataclass(frozen=True, slots=True)
class ShiftTest:
    """A row of `shift_tests`: what came of one period's test on one axis."""

    period: str
    axis: str
    status: str
    voices: int
    baseline_periods: int
    baseline: float = math.nan
    change: float = math.nan
    low: float = math.nan
    high: float = math.nan
    smallest: float = math.nan


def significance(settings: AlertSettings, *, groups: int, kind: PeriodKind) -> float:
    """The chance of a false alert that one group may run, on one axis, in one period."""
    periods = 365 if kind == "day" else _LEAST_PERIODS_A_YEAR
    return settings.false_alerts_per_year / (max(groups, _LEAST_GROUPS) * len(AXES) * periods)


def find_shifts(
    estimates: pd.DataFrame, settings: AlertSettings, *, alpha: float, spoiled: Collection[str] = ()
) -> tuple[list[ShiftTest], list[Shift]]:
    """Go through the whole-group estimates of one series, each period seeing only its past.

    Periods `spoiled` by gaps are neither tested nor kept as baseline.
    """
    watches = {axis: _AxisWatch(settings, alpha) for axis in AXES}
    outcomes = []
    shifts: list[Shift] = []
    steady_periods = math.inf
    by_period: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for each in estimates.itertuples():
        by_period[str(each.period)][str(each.axis)] = each
    for period, by_axis in sorted(by_period.items()):
        rows = [by_axis[axis] for axis in AXES if axis in by_axis]
        results = [watches[row.axis].mean(row, spoiled=period in spoiled) for row in rows]
        steady_periods = 0 if any(move for _, move in results) else steady_periods + 1
        alerted = shifts[-1].period if shifts else None
        for row, (outcome, move) in zip(rows, results, strict=True):
            split = None if period in spoiled else watches[row.axis].split(row)
            shift = None
            if move and move.status == "shift":
                shift = _mean_shift(row.axis, move)
            # When some voices move, the spread changes with the mean. That is one shift.
            elif split and steady_periods >= len(split.window) + SETTLING:
                shift = _split(row.axis, split)
            # One event can show first on one axis, or in the spread, and later in the rest.
            if shift and alerted in shift.window:
                outcome = replace(outcome, status="continuing")
            elif shift:
                shifts.append(shift)
                outcome = replace(outcome, status="shift")
            outcomes.append(outcome)
    return outcomes, shifts


class _AxisWatch:
    """The mean and the spread of one axis."""

    def __init__(self, settings: AlertSettings, alpha: float) -> None:
        self._settings = settings
        self._jump_alpha = alpha * _MEAN_SHARES[1]
        self._means = Level(
            {window: alpha * share for window, share in _MEAN_SHARES.items()},
            is_baseline=self._is_baseline,
            matters=lambda found: abs(found.change) >= settings.min_effect * found.unit,
        )
        self._spreads = Level(
            {window: alpha * share for window, share in _SPREAD_SHARES.items()},
            is_baseline=self._is_baseline,
            matters=self._spread_matters,
        )

    def mean(self, row: Any, *, spoiled: bool) -> tuple[ShiftTest, Move | None]:
        known = (row.period, row.axis)
        past = len(self._means.observations)
        if spoiled or row.voices < 2:
            return ShiftTest(*known, "gap" if spoiled else "few_voices", row.voices, past), None
        noise = max(row.sd, _LEAST_SD) ** 2
        found = self._means.add(Observation(row.period, row.mean, noise, row.voices))
        past = len(self._means.observations) - 1
        status, move = "steady" if found else "short_baseline", None
        if row.voices < self._settings.min_voices:
            status = "few_voices"
        elif move := self._means.test(found):
            status = move.status
        figures = self._figures(found[0]) if found else ()
        return ShiftTest(*known, status, row.voices, past, *figures), move

    def split(self, row: Any) -> Move | None:
        if row.voices < self._settings.min_voices:
            return None
        kurtosis = row.kurtosis if row.kurtosis > _LEAST_KURTOSIS else _LEAST_KURTOSIS
        # The sampling variance of a log standard deviation, by the delta method.
        noise = (kurtosis - (row.voices - 3) / (row.voices - 1)) / 4
        observation = Observation(row.period, math.log(max(row.sd, _LEAST_SD)), noise, row.voices)
        move = self._spreads.test(self._spreads.add(observation))
        return move if move and move.status == "shift" and move.contrast.change > 0 else None

    def _spread_matters(self, found: Contrast) -> bool:
        if found.change < math.log(_LEAST_SPLIT):
            return found.change <= -math.log(_LEAST_SPLIT)
        window = self._spreads.observations[-found.window :]
        squares = sum(each.voices * math.exp(2 * each.value) for each in window)
        # An observation's kurtosis is about 4 * noise + 1.
        fourths = sum(
            each.voices * (4 * each.noise + 1) * math.exp(4 * each.value) for each in window
        )
        # Kish's effective number of voices, each weighted by its squared deviation.
        carrying = squares**2 / fourths
        return carrying >= min(_LEAST_CAMP, _LEAST_CAMP_SHARE * sum(each.voices for each in window))

    def _is_baseline(self, observations: list[Observation]) -> bool:
        periods = self._settings.min_baseline
        voices = sum(each.voices for each in observations)
        return len(observations) >= periods and voices >= periods * self._settings.min_voices

    def _figures(self, jump: Contrast) -> tuple[float, float, float, float, float]:
        reach = jump.reach(0.05)
        threshold = max(jump.reach(self._jump_alpha), self._settings.min_effect * jump.unit)
        smallest = threshold + _Z80 * float(jump.weights @ jump.errors)
        return jump.before, jump.change, jump.change - reach, jump.change + reach, smallest


def _mean_shift(axis: str, move: Move) -> Shift:
    found, reach = move.contrast, move.contrast.reach(0.05)
    changes = (found.change, found.change - reach, found.change + reach)
    shape: Literal["jump", "drift"] = "jump" if move.sudden else "drift"
    return Shift(axis, shape, found.before, *changes, found.change / found.unit, *_extent(move))


def _split(axis: str, move: Move) -> Shift:
    found, reach = move.contrast, move.contrast.reach(0.05)
    before = math.exp(found.before)
    change, low, high = (before * math.expm1(found.change + by) for by in (0, -reach, reach))
    return Shift(axis, "split", before, change, low, high, change / before, *_extent(move))


def _extent(move: Move) -> tuple[int, tuple[str, ...], tuple[str, ...]]:
    return (
        sum(each.voices for each in move.window),
        tuple(each.period for each in move.baseline),
        tuple(each.period for each in move.window),
    )
