"""Choose and draw the figures of a page, the most important first, within its size."""

import hashlib
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import TypeGuard

import numpy as np
import pandas as pd

from stereometer.periods import Period
from stereometer.records import AXES
from stereometer.reports import corrections
from stereometer.reports.charts import Caption, Chart, bars, maps, trends
from stereometer.reports.charts.style import NARROW
from stereometer.reports.results import PLACE, GroupResult, Row, SourceResults
from stereometer.reports.spans import TimeSpan
from stereometer.wording import counted, label, listed

# A kind of figure, then the group and the term that it shows, if it has them.
Key = tuple[str, ...]
# Each figure, how to draw it, its title, and the time that it covers.
Plan = Iterator[tuple[Key, Callable[[Caption], Chart], str, TimeSpan]]

MAX_MAPPED = 60
_TREND_PERIODS = 52
# Over all of a source's trends, which take about 300 bytes for each group and period.
_TREND_POINTS = 3_000
# Fewer periods say nothing of how fast a level moves.
_LEAST_SMOOTHED = 6


def slug(*names: str) -> str:
    """Safe in an id and a file name, and different for different names."""
    plain = "-".join(re.sub(r"[^a-z0-9_]+", "_", name.lower())[:32] for name in names)
    if plain.split("-") == list(names):
        return plain
    return f"{plain}-{hashlib.sha256(repr(names).encode()).hexdigest()[:6]}"


def draw(results: SourceResults, *plans: Plan, room: float = np.inf) -> dict[Key, Chart | None]:
    """Each figure that there is data for. Once `room` bytes are used, the rest are None."""
    drawn: dict[Key, Chart | None] = {}
    for key, make, title, span in chain(*plans):
        drawn[key] = None
        if room > 0:
            chart = make(caption(results, key, title, span))
            room -= chart.size
            drawn[key] = chart if room > 0 else None
    return drawn


def caption(results: SourceResults, key: Key, title: str, span: TimeSpan) -> Caption:
    name = f"{results.span.id}-{slug(results.source, *key)}"
    made = corrections.number(results)
    by_hand = f"from results with {counted(made, 'correction')} by hand" if made else ""
    origin = "; ".join(filter(None, [f"Source: {results.source}", results.scope, by_hand]))
    return Caption(name, title, span.dates, origin, results.is_generated)


def report_plans(results: SourceResults) -> list[Plan]:
    return [map_plan(results), _funnel_plan(results), trend_plan(results), detail_plan(results)]


def map_plan(results: SourceResults, title: str = "") -> Plan:
    shown = [group for group in results.by_importance if group.measured][:MAX_MAPPED]
    if not shown:
        return
    before = {}
    if (period := results.span.period) and not results.span.is_timeless:
        earlier = _enough(results, results.series["period"] == period.shifted(-1).id)
        before = {row["instrument"]: row for row in earlier.to_dict("records")}
    rows = [
        {"group": group.name, "name": group.label, "voices": group.voices, "alert": group.alerted}
        | {column: group.place[column] for column in PLACE}
        | {f"{axis}_before": value for axis, value in _origin(results, group, before).items()}
        for group in sorted(shown, key=lambda group: (group.label, group.name))
    ]
    title = title or f"How each group was described, {results.span.dates}"
    table, among = pd.DataFrame(rows), len(results.measured)
    make = partial(maps.group_map, table, period=results.span.noun, among=among)
    yield ("map",), make, title, results.span


def _origin(results: SourceResults, group: GroupResult, before: dict[str, Row]) -> dict[str, float]:
    """Where a point's tail starts: the period before, or the baseline that a shift has left.

    A drift's last step can go either way, and a split is no movement, so it has no tail.
    """
    if not group.alerted:
        place = before.get(group.place["instrument"])
        return {axis: place[axis] if place else np.nan for axis in AXES}
    moved = {
        alert["axis"]: alert["before"]
        for alert in results.alerts_in_span("shift")
        if alert["group"] == group.name and alert["shape"] != "split"
    }
    if not moved:
        return dict.fromkeys(AXES, np.nan)
    return {axis: moved[axis] if axis in moved else group.tests[axis]["baseline"] for axis in AXES}


def trend_plan(
    results: SourceResults, *, whole: bool = False, only: str = "", width: int = NARROW
) -> Plan:
    """A period's trends look back a fixed way; those of a range or the `whole` study, all of it.

    `only` names one group, which then has the scale to itself.
    """
    config, span, series = results.config, results.span, results.series
    if span.is_timeless:
        return
    series = series[series["group"] == only] if only else series
    most = max(12, _TREND_POINTS // max(series["group"].nunique(), 1))
    if span.period and not whole:
        most = min(most, _TREND_PERIODS)
    if span.period is None:
        series = series[series["period"] >= span.first_period(config.period).id]
    if series.empty:
        return
    last = span.period if span.period and not whole else Period.parse(series["period"].max())
    periods, first = [last], series["period"].min()
    while len(periods) < most and periods[0].id > first:
        periods.insert(0, periods[0].shifted(-1))
    series = series[series["period"] >= periods[0].id].sort_values("period")
    lines = {}
    for name, rows in series.groupby("group"):
        own, level = rows[rows["voices"] >= config.analysis.min_voices], _level(results, rows)
        if len(own) > 1 or level is not None:
            lines[name] = own, level
    if not lines:
        return
    drawn = [own if level is None else level for own, level in lines.values()]
    first = min(each["period"].min() for pair in lines.values() for each in pair if _has_rows(each))
    periods = [period for period in periods if period.id >= first]
    values = np.concatenate(
        [each[PLACE].to_numpy().ravel() for each in drawn]
        + [own[list(AXES)].to_numpy().ravel() for own, _ in lines.values()]
    )
    timeline = trends.Timeline(
        periods,
        open=frozenset(
            p.id for p in periods if not p.is_closed(now=results.now, grace=config.grace)
        ),
        gaps=results.gaps,
        limits=(min(values.min(), -0.2) - 0.03, max(values.max(), 0.2) + 0.03),
    )
    covered = TimeSpan(periods[0].start, last.end)
    for group in results.by_importance:
        if group.name in lines:
            own, level = lines[group.name]
            alerts = [alert for alert in results.alerts if alert["group"] == group.name]
            make = partial(trends.trend, own, alerts, timeline, smoothed=level, width=width)
            title = group.label + " (smoothed)" * (level is not None)
            yield ("trend", group.name), make, title, covered


def _has_rows(frame: pd.DataFrame | None) -> TypeGuard[pd.DataFrame]:
    return frame is not None and not frame.empty


def _level(results: SourceResults, rows: pd.DataFrame) -> pd.DataFrame | None:
    """The smoothed level of a thin group, if it has the voices for one."""
    config = results.config
    enough = rows["voices"] >= max(config.analysis.min_voices, config.alerts.min_voices)
    if results.smooth is None or 2 * enough.sum() > len(rows):
        return None
    parts = [
        results.smooth(each).assign(instrument=instrument)
        for instrument, each in rows.groupby("instrument")
        if len(each) >= _LEAST_SMOOTHED and each["voices"].sum() >= 3 * config.analysis.min_voices
    ]
    level = pd.concat(parts).sort_values("period") if parts else None
    return level if _has_rows(level) else None


def _funnel_plan(results: SourceResults) -> Plan:
    if (funnel := results.funnel) is None:
        return
    candidates, is_statement = funnel["candidates"], funnel["is_statement"]
    steps = {
        "Posts that mention a group": results.posts,
        "Candidate clauses in them": int(candidates.sum()),
        "Statements about a whole group": int(candidates[is_statement].sum()),
        "Kept: asserted": int(candidates[is_statement & (funnel["stance"] == "asserted")].sum()),
        "Counted": int(candidates[funnel["counted"]].sum()),
    }
    yield ("funnel",), partial(bars.funnel, steps), "From posts to counted statements", results.span


def split_plan(results: SourceResults) -> Plan:
    for split in results.splits:
        if rows := [group.place | {"name": value} for value, group in split.values.items()]:
            make = partial(bars.intervals, pd.DataFrame(rows))
            title = f"{label(split.group)}, by {results.by}"
            yield ("values", split.group), make, title, results.span


def detail_plan(results: SourceResults) -> Plan:
    groups = results.by_importance
    for group in groups:
        yield from _theme_plan(group, group.span or results.span, terms=False)
    least = results.config.analysis.min_voices
    for group in groups:
        rows = [row | {"name": f"“{row['term']}”"} for row in group.terms if row["voices"] >= least]
        rows = rows if len(group.terms) > 1 else []
        settings = results.config.groups.get(group.name)
        versus = [g for g in results.measured if settings and g.name == settings.versus]
        rows += [other.place | {"name": other.label} for other in versus]
        if group.measured and rows:
            table = pd.DataFrame([group.place | {"name": "Whole group"}, *rows])
            shows = ["its terms"] * (len(rows) > len(versus)) + [each.label for each in versus]
            title, span = f"{group.label}, beside {listed(shows)}", group.span or results.span
            make = partial(bars.intervals, table, others=len(versus))
            yield ("terms", group.name), make, title, span
    for group in groups:
        yield from _theme_plan(group, group.span or results.span, terms=True)


def _theme_plan(group: GroupResult, span: TimeSpan, *, terms: bool) -> Plan:
    for each in group.theme_searches:
        if bool(each.term) == terms and each.cells is not None:
            key = ("themes", group.name, each.term) if terms else ("themes", group.name)
            title = f"{group.label}: themes of “{each.term}”" if terms else f"{group.label}: themes"
            # A thin period's themes reach back to earlier ones.
            since = TimeSpan(Period.parse(each.since).start, span.end) if span.period else span
            yield key, partial(maps.theme_map, each.themes, each.cells), title, since


def _enough(results: SourceResults, chosen: "pd.Series[bool]") -> pd.DataFrame:
    series = results.series
    return series[(series["voices"] >= results.config.analysis.min_voices) & chosen]
