"""A group's warmth and competence over time, with their bands, alerts and gaps."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd

from stereometer.periods import Period
from stereometer.records import AXES
from stereometer.reports import charts
from stereometer.reports.canvas import Canvas, Scale, text_width
from stereometer.reports.charts import ALERT, AXIS_COLOURS, FAINT, MUTED, NARROW, RULE, Chart
from stereometer.reports.results import Row
from stereometer.wording import counted, listed, signed

_HEIGHT = 196
_DASHES = {"warmth": "solid", "competence": (0, (3, 1.2))}
_GAP = "#e9e7e2"
_MARKERS = {"shift": "D", "campaign": "v"}

# The periods with each kind of alert.
_Marked = dict[str, list[str]]


@dataclass(frozen=True)
class Timeline:
    """What the trends of one source share, so that they can be read against each other."""

    periods: Sequence[Period]
    # The periods that have not closed.
    open: frozenset[str]
    gaps: Sequence[tuple[datetime, datetime]]
    low: float
    high: float


def trend(
    series: pd.DataFrame, alerts: Sequence[Row], timeline: Timeline, *, name: str, title: str
) -> Chart:
    """`series` has a row for each period with enough voices: its `instrument`, and each axis."""
    ids = {period.id: index for index, period in enumerate(timeline.periods)}
    canvas = Canvas(NARROW, _HEIGHT)
    x = Scale(-0.5, len(ids) - 0.5, 32, NARROW - 6)
    y = Scale(timeline.low, timeline.high, _HEIGHT - 20, 24)
    gaps = _draw_frame(canvas, timeline, x, y)

    at = series["period"].map(ids).to_numpy()
    is_open = series["period"].isin(timeline.open).to_numpy()
    instrument = series["instrument"].to_numpy()
    changed = instrument[1:] != instrument[:-1]
    # A line never crosses a thin period or a change of instrument, nor reaches an open period.
    breaks = np.flatnonzero((np.diff(at) > 1) | changed | is_open[1:]) + 1
    runs = np.split(np.arange(len(at)), breaks)
    borders = x(at[1:][changed] - 0.5)
    canvas.segments(borders, y.start, borders, y.end, MUTED, linestyle=(0, (4, 3)))

    marked = {
        kind: sorted({row["period"] for row in alerts if row["kind"] == kind} & ids.keys())
        for kind in _MARKERS
    }
    for kind, marker in _MARKERS.items():
        across = x(np.array([ids[period] for period in marked[kind]]))
        top = y.end + (0 if kind == "shift" else 9)
        canvas.segments(across, y.start, across, top, ALERT, 0.8, alpha=0.45)
        canvas.dots(across, np.full(len(across), top), ALERT, 8, marker=marker)
    for axis in AXES:
        _draw_series(canvas, axis, series, x(at), y, runs, is_open)
    _draw_key(canvas, marked, gaps=gaps)

    kinds = [" ".join(kind for kind in marked if id in marked[kind]) for id in series["period"]]
    data = series.assign(open=is_open, alerts=kinds)
    alt = _describe(series, marked, gaps=gaps, changed=bool(changed.any()))
    return charts.chart(canvas.figure, name=name, title=title, alt=alt, data=data)


def _draw_frame(canvas: Canvas, timeline: Timeline, x: Scale, y: Scale) -> bool:
    """The scales and the gaps. Returns whether there was a gap to draw."""
    periods = timeline.periods
    edges = [period.start.timestamp() for period in periods] + [periods[-1].end.timestamp()]
    places = x(np.arange(len(edges)) - 0.5)
    spans = [np.interp([a.timestamp(), b.timestamp()], edges, places) for a, b in timeline.gaps]
    # Gaps are marked by the pixel, so that a thousand short ones cost no more than a few.
    pixels = {p for a, b in spans if b > a for p in range(int(a), int(b) + 1)}
    starts, ends = (sorted(p for p in pixels if p + side not in pixels) for side in (-1, 1))
    for left, right in zip(starts, ends, strict=True):
        canvas.box(left, y.end, right + 1, y.start, _GAP)

    ticks = y.ticks(0.5 if y.high - y.low > 1.1 else 0.2)
    canvas.segments(x.start, y(np.array(ticks)), x.end, y(np.array(ticks)), RULE, 0.6)
    canvas.line([x.start, x.end], [y(0), y(0)], FAINT)
    for tick in ticks:
        canvas.note(x.start - 4, y(tick), signed(tick, 1), align="right")
    last = len(periods) - 1
    marks = np.unique([0, last // 2, last])
    canvas.segments(x(marks), y.start, x(marks), y.start + 4, FAINT)
    for index in marks:
        half = text_width(periods[index].id, 11) / 2
        across = min(max(x(index), half), NARROW - half)
        canvas.note(across, y.start + 12, periods[index].id, align="center")
    return bool(pixels)


def _draw_series(
    canvas: Canvas, axis: str, series: pd.DataFrame, x: Any, y: Scale, runs: list[Any], is_open: Any
) -> None:
    colour = AXIS_COLOURS[axis]
    mean, low, high = (y(series[axis + part].to_numpy()) for part in ("", "_low", "_high"))
    for run in (run for run in runs if len(run) > 1):
        canvas.area([*x[run], *x[run[::-1]]], [*low[run], *high[run[::-1]]], colour, alpha=0.16)
        canvas.line(x[run], mean[run], colour, 1.8, linestyle=_DASHES[axis])
    alone = np.array([run[0] for run in runs if len(run) == 1], dtype=int)
    # Side by side, so that one interval does not hide the other.
    x = x + (-1.5 if axis == "warmth" else 1.5)
    canvas.segments(x[alone], low[alone], x[alone], high[alone], colour, 2.5, alpha=0.3)
    for hollow in (False, True):
        shown = alone[is_open[alone] == hollow]
        canvas.dots(
            x[shown], mean[shown], colour, 5.5, marker=charts.AXIS_MARKERS[axis], hollow=hollow
        )


def _draw_key(canvas: Canvas, marked: _Marked, *, gaps: bool) -> None:
    for left, axis in zip((0, 68), AXES, strict=True):
        canvas.line([left, left + 15], [7, 7], AXIS_COLOURS[axis], 1.8, linestyle=_DASHES[axis])
        canvas.text(left + 19, 7, axis, size=11, colour=AXIS_COLOURS[axis])
    left = 166
    for kind, marker in _MARKERS.items():
        if marked[kind]:
            canvas.dots(left + 4, 7, ALERT, 8, marker=marker)
            canvas.text(left + 12, 7, kind, size=11, colour=ALERT)
            left += 20 + 7 * len(kind)
    if gaps:
        canvas.box(left, 2, left + 10, 12, _GAP)
        canvas.note(left + 14, 7, "gap")


def _describe(series: pd.DataFrame, marked: _Marked, *, gaps: bool, changed: bool) -> str:
    first, last = series.iloc[0], series.iloc[-1]
    parts = [f"{counted(len(series), 'period')} with enough voices."]
    parts += [
        f"In {row['period']}, warmth was {signed(row['warmth'])} and competence "
        f"{signed(row['competence'])}."
        for row in (first, last)
    ]
    parts += [f"A {kind} alert in {listed(ids)}." for kind, ids in marked.items() if ids]
    parts += ["Collection had gaps."] * gaps + ["The instrument changed on the way."] * changed
    return " ".join(parts)
