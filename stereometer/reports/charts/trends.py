"""A group's scores over time, with their bands, alerts and gaps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from stereometer.periods import Period
from stereometer.records.axes import AXES
from stereometer.reports.charts import Caption, Chart
from stereometer.reports.charts.sheet import Box, KeyEntry, Limits, Plot, Sheet, Spot
from stereometer.reports.charts.style import ALERT, AXIS_DASHES, AXIS_MARKERS, MUTED, NARROW
from stereometer.reports.charts.timeline import LABELS_HEIGHT, day, middles, time_plot
from stereometer.reports.results import KINDS, PASSING, PLACE, Row
from stereometer.wording import counted, listed, scores, signed

_GAP = "#e9e7e2"
_MARKERS = {"shift": "D", "campaign": "v", "spike": "^", "thread": "s", "mix": "o", "season": "p"}
_COLOURS = {kind: MUTED if kind in PASSING else ALERT for kind in _MARKERS}
_BORDER = (4, 3)


@dataclass(frozen=True)
class Timeline:
    """What the trends of one source share, so that they can be read against each other."""

    periods: Sequence[Period]
    # The periods that have not closed.
    open: frozenset[str]
    gaps: Sequence[tuple[datetime, datetime]]
    limits: Limits


def trend(
    series: pd.DataFrame,
    alerts: Sequence[Row],
    timeline: Timeline,
    caption: Caption,
    *,
    smoothed: pd.DataFrame | None = None,
    width: int = NARROW,
) -> Chart:
    """`series` has a row for each period with enough voices: its `instrument`, and each axis.

    `smoothed` has the same for a thin group's level. That is then the line, and `series` only dots.
    """
    periods, lined = timeline.periods, series if smoothed is None else smoothed
    gaps = [(max(a, periods[0].start), min(b, periods[-1].end)) for a, b in timeline.gaps]
    timeline = replace(timeline, gaps=[(start, end) for start, end in gaps if start < end])
    alerted = {(alert["kind"], alert["period"]) for alert in alerts}
    marked = {kind: [p.id for p in periods if (kind, p.id) in alerted] for kind in _MARKERS}
    marked = {kind: found for kind, found in marked.items() if found}
    draw = partial(_draw, lined, None if smoothed is None else series, marked, timeline)
    sheet, narrow = draw(width), draw(NARROW) if width > NARROW else None

    changed = lined["instrument"].nunique() > 1
    alt = [f"{counted(len(series), 'period')} with enough voices."]
    alt += [sheet.spots[end].description for end in (0, -1)]
    alt += [f"A {kind} alert in {listed(found)}." for kind, found in marked.items()]
    alt += ["Collection had gaps."] * bool(timeline.gaps)
    alt += ["The instrument changed on the way."] * changed
    is_open = series["period"].isin(timeline.open)
    key = [KeyEntry("still open", MUTED, hollow=True)] * bool(is_open.any())
    key += [KeyEntry("the instrument changed", MUTED, dashes=_BORDER)] * changed
    note = f"Each {periods[0].kind}’s mean and 95% interval, where it had enough voices."
    data = series[["period", "instrument", "voices", *PLACE]]
    if smoothed is not None:
        note = (
            f"Smoothed: the level in each {periods[0].kind} is estimated from those around it too, "
            f"with a 95% band. A dot is a {periods[0].kind}’s own mean, where it had enough voices."
        )
        level = smoothed.rename(columns={column: f"smoothed_{column}" for column in PLACE})
        data = data.astype({"voices": "Int64"})
        data = data.merge(level, on=["period", "instrument"], how="outer")
    kinds = [" ".join(kind for kind in marked if (kind, id) in alerted) for id in data["period"]]
    data = data.assign(open=data["period"].isin(timeline.open), alerts=kinds)
    return Chart(sheet, caption, note=note, key=key, alt=" ".join(alt), data=data, narrow=narrow)


def _draw(
    lined: pd.DataFrame,
    dotted: pd.DataFrame | None,
    marked: dict[str, list[str]],
    timeline: Timeline,
    width: int,
) -> Sheet:
    """`dotted` has the periods' own means, if the line is smoothed."""
    periods, rows = timeline.periods, lined.to_dict("records")
    ids, times = {period.id: index for index, period in enumerate(periods)}, middles(periods)
    sheet = Sheet(width, 208 if width == NARROW else 250)
    key = [
        KeyEntry(name, axis.colour, dashes=AXIS_DASHES[name], text_colour=axis.colour)
        for name, axis in AXES.items()
    ]
    key += [KeyEntry(KINDS[k], _COLOURS[k], _MARKERS[k], text_colour=_COLOURS[k]) for k in marked]
    key += [KeyEntry("gap", _GAP, "s")] * bool(timeline.gaps)
    box = Box(36, sheet.key(key) + 8, width - 34, sheet.height - LABELS_HEIGHT)
    plot = time_plot(sheet, box, periods[0], periods[-1], timeline.limits)
    _draw_gaps(plot, timeline.gaps)
    plot.y_axis(18, grid=True)

    at = np.array([ids[row["period"]] for row in rows])
    instrument = lined["instrument"].to_numpy()
    changed = instrument[1:] != instrument[:-1]
    borders = [day(periods[index].start) for index in at[1:][changed]]
    plot.strokes(borders, plot.y[0], borders, plot.y[1], MUTED, dashes=_BORDER)
    for kind, found in marked.items():
        x = plot.pixels(times[[ids[id] for id in found]], 0)[:, 0]
        top = box.top + (0 if kind == "shift" else 9)
        sheet.strokes(x, box.bottom, x, top, _COLOURS[kind], 0.8, alpha=0.45)
        sheet.dots(x, top, _COLOURS[kind], 8, _MARKERS[kind])
    is_open = lined["period"].isin(timeline.open if dotted is None else ()).to_numpy()
    # A line never crosses a thin period or a change of instrument, nor reaches an open period.
    breaks = np.flatnonzero((np.diff(at) > 1) | changed | is_open[1:]) + 1
    _draw_series(plot, lined, times[at], np.split(np.arange(len(at)), breaks), is_open)
    if dotted is not None:
        for hollow, own in dotted.groupby(dotted["period"].isin(timeline.open)):
            x = times[[ids[id] for id in own["period"]]]
            for name, axis in AXES.items():
                plot.dots(x, own[name], axis.colour, 4, AXIS_MARKERS[name], bool(hollow))

    half = (box.right - box.left) / len(periods) / 2
    for row, (x, _) in zip(rows, plot.pixels(times[at], 0), strict=True):
        said = f"In {row['period']}{'' if dotted is None else ', smoothed'}: {scores(row)}."
        sheet.spots.append(Spot(row, said, box._replace(left=x - half, right=x + half)))
    return sheet


def _draw_gaps(plot: Plot, gaps: Sequence[tuple[datetime, datetime]]) -> None:
    """By the pixel, so that a thousand short ones cost no more than a few."""
    ends = plot.pixels([day(end) for gap in gaps for end in gap], 0)[:, 0]
    pixels = {x for start, end in ends.astype(int).reshape(-1, 2) for x in range(start, end + 1)}
    starts, stops = (sorted(x for x in pixels if x + side not in pixels) for side in (-1, 1))
    for left, right in zip(starts, stops, strict=True):
        plot.sheet.box(plot.box._replace(left=left, right=right + 1), _GAP)


def _draw_series(plot: Plot, series: pd.DataFrame, x: Any, runs: list[Any], is_open: Any) -> None:
    alone = np.array([run[0] for run in runs if len(run) == 1], dtype=int)
    pixel = (plot.x[1] - plot.x[0]) / (plot.box.right - plot.box.left)
    latest = {}
    for (name, axis), aside in zip(AXES.items(), np.linspace(-1.5, 1.5, len(AXES)), strict=True):
        colour = axis.colour
        mean, low, high = (series[name + part].to_numpy() for part in ("", "_low", "_high"))
        for run in (run for run in runs if len(run) > 1):
            back = run[::-1]
            plot.area([*x[run], *x[back]], [*low[run], *high[back]], colour, alpha=0.16)
            plot.line(x[run], mean[run], colour, 1.8, dashes=AXIS_DASHES[name])
        # Side by side, so that one interval does not hide another.
        apart = x + aside * pixel
        plot.strokes(apart[alone], low[alone], apart[alone], high[alone], colour, 2.5, alpha=0.3)
        for hollow in (False, True):
            shown = alone[is_open[alone] == hollow]
            plot.dots(apart[shown], mean[shown], colour, 5.5, AXIS_MARKERS[name], hollow)
        latest[colour] = mean[-1]
    # The last values, from the highest down, each clear of the one above.
    below = plot.box.top
    for colour, value in sorted(latest.items(), key=lambda pair: -pair[1]):
        [(left, y)] = plot.pixels(x[-1], value)
        plot.sheet.text(left + 5, max(y, below), signed(value), size=10, colour=colour)
        below = max(y, below) + 11
