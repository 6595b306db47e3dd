"""Charts with a row for each thing: intervals side by side, and the funnel."""

from typing import Any

import numpy as np
import pandas as pd

from stereometer.records.axes import AXES
from stereometer.reports.charts import Caption, Chart
from stereometer.reports.charts.lettering import shorten
from stereometer.reports.charts.sheet import Box, KeyEntry, Sheet, Spot
from stereometer.reports.charts.style import AXIS_MARKERS, FAINT, NARROW, POINT, RULE, WASH
from stereometer.reports.results import PLACE
from stereometer.wording import count, counted, scores, signed

_ROW = 36
_LEFT = 128


def intervals(places: pd.DataFrame, caption: Caption, *, others: int = 0) -> Chart:
    """`places` has a row each: `name`, `voices`, and each axis with its _low and _high.

    The last `others` are other groups, and are shaded.
    """
    sheet = Sheet(NARROW, _ROW * len(places) + 24)
    key = [
        KeyEntry(name, axis.colour, AXIS_MARKERS[name], text_colour=axis.colour)
        for name, axis in AXES.items()
    ]
    top = sheet.key(key, left=_LEFT)
    sheet.height += top
    # Real means often lie so near zero that, on the whole scale, a dot would hide its interval.
    furthest = np.abs(places[PLACE].to_numpy(float)).max()
    reach = next((each for each in (0.4, 0.6) if furthest <= each), 1)
    box = Box(_LEFT, top + 4, NARROW - 46, sheet.height - 20)
    plot = sheet.plot(box, (-reach, reach), (len(places), 0))
    if others:
        sheet.box(Box(0, box.bottom - _ROW * others, NARROW, box.bottom), WASH)
    plot.x_axis(36, grid=True)
    rows = np.arange(len(places))
    ends = box.top + _ROW * (rows + 1)
    sheet.strokes(0, ends, NARROW, ends, RULE, 0.6)
    for (name, axis), part in zip(AXES.items(), np.linspace(0.32, 0.68, len(AXES)), strict=True):
        low, high, y = places[f"{name}_low"], places[f"{name}_high"], rows + part
        plot.strokes(low, y, high, y, axis.colour, 3, alpha=0.35)
        plot.dots(places[name], y, axis.colour, 7.5, AXIS_MARKERS[name])
        for line, mean in zip(box.top + _ROW * y, places[name], strict=True):
            sheet.text(NARROW - 2, line, signed(mean), size=11, colour=axis.colour, align="right")
    for end, row in zip(ends, places.to_dict("records"), strict=True):
        sheet.text(0, end - 25, shorten(row["name"], _LEFT - 4, 12))
        sheet.note(0, end - 11, counted(row["voices"], "voice"))
        said = f"{row['name']}: {scores(row)}."
        sheet.spots.append(Spot(row, said, Box(0, end - _ROW, NARROW, end)))
    alt = " ".join(spot.description for spot in sheet.spots)
    data = places[["name", "voices", *PLACE]]
    note = "Means, with 95% intervals." + " The shaded row is another group’s own." * bool(others)
    return Chart(sheet, caption, note=note, alt=alt, data=data)


def side_by_side(places: pd.DataFrame, caption: Caption, *, width: int) -> Chart:
    """The same `places` for a newcomer: a panel for each axis, with its ends and values written."""
    sheet = _panels(places, width, left=190, abreast=len(AXES))
    alt = " ".join(f"{row['name']}: {scores(row)}." for row in places.to_dict("records"))
    data, narrow = places[["name", "voices", *PLACE]], _panels(places, NARROW, left=120, abreast=1)
    note = "Means, with 95% intervals."
    return Chart(sheet, caption, note=note, alt=alt, data=data, narrow=narrow)


def _panels(places: pd.DataFrame, width: int, *, left: int, abreast: int) -> Sheet:
    row = 20 if len(places) > 5 else 30
    tall, wide = row * len(places) + 48, (width - left) / abreast
    sheet = Sheet(width, tall * -(-len(AXES) // abreast))
    reach = np.ceil(5 * np.abs(places[PLACE].to_numpy(float)).max() + 0.01) / 5
    y = np.arange(len(places)) + 0.5
    for at, (name, axis) in enumerate(AXES.items()):
        start, top = left + wide * (at % abreast), tall * (at // abreast) + 22
        box = Box(start + 14, top, start + wide - 50, top + row * len(places))
        plot = sheet.plot(box, (-reach, reach), (len(places), 0))
        plot.x_axis(38, grid=True)
        ends = f"← {axis.poles[0]} · {axis.poles[1]} →"
        look: dict[str, Any] = {"colour": axis.colour, "size": 11}
        sheet.text((box.left + box.right) / 2, top - 12, ends, align="center", bold=True, **look)
        plot.strokes(places[f"{name}_low"], y, places[f"{name}_high"], y, axis.colour, 4, alpha=0.3)
        plot.dots(places[name], y, axis.colour, 8, AXIS_MARKERS[name])
        for line, each in zip(top + row * y, places.to_dict("records"), strict=True):
            sheet.text(box.right + 40, line, signed(each[name]), align="right", **look)
            if at % abreast == 0:
                sheet.text(0, line, shorten(each["name"], left + 8, 12))
    return sheet


def funnel(steps: dict[str, int], caption: Caption) -> Chart:
    sheet = Sheet(NARROW, 44 * len(steps))
    most = max(*steps.values(), 1)
    for index, (step, number) in enumerate(steps.items()):
        top, last = 44 * index, index == len(steps) - 1
        sheet.text(0, top + 10, step, size=13, bold=last)
        sheet.text(NARROW, top + 10, count(number), size=13, align="right", bold=last)
        bar = Box(0, top + 21, NARROW, top + 34)
        sheet.box(bar, WASH)
        if number:
            sheet.box(bar._replace(right=max(NARROW * number / most, 1)), POINT if last else FAINT)
    alt = " ".join(f"{step}: {count(number)}." for step, number in steps.items())
    data = pd.DataFrame(steps.items(), columns=["step", "count"])
    note = "A post can have several candidates."
    return Chart(sheet, caption, note=note, alt=alt, data=data)
