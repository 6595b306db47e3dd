"""What gaps mean for alerts: a source in trouble, and periods too incomplete to test."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

import pandas as pd

from stereometer.periods import Period, PeriodKind
from stereometer.records.alerts import Interruption

# A source that fails again this soon had not recovered.
_RECOVERY = timedelta(hours=1)
# These do not mend by themselves, so there is no point in waiting.
_URGENT = {"refused", "budget", "missed"}


def find_interruptions(
    gaps: pd.DataFrame, *, now: datetime, within: timedelta = _RECOVERY
) -> Iterator[Interruption]:
    """Join each source's gaps that follow one another `within` this time."""
    for _, of_source in gaps[gaps["started_at"] <= now].groupby("source"):
        runs: list[list[Any]] = []
        ends: list[datetime] = []
        rows: Iterator[Any] = of_source.sort_values(["started_at", "reason"]).itertuples()
        for gap in rows:
            if not runs or gap.started_at > ends[-1] + within:
                runs.append([])
                ends.append(gap.started_at)
            runs[-1].append(gap)
            ends[-1] = max(ends[-1], _end(gap, now))
        for run, end in zip(runs, ends, strict=True):
            yield Interruption(
                source=run[0].source,
                start=run[0].started_at,
                end=end,
                is_open=any(pd.isna(gap.ended_at) for gap in run),
                gaps=len(run),
                lost=sum((_end(gap, now) - gap.started_at for gap in run), timedelta()),
                details={gap.reason: gap.detail for gap in run},
                filled=all(gap.filled for gap in run),
            )


def serious_events(
    gaps: pd.DataFrame, *, now: datetime, since: datetime, min_lost: timedelta
) -> set[str]:
    """The interruptions worth a message, among those that lasted beyond `since`."""
    return {
        each.event
        for each in find_interruptions(gaps, now=now)
        if each.end >= since and (_URGENT & each.details.keys() or each.lost >= min_lost)
    }


def spoiled_periods(
    gaps: pd.DataFrame, *, now: datetime, kind: PeriodKind, max_share: float
) -> set[tuple[str, str]]:
    """Each source and period in which more than this share of the time is missing."""
    lost: defaultdict[tuple[str, Period], timedelta] = defaultdict(timedelta)
    for each in find_interruptions(gaps[~gaps["filled"]], now=now, within=timedelta()):
        period = Period.containing(each.start, kind)
        while period.start < each.end:
            lost[each.source, period] += min(each.end, period.end) - max(each.start, period.start)
            period = period.shifted(1)
    return {
        (source, period.id)
        for (source, period), time in lost.items()
        if time > max_share * (period.end - period.start)
    }


def _end(gap: Any, now: datetime) -> datetime:
    return now if pd.isna(gap.ended_at) else gap.ended_at
