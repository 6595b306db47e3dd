"""What every page of a study is made from, read at one moment."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import pandas as pd

from stereometer.analysis.prospects import prospects
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.refresh import refresh
from stereometer.periods import Period
from stereometer.records import Instrument
from stereometer.records.archives import Unread
from stereometer.records.attributes import SOURCE, Where
from stereometer.records.series import Slice
from stereometer.reports.results import Row, places
from stereometer.reports.spans import TimeSpan
from stereometer.storage import gaps, history, inputs, instruments, summaries, trials, validations

_TABLES = ("estimates", "facets", "funnel", "mentions", "alerts", "shift_tests", "uncorrected")


@dataclass(frozen=True)
class StudyResults:
    folder: StudyFolder
    now: datetime
    tables: dict[str, pd.DataFrame]
    # Each source's times that were not read, nor fetched later.
    gaps: dict[str, list[tuple[datetime, datetime]]]
    frozen: set[tuple[str, str]]
    instruments: list[Instrument]
    validation: pd.DataFrame
    archives_unread: list[Unread]
    history_stamp: str
    page_stamps: dict[Slice, str]
    # The posts that ranges, comparisons and splits are narrowed to.
    having: Where = ()
    # The groups that a range is narrowed to.
    only: list[str] | None = None

    @cached_property
    def heard(self) -> list[tuple[str, str]]:
        """Each period and source with a page. One that an outage emptied has one, to say so."""
        tables = self.tables["mentions"], self.tables["alerts"]
        return sorted({key for t in tables for key in zip(t["period"], t["source"], strict=True)})

    @cached_property
    def periods(self) -> list[str]:
        return sorted({period for period, _ in self.heard})

    @cached_property
    def sources(self) -> list[str]:
        return sorted({source for _, source in self.heard})

    @cached_property
    def series(self) -> pd.DataFrame:
        """The place of each whole group in each period."""
        return places(self.tables["estimates"].query("term == ''"))

    @cached_property
    def alerts(self) -> list[Row]:
        return self.tables["alerts"].to_dict("records")

    @property
    def span(self) -> TimeSpan:
        """From the first period with posts to the last. There must be one."""
        return TimeSpan(Period.parse(self.periods[0]).start, Period.parse(self.periods[-1]).end)

    @property
    def latest(self) -> str:
        """The latest period with a counted statement or, failing that, with a post."""
        found = sorted(set(self.series["period"])) or self.periods
        begun = [period for period in found if Period.parse(period).start <= self.now]
        return (begun or found)[-1]

    def is_closed(self, period: str) -> bool:
        return Period.parse(period).is_closed(now=self.now, grace=self.folder.config.grace)

    def sources_in(self, *spans: TimeSpan) -> list[str]:
        """Those heard in any of these spans, or all if none was."""
        inside = {source for id, source in self.heard if _overlaps(id, spans)}
        named = [list(each.values) for each in self.having if each.name == SOURCE]
        return named[0] if named else sorted(inside) or self.sources

    def expired(self, source: str, *spans: TimeSpan) -> list[str]:
        return sorted(id for each, id in self.frozen if each == source and _overlaps(id, spans))

    def unread(self, source: str, *spans: TimeSpan) -> list[Unread]:
        return [
            each
            for each in self.archives_unread
            if source in each.sources
            and any(each.first < span.end and span.start <= each.last for span in spans)
        ]


def refreshed_results(folder: StudyFolder, *, now: datetime) -> StudyResults:
    refresh(folder, _TABLES, now=now)
    with folder.store.read() as db:
        instruments.refuse_if_mixed(db)
        tables = {name: summaries.read(db, name) for name in _TABLES}
        return StudyResults(
            folder,
            now,
            tables=tables | {"prospects": prospects(trials.survey(db))},
            gaps=gaps.unfilled(db, now=now),
            frozen=summaries.frozen(db),
            instruments=instruments.read(db, retired=True),
            validation=validations.latest(db),
            archives_unread=inputs.unread(db, folder.terms),
            history_stamp=history.stamp(db),
            page_stamps=summaries.stamps(db, "pages"),
        )


def _overlaps(period: str, spans: tuple[TimeSpan, ...]) -> bool:
    return any(span.overlaps(Period.parse(period)) for span in spans)
