"""Charts with a row for each thing: intervals side by side, and the funnel."""

import numpy as np
import pandas as pd

from stereometer.records import AXES
from stereometer.reports import charts
from stereometer.reports.canvas import Canvas, Scale, shorten
from stereometer.reports.charts import AXIS_COLOURS, AXIS_MARKERS, FAINT, NARROW, RULE, Chart
from stereometer.reports.results import PLACE
from stereometer.wording import count, counted, signed

_ROW = 36
_LABELS = 118


def intervals(places: pd.DataFrame, *, name: str, title: str) -> Chart:
    """`places` has a row each: `name`, `voices`, and each axis with its _low and _high."""
    bottom = 20 + _ROW * len(places)
    canvas = Canvas(NARROW, bottom + 20)
    # Real means often lie so near zero that, on the whole scale, a dot would hide its interval.
    reach = 0.4 if np.abs(places[PLACE].to_numpy(float)).max() <= 0.4 else 1
    x = Scale(-reach, reach, _LABELS + 10, NARROW - 14)
    middles = 20 + _ROW * (np.arange(len(places)) + 0.5)
    ticks = np.array(x.ticks(reach / 2))
    canvas.segments(x(ticks), 20, x(ticks), bottom, RULE, 0.6)
    canvas.line([x(0), x(0)], [20, bottom], FAINT)
    canvas.segments(0, middles + _ROW / 2, x.end, middles + _ROW / 2, RULE, 0.6)
    for tick in ticks:
        canvas.note(x(tick), bottom + 11, signed(tick, 1), align="center")
    for axis, offset, left in zip(AXES, (-5, 5), (x.start, x.start + 66), strict=True):
        colour, up = AXIS_COLOURS[axis], middles + offset
        mean, low, high = (x(places[axis + part].to_numpy()) for part in ("", "_low", "_high"))
        canvas.segments(low, up, high, up, colour, 3, alpha=0.35)
        canvas.dots([*mean, left + 4], [*up, 8], colour, 7.5, marker=AXIS_MARKERS[axis])
        canvas.text(left + 12, 8, axis, size=11, colour=colour)
    rows = places.to_dict("records")
    for middle, row in zip(middles, rows, strict=True):
        canvas.text(0, middle - 7, shorten(row["name"], _LABELS + 6, 12))
        canvas.note(0, middle + 7, counted(row["voices"], "voice"))
    alt = " ".join(
        f"{row['name']}: warmth {signed(row['warmth'])}, competence {signed(row['competence'])}."
        for row in rows
    )
    return charts.chart(canvas.figure, name=name, title=title, alt=alt, data=places)


def funnel(steps: dict[str, int], *, name: str, title: str) -> Chart:
    canvas = Canvas(NARROW, 44 * len(steps))
    x = Scale(0, max(*steps.values(), 1), 0, NARROW)
    for index, (step, number) in enumerate(steps.items()):
        top, last = 44 * index, index == len(steps) - 1
        canvas.text(0, top + 10, step, size=13, bold=last)
        canvas.text(NARROW, top + 10, count(number), size=13, align="right", bold=last)
        canvas.box(0, top + 21, NARROW, top + 34, charts.WASH)
        if number:
            canvas.box(0, top + 21, max(x(number), 1), top + 34, charts.POINT if last else FAINT)
    alt = " ".join(f"{step}: {count(number)}." for step, number in steps.items())
    data = pd.DataFrame(steps.items(), columns=["step", "count"])
    return charts.chart(canvas.figure, name=name, title=title, alt=alt, data=data)
