"""A plot whose horizontal axis is time, marked with days, months or years."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from stereometer.periods import Period, PeriodKind
from stereometer.reports.charts.sheet import Box, Limits, Plot, Sheet
from stereometer.reports.charts.style import FAINT
from stereometer.reports.spans import MONTHS

# Room for two lines of labels.
LABELS_HEIGHT = 32

_MOST_TICKS = 6.5
_DAYS: dict[PeriodKind, float] = {"day": 1, "week": 7, "month": 30.5, "quarter": 91.5, "year": 365}
_STEPS: dict[PeriodKind, tuple[int, ...]] = {
    "day": (1, 2),
    "week": (1, 2),
    "month": (1, 2, 3, 6),
    "year": (1, 2, 5, 10, 20, 50, 100, 500),
}


def day(moment: datetime) -> float:
    """A moment's place on the axis."""
    return (moment - datetime(1970, 1, 1, tzinfo=UTC)) / timedelta(days=1)


def middles(periods: Sequence[Period]) -> NDArray[np.float64]:
    return np.array([day(period.start) + _DAYS[period.kind] / 2 for period in periods])


def time_plot(sheet: Sheet, box: Box, first: Period, last: Period, y: Limits) -> Plot:
    """A period is drawn at its middle, and the label there gives its start."""
    plot = sheet.plot(box, (day(first.start), day(last.end)), y)
    unit, ticks = _ticks(first, last)
    x = plot.pixels([day(tick) + _DAYS[first.kind] / 2 for tick in ticks], 0)[:, 0]
    sheet.strokes(x, box.bottom, x, box.bottom + 4, FAINT)
    for index, tick in enumerate(ticks):
        month, year = MONTHS[tick.month - 1][:3], str(tick.year)
        label = {"year": year, "month": month}.get(unit, f"{tick.day} {month}")
        sheet.note(x[index], box.bottom + 12, label, align="center")
        if unit != "year" and (index == 0 or tick.year != ticks[index - 1].year):
            sheet.note(x[index], box.bottom + 25, year, align="center")
    return plot


def _ticks(first: Period, last: Period) -> tuple[PeriodKind, list[datetime]]:
    least = max(_DAYS[first.kind], (last.end - first.start).days / _MOST_TICKS)
    steps = [(unit, step) for unit in _STEPS for step in _STEPS[unit]]
    unit, step = next((each for each in steps if _DAYS[each[0]] * each[1] >= least), steps[-1])
    ticks, tick = [], Period.containing(first.start, unit)
    # Months count from January, and years from a round one.
    tick = tick.shifted(
        -{"month": tick.start.month - 1, "year": tick.start.year}.get(unit, 0) % step
    )
    while day(tick.start) <= middles([last])[0]:
        if tick.start >= first.start:
            ticks.append(tick.start)
        tick = tick.shifted(step)
    return unit, ticks
