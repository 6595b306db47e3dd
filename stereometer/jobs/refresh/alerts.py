"""Find the alerts: shifts, campaigns, and sources in trouble."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import asdict
from datetime import datetime
from functools import partial
from typing import Any

import pandas as pd

from stereometer.analysis.campaigns import campaign_periods, find_campaigns
from stereometer.analysis.causes import find_causes, periods_to_explain
from stereometer.analysis.interruptions import find_interruptions
from stereometer.analysis.shifts import find_shifts
from stereometer.config.schema import Config
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.processes import in_processes
from stereometer.jobs.refresh.batches import map_statements
from stereometer.jobs.refresh.stamps import SourcePeriods, Stale, alpha
from stereometer.records.series import SERIES, Slice
from stereometer.reports.alerts import (
    Alert,
    campaign_alert,
    failed_check_alert,
    interruption_alert,
    shift_alert,
)
from stereometer.storage import cursors, gaps, statements, summaries
from stereometer.storage.statements import Selection
from stereometer.storage.store import Db

_PERIODS_A_WORKER = 500
# An alert leaves out the columns that do not apply to its kind.
_BLANK = dict.fromkeys(["instrument", "group", "axis", "shape", "words_up", "words_down"], "")


def find(folder: StudyFolder, stale: Stale, spoiled: SourcePeriods) -> None:
    """Search the stale slices for campaigns, and test them for shifts."""
    found = {}
    if "campaigns" in stale:
        found["campaigns"] = {"alerts": [_as_frame(_campaigns(folder, stale["campaigns"]))]}
    if "shifts" in stale:
        found["shifts"] = _shifts(folder, stale["shifts"], spoiled)
    if found:
        with folder.store.write() as db:
            for part, tables in found.items():
                summaries.replace(db, part, stale[part], tables)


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
            Selection(source=str(source), groups=groups, periods=periods, fingerprinted=True),
            read=statements.read_fingerprints,
        )
        for group, pasted in (each for batch in batches for each in batch.items()):
            rows = _read(folder, Selection(source=str(source), groups=[group], periods=pasted))
            for campaign in find_campaigns(rows, min_accounts=least, min_word_voices=shared):
                yield campaign_alert(campaign, group=group) | rows[SERIES].iloc[0].to_dict()


def _shifts(
    folder: StudyFolder, due: Collection[Slice], spoiled: SourcePeriods
) -> dict[str, list[pd.DataFrame]]:
    with folder.store.read() as db:
        estimates = summaries.read(db, "estimates")
    wanted = defaultdict(set)
    for key in due:
        wanted[key.source, key.group].add(key.period)
    tasks = []
    for _, series in estimates[estimates["term"] == ""].groupby(SERIES):
        periods = wanted[series["source"].iloc[0], series["group"].iloc[0]]
        if len(past := series[series["period"] <= max(periods, default="")]):
            tasks.append((past, periods))
    tests, alerts = [], []
    test = partial(_test, folder, spoiled)
    for outcomes, shifts in in_processes(test, tasks, workers=len(due) // _PERIODS_A_WORKER):
        tests += outcomes
        alerts += shifts
    return {"shift_tests": [pd.DataFrame(tests)], "alerts": [_as_frame(alerts)]}


def _test(
    folder: StudyFolder, spoiled: SourcePeriods, task: tuple[pd.DataFrame, set[str]]
) -> tuple[list[dict[str, Any]], list[Alert]]:
    """Test one series' estimates, and explain the shifts of the periods that are wanted."""
    (estimates, wanted), config = task, folder.config
    labels = {name: estimates[name].iloc[0] for name in SERIES}
    source, group = labels["source"], labels["group"]
    untestable = {period for each, period in spoiled if each == source}
    tests, shifts = find_shifts(estimates, config.alerts, alpha=alpha(config), spoiled=untestable)
    alerts = []
    for shift in (each for each in shifts if each.period in wanted):
        periods = periods_to_explain(shift)
        rows = _read(
            folder, Selection(source=source, groups=[group], periods=periods, counted=True)
        )
        causes = find_causes(shift, rows, config.analysis)
        alerts.append(shift_alert(shift, causes, group=group) | labels)
    return [labels | asdict(each) for each in tests], alerts


def _read(folder: StudyFolder, selection: Selection) -> pd.DataFrame:
    with folder.store.read() as db:
        return statements.read(db, selection)


def _as_frame(alerts: Iterable[Alert]) -> pd.DataFrame:
    rows = [_BLANK | alert for alert in alerts]
    for row in rows:
        row.setdefault("event", "/".join(row[key] for key in ("kind", "source", "group", "period")))
    return pd.DataFrame(rows)


def _wording(alerts: list[Alert]) -> set[tuple[str, str, str]]:
    return {(alert["event"], alert["summary"], alert["explanation"]) for alert in alerts}
