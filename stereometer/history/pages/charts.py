"""Figures 1 to 3 of Charlesworth et al. (2022), and a group in books beside the same in posts."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import to_hex

from stereometer.history.records import Difference
from stereometer.periods import Period
from stereometer.records.axes import ACROSS, PLANE, UP
from stereometer.reports.charts import Caption, Chart
from stereometer.reports.charts.labels import label_points
from stereometer.reports.charts.sheet import Box, KeyEntry, Limits, Plot, Sheet, around
from stereometer.reports.charts.style import MUTED, NARROW, PALETTE, WASH
from stereometer.reports.charts.timeline import LABELS_HEIGHT, middles, time_plot
from stereometer.wording import scores, signed

# From 1800, the lightest, to 1990.
DECADE_COLOURS = ("#e3cfa3", "#c9a765", "#a37b35", "#6f4f1b", "#33230a")

# A decade, its place on the plane, and its traits.
Point = tuple[str, float, float, str]

_SHADES = [to_hex(colour) for colour in colormaps["RdYlBu"](np.linspace(0, 1, 48))]
_SIDE = 150


def series_chart(
    rows: pd.DataFrame, column: str, periods: Sequence[str], limits: Limits, caption: Caption
) -> Chart:
    """A value and its interval in each period. A withheld period breaks the line."""
    sheet, times = Sheet(NARROW, 176), [Period.parse(period) for period in periods]
    box = Box(36, 9, NARROW - 18, sheet.height - LABELS_HEIGHT)
    series = rows.set_index("period").reindex(list(periods))[[column, "low", "high"]]
    x, (mean, low, high) = middles(times), series.to_numpy(float).T
    values = np.concatenate([limits, mean, low, high])
    plot = time_plot(sheet, box, times[0], times[-1], (np.nanmin(values), np.nanmax(values)))
    plot.y_axis(26, grid=True)
    plot.strokes(x, low, x, high, PALETTE[0], 4, alpha=0.25)
    plot.line(x, mean, PALETTE[0], 1.3)
    plot.dots(x, mean, PALETTE[0], 6)
    first, last = (
        f"{signed(row[column])} in {row['period']}" for row in rows.iloc[[0, -1]].to_dict("records")
    )
    note = {"r": "The correlation in each period", "valence": "Valence in each period"}[column]
    note += ", with its 95% interval." if np.isfinite(low).any() else "."
    data = rows[["period", column, "low", "high"]]
    return Chart(sheet, caption, note=note, alt=f"From {first} to {last}.", data=data)


def matrix_chart(
    rows: pd.DataFrame, periods: Sequence[str], lowest: float, caption: Caption
) -> Chart:
    """Correlations between periods, from red at `lowest` to blue at 1, as in the paper."""
    sheet, cells, side = Sheet(NARROW, 250), len(periods) - 1, 214
    box = Box(74, 8, 74 + side, 8 + side)
    plot = sheet.plot(box, (0, cells), (cells + 0.5, 0.5))
    at = {period: index for index, period in enumerate(periods)}
    known = rows.dropna(subset="r")
    x, y = (known[column].map(at).to_numpy() for column in ("since", "period"))
    shades = np.interp(known["r"], (lowest, 1), (0, len(_SHADES) - 1)).round().astype(int)
    for shade in np.unique(shades):
        left, level = x[shades == shade], y[shades == shade]
        # Cells overlap a little, or a browser would show seams between them.
        right = left + 1 + 0.5 * cells / side
        plot.strokes(left, level, right, level, _SHADES[shade], side / cells + 0.5)
    # Fewer labels for long ids such as 2013-W20.
    for index in range(0, cells, math.ceil(cells / (5 if periods[0].isdigit() else 3))):
        [(across, down)] = plot.pixels(index + 0.5, index + 1)
        sheet.note(across, box.bottom + 11, periods[index], align="center")
        sheet.note(box.left - 5, down, periods[index + 1], align="right")
    for step, colour in enumerate(_SHADES[::-2]):
        sheet.line(294, [12 + 4 * step, 16.5 + 4 * step], colour, 8)
    sheet.note(302, 14, "r = 1")
    sheet.note(302, 106, f"{lowest:g}".replace("-", "−"))
    least, most = map(signed, rows["r"].agg(["min", "max"]))
    alt = f"Correlations between periods, from {least} to {most}."
    note = "Each period’s correlation with each other. A blank cell in the triangle is withheld."
    data = rows[["since", "period", "words", "r", "low", "high"]]
    return Chart(sheet, caption, note=note, alt=alt, data=data)


def reach_of(values: Iterable[float]) -> float:
    """Half the width of a plane that holds them all."""
    return max(0.2, math.ceil(max(map(abs, values), default=0) * 10.5) / 10)


# Books do not change from page to page, so a group with no posts is drawn once for a whole run.
@lru_cache(maxsize=64)
def planes(
    caption: Caption,
    *,
    books: tuple[Point, ...],
    books_reach: float,
    period: str | None,
    posts: tuple[Difference, ...],
    posts_reach: float | None,
) -> Chart:
    """`posts` has a difference for each axis of the plane, or none and no `period` or reach."""
    sheet = Sheet(NARROW, 190)
    _draw_books(_plane(sheet, 18, "Books", books_reach), books)
    rows = [
        dict(zip(("texts", "period", *PLANE, "traits"), ("books", *point), strict=True))
        for point in books
    ]
    alt = "In books, " + "; ".join(f"{row['period']}: {scores(row)}" for row in rows)
    key = [KeyEntry(point[0], colour) for point, colour in zip(books, DECADE_COLOURS, strict=True)]
    note = "Illustrative: each point for books rests on ten words."
    if posts_reach is None:
        for top, line in ((90, "Posts are"), (105, "not placed")):
            sheet.text(NARROW - _SIDE / 2, top, line, colour=MUTED, align="center")
    else:
        x, y = posts
        # A range's dates are too long to stand here.
        title = "Posts" if " " in (period or "") else f"Posts, {period}"
        plot = _plane(sheet, NARROW - _SIDE - 2, title, posts_reach)
        plot.strokes(
            [x.low, x.mean], [y.mean, y.low], [x.high, x.mean], [y.mean, y.high], PALETTE[0], 1.5
        )
        plot.dots(x.mean, y.mean, PALETTE[0], 9)
        rows.append({"texts": "posts", "period": period})
        for axis, each in zip(PLANE, posts, strict=True):
            rows[-1] |= {axis: each.mean, f"{axis}_low": each.low, f"{axis}_high": each.high}
        alt += f". In posts: {scores(rows[-1])}"
        note += " Posts have 95% intervals. Compare directions, not distances."
    return Chart(sheet, caption, note=note, key=key, alt=f"{alt}.", data=pd.DataFrame(rows))


def _plane(sheet: Sheet, left: float, title: str, reach: float) -> Plot:
    box = Box(left, 22, left + _SIDE, 22 + _SIDE)
    plot = sheet.plot(box, (-reach, reach), (-reach, reach))
    sheet.box(box, WASH)
    plot.cross()
    sheet.text(left, 10, title, bold=True)
    for x, text, align in (
        (left, f"−{reach:g}", "left"),
        (left + _SIDE / 2, ACROSS, "center"),
        (box.right, f"+{reach:g}", "right"),
    ):
        sheet.text(x, box.bottom + 10, text, size=10, colour=MUTED, align=align)
    middle = box.top + _SIDE / 2
    sheet.text(left - 5, middle, UP, size=10, colour=MUTED, align="center", upright=True)
    return plot


def _draw_books(plot: Plot, books: Sequence[Point]) -> None:
    decades, across, up, _ = zip(*books, strict=True)
    plot.line(across, up, DECADE_COLOURS[1], 0.8)
    for x, y, colour in zip(across, up, DECADE_COLOURS, strict=True):
        plot.dots(x, y, colour, 9)
    points = plot.pixels(across, up)
    others, path = [around(x, y, 5) for x, y in points[1:-1]], np.hstack([points[:-1], points[1:]])
    label_points(plot, points[[0, -1]], [decades[0], decades[-1]], 10, avoid=others, strokes=path)
