"""Test each period of a series against its past."""

import math
import statistics
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from stereometer.analysis.contrasts import Observation
from stereometer.analysis.levels import SETTLING
from stereometer.analysis.means import MeanWatch, MixFinder, Outcome
from stereometer.analysis.spreads import SpreadWatch
from stereometer.config.alerts import AlertSettings
from stereometer.periods import Period, PeriodKind
from stereometer.records import AXES
from stereometer.records.alerts import Burst, Shift

# Fewer groups or longer periods do not loosen the test: a small study's alerts should be as sure.
_LEAST_GROUPS = 20
_LEAST_PERIODS_A_YEAR = 52
_DAYS_A_YEAR = 365.2425
_PERIODS_A_YEAR = {"day": _DAYS_A_YEAR, "week": _DAYS_A_YEAR / 7, "month": 12, "quarter": 4}
# Voices that all chose the same words do not show that nobody would choose others.
_LEAST_SD = 0.05
# A thread is set aside if it has this share of its period's voices, and is this many times the size
# of the usual largest thread in so many earlier periods.
_BURST_SHARE = 0.1
_BURST_RATIO = 2
_BURST_MEMORY = 13


@dataclass(frozen=True, slots=True, kw_only=True)
class ShiftTest(Outcome):
    """A row of `shift_tests`: what came of one period's test on one axis."""

    period: str
    axis: str
    voices: int
    set_aside: int


def significance(settings: AlertSettings, *, groups: int, kind: PeriodKind) -> float:
    """The chance of a false alert that one group may run, on one axis, in one period."""
    periods = 365 if kind == "day" else _LEAST_PERIODS_A_YEAR
    return settings.false_alerts_per_year / (max(groups, _LEAST_GROUPS) * len(AXES) * periods)


def find_shifts(
    estimates: pd.DataFrame,
    settings: AlertSettings,
    *,
    alpha: float,
    kind: PeriodKind = "none",
    spoiled: Collection[str] = (),
    threads: pd.DataFrame | None = None,
    find_mix: MixFinder = lambda _: None,
) -> tuple[list[ShiftTest], list[Shift]]:
    """Go through the whole-group estimates of one series, each period seeing only its past.

    Only whether a brief move lasted is told by those after it. Periods `spoiled` by gaps
    are neither tested nor kept as baseline. `threads` has the series' `largest_threads`. Without a
    `kind`, periods are taken to follow one another, and to have no seasons.
    """
    per_year = _PERIODS_A_YEAR.get(kind, 1)
    watches = {axis: _AxisWatch(axis, settings, alpha, per_year, find_mix) for axis in AXES}
    largest = _by_period(pd.DataFrame() if threads is None else threads)
    tests: list[ShiftTest] = []
    shifts: list[Shift] = []
    steady_periods, alerted = math.inf, None
    for count, (period, rows) in enumerate(sorted(_by_period(estimates).items())):
        position = count if kind == "none" else _position(period, per_year)
        steps = [
            watch.add(rows[axis], largest[period].get(axis), position, spoiled=period in spoiled)
            for axis, watch in watches.items()
            if axis in rows
        ]
        moved = any(step.test.status in ("shift", "continuing", "returned") for step in steps)
        steady_periods, before = 0 if moved else steady_periods + 1, alerted
        for step in steps:
            shift, status = step.shift, step.test.status
            # When some voices move, the spread changes with the mean. That is one shift.
            if not shift and step.split and steady_periods >= len(step.split.window) + SETTLING:
                shift = step.split
            if step.burst:
                shifts.append(step.burst)
                status = step.burst.kind
            # One event can show first on one axis, or in the spread, and later in the rest.
            if shift and before and before.period in shift.window and _is_part(shift, before):
                status = "continuing"
            elif shift:
                shifts.append(shift)
                status = shift.kind
                if alerted is before or shift.kind == "shift":
                    alerted = shift
            tests.append(replace(step.test, status=status))
    shifts = [watches[each.axis].with_hindsight(each) for each in shifts]
    spikes = {(each.period, each.axis) for each in shifts if each.kind == "spike"}
    return [
        replace(t, status="spike") if (t.period, t.axis) in spikes else t for t in tests
    ], shifts


@dataclass(frozen=True, slots=True)
class _Step:
    test: ShiftTest
    shift: Shift | None = None
    split: Shift | None = None
    burst: Shift | None = None


class _AxisWatch:
    """The mean, the spread and the largest threads of one axis."""

    def __init__(
        self, axis: str, settings: AlertSettings, alpha: float, per_year: float, find_mix: MixFinder
    ) -> None:
        self._means = MeanWatch(axis, settings, alpha, per_year=per_year, find_mix=find_mix)
        self._spreads = SpreadWatch(axis, settings, alpha)
        self._per_year = per_year
        self._thread_sizes: list[int] = []

    def add(self, row: Any, thread: Any, position: int, *, spoiled: bool) -> _Step:
        if spoiled:
            return _Step(_test(row, self._means.untested("gap", row.period)))
        tested, burst, aside = row, None, 0
        if self._stands_out(thread.thread_voices if thread else 0, row.voices):
            tested, aside = thread, int(thread.thread_voices)
            own = Burst(aside, thread.thread_mean, int(thread.voices), thread.mean)
            burst = self._means.burst(self._observation(row, position), own)
        if not tested.voices:
            outcome = self._means.untested("few_voices", row.period)
            return _Step(_test(row, outcome, aside), burst=burst)
        observation = replace(self._observation(tested, position), set_aside=aside)
        outcome, shift = self._means.add(observation)
        split = self._spreads.add(observation, tested.kurtosis)
        return _Step(_test(row, outcome, aside), shift, split, burst)

    def with_hindsight(self, shift: Shift) -> Shift:
        lasted = self._means.lasted.get(shift.period)
        return replace(shift, lasted=lasted) if shift.may_pass else shift

    def _stands_out(self, size: int, voices: int) -> bool:
        earlier = self._thread_sizes
        self._thread_sizes = [*earlier, size][-_BURST_MEMORY:]
        usual = statistics.median(earlier) if earlier else math.inf
        return size >= max(_BURST_SHARE * voices, _BURST_RATIO * usual)

    def _observation(self, row: Any, position: int) -> Observation:
        noise = (row.sd if row.sd > _LEAST_SD else _LEAST_SD) ** 2
        voices = int(row.voices), getattr(row, "effective_voices", row.voices)
        return Observation(
            row.period, row.mean, noise, *voices, position, position / self._per_year
        )


def _is_part(shift: Shift, earlier: Shift) -> bool:
    """A change of mix does not speak for a real shift."""
    return earlier.kind != "mix" or shift.kind == "mix" or shift.shape == "split"


def _test(row: Any, outcome: Outcome, set_aside: int = 0) -> ShiftTest:
    figures = {name: getattr(outcome, name) for name in Outcome.__slots__}
    labels = {"period": row.period, "axis": row.axis, "voices": row.voices}
    return ShiftTest(**figures, **labels, set_aside=set_aside)


def _by_period(table: pd.DataFrame) -> defaultdict[str, dict[str, Any]]:
    rows: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for each in table.itertuples():
        rows[str(each.period)][str(each.axis)] = each
    return rows


def _position(period: str, per_year: float) -> int:
    """A number that rises by one from each period to the next."""
    return round((Period.parse(period).start.toordinal() - 1) / _DAYS_A_YEAR * per_year)
