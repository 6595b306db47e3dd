"""What gaps mean for alerts: a source in trouble, and periods too incomplete to test."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import pandas as pd

from stereometer.analysis.explanations import Alert
from stereometer.periods import Period, PeriodKind
from stereometer.records.live import FailedCheck

# A source that fails again this soon had not recovered.
_RECOVERY = timedelta(hours=1)
# These do not mend by themselves, so there is no point in waiting.
_URGENT = {"refused", "budget", "missed"}
_REASONS = {
    "outage": "could not be reached",
    "silent": "sent no posts",
    "budget": "ran out of its budget",
    "refused": "refused access",
    "missed": "had posts that passed out of reach",
}


@dataclass
class _Run:
    """Gaps of one source that overlap, or follow one another closely."""

    gaps: list[Any]
    start: datetime
    end: datetime

    @property
    def source(self) -> str:
        return str(self.gaps[0].source)

    @property
    def event(self) -> str:
        return f"source/{self.source}/{self.start:%Y-%m-%dT%H:%M:%SZ}"


def source_alerts(gaps: pd.DataFrame, *, now: datetime, kind: PeriodKind) -> list[Alert]:
    """An alert for each trouble, however many gaps it left."""
    runs = _runs(gaps, now=now, within=_RECOVERY)
    return [_alert(run, Period.containing(run.start, kind).id) for run in runs]


def check_alerts(failures: Iterable[FailedCheck], *, kind: PeriodKind) -> list[Alert]:
    """An alert for each time that a check for deletions failed."""
    alerts: list[Alert] = []
    for each in failures:
        period = Period.containing(each.started_at, kind).id
        until = _until(each.last_at if each.is_over else None)
        alerts.append(
            {
                "kind": "source",
                "source": each.source,
                "period": period,
                "since": period,
                "event": check_event(each),
                "summary": f"The source {each.source} could not be checked for deleted posts "
                f"from {each.started_at:%Y-%m-%d %H:%M} UTC{until}.",
                "explanation": f"{each.detail} Until a check works, the study may hold posts "
                "that were deleted or edited.",
            }
        )
    return alerts


def check_event(failure: FailedCheck) -> str:
    return f"source/{failure.source}/deletions/{failure.started_at:%Y-%m-%dT%H:%M:%SZ}"


def serious_troubles(
    gaps: pd.DataFrame, *, now: datetime, since: datetime, min_lost: timedelta
) -> set[str]:
    """The events of the troubles worth a message, among those that lasted beyond `since`."""
    serious = set()
    for run in _runs(gaps, now=now, within=_RECOVERY):
        lost = sum((_end(gap, now) - gap.started_at for gap in run.gaps), timedelta())
        is_urgent = any(gap.reason in _URGENT for gap in run.gaps)
        if run.end >= since and (is_urgent or lost >= min_lost):
            serious.add(run.event)
    return serious


def spoiled_periods(
    gaps: pd.DataFrame, *, now: datetime, kind: PeriodKind, max_share: float
) -> set[tuple[str, str]]:
    """Each source and period in which more than this share of the time is missing."""
    lost: defaultdict[tuple[str, Period], timedelta] = defaultdict(timedelta)
    for run in _runs(gaps[~gaps["filled"]], now=now, within=timedelta()):
        period = Period.containing(run.start, kind)
        while period.start < run.end:
            lost[run.source, period] += min(run.end, period.end) - max(run.start, period.start)
            period = period.shifted(1)
    return {
        (source, period.id)
        for (source, period), time in lost.items()
        if time > max_share * (period.end - period.start)
    }


def _runs(gaps: pd.DataFrame, *, now: datetime, within: timedelta) -> Iterator[_Run]:
    for _, of_source in gaps[gaps["started_at"] <= now].groupby("source"):
        runs: list[_Run] = []
        rows: Iterator[Any] = of_source.sort_values(["started_at", "reason"]).itertuples()
        for gap in rows:
            if not runs or gap.started_at > runs[-1].end + within:
                runs.append(_Run([], gap.started_at, gap.started_at))
            runs[-1].gaps.append(gap)
            runs[-1].end = max(runs[-1].end, _end(gap, now))
        yield from runs


def _end(gap: Any, now: datetime) -> datetime:
    return now if pd.isna(gap.ended_at) else gap.ended_at


def _until(end: datetime | None) -> str:
    return f" to {end:%Y-%m-%d %H:%M} UTC" if end else ", and has not recovered"


def _alert(run: _Run, period: str) -> Alert:
    what = " and ".join(dict.fromkeys(_REASONS[gap.reason] for gap in run.gaps))
    is_open = any(pd.isna(gap.ended_at) for gap in run.gaps)
    until = _until(None if is_open else run.end)
    details = list({gap.reason: gap.detail for gap in run.gaps}.values())
    if len(run.gaps) > 1:
        details.append(f"It left {len(run.gaps):,} gaps.")
    if all(gap.filled for gap in run.gaps):
        details.append("The missing posts were fetched afterwards.")
    return {
        "kind": "source",
        "source": run.source,
        "period": period,
        "since": period,
        "event": run.event,
        "summary": f"The source {run.source} {what} from {run.start:%Y-%m-%d %H:%M} UTC{until}.",
        "explanation": " ".join(details),
    }
