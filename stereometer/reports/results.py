"""What a page is made from: the tables of one source and span, arranged by group."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

import pandas as pd

from stereometer import wording
from stereometer.config.schema import Config
from stereometer.records import AXES, GENERATED, Extreme, Instrument
from stereometer.records.alerts import MOVES
from stereometer.records.archives import Unread
from stereometer.records.attributes import Where
from stereometer.records.series import SERIES
from stereometer.reports.spans import TimeSpan

Row = dict[Any, Any]
Tables = Mapping[str, pd.DataFrame]

# The columns of a place: each axis, with its interval.
PLACE = [axis + part for axis in AXES for part in ("", "_low", "_high")]
# Of a group's tests, the one that comes first here speaks for it.
_STATUSES = (*MOVES, "continuing", "returned", "gap", "few_voices", "short_baseline", "steady")
UNTESTED = ("gap", "few_voices", "short_baseline")
# The kinds of move that are not called a shift.
PASSING = MOVES[1:]
# The one name by which a page calls each kind of alert.
KINDS = {
    "shift": "shift",
    "spike": "spike",
    "thread": "one thread",
    "mix": "new mix",
    "season": "yearly event",
    "campaign": "campaign",
    "source": "source",
}
# After so many periods, the level that a shift reached is the group's usual one.
_REMEMBERED = 52


@dataclass(frozen=True)
class ThemeSearch:
    """An attempt to find themes, for a whole group or one term, in the periods from `since`."""

    term: str
    since: str
    voices: int
    unclustered: float
    themes: list[Row]
    cells: pd.DataFrame | None
    # Themes of the period before that have merged into another, or scattered.
    dissolved: list[Row]


@dataclass
class GroupResult:
    name: str
    # Empty if nothing was counted. A place has `voices`, `statements` and the columns of PLACE.
    place: Row = field(default_factory=dict)
    # Whether the place rests on enough voices to be shown.
    measured: bool = False
    terms: list[Row] = field(default_factory=list)
    facets: dict[str, Row] = field(default_factory=dict)
    quadrants: dict[str, Row] = field(default_factory=dict)
    phrases: dict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))
    theme_searches: list[ThemeSearch] = field(default_factory=list)
    tests: dict[str, Row] = field(default_factory=dict)
    # The voices that the pattern `general` would give, if it was tried: estimate, low and high.
    prospect: Row = field(default_factory=dict)
    # If any statement was corrected: the place without that, and the number of `corrections`.
    uncorrected: Row = field(default_factory=dict)
    # Each term less the commonest, and the group less its comparison group: places with a `name`.
    differences: list[Row] = field(default_factory=list)
    # A side of a comparison has dates of its own.
    span: TimeSpan | None = None
    # For a name that holds an attribute's value, which is shown as it is spelled.
    heading: str = ""

    @property
    def label(self) -> str:
        return self.heading or wording.label(self.name)

    @property
    def voices(self) -> int:
        return int(self.place.get("voices", 0))

    @property
    def status(self) -> str:
        """What came of the test for a shift; empty if there was none."""
        found = {test["status"] for test in self.tests.values()}
        return next((status for status in _STATUSES if status in found), "")

    @property
    def tested(self) -> bool:
        if self.status == "thread":
            # That alert needs no test of the other voices, of which there may be too few.
            tests = self.tests.values()
            return all(t["status"] not in UNTESTED and pd.notna(t["change"]) for t in tests)
        return self.status not in ("", *UNTESTED)

    @property
    def pooled(self) -> int:
        """How many periods its test took together, to have enough voices."""
        return max((int(test["pooled_periods"]) for test in self.tests.values()), default=1)

    @property
    def set_aside(self) -> bool:
        """Whether its test left out an unusually large thread."""
        return any(test["set_aside"] for test in self.tests.values())

    @property
    def alerted(self) -> bool:
        return self.status == "shift"

    @property
    def has_detail(self) -> bool:
        """Whether there is more to show than its number of voices."""
        themes = any(each.cells is not None for each in self.theme_searches)
        return bool(self.place) and bool(self.measured or themes or self.phrases.get("counted"))

    @property
    def theme_changes(self) -> list[str]:
        found = {row["status"] for each in self.theme_searches for row in each.themes}
        return [status for status in ("new", "growing", "gone") if status in found]

    @property
    def smallest(self) -> float | None:
        """The smallest jump that would probably have raised an alert, on whichever axis."""
        sizes = [test["smallest"] for test in self.tests.values() if pd.notna(test["smallest"])]
        # No jump is larger than the scale is long.
        return max(sizes) if sizes and max(sizes) <= 2 else None


@dataclass(frozen=True)
class Split:
    """One group under the largest values of an attribute."""

    group: str
    values: dict[str, GroupResult]
    # The values left out: those with enough voices, and those with too few.
    rest: int
    thin: int
    # Counted statements that have no value.
    without: int
    # The lowest value and the highest, on each axis where they are clearly apart.
    extremes: Mapping[str, tuple[Extreme, Extreme]] = field(default_factory=dict)


@dataclass(frozen=True)
class SourceResults:
    """One source in one span. Sources are never pooled."""

    source: str
    span: TimeSpan
    config: Config
    now: datetime
    groups: list[GroupResult]
    # The lowest measured group and the highest, on each axis where they are clearly apart.
    extremes: Mapping[str, tuple[Extreme, Extreme]]
    # Places of whole groups in each period, and alerts, both up to the span's end.
    series: pd.DataFrame
    alerts: Sequence[Row]
    # Times in which the source was not read, and its posts not fetched later.
    gaps: Sequence[tuple[datetime, datetime]]
    # Posts that mention a term, and their candidates: rows of the `funnel` table. A comparison
    # has no funnel.
    posts: int
    funnel: pd.DataFrame | None
    instruments: Sequence[Instrument]
    validation: pd.DataFrame
    # Periods that a range leaves out, because their text has expired.
    expired: Sequence[str] = ()
    # Archives that reach into the span, and that some group has not had.
    unread: Sequence[Unread] = ()
    # The posts that the page is narrowed to.
    having: Where = ()
    # The attribute that the groups are split by, or whose mix a comparison holds constant.
    by: str = ""
    splits: Sequence[Split] = ()
    # Those before the span, on which its trends and tests rest.
    earlier_corrections: int = 0
    # In a view of trends: each corrected period's place without that, and its `corrections`.
    uncorrected_series: Sequence[Row] = ()
    # The alerts of shifts of the mean, each with its `fate` at the span's end.
    fates: Sequence[Row] = ()
    # The span's rows of `shift_tests` that had the data to run.
    tests_run: pd.DataFrame = field(default_factory=pd.DataFrame)
    # Gives the smoothed level of some rows of `series`. Without it, no trend is smoothed.
    smooth: Callable[[pd.DataFrame], pd.DataFrame] | None = None
    # The dates of a range as they were asked for. The span is the part of them that has posts.
    asked: TimeSpan | None = None

    @property
    def scope(self) -> str:
        return "; ".join(map(str, self.having))

    @property
    def is_generated(self) -> bool:
        return GENERATED in self.source.split(", ")

    @property
    def is_open(self) -> bool:
        if self.span.is_timeless:
            return False
        end = min((self.asked or self.span).end, self.span.last_period(self.config.period).end)
        return self.now < end + self.config.grace

    @property
    def is_cut(self) -> bool:
        """Whether some period at either end of the dates that were asked for has no posts."""
        kind, spans = self.config.period, (self.span, self.asked or self.span)
        return len({(each.first_period(kind), each.last_period(kind)) for each in spans}) > 1

    @property
    def measured(self) -> list[GroupResult]:
        return [group for group in self.groups if group.measured]

    @property
    def by_importance(self) -> list[GroupResult]:
        return sorted(self.groups, key=lambda group: (not group.alerted, -group.voices))

    @property
    def places(self) -> list[Row]:
        return [group.place for group in self.groups if group.place]

    @property
    def statements(self) -> int:
        return sum(place["statements"] for place in self.places)

    @property
    def anonymous(self) -> float:
        """The share of counted statements' posts that have no author, weighted by group size."""
        weighted = sum(place["anonymous"] * place["statements"] for place in self.places)
        return float(weighted / max(self.statements, 1))

    @property
    def lost(self) -> timedelta:
        """How much of the span lies in gaps."""
        span = self.asked or self.span
        total, reached = timedelta(), span.start
        for start, end in sorted(self.gaps):
            start, end = max(start, reached), min(end, span.end)
            if end > start:
                total, reached = total + (end - start), end
        return total

    def alerts_in_span(self, *kinds: str) -> list[Row]:
        """By kind, in the order given."""
        first = self.span.first_period(self.config.period).id
        inside = [alert for alert in self.alerts if alert["period"] >= first]
        return [alert for kind in kinds for alert in inside if alert["kind"] == kind]

    @property
    def shifts(self) -> list[list[Row]]:
        """Those of the span, the largest first."""
        return _events(self.alerts_in_span("shift"))

    @property
    def events(self) -> list[list[Row]]:
        """All the span's alerts on groups: shifts, then other moves, then campaigns."""
        campaigns = [[alert] for alert in self.alerts_in_span("campaign")]
        return [*self.shifts, *_events(self.alerts_in_span(*PASSING)), *campaigns]

    @property
    def lasting(self) -> list[list[Row]]:
        """Shifts from before the span that still hold at its end, the latest first."""
        return self._earlier("lasting")

    @property
    def unsettled(self) -> list[list[Row]]:
        """Those of which too few voices have been heard since to tell."""
        known = {event[0]["event"] for event in self.lasting}
        return [event for event in self._earlier("unknown") if event[0]["event"] not in known]

    def _earlier(self, fate: str) -> list[list[Row]]:
        if not self.fates:
            return []
        first = self.span.first_period(self.config.period)
        heard = {group.name for group in self.groups if group.place}
        held = [
            row
            for row in self.fates
            if row["fate"] == fate
            and row["group"] in heard
            and first.shifted(-_REMEMBERED).id <= row["period"] < first.id
        ]
        return sorted(_events(held), key=lambda event: event[0]["period"], reverse=True)


def _events(shifts: Iterable[Row]) -> list[list[Row]]:
    """A shift on several axes is one event. The largest comes first, and so does its axis."""
    events = defaultdict(list)
    for shift in sorted(shifts, key=lambda shift: -abs(shift["effect"])):
        events[shift["event"]].append(shift)
    return list(events.values())


def places(means: pd.DataFrame) -> pd.DataFrame:
    """From a row for each axis, as in the `estimates` table, to one row with all."""
    keys = [key for key in ("period", *SERIES, "term", "facet", "value") if key in means]
    first, *others = (
        means[means["axis"] == axis].rename(
            columns={"mean": axis, "uncorrected_mean": f"{axis}_uncorrected"}
            | {part: f"{axis}_{part}" for part in ("low", "high", "sd")}
        )
        for axis in AXES
    )
    found = first.drop(columns="axis")
    more = [f"{axis}_{part}" for axis in AXES for part in ("sd", "uncorrected")]
    for other in others:
        found = found.merge(other.filter([*keys, *PLACE, *more]), on=keys)
    return found


def uncorrected_place(uncorrected: pd.DataFrame, **keys: str) -> Row:
    """The row of a table like `uncorrected` that has these keys, as a place. It may be empty."""
    rows = places(uncorrected).to_dict("records") if len(uncorrected) else []
    return next((row for row in rows if keys.items() <= row.items()), {})


def by_group(tables: Tables, names: Iterable[str], *, min_voices: int) -> list[GroupResult]:
    """The groups named, in that order, then any others that have rows. A table may be absent."""
    results = {name: GroupResult(name) for name in names}

    def rows(table: str) -> Iterable[tuple[GroupResult, Row]]:
        frame = tables.get(table)
        if frame is None or frame.empty:
            return
        for row in (places(frame) if "mean" in frame else frame).to_dict("records"):
            yield results.setdefault(row["group"], GroupResult(row["group"])), row

    for group, row in rows("estimates"):
        if row["term"]:
            group.terms.append(row)
        else:
            group.place, group.measured = row, row["voices"] >= min_voices
    for group, row in rows("facets"):
        group.facets[row["facet"]] = row
    for group, row in rows("quadrants"):
        if not row["term"]:
            group.quadrants[row["quadrant"]] = row
    for group, row in rows("phrases"):
        group.phrases[row["facet"]].append(row)
    for group, row in rows("shift_tests"):
        group.tests[row["axis"]] = row
    for group, row in rows("uncorrected"):
        if not row["term"]:
            group.uncorrected = row
    for group, row in rows("prospects"):
        group.prospect = row
    themes: dict[tuple[str, str], list[Row]] = defaultdict(list)
    dissolved: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for group, row in rows("clusters"):
        row = {"theme": row["cluster"], "status": "first", "appeared": False} | row
        kept = dissolved if row["status"] in ("merged", "scattered") else themes
        kept[group.name, row["term"]].append(row)
    cells = dict(iter(tables["cells"].groupby(["group", "term"]))) if "cells" in tables else {}
    for group, row in rows("clusterings"):
        key = (group.name, row["term"])
        found = {column: row[column] for column in ("term", "since", "voices", "unclustered")}
        found |= {"themes": themes[key], "cells": cells.get(key), "dissolved": dissolved[key]}
        group.theme_searches.append(ThemeSearch(**found))
    for group in results.values():
        _put_in_order(group)
    return list(results.values())


def _put_in_order(group: GroupResult) -> None:
    group.terms.sort(key=lambda row: (-row["voices"], row["term"]))
    for phrases in group.phrases.values():
        phrases.sort(key=lambda row: (-row["voices"], row["phrase"]))
    group.theme_searches.sort(key=lambda each: (each.term != "", -each.voices, each.term))
    for search in group.theme_searches:
        search.themes.sort(key=lambda row: (-row["size"], row["theme"]))
    # A group's only term would repeat the group.
    if sum(bool(each.term) for each in group.theme_searches) < 2:
        group.theme_searches = [each for each in group.theme_searches if not each.term]
