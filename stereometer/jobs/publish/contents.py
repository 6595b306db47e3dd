"""Deal a study's results out to the page of a period or a range, one source at a time."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
from markupsafe import Markup

from stereometer.analysis.comparison import extremes, less
from stereometer.analysis.lasting import fates
from stereometer.analysis.prospects import prospects
from stereometer.analysis.smoothing import smoothed_levels
from stereometer.analysis.summary import summarise_range
from stereometer.analysis.themes import follow_themes
from stereometer.config.schema import AnalysisSettings, Config
from stereometer.history.then_and_now import Books
from stereometer.jobs.refresh import refresh
from stereometer.jobs.refresh.batches import map_statements
from stereometer.jobs.refresh.results import StudyResults
from stereometer.jobs.refresh.uncorrected import uncorrected
from stereometer.periods import Period
from stereometer.records import AXES
from stereometer.records.attributes import SOURCE, Where
from stereometer.reports.quotes import Quotes, choose_quotes
from stereometer.reports.results import (
    UNTESTED,
    GroupResult,
    Row,
    SourceResults,
    Tables,
    by_group,
    uncorrected_place,
)
from stereometer.reports.spans import TimeSpan, hull
from stereometer.storage import statements, summaries, trials
from stereometer.storage.statements import Criteria

_OWN_DETAILS = ("quadrants", "phrases", "clusterings")
# Themes are followed from their start.
_DETAILS_WITH_PAST = ("clusters", "cells")


def details_of(study: StudyResults, periods: Sequence[str]) -> Tables:
    """The tables that are read only for the periods whose pages are being written."""
    refresh(study.folder, (*_OWN_DETAILS, *_DETAILS_WITH_PAST), now=study.now, details=periods)
    past = [period for period in study.periods if period <= max(periods)]
    with study.folder.store.read() as db:
        tables = {name: summaries.read(db, name, periods=periods) for name in _OWN_DETAILS}
        clusters, cells = (summaries.read(db, name, periods=past) for name in _DETAILS_WITH_PAST)
    # A term is clustered only for the periods that were asked for, so it has no past to follow.
    whole = clusters["term"] == ""
    of_terms = clusters[~whole].assign(theme=clusters["cluster"][~whole], status="first")
    of_terms = of_terms.assign(appeared=False, into=0)
    followed = [follow_themes(clusters[whole], cells), of_terms]
    tables["clusters"] = pd.concat([each for each in followed if len(each)] or [of_terms])
    return tables | {"cells": cells[cells["period"].isin(periods)]}


def of_period(study: StudyResults, source: str, period: str, details: Tables) -> SourceResults:
    config = study.folder.config
    tables = {
        name: table[(table["period"] == period) & (table["source"] == source)]
        for name, table in {**study.tables, **details}.items()
    }
    groups = by_group(tables, config.groups, min_voices=config.analysis.min_voices)
    posts = int(tables["mentions"].loc[tables["mentions"]["group"] == "", "posts"].sum())
    span = TimeSpan.of(Period.parse(period))
    return of_groups(study, source, span, groups, posts=posts, funnel=tables["funnel"])


def of_range(study: StudyResults, source: str, span: TimeSpan) -> SourceResults:
    """A range is computed from its statements, and is not stored."""
    folder = study.folder
    criteria = Criteria(
        source=source, groups=study.only, start=span.start, end=span.end, having=study.having
    )
    with folder.store.read() as db:
        posts, funnel = statements.funnel(db, criteria)
        # A trial speaks only for all of a source's posts.
        wider = pd.DataFrame() if study.having else prospects(trials.survey(db, criteria))
    groups = {name: GroupResult(name) for name in folder.config.groups}
    compute = partial(summarise_span, span=span, settings=folder.config.analysis)
    for batch in map_statements(compute, folder, criteria):
        groups |= {group.name: group for group in batch}
    for row in wider.to_dict("records"):
        groups.setdefault(row["group"], GroupResult(row["group"])).prospect = row
    without = uncorrected(folder, criteria, label=span.id)
    for name, group in groups.items():
        group.uncorrected = uncorrected_place(without, group=name, term="")
    return of_groups(study, source, span, [*groups.values()], posts=posts, funnel=funnel)


def of_groups(
    study: StudyResults,
    source: str,
    span: TimeSpan,
    groups: list[GroupResult],
    *,
    posts: int = 0,
    funnel: pd.DataFrame | None = None,
) -> SourceResults:
    """These groups' results, with their past and all that qualifies them."""
    config, series = study.folder.config, study.series
    last = span.last_period(config.period).id
    rows = [row for group in groups for row in (group.place, *group.facets.values()) if row]
    used = {row["instrument"] for row in rows}
    series = series[(series["source"] == source) & (series["period"] <= last)]
    alerts = [row for row in study.alerts if row["source"] == source and row["period"] <= last]
    tests = study.tables["shift_tests"]
    tests = tests[(tests["source"] == source) & (tests["period"] <= last)]
    ran = tests[~tests["status"].isin(UNTESTED)]
    shifts = [alert for alert in alerts if alert["kind"] == "shift"]
    for group in groups:
        group.differences = _differences(group, groups, config)
    return SourceResults(
        source,
        span if span.period else with_posts(study, span, source),
        config,
        study.now,
        groups,
        extremes({group.name: group.place for group in groups if group.measured}),
        series=series,
        alerts=alerts,
        gaps=study.gaps.get(source, []),
        posts=posts,
        funnel=funnel,
        instruments=sorted((i for i in study.instruments if i.id in used), key=lambda i: i.group),
        validation=study.validation,
        expired=[] if span.period else study.expired(source, span),
        unread=study.unread(source, span),
        having=study.having,
        earlier_corrections=0 if funnel is None else _corrections_before(study, source, span),
        fates=fates(shifts, series, tests),
        tests_run=ran[ran["period"] >= span.first_period(config.period).id],
        smooth=partial(smoothed_levels, min_voices=config.analysis.min_voices),
        asked=None if span.period else span,
    )


def _corrections_before(study: StudyResults, source: str, span: TimeSpan) -> int:
    rows, first = study.tables["uncorrected"], span.first_period(study.folder.config.period).id
    rows = rows[(rows["source"] == source) & (rows["period"] < first) & (rows["term"] == "")]
    return int(rows["corrections"].sum()) // len(AXES)


def with_posts(study: StudyResults, span: TimeSpan, source: str, having: Where = ()) -> TimeSpan:
    """From the first day of a range that has posts, or had until they expired, to the last."""
    if span.is_timeless:
        return span
    criteria = Criteria(source=source, start=span.start, end=span.end, having=study.having + having)
    with study.folder.store.read() as db:
        ends = [Period.containing(each, "day") for each in statements.first_and_last(db, criteria)]
    ends += map(Period.parse, study.expired(source, span))
    return hull([TimeSpan.of(each) for each in ends]).within(span) if ends else span


def history_of(study: StudyResults, books: Books, shown: SourceResults) -> Markup | None:
    """The section "Then and now"."""
    rows = [
        (
            group.name,
            group.voices,
            axis,
            *(group.place[axis + end] for end in ("", "_low", "_high")),
        )
        for group in shown.measured
        for axis in AXES
    ]
    return books.section(
        source=shown.source,
        period=shown.span.last_period(shown.config.period).id,
        estimates=pd.DataFrame(rows, columns=["group", "voices", "axis", "mean", "low", "high"]),
        span=None if shown.span.period else shown.span,
        having=study.having,
    )


def _differences(group: GroupResult, groups: Sequence[GroupResult], config: Config) -> list[Row]:
    terms = [row for row in group.terms if row["voices"] >= config.analysis.min_voices]
    pairs = [(f"“{row['term']}” less “{terms[0]['term']}”", row, terms[0]) for row in terms[1:]]
    if group.measured and (settings := config.groups.get(group.name)):
        versus = [each for each in groups if each.measured and each.name == settings.versus]
        pairs += [(f"{group.label} less {each.label}", group.place, each.place) for each in versus]
    return [{"name": name} | less(first, second) for name, first, second in pairs]


def quotes_of(study: StudyResults, shown: SourceResults) -> dict[str, Quotes]:
    """For a private page."""
    return {
        group.name: choose_quotes(
            group, statements_of(study, shown.source, group.name, shown.span, sentences=True)
        )
        for group in shown.groups
        if group.place or group.facets
    }


def statements_of(
    study: StudyResults,
    source: str,
    group: str,
    span: TimeSpan,
    *,
    sentences: bool,
    having: Where = (),
    by: str = "",
) -> pd.DataFrame:
    """With `by`, that attribute is their `value`."""
    criteria = _criteria(study, source, group, span, having)
    wanted = {} if by in ("", SOURCE) else {"value": by}
    with study.folder.store.read() as db:
        rows = statements.read(db, criteria, sentences=sentences, attributes=wanted)
    return rows.assign(value=source) if by == SOURCE else rows


def uncorrected_of(
    study: StudyResults,
    source: str,
    group: str,
    span: TimeSpan,
    *,
    having: Where = (),
    by: str = "",
) -> pd.DataFrame:
    """The means of `statements_of` without their corrections."""
    criteria = _criteria(study, source, group, span, having)
    found = uncorrected(study.folder, criteria, label=span.id, by=None if by == SOURCE else by)
    return found.assign(value=source) if by == SOURCE else found


def _criteria(
    study: StudyResults, source: str, group: str, span: TimeSpan, having: Where
) -> Criteria:
    return Criteria(
        source=source, groups=[group], start=span.start, end=span.end, having=study.having + having
    )


def summarise_span(
    rows: pd.DataFrame,
    *names: str,
    span: TimeSpan,
    settings: AnalysisSettings,
    term_themes: bool = True,
) -> list[GroupResult]:
    """The groups named, then any others that these statements of one source are about."""
    tables = summarise_range(rows, settings, span.id, term_themes=term_themes)
    return by_group(tables, names, min_voices=settings.min_voices)
