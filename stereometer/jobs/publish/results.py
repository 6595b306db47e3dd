"""A study's aggregates, read once, and dealt out as the evidence for each page."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property, partial
from importlib.metadata import version

import pandas as pd
from markupsafe import Markup

from stereometer.analysis.comparison import extremes
from stereometer.analysis.summary import summarise_range
from stereometer.analysis.themes import follow_themes
from stereometer.config.schema import AnalysisSettings
from stereometer.history.then_and_now import Books
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.refresh.alerts import update_alerts
from stereometer.jobs.refresh.summaries import map_statements, refresh_estimates, refresh_summaries
from stereometer.periods import Period
from stereometer.records.archives import Unread
from stereometer.reports.results import GroupResult, Row, SourceResults, Tables, by_group, places
from stereometer.reports.spans import TimeSpan
from stereometer.storage import (
    alerts,
    gaps,
    history,
    inputs,
    instruments,
    ranges,
    statements,
    summaries,
    validations,
)


class Ledger:
    def __init__(self, folder: StudyFolder, *, now: datetime) -> None:
        self.folder, self.now = folder, now
        self._books = Books(folder)
        refresh_estimates(folder)
        update_alerts(folder, now=now)
        with folder.store.read() as db:
            names: tuple[summaries.Table, ...] = ("estimates", "facets", "funnel", "mentions")
            tables: dict[str, pd.DataFrame] = {name: summaries.read(db, name) for name in names}
            self._tables = tables | {"alerts": alerts.read(db), "tests": alerts.read_tests(db)}
            self._frozen = summaries.read(db, "frozen")
            self._instruments = instruments.read(db, retired=True)
            self._validation = validations.latest(db)
            self._history_stamp = history.stamp(db)
            self._unread = inputs.unread(db, folder.terms)
            holes = gaps.read(db)
        self._alerts = self._tables["alerts"].to_dict("records")
        self._gaps = defaultdict(list)
        for gap in holes[~holes["filled"]].to_dict("records"):
            end = now if pd.isna(gap["ended_at"]) else gap["ended_at"].to_pydatetime()
            self._gaps[gap["source"]].append((gap["started_at"].to_pydatetime(), end))
        # A period that an outage emptied still has a page, which says so.
        heard = pd.concat(
            [self._tables[name][["period", "source"]] for name in ("mentions", "alerts")]
        )
        self._heard: list[tuple[str, str]] = sorted(set(heard.itertuples(index=False, name=None)))
        self.periods = sorted({period for period, _ in self._heard})
        self.sources = sorted({source for _, source in self._heard})

    @property
    def span(self) -> TimeSpan:
        """From the first period with posts to the last. There must be one."""
        return TimeSpan(Period.parse(self.periods[0]).start, Period.parse(self.periods[-1]).end)

    def is_closed(self, period: str) -> bool:
        return Period.parse(period).is_closed(now=self.now, grace=self.folder.config.grace)

    def latest(self) -> str:
        """The latest period with a counted statement or, failing that, with a post."""
        found = sorted(set(self._series["period"])) or self.periods
        begun = [period for period in found if Period.parse(period).start <= self.now]
        return (begun or found)[-1]

    def stamp(self, period: str, *extra: object) -> str:
        """Changes with all that a closed period's page is made from, its past included."""
        end = Period.parse(period).end
        holes = [
            (start, min(stop, end))
            for each in self._gaps.values()
            for start, stop in each
            if start < end
        ]
        sums = [
            total
            for name, by_period in self._checksums.items()
            for id, total in by_period.items()
            if id == period or (id < period and name in ("estimates", "alerts"))
        ]
        unread = [self.unread(source, TimeSpan.of(Period.parse(period))) for source in self.sources]
        made_from = (self._settings, sums, holes, unread, self.is_closed(period), extra)
        return hashlib.sha256(repr(made_from).encode()).hexdigest()[:24]

    def details(self, periods: Sequence[str]) -> Tables:
        """What the pages of these periods need besides. Themes are followed from their start."""
        refresh_summaries(self.folder, details=periods)
        past = [period for period in self.periods if period <= max(periods)]
        with self.folder.store.read() as db:
            names: tuple[summaries.Table, ...] = ("quadrants", "phrases", "clusterings")
            tables: dict[str, pd.DataFrame] = {
                name: summaries.read(db, name, periods=periods) for name in names
            }
            clusters = summaries.read(db, "clusters", periods=past)
            cells = summaries.read(db, "cells", periods=past)
        # A term is clustered only for the periods that were asked for, so it has no past to follow.
        whole = clusters["term"] == ""
        of_terms = clusters[~whole].assign(theme=clusters["cluster"][~whole], status="first")
        followed = [follow_themes(clusters[whole], cells), of_terms]
        tables["clusters"] = pd.concat([each for each in followed if len(each)] or [of_terms])
        return tables | {"cells": cells[cells["period"].isin(periods)]}

    def of_period(self, period: str, details: Tables) -> list[SourceResults]:
        """For each source with posts in the period, or for all if none has any."""
        found = []
        for source in [each for id, each in self._heard if id == period] or self.sources:
            tables = {
                name: table[(table["period"] == period) & (table["source"] == source)]
                for name, table in {**self._tables, **details}.items()
                if name != "alerts"
            }
            mentions = tables["mentions"]
            posts = int(mentions.loc[mentions["group"] == "", "posts"].sum())
            span, groups = TimeSpan.of(Period.parse(period)), self.groups(tables)
            found.append(self.evidence(source, span, groups, posts=posts, funnel=tables["funnel"]))
        return found

    def of_range(self, span: TimeSpan) -> list[SourceResults]:
        found = []
        for source in self.sources_in(span) or self.sources:
            with self.folder.store.read() as db:
                funnel = ranges.funnel(db, source=source, start=span.start, end=span.end)
                posts = ranges.mentioning_posts(db, source=source, start=span.start, end=span.end)
            groups = {group.name: group for group in self.groups({})}
            names = sorted(set(funnel.loc[funnel["is_statement"], "group"]))
            periods = [id for id in self.periods if span.overlaps(Period.parse(id))]
            compute = partial(summarise_span, span=span, settings=self.folder.config.analysis)
            for batch in map_statements(
                compute, self.folder, source=source, groups=names, periods=periods
            ):
                groups |= {group.name: group for group in batch}
            found.append(
                self.evidence(source, span, [*groups.values()], posts=posts, funnel=funnel)
            )
        return found

    def sources_in(self, span: TimeSpan) -> list[str]:
        inside = {source for id, source in self._heard if span.overlaps(Period.parse(id))}
        return sorted(inside)

    def statements(
        self, source: str, group: str, span: TimeSpan, *, sentences: bool = False
    ) -> pd.DataFrame:
        with self.folder.store.read() as db:
            return statements.read(
                db, source=source, group=group, start=span.start, end=span.end, sentences=sentences
            )

    def groups(self, tables: Tables) -> list[GroupResult]:
        config = self.folder.config
        return by_group(tables, config.groups, min_voices=config.analysis.min_voices)

    def evidence(
        self,
        source: str,
        span: TimeSpan,
        groups: list[GroupResult],
        *,
        posts: int,
        funnel: pd.DataFrame | None,
    ) -> SourceResults:
        last = span.last_period(self.folder.config.period).id
        series = self._series[(self._series["source"] == source) & (self._series["period"] <= last)]
        rows = [row for group in groups for row in (group.place, *group.facets.values()) if row]
        used = {row["instrument"] for row in rows}
        return SourceResults(
            source,
            span,
            self.folder.config,
            self.now,
            groups,
            extremes({group.name: group.place for group in groups if group.measured}),
            series=series,
            alerts=[alert for alert in self.alerts(source) if alert["period"] <= last],
            gaps=self._gaps.get(source, []),
            posts=posts,
            funnel=funnel,
            instruments=sorted(
                (i for i in self._instruments if i.id in used), key=lambda i: i.group
            ),
            validation=self._validation,
            expired=[] if span.period else self.expired(source, span),
            unread=self.unread(source, span),
        )

    def unread(self, source: str, *spans: TimeSpan) -> list[Unread]:
        return [
            each
            for each in self._unread
            if source in each.sources
            and any(each.first < span.end and span.start <= each.last for span in spans)
        ]

    def expired(self, source: str, span: TimeSpan) -> list[str]:
        frozen = self._frozen.loc[self._frozen["source"] == source, "period"]
        return sorted({period for period in frozen if span.overlaps(Period.parse(period))})

    def overview(self) -> list[Row]:
        """A row for each period and source, the latest first."""
        keys, mentions = ["period", "source"], self._tables["mentions"]
        enough = self._series["voices"] >= self.folder.config.analysis.min_voices
        counts = (
            self._series.assign(measured=enough).groupby(keys)[["statements", "measured"]].sum()
        )
        columns = {
            "posts": mentions[mentions["group"] == ""].groupby(keys)["posts"].sum().to_dict(),
            **counts.to_dict(),
        }
        kinds = self._tables["alerts"].groupby(keys)["kind"].unique().to_dict()
        return [
            {"period": period, "source": source, "alerts": sorted(kinds.get((period, source), []))}
            | {"dates": TimeSpan.of(Period.parse(period)).dates, "open": not self.is_closed(period)}
            | {name: column.get((period, source), 0) for name, column in columns.items()}
            for period, source in sorted(self._heard, key=lambda pair: pair[0], reverse=True)
        ]

    def history(self, source: str, period: str) -> Markup | None:
        """The section that sets a period's measured groups beside their past in books."""
        rows = self._tables["estimates"]
        rows = rows[(rows["source"] == source) & (rows["period"] == period) & (rows["term"] == "")]
        rows = rows[rows["voices"] >= self.folder.config.analysis.min_voices]
        return self._books.section(source=source, period=period, estimates=rows)

    def alerts(self, source: str) -> list[Row]:
        return [alert for alert in self._alerts if alert["source"] == source]

    @cached_property
    def _series(self) -> pd.DataFrame:
        estimates = self._tables["estimates"]
        return places(estimates[estimates["term"] == ""])

    @cached_property
    def _checksums(self) -> dict[str, dict[str, int]]:
        """Of each table's rows in each period. They do not depend on how the posts arrived."""
        return {
            name: {
                str(period): int(hashes.to_numpy().sum())
                for period, hashes in pd.util.hash_pandas_object(table, index=False).groupby(
                    table["period"]
                )
            }
            for name, table in self._tables.items()
        }

    @cached_property
    def _settings(self) -> str:
        config = self.folder.config.model_dump_json(exclude={"sources", "retention_days"})
        others = (version("stereometer"), self._validation.to_csv(), self._history_stamp)
        return config + repr(others)


def summarise_span(
    statements: pd.DataFrame, *names: str, span: TimeSpan, settings: AnalysisSettings
) -> list[GroupResult]:
    """The groups named, then any others that one source's statements within the span are about."""
    inside = statements["created_at"].between(span.start, span.end, inclusive="left")
    tables = summarise_range(statements[inside], settings, span.id)
    return by_group(tables, names, min_voices=settings.min_voices)
