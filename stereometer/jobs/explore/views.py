"""Each view of a selection: its table, its figures, and what qualifies them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial

import pandas as pd

from stereometer.analysis.smoothing import smoothed_levels
from stereometer.errors import UsageError
from stereometer.jobs.explore.means import means, uncorrected
from stereometer.jobs.explore.scope import Scope
from stereometer.jobs.explore.themes import with_themes
from stereometer.jobs.publish import exports
from stereometer.jobs.publish.narrowing import checked_name
from stereometer.jobs.publish.splits import MOST_VALUES
from stereometer.periods import needs_time
from stereometer.records import AXES
from stereometer.records.attributes import COMMUNITY, SOURCE
from stereometer.reports import caveats, corrections, figures
from stereometer.reports.charts import Chart, bars, maps
from stereometer.reports.charts.style import NARROW
from stereometer.reports.results import UNTESTED, GroupResult, Row, SourceResults, by_group, places
from stereometer.reports.spans import TimeSpan
from stereometer.storage import summaries
from stereometer.wording import label, listed

_WIDE_TREND = 720
_MOST_NAMED = 8
_THEME_COLUMNS = ["source", "group", "theme", "size", "share", *AXES, "radius", "words"]


@dataclass(frozen=True)
class View:
    table: pd.DataFrame
    # By group. One that shows them all is under "".
    figures: dict[str, Chart]
    notes: list[str]
    # The rest is for the app's pages, and may change.
    results: SourceResults
    details: Row = field(default_factory=dict)


def of_map(scope: Scope, now: datetime) -> View:
    table, shown = _whole_span(scope, now)
    return view_of(table, shown, figures.map_plan(shown))


def of_terms(scope: Scope, now: datetime) -> View:
    table, shown = _whole_span(scope, now, terms=True)
    rows = {
        group.name: [group.place | {"name": "Whole group"}]
        + [row | {"name": f"“{row['term']}”"} for row in group.terms]
        for group in shown.by_importance
        if len(group.terms) > 1
    }
    return view_of(table, shown, _intervals(shown, rows, "terms"))


def attribute(scope: Scope, by: str | None) -> str:
    """The one named, or else the usual one."""
    known = [name for source, name in scope.holdings.values if source == scope.source]
    if by == SOURCE:
        raise UsageError("A selection has one source. To set two side by side, compare them.")
    if by is None and not known:
        raise UsageError("These posts have no attribute. To add a column, replay it with --keep.")
    by = by or (COMMUNITY if COMMUNITY in known else known[0])
    return by if by in known else checked_name(scope.folder, by)


def of_attributes(scope: Scope, now: datetime, *, by: str | None) -> View:
    by = attribute(scope, by)
    table = means(scope, by=by)
    found = places(table.fillna({"value": ""}))
    rows: dict[str, list[Row]] = {}
    for row in found.sort_values(["voices", "value"], ascending=[False, True]).to_dict("records"):
        rows.setdefault(row["group"], []).append(row | {"name": row["value"]})
    # As in a report that is split, each value of a group stands for a group.
    tables = {"estimates": table, "uncorrected": uncorrected(scope, by=by)}
    tables = {name: _values_as_groups(each) for name, each in tables.items() if len(each)}
    groups = by_group(tables, [], min_voices=scope.folder.config.analysis.min_voices)
    shown = results_of(scope, now, [replace(each, heading=each.name) for each in groups])
    named = {group: [row for row in its if row["value"]] for group, its in rows.items()}
    plan = _intervals(shown, named, f"by {by}")
    return view_of(exports.with_name(table, by), shown, plan, by=by, values=rows)


def _values_as_groups(table: pd.DataFrame) -> pd.DataFrame:
    names = table["group"].map(label) + " (" + table["value"].fillna("no value") + ")"
    return table.assign(group=names, value="")


def of_trends(scope: Scope, now: datetime, *, only: Sequence[str] | None = None) -> View:
    """Of whole periods, so that a point is never part of one."""
    config = scope.folder.config
    if config.is_timeless:
        raise needs_time("A trend")
    first, last = scope.span.first_period(config.period), scope.span.last_period(config.period)
    scope, alerts = replace(scope, span=TimeSpan(first.start, last.end)), []
    if scope.having:
        table, without = means(scope, periods=True), uncorrected(scope, periods=True)
    else:
        table, found = _stored(scope, now, "estimates", "alerts")
        table, alerts = table[table["term"] == ""].reset_index(drop=True), found.to_dict("records")
        without = _stored_uncorrected(scope)
    series = places(table)
    sums = series.assign(anonymous=series["anonymous"] * series["statements"])
    sums = sums.groupby("group")[["voices", "statements", "anonymous"]].sum()
    # Not of the whole span, but enough to put the groups in order and to warn of missing authors.
    heard = sums.assign(anonymous=sums["anonymous"] / sums["statements"]).to_dict("index")
    names = only or scope.names
    groups = [GroupResult(name, heard.get(name, {}), measured=name in heard) for name in names]
    shown = replace(
        results_of(scope, now, groups),
        series=series,
        uncorrected_series=places(without[without["group"].isin(names)]).to_dict("records"),
        alerts=alerts,
        smooth=partial(smoothed_levels, min_voices=config.analysis.min_voices),
    )
    # Stored figures outlive the text.
    shown = shown if scope.having else replace(shown, expired=[])
    width = _WIDE_TREND if len(names) <= 3 else NARROW
    return view_of(table, shown, figures.trend_plan(shown, width=width))


def of_themes(scope: Scope, now: datetime) -> View:
    groups = [with_themes(scope, group) for group in groups_of(scope, means(scope))]
    searches = [(group, each) for group in groups for each in group.theme_searches]
    rows = [
        {"source": scope.source, "group": group.name, **theme}
        for group, search in searches
        for theme in search.themes
    ]
    plan = (
        (("themes", group.name), make, f"{group.label}: themes", scope.span)
        for group, search in searches
        if search.cells is not None
        for make in [partial(maps.theme_map, search.themes, search.cells)]
    )
    return view_of(pd.DataFrame(rows, columns=_THEME_COLUMNS), results_of(scope, now, groups), plan)


def of_alerts(scope: Scope, now: datetime) -> View:
    """The tests are of all that the study counts, so only the dates and groups narrow them."""
    if scope.folder.config.is_timeless:
        raise needs_time("An alert")
    whole = replace(scope, groups=tuple(scope.names), terms=(), where=(), stances=(), aspects=())
    alerts, tests = _stored(whole, now, "alerts", "shift_tests")
    alerted = sorted(set(alerts["group"]) - {""})
    notes = [_coverage(tests, scope.folder.config.period)]
    if scope.having:
        notes.append("Alerts are found in all of a group’s counted statements. Only the dates, the "
                     "source and the groups narrow this view.")  # fmt: skip
    # Of every group, since a correction can also prevent an alert.
    without = places(_stored_uncorrected(whole)).to_dict("records")
    shown = replace(results_of(whole, now, []), uncorrected_series=without)
    notes += filter(None, [corrections.corrected(shown)])
    if not alerted:
        return View(alerts, {}, notes, shown)
    trends = of_trends(whole, now, only=alerted)
    return View(alerts, trends.figures, notes, trends.results)


def _coverage(tests: pd.DataFrame, period: str) -> str:
    """So that no alert is never taken for no change."""
    if tests.empty:
        return f"No closed {period} here has statements, so nothing was tested."
    ran = (~tests["status"].isin(UNTESTED)).groupby([tests["group"], tests["period"]]).any()
    counts = ran.groupby("group").agg(["sum", "size"]).sort_values("sum", ascending=False)
    each = (f"{label(str(group))} {tested} of {of}" for group, tested, of in counts.itertuples())
    rest = " The others had too few voices, too little past, or a gap." * (not ran.all())
    return f"{period.capitalize()}s tested for a shift: {listed(each, _MOST_NAMED)}.{rest}"


def of_statements(scope: Scope, now: datetime, *, private: bool) -> View:
    table = exports.statements_table(scope.folder, scope.criteria, private=private)
    return View(table, {}, [], results_of(scope, now, []))


def groups_of(
    scope: Scope, table: pd.DataFrame, without: pd.DataFrame | None = None
) -> list[GroupResult]:
    """The selection's, from its means over the whole span, and those `without` corrections."""
    tables = {"estimates": table, "uncorrected": uncorrected(scope) if without is None else without}
    return by_group(tables, scope.names, min_voices=scope.folder.config.analysis.min_voices)


def results_of(scope: Scope, now: datetime, groups: list[GroupResult]) -> SourceResults:
    """Enough of them to draw, and to say what qualifies the drawing."""
    span, held = scope.span, scope.holdings
    return SourceResults(
        scope.source,
        span,
        scope.folder.config,
        now,
        groups,
        {},
        series=pd.DataFrame(columns=["period", "voices"]),
        alerts=[],
        gaps=[(start, min(end, now)) for start, end in held.gaps.get(scope.source, [])],
        posts=0,
        funnel=pd.DataFrame(),
        instruments=[],
        validation=pd.DataFrame(),
        expired=[] if _is_stored(scope) else scope.expired,
        unread=[
            each
            for each in held.unread
            if scope.source in each.sources and each.first < span.end and span.start <= each.last
        ],
        having=scope.having,
    )


def view_of(
    table: pd.DataFrame, shown: SourceResults, plan: figures.Plan, **details: object
) -> View:
    charts = {
        "".join(key[1:]): make(figures.caption(shown, key, title, span))
        for key, make, title, span in plan
    }
    return View(table, charts, caveats.warnings(shown), shown, details)


def _whole_span(
    scope: Scope, now: datetime, *, terms: bool = False
) -> tuple[pd.DataFrame, SourceResults]:
    if _is_stored(scope):
        [table] = _stored(scope, now, "estimates")
        table = table[terms | (table["term"] == "")].reset_index(drop=True)
        without = _stored_uncorrected(scope)
    else:
        table, without = means(scope, terms=terms), None
    return table, results_of(scope, now, groups_of(scope, table, without))


def _is_stored(scope: Scope) -> bool:
    """One whole period keeps its means after its text has expired."""
    return bool(scope.span.period and scope.expired and not scope.having)


def _stored(scope: Scope, now: datetime, *names: str) -> list[pd.DataFrame]:
    """The exported rows of its source, groups and periods."""
    return [_own(scope, table) for table in exports.tables(scope.folder, names, now=now).values()]


def _stored_uncorrected(scope: Scope) -> pd.DataFrame:
    """Of whole groups. It is as fresh as the stored estimates."""
    with scope.folder.store.read() as db:
        table = summaries.read(db, "uncorrected")
    return _own(scope, table[table["term"] == ""])


def _own(scope: Scope, table: pd.DataFrame) -> pd.DataFrame:
    kind = scope.folder.config.period
    first, last = scope.span.first_period(kind).id, scope.span.last_period(kind).id
    return table[
        (table["source"] == scope.source)
        & table["group"].isin(["", *scope.names])
        & table["period"].between(first, last)
    ].reset_index(drop=True)


def _intervals(shown: SourceResults, rows: dict[str, list[Row]], what: str) -> figures.Plan:
    """For each group, its first rows that have enough voices, if that leaves any."""
    for group, its in rows.items():
        if enough := [row for row in its if row["voices"] >= shown.config.analysis.min_voices]:
            make: Callable[..., Chart] = partial(bars.intervals, pd.DataFrame(enough[:MOST_VALUES]))
            yield ("rows", group), make, f"{label(group)}: {what}", shown.span
