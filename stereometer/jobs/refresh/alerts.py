"""Bring the alerts up to date. Only what a change can have touched is tested again."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from stereometer.analysis.campaigns import campaign_periods, find_campaigns
from stereometer.analysis.causes import find_causes, periods_to_explain
from stereometer.analysis.interruptions import find_interruptions, spoiled_periods
from stereometer.analysis.shifts import find_shifts, significance
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.live.backlog import catching_up
from stereometer.jobs.ingest.source_status import failed_checks
from stereometer.jobs.processes import in_processes
from stereometer.jobs.publish.notifications import deliver, queue_news
from stereometer.jobs.refresh.summaries import map_statements, refresh_estimates
from stereometer.periods import Period
from stereometer.records.alerts import Shift
from stereometer.reports.alerts import (
    Alert,
    campaign_alert,
    failed_check_alert,
    interruption_alert,
    shift_alert,
)
from stereometer.storage import alerts, gaps, statements, summaries
from stereometer.storage.store import Db

__all__ = ["deliver", "list_alerts", "update_alerts"]

_PART = "alerts"
_PERIODS_A_WORKER = 500
_STAMP_COLUMNS = ["source", "period", "group", "part", "stamp"]

SourcePeriods = set[tuple[str, str]]


class _Series(NamedTuple):
    labels: dict[str, str]
    estimates: pd.DataFrame
    # The periods whose shifts need explaining.
    wanted: set[str]
    spoiled: set[str]


def list_alerts(folder: StudyFolder, *, now: datetime) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The `alerts` and `shift_tests` tables, brought up to date."""
    update_alerts(folder, now=now)
    with folder.store.read() as db:
        return alerts.read(db), alerts.read_tests(db)


def update_alerts(folder: StudyFolder, *, now: datetime, notify: bool = False) -> None:
    """Test the closed periods that are new or have changed. Only the monitor may `notify`."""
    config = folder.config
    # Stamps are read before anything is computed, so a post that arrives meanwhile is not missed.
    with folder.store.read() as db:
        stored, known_gaps = alerts.read(db), gaps.read(db)
        failures, unread = failed_checks(db, folder), catching_up(db, folder)
        spoiled = spoiled_periods(
            known_gaps, now=now, kind=config.period, max_share=config.alerts.max_gap_share
        )
        stale = _out_of_date(db, folder, now, spoiled)
    if len(stale):
        _test_again(folder, stale, stored, spoiled)

    troubles = [
        interruption_alert(each, config.period) for each in find_interruptions(known_gaps, now=now)
    ]
    troubles += [failed_check_alert(each, config.period) for each in failures]
    if _wording(troubles) != _wording(stored[stored["kind"] == "source"].to_dict("records")):
        with folder.store.write() as db:
            alerts.replace_source_alerts(db, alerts.as_frame(troubles))
    if notify:
        queue_news(folder, known_gaps, failures, now=now, unsettled=spoiled, unread=unread)


def _out_of_date(
    db: Db, folder: StudyFolder, now: datetime, spoiled: SourcePeriods
) -> pd.DataFrame:
    """New rows for `summarised`, and whether each period's own statements are `revised`.

    A stamp has two halves: one for the period itself, and one for it and all before it.
    """
    config = folder.config
    done = {row[:3]: row[4] for row in _rows(db, "summarised") if row[3] == _PART}
    frozen = set(_rows(db, "frozen"))
    first_open = Period.containing(now - config.grace, config.period).id
    settings = _digest(config.alerts, config.analysis, _alpha(folder))
    history: defaultdict[tuple[str, str], str] = defaultdict(str)
    stale = []
    for source, period, group, revision in _rows(db, "revisions"):
        own = f"{settings}:{revision}"
        chain = _digest(history[source, group], period, revision, (source, period) in spoiled)
        history[source, group] = chain
        stamp, last = f"{own} {chain}", done.get((source, period, group), "")
        if period < first_open and (source, period) not in frozen and stamp != last:
            stale.append((source, period, group, _PART, stamp, not last.startswith(f"{own} ")))
    return pd.DataFrame(stale, columns=[*_STAMP_COLUMNS, "revised"])


def _test_again(
    folder: StudyFolder, stale: pd.DataFrame, stored: pd.DataFrame, spoiled: SourcePeriods
) -> None:
    refresh_estimates(folder)
    with folder.store.read() as db:
        estimates = summaries.read(db, "estimates")
    estimates = estimates[estimates["term"] == ""]
    keys = ["source", "period", "group"]
    unrevised = stored.merge(stale.loc[~stale["revised"], keys])
    found: list[Alert] = unrevised[unrevised["kind"] == "campaign"].to_dict("records")
    found += _campaigns(folder, stale.loc[stale["revised"], keys])
    series = [
        _Series(
            {"source": str(source), "group": str(group), "instrument": str(instrument)},
            past,
            wanted=set(periods["period"]),
            spoiled={period for each, period in spoiled if each == source},
        )
        for (source, group), periods in stale.groupby(["source", "group"])
        for instrument, past in estimates[
            (estimates["source"] == source)
            & (estimates["group"] == group)
            & (estimates["period"] <= periods["period"].max())
        ].groupby("instrument")
    ]
    tests = []
    workers = len(stale) // _PERIODS_A_WORKER
    for outcomes, shifts in in_processes(partial(_test, folder), series, workers=workers):
        tests += outcomes
        found += shifts
    for alert in found:
        alert["event"] = "/".join(alert[name] for name in ("kind", "source", "group", "period"))
    tables = {"alerts": [alerts.as_frame(found)], "shift_tests": [pd.DataFrame(tests)]}
    with folder.store.write() as db:
        summaries.replace(db, stale[_STAMP_COLUMNS], tables)


def _test(folder: StudyFolder, series: _Series) -> tuple[list[dict[str, Any]], list[Alert]]:
    """Rows for `shift_tests` and for `alerts`."""
    outcomes, shifts = find_shifts(
        series.estimates, folder.config.alerts, alpha=_alpha(folder), spoiled=series.spoiled
    )
    return (
        [series.labels | asdict(outcome) for outcome in outcomes],
        [_explain(folder, series.labels, each) for each in shifts if each.period in series.wanted],
    )


def _campaigns(folder: StudyFolder, revised: pd.DataFrame) -> Iterator[Alert]:
    """`revised` has a row for each source, period and group to search."""
    least = folder.config.alerts.campaign_accounts
    wanted = set(revised.itertuples(index=False, name=None))
    with folder.store.read() as db:
        counts = alerts.fingerprint_counts(db)
    large = [each for each in sorted(wanted) if counts.get(each, 0) >= least]
    for source, cells in pd.DataFrame(large, columns=revised.columns).groupby("source"):
        for batch in map_statements(
            partial(campaign_periods, min_accounts=least),
            folder,
            source=str(source),
            groups=sorted(set(cells["group"])),
            periods=sorted(set(cells["period"])),
            read=alerts.fingerprinted,
        ):
            for group, pasted in batch.items():
                if periods := [each for each in pasted if (source, each, group) in wanted]:
                    place = {"source": str(source), "group": group}
                    yield from _describe_campaigns(folder, place, periods)


def _describe_campaigns(
    folder: StudyFolder, place: dict[str, str], periods: list[str]
) -> list[Alert]:
    source, group, least = place["source"], place["group"], folder.config.alerts.campaign_accounts
    with folder.store.read() as db:
        rows = statements.read(db, source=source, group=group, periods=periods)
    found = find_campaigns(
        rows, min_accounts=least, min_word_voices=folder.config.analysis.min_word_voices
    )
    labels = place | {"instrument": rows["instrument"].iloc[0]}
    return [campaign_alert(each, group=group) | labels for each in found]


def _explain(folder: StudyFolder, labels: dict[str, str], shift: Shift) -> Alert:
    source, group, periods = labels["source"], labels["group"], periods_to_explain(shift)
    with folder.store.read() as db:
        rows = statements.read(db, source=source, group=group, periods=periods, counted_only=True)
    return (
        shift_alert(shift, find_causes(shift, rows, folder.config.analysis), group=group) | labels
    )


def _alpha(folder: StudyFolder) -> float:
    config = folder.config
    return significance(config.alerts, groups=len(config.groups), kind=config.period)


def _rows(db: Db, table: summaries.Table) -> list[tuple[Any, ...]]:
    return list(summaries.read(db, table).itertuples(index=False, name=None))


def _wording(found: list[Alert]) -> set[tuple[str, str, str]]:
    return {(alert["event"], alert["summary"], alert["explanation"]) for alert in found}


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
