"""Find the alerts: shifts, campaigns, and sources in trouble."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import asdict, replace
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from stereometer.analysis.campaigns import campaign_periods, find_campaigns
from stereometer.analysis.causes import find_causes, periods_to_explain
from stereometer.analysis.interruptions import find_interruptions
from stereometer.analysis.mix import mix_behind
from stereometer.analysis.shifts import find_shifts
from stereometer.analysis.threads import without_bursts
from stereometer.config.schema import Config
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.processes import in_processes
from stereometer.jobs.refresh.batches import map_statements
from stereometer.jobs.refresh.stamps import SourcePeriods, Stale, alpha
from stereometer.records.alerts import Mix, Shift
from stereometer.records.attributes import COMMUNITY
from stereometer.records.series import SERIES, Slice
from stereometer.reports.alerts import (
    Alert,
    by_hand,
    campaign_alert,
    failed_check_alert,
    interruption_alert,
    shift_alert,
)
from stereometer.storage import attributes, clearings, cursors, gaps, statements, summaries
from stereometer.storage.statements import Criteria
from stereometer.storage.store import Db

_PERIODS_A_WORKER = 500
# An alert leaves out the columns that do not apply to its kind.
_BLANK = dict.fromkeys(["instrument", "group", "axis", "shape", "words_up", "words_down"], "")


class _Series(NamedTuple):
    estimates: pd.DataFrame
    threads: pd.DataFrame | None
    wanted: set[str]
    has_communities: bool
    uncorrected: pd.DataFrame | None


class _Tested(NamedTuple):
    tests: list[dict[str, Any]]
    alerts: list[Alert]
    # Earlier brief shifts. They keep their explanations, whose text may have expired.
    settled: list[Alert]


def find(
    folder: StudyFolder, stale: Stale, spoiled: SourcePeriods, *, clearing: str | None
) -> None:
    """Search the stale slices for campaigns, and test them for shifts."""
    found, tested = {}, _Tested([], [], [])
    if "campaigns" in stale:
        found["campaigns"] = {"alerts": [_as_frame(_campaigns(folder, stale["campaigns"]))]}
    if "shifts" in stale:
        tested = _shifts(folder, stale["shifts"], spoiled)
        found["shifts"] = {
            "shift_tests": [pd.DataFrame(tested.tests)],
            "alerts": [_as_frame(tested.alerts)],
        }
    if found:
        with clearings.write_after(folder.store, clearing) as db:
            for part, tables in found.items():
                summaries.replace(db, part, stale[part], tables)
            summaries.settle(db, pd.DataFrame(tested.settled))


def new_troubles(db: Db, config: Config, now: datetime) -> list[Alert] | None:
    """The sources' alerts, unless the stored ones say the same. They cost too little to stamp."""
    interruptions = find_interruptions(gaps.read(db), now=now)
    troubles = [interruption_alert(each, config.period) for each in interruptions]
    troubles += [failed_check_alert(c, config.period) for c in cursors.failed_checks(db, config)]
    stored = summaries.read(db, "alerts").query("kind == 'source'").to_dict("records")
    return None if _wording(troubles) == _wording(stored) else troubles


def store_troubles(folder: StudyFolder, troubles: list[Alert]) -> None:
    with folder.store.write() as db:
        summaries.replace_source_alerts(db, _as_frame(troubles))


def _campaigns(folder: StudyFolder, due: Collection[Slice]) -> Iterable[Alert]:
    least, shared = folder.config.alerts.campaign_accounts, folder.config.analysis.min_word_voices
    for source, slices in pd.DataFrame(list(due)).groupby("source"):
        groups, periods = set(slices["group"]), set(slices["period"])
        batches = map_statements(
            partial(campaign_periods, min_accounts=least),
            folder,
            Criteria(source=str(source), groups=groups, periods=periods, fingerprinted=True),
            read=statements.read_fingerprints,
        )
        for group, pasted in (each for batch in batches for each in batch.items()):
            rows = _read(folder, Criteria(source=str(source), groups=[group], periods=pasted))
            for campaign in find_campaigns(rows, min_accounts=least, min_word_voices=shared):
                yield campaign_alert(campaign, group=group) | rows[SERIES].iloc[0].to_dict()


def _shifts(folder: StudyFolder, due: Collection[Slice], spoiled: SourcePeriods) -> _Tested:
    with folder.store.read() as db:
        estimates = summaries.read(db, "estimates")
        threads = dict(iter(summaries.read(db, "largest_threads").groupby(SERIES)))
        uncorrected = dict(iter(summaries.read(db, "uncorrected").groupby(SERIES)))
        has_communities = COMMUNITY in attributes.names(db)
    wanted = defaultdict(set)
    for key in due:
        wanted[key.source, key.group].add(key.period)
    tasks = []
    for labels, series in estimates[estimates["term"] == ""].groupby(SERIES):
        periods = wanted[series["source"].iloc[0], series["group"].iloc[0]]
        if len(past := series[series["period"] <= max(periods, default="")]):
            own = threads.get(labels), periods, has_communities, uncorrected.get(labels)
            tasks.append(_Series(past, *own))
    found = _Tested([], [], [])
    test = partial(_test, folder, spoiled)
    for each in in_processes(test, tasks, workers=len(due) // _PERIODS_A_WORKER):
        for whole, part in zip(found, each, strict=True):
            whole += part
    return found


def _test(folder: StudyFolder, spoiled: SourcePeriods, series: _Series) -> _Tested:
    """Test one series' estimates, and explain the alerts of the periods that are wanted."""
    config, least = folder.config, folder.config.analysis.min_voices
    labels = {name: series.estimates[name].iloc[0] for name in SERIES}
    source, group = labels["source"], labels["group"]
    own = Criteria(source=source, groups=[group])

    def counted(shift: Shift, periods: Collection[str]) -> pd.DataFrame:
        rows = _read(folder, replace(own, periods=periods, counted=True), {"value": COMMUNITY})
        return without_bursts(rows[rows["instrument"] == labels["instrument"]], shift.set_aside)

    def find_mix(shift: Shift) -> Mix | None:
        if not series.has_communities:
            return None
        rows = counted(shift, shift.baseline + shift.window)
        return mix_behind(shift, rows, min_voices=least, min_effect=config.alerts.min_effect)

    tests, shifts = find_shifts(
        series.estimates,
        config.alerts,
        alpha=alpha(config),
        kind=config.period,
        spoiled={period for each, period in spoiled if each == source},
        threads=series.threads,
        find_mix=find_mix,
    )
    found = _Tested([labels | asdict(each) for each in tests], [], [])
    for shift in shifts:
        if shift.period in series.wanted:
            causes = find_causes(shift, counted(shift, periods_to_explain(shift)), config.analysis)
            window = _read(folder, replace(own, periods=shift.window, fingerprinted=True))
            pasted = campaign_periods(window, min_accounts=config.alerts.campaign_accounts)
            alert = shift_alert(shift, causes, group=group, campaigns=pasted.get(group, []))
            if series.uncorrected is not None:
                alert["explanation"] += by_hand(shift, series.uncorrected, min_voices=least)
            found.alerts.append(alert | labels)
        elif shift.may_pass:
            found.settled.append(shift_alert(shift, None, group=group) | labels)
    return found


def _read(
    folder: StudyFolder, criteria: Criteria, named: dict[str, str] | None = None
) -> pd.DataFrame:
    with folder.store.read() as db:
        return statements.read(db, criteria, attributes=named)


def _as_frame(alerts: Iterable[Alert]) -> pd.DataFrame:
    rows = [_BLANK | alert for alert in alerts]
    for row in rows:
        # A spike was a shift until later periods, and is the same event.
        kind = "shift" if row["kind"] == "spike" else row["kind"]
        if "event" not in row:
            row["event"] = "/".join([kind, row["source"], row["group"], row["period"]])
    return pd.DataFrame(rows)


def _wording(alerts: list[Alert]) -> set[tuple[str, str, str]]:
    return {(alert["event"], alert["summary"], alert["explanation"]) for alert in alerts}
