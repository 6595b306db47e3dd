"""Figures 1 to 3 of Charlesworth et al. (2022), for one group of a corpus."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from stereometer.periods import Period
from stereometer.reports.charts import FAINT, NARROW, PALETTE, Chart, chart, drawing, new_figure
from stereometer.wording import signed

_TICKS = 5


@drawing()
def series_figure(
    rows: pd.DataFrame,
    column: str,
    periods: Sequence[str],
    *,
    name: str,
    title: str,
    limits: tuple[float, float],
) -> Chart:
    """A value and its interval in each period. A withheld period breaks the line."""
    figure = new_figure(NARROW, 170)
    axes = figure.add_axes((0.12, 0.15, 0.8, 0.8))
    series = rows.set_index("period").reindex(list(periods))
    time = np.array([Period.parse(period).start.toordinal() for period in periods])
    axes.axhline(0, color=FAINT, linewidth=0.7)
    axes.vlines(time, series["low"], series["high"], color=PALETTE[0], alpha=0.25, linewidth=4)
    axes.plot(time, series[column], color=PALETTE[0], marker="o", markersize=4, linewidth=1.3)
    axes.set_ylim(limits)
    axes.locator_params(axis="y", nbins=4)
    margin = max(1, np.ptp(time) / 30)
    axes.set_xlim(time[0] - margin, time[-1] + margin)
    ticks = _ticks(periods)
    axes.set_xticks(time[ticks], [periods[tick] for tick in ticks])
    axes.tick_params(labelsize=11)
    first, last = rows.iloc[0], rows.iloc[-1]
    alt = (
        f"From {signed(first[column])} in {first['period']} to {signed(last[column])} in "
        f"{last['period']}."
    )
    data = rows[["period", column, "low", "high"]]
    return chart(figure, name=name, title=title, alt=alt, data=data)


@drawing()
def matrix_figure(
    rows: pd.DataFrame, periods: Sequence[str], *, name: str, title: str, lowest: float
) -> Chart:
    """Correlations between periods, from red at `lowest` to blue at 1, as in the paper."""
    figure = new_figure(NARROW, 250)
    axes = figure.add_axes((0.24, 0.11, 0.63, 0.86))
    matrix = rows.pivot(index="period", columns="since", values="r")
    matrix = matrix.reindex(index=list(periods[1:]), columns=list(periods[:-1]))
    image = axes.imshow(matrix, cmap="RdYlBu", vmin=lowest, vmax=1, interpolation="none")
    _label_matrix(axes, across=periods[:-1], down=periods[1:])
    bar = figure.colorbar(image, cax=figure.add_axes((0.85, 0.55, 0.025, 0.4)))
    bar.set_ticks([lowest, 1], labels=[f"{lowest:g}".replace("-", "−"), "r = 1"], fontsize=11)
    least, most = map(signed, rows["r"].agg(["min", "max"]))
    alt = f"Correlations between periods, from {least} to {most}."
    data = rows[["since", "period", "words", "r", "low", "high"]]
    return chart(figure, name=name, title=title, alt=alt, data=data)


def _label_matrix(axes: Axes, *, across: Sequence[str], down: Sequence[str]) -> None:
    for axis, periods in ((axes.xaxis, across), (axes.yaxis, down)):
        ticks = _ticks(periods)
        axis.set_ticks(ticks, [periods[tick] for tick in ticks], fontsize=11)


def _ticks(periods: Sequence[str]) -> list[int]:
    """Evenly spaced, and fewer for long ids such as 2013-W20."""
    most = _TICKS if periods[0].isdigit() else _TICKS - 2
    return list(range(0, len(periods), math.ceil(len(periods) / most)))
